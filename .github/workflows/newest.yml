name: Weekly

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  full:
    # A private course would spend its minutes here, so it runs this by hand.
    if: ${{ !github.event.repository.private || github.event_name == 'workflow_dispatch' }}
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python run.py test --full

  newest:
    if: ${{ !github.event.repository.private || github.event_name == 'workflow_dispatch' }}
    name: ${{ matrix.what }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - what: The newest libraries
            change: sed -i 's/==.*//' requirements.txt
          - what: The newest Quarto
            change: sed -i 's/quarto=.*/quarto/' environment.yml
          # When this passes, make the same change in the project.
          - what: Python 3.15
            change: |
              echo 3.15 > .python-version
              echo python-3.15 > binder/runtime.txt
              sed -i 's/==.*//' requirements.txt
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # A library counts once it has a release with a wheel.
      PIP_ONLY_BINARY: ":all:"
      PIP_ONLY_FINAL: ":all:"
    steps:
      - uses: actions/checkout@v7
      - run: ${{ matrix.change }}
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      # A deprecation warning fails either step, ahead of the release that would break a page.
      - run: python run.py test --quick
      - run: python run.py build --fresh
      - if: always()
        run: source .conda/activate.sh && quarto --version && python -m pip freeze
