name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# One run at a time for a branch, and a new push stops the run before it.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.run_attempt == 1 }}

env:
  # Pages link to a public source only.
  BOOK_REPOSITORY: ${{ !github.event.repository.private && github.event.repository.html_url || '' }}

jobs:
  test:
    # A private course publishes without them. Its build still checks every page.
    if: ${{ !github.event.repository.private || github.event_name != 'push' }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python run.py test

  publish:
    needs: test
    if: ${{ !cancelled() && !failure() && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Stop if main has moved on
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          newest=$(gh api "repos/$GITHUB_REPOSITORY/git/ref/heads/main" --jq .object.sha)
          if [ "$newest" != "$GITHUB_SHA" ]; then
            echo "::error::main has a newer commit. This run would put back an older site."
            exit 1
          fi
      - name: Build, and push to gh-pages
        env:
          # The secret is needed only for a site_repository other than this one.
          GH_TOKEN: ${{ secrets.SITE_TOKEN || github.token }}
        run: |
          gh auth setup-git
          python run.py publish
      - name: Check that Pages is on
        # A workflow's own token may not turn it on.
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          here="repos/$GITHUB_REPOSITORY"
          if gh api "$here/branches/gh-pages" --silent && ! gh api "$here/pages" --silent; then
            echo "::error::The site is pushed, and Pages is off. Choose the branch gh-pages at" \
              "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/settings/pages"
            exit 1
          fi
