name: Leaderboard

# A pull request's code runs only under `pull_request`, with a read-only token and no secrets.
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: make lint
      - run: make test

  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      # A download is checked against its hash whenever it is used, so an old cache is safe.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/xlbench/downloads
          key: downloads-${{ hashFiles('registry/matrices/*.toml', 'plugins/xlbench_builtin/features/**') }}
          restore-keys: downloads-
      - run: pip install --constraint constraints.txt .
      # In a pull request HEAD is the merge commit, and its first parent is the base branch.
      - run: tools/verify_change.sh "$BASE"
        env:
          BASE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || 'HEAD' }}

  publish:
    if: github.event_name == 'push'
    needs: [test, verify]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: tar --create --file artifact.tar --directory leaderboard .
      - uses: actions/upload-artifact@v7
        with:
          name: github-pages
          path: artifact.tar
          retention-days: 1
      - id: deployment
        uses: actions/deploy-pages@v5
