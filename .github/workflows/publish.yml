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
  PYTHON: "3.13"

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      matrix:
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: bash .ci/run
        env:
          LECTORIUM_CHROMIUM: /usr/bin/google-chrome

  starter:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python scripts/dev.py init ../starter
      - name: Add a topic, and build the course
        shell: bash
        run: |
          export PATH="$PWD/.venv/bin:$PWD/.venv/Scripts:$PATH"
          cd ../starter
          lectorium new "Second topic"
          lectorium build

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
      - run: python scripts/dev.py check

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
      - uses: actions/cache/restore@v5
        with:
          path: .cache/lectorium
          key: lectorium-${{ github.sha }}
          restore-keys: lectorium-
      - name: Install the base's libraries and builder, if they differ
        run: |
          if ! git diff --quiet HEAD^ HEAD -- requirements.txt scripts; then
            git worktree add --detach "$RUNNER_TEMP/base" HEAD^
            python "$RUNNER_TEMP/base/scripts/dev.py" run python --version
            echo "OLD_PYTHON=$RUNNER_TEMP/base/.venv/bin/python" >> "$GITHUB_ENV"
          fi
      - name: Compare the results
        run: python scripts/dev.py diff HEAD^ ${OLD_PYTHON:+--old-python "$OLD_PYTHON"} --output "$RUNNER_TEMP/diff"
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
      - uses: actions/cache@v5
        with:
          path: .cache/lectorium
          key: lectorium-${{ github.sha }}
          restore-keys: lectorium-
      - uses: actions/configure-pages@v6
        id: pages
      - run: python scripts/dev.py build --site-url "$SITE_URL/"
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  # The only job that may write runs none of the course's code.
  deploy:
    needs: [test, check, build]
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
