name: Leaderboard

# A pull request's code runs only under `pull_request`, with a read-only token and no secrets.
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install xlbench and the plugin packages in plugins/
        run: |
          pip install --constraint constraints.txt .
          for project in plugins/*/pyproject.toml; do
            pip install --constraint constraints.txt "./$(dirname "$project")"
          done
      - name: Validate every entry and re-run a sample
        run: xlbench verify --matrix blood-bank --timeout 600
      - name: Re-run the changed entries in full
        if: github.event_name == 'pull_request'
        shell: bash
        # HEAD is the merge commit, and its first parent is the base branch.
        run: |
          git diff -z --name-only --no-renames --diff-filter=d HEAD^1 HEAD -- ':(icase)leaderboard/entries/*.json' |
            xargs -0 --no-run-if-empty xlbench verify --timeout 600 --
      - name: The generated files are up to date
        run: xlbench leaderboard --check

  publish:
    if: github.event_name == 'push'
    needs: verify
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
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/upload-pages-artifact@v3
        with:
          path: leaderboard
      - id: deployment
        uses: actions/deploy-pages@v4
