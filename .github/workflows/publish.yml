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
      - &cache-the-environment
        uses: actions/cache@v6
        with:
          path: |
            .conda
            node_modules
          key: ${{ github.job }}-${{ github.repository }}-${{ hashFiles('.python-version', 'environment*.yml', 'requirements*.txt', 'pyproject.toml', 'package-lock.json') }}
      # A cell that was edited in the browser leaves _freeze behind.
      - run: python run.py test --ignore-freeze
      - if: github.ref == 'refs/heads/main'
        uses: actions/upload-artifact@v7
        with:
          name: site
          path: .build/test/_book
          include-hidden-files: true
          overwrite: true
          retention-days: 1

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
      - *cache-the-environment
      - if: needs.test.result == 'success'
        uses: actions/download-artifact@v8
        with:
          name: site
          path: .build/tested
      - name: Fetch the last build, so that this one does only what is new
        if: needs.test.result == 'skipped'
        uses: actions/cache@v6
        with:
          path: |
            .build/stage
            .build/results
          key: build-${{ github.sha }}
          restore-keys: build-
      - name: Stop if main has moved on
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          newest=$(gh api "repos/$GITHUB_REPOSITORY/git/ref/heads/main" --jq .object.sha)
          if [ "$newest" != "$GITHUB_SHA" ]; then
            echo "::error::main has a newer commit. This run would put back an older site."
            exit 1
          fi
      - name: Push the tested site to gh-pages, or else build one and push that
        env:
          # The secret is needed only for a site_repository other than this one.
          GH_TOKEN: ${{ secrets.SITE_TOKEN || github.token }}
          TESTED: ${{ needs.test.result == 'success' && '--site=.build/tested' || '' }}
        run: |
          gh auth setup-git
          python run.py publish ${TESTED:+"$TESTED"}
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
