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
  PAGEFEED_PUBLIC_STATE: "true" # anyone can read the state's branch, so logins and private feeds are refused
  PAGEFEED_BROWSER: google-chrome # the runner's chromium cannot start its sandbox

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.base_url }}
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
        id: save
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
          commit=$(git -c user.name=pagefeed -c user.email= commit-tree "${parent[@]}" \
            -m "State in $month" -m "Run $GITHUB_RUN_ID.$GITHUB_RUN_ATTEMPT" "$(git write-tree)")
          git push --quiet --force-with-lease="$BRANCH:$last" origin "$commit:$BRANCH"
          echo "commit=$commit" >>"$GITHUB_OUTPUT"

      - id: upload
        uses: actions/upload-pages-artifact@v5
        with:
          name: github-pages-${{ github.run_attempt }} # a re-run may not use a name again
          path: ${{ runner.temp }}/public

      # Pages may keep the first site that it gets for a commit, and actions/deploy-pages always names the
      # commit of the list. So this calls the same API with the commit of the state, which is new in each run.
      - name: Deploy
        timeout-minutes: 10
        env:
          TOKEN: ${{ github.token }}
          ARTIFACT: ${{ steps.upload.outputs.artifact_id }}
          COMMIT: ${{ steps.save.outputs.commit }}
        run: |
          call() { curl --silent --show-error --fail --retry 3 --header "Authorization: Bearer $1" "${@:2}"; }
          deployments=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pages/deployments
          identity=$(call "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" | jq -er .value)
          request="{\"artifact_id\": $ARTIFACT, \"pages_build_version\": \"$COMMIT\", \"oidc_token\": \"$identity\"}"
          id=$(call "$TOKEN" --header "Content-Type: application/json" --data "$request" "$deployments" | jq -r '.id // empty')
          while true; do
            status=$(call "$TOKEN" "$deployments/${id:-$COMMIT}" | jq -r .status) || status=unknown
            echo "The deployment's status is $status."
            case $status in
            succeed) break ;;
            *_failed | deployment_cancelled | deployment_lost) exit 1 ;;
            esac
            sleep 5
          done
