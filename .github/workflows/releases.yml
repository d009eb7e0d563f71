name: DSH releases

on:
  schedule:
    - cron: '23 4 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  release:
    name: DSH ${{ matrix.tag }}
    strategy:
      fail-fast: false
      matrix:
        tag: [next, alpha]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      DSH_TAG: ${{ matrix.tag }}
      DSH_TELEMETRY_DISABLED: '1'
    steps:
      - uses: actions/checkout@v7
        with:
          # Later steps run the newest DSH and its unlocked dependencies.
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: npm ci

      - name: Install DSH from npm
        id: install
        run: |
          directory="$(mktemp -d "$RUNNER_TEMP/dsh.XXXXXX")"
          npm install --prefix "$directory" --no-audit --no-fund "@deepseek-ai/dsh@$DSH_TAG"
          echo "DSH_INSTALLATIONS=$directory" >> "$GITHUB_ENV"
          echo "version=$(jq --raw-output .version "$directory/node_modules/@deepseek-ai/dsh/package.json")" >> "$GITHUB_OUTPUT"

      # On an unreviewed removal, the generator writes its files and then fails. The remaining steps still run.
      - name: Generate the snapshot
        run: npm run generate:snapshots -- "$DSH_INSTALLATIONS"

      - name: Generate the JSON Schemas
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npm run generate:schemas

      - name: Collect the changed files
        id: collect
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          mkdir "$RUNNER_TEMP/changed"
          git ls-files -z --modified --others --exclude-standard -- data schemas |
            xargs --null --no-run-if-empty cp --parents --target-directory "$RUNNER_TEMP/changed"
          git status --short -- data schemas

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.collect.outcome == 'success' }}
        with:
          name: dsh-${{ matrix.tag }}-${{ steps.install.outputs.version }}
          path: ${{ runner.temp }}/changed
          if-no-files-found: ignore

      - name: Test against the installation
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npm test -- releases
