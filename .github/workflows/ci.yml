name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: scripts/*requirements.txt
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: site/package-lock.json
      - run: scripts/build
      - name: Install PyTorch, to run the exported scripts
        run: |
          python -m venv "$RUNNER_TEMP/torch"
          "$RUNNER_TEMP/torch/bin/pip" install --quiet torch==2.13.0 numpy
      - name: Test the very files that are deployed
        run: scripts/test
        env:
          THALWEG_SITE: build/site
          THALWEG_TORCH_PYTHON: ${{ runner.temp }}/torch/bin/python
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site

  install:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: python -m pip install .
      - run: thalweg check
      - run: thalweg export exported

  smoke:
    # Not ubuntu-latest: WebKit's driver does not keep its package name from release to release.
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        browser: [firefox, webkit]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: "**/*requirements.txt"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: site/package-lock.json
      # The runner comes with Firefox and geckodriver.
      - run: |
          sudo apt-get update -qq
          sudo apt-get install -qq xvfb xauth
      - if: matrix.browser == 'webkit'
        run: sudo apt-get install -qq webkit2gtk-driver
      - run: scripts/smoke ${{ matrix.browser }}

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: [test, smoke, install]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
