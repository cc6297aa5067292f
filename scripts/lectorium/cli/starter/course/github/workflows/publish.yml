# Checks every pull request, shows what it changes for readers, and publishes main.
name: Check and publish

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  PYTHON: "<<python>>"

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON }}
          cache: pip
      - run: python -m pip install -r requirements.txt
      - run: lectorium check

  diff:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # This is the pull request merged into its base, so HEAD^ is the base.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON }}
          cache: pip
      - run: python -m pip install -r requirements.txt
      - uses: actions/cache/restore@v5
        with:
          path: .cache/lectorium
          key: lectorium-${{ github.sha }}
          restore-keys: lectorium-
      - name: Install the base's libraries, if they differ
        run: |
          if ! git diff --quiet --diff-filter=M HEAD^ HEAD -- requirements.txt; then
            git worktree add --detach "$RUNNER_TEMP/base" HEAD^
            cd "$RUNNER_TEMP/base"
            python -m venv .venv
            .venv/bin/python -m pip install -r requirements.txt
            echo "OLD_PYTHON=$PWD/.venv/bin/python" >> "$GITHUB_ENV"
          fi
      - name: Compare the results
        run: lectorium diff HEAD^ ${OLD_PYTHON:+--old-python "$OLD_PYTHON"} --output "$RUNNER_TEMP/diff"
      - name: Show the comparison in the run's summary
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/diff/report.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: changed-results
          path: ${{ runner.temp }}/diff

  build:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON }}
          cache: pip
      - run: python -m pip install -r requirements.txt
      - uses: actions/cache@v5
        with:
          path: .cache/lectorium
          key: lectorium-${{ github.sha }}
          restore-keys: lectorium-
      - uses: actions/configure-pages@v6
        id: pages
      - run: lectorium build --site-url "$SITE_URL/"
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  # The only job that may write runs none of the course's code.
  deploy:
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment
