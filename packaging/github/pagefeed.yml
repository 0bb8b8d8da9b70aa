# Checks watchlist.txt every hour and publishes the feeds on GitHub Pages.
# Save as .github/workflows/pagefeed.yml, in a repository that holds the list
# and one pagefeed_*_linux_amd64.tar.gz. The branch pagefeed-state keeps the state.
name: pagefeed

on:
  schedule:
    - cron: "23 * * * *" # not on the hour, when GitHub is busiest
  push:
    branches: [main]
  workflow_dispatch:

concurrency:
  group: pagefeed
  cancel-in-progress: false

permissions:
  contents: write
  id-token: write
  pages: write

defaults:
  run:
    shell: bash

env:
  BRANCH: refs/heads/pagefeed-state
  # Under an hour, so that a run that starts early still checks every page with no every= of its own.
  PAGEFEED_EVERY: 15m

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.repository.default_branch }} # today's list, even in a re-run

      - id: pages
        uses: actions/configure-pages@v6

      - name: Unpack pagefeed
        run: tar -xzf pagefeed_*_linux_amd64.tar.gz -C "$RUNNER_TEMP" --strip-components=1

      - name: Restore the state
        id: restore
        run: |
          # Only an answer that the branch is missing starts afresh. Any fault ends the run.
          found=$(git ls-remote origin "$BRANCH")
          if [ -n "$found" ]; then
            git fetch --quiet --depth=1 origin "$BRANCH:refs/state"
            git archive refs/state | tar -xO >"$RUNNER_TEMP/state.db"
          fi

      - name: Check
        timeout-minutes: 30
        env:
          PAGEFEED_BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          exec "$RUNNER_TEMP/pagefeed" check --due --state "$RUNNER_TEMP/state.db" --out "$RUNNER_TEMP/public"

      # Before the site, so that readers never see an entry that the next run has forgotten.
      - name: Save the state
        if: always() && steps.restore.outcome == 'success'
        run: |
          export GIT_DIR=$PWD/.git GIT_INDEX_FILE=$RUNNER_TEMP/index
          cd "$RUNNER_TEMP"
          # Unlike cp, this takes in what a killed check left in SQLite's write-ahead log.
          ./pagefeed migrate --state state.db --to copy.db >/dev/null
          mkdir parts && cd parts
          split --bytes=45M ../copy.db state.db. # GitHub refuses large files
          git add --force .

          # History starts anew each month, so that it never grows past a month of changes.
          month=$(date -u +%Y-%m)
          last=$(git for-each-ref --format='%(objectname)' refs/state)
          parent=()
          if [ "$(git for-each-ref --format='%(subject)' refs/state)" = "State in $month" ]; then
            parent=(-p "$last")
          fi
          commit=$(git -c user.name=pagefeed -c user.email= commit-tree "${parent[@]}" -m "State in $month" "$(git write-tree)")
          git push --quiet --force-with-lease="$BRANCH:$last" origin "$commit:$BRANCH"

      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/public

      - id: deploy
        uses: actions/deploy-pages@v5
