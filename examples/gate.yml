# Keeps the kernel times of every commit to main, publishes their trend, and fails a pull request
# that slows them. This file is linted and its scripts are tested, but it was never run on GitHub.
#
# Copy it to .github/workflows/. It needs a runner with a GPU and Uplifter on its PATH, and a script
# of yours, ci/profile, that records ten steps or more, after warm-up, into the file that it is
# given. Use one kind of GPU for every run.
#
# The history is the branch kernel-times, which the first push to main makes: a stats table for each
# commit in runs/, and the trend as README.md and index.html, which GitHub Pages can serve.
name: Kernel times

on:
  push:
    branches: [main]
  pull_request:

env:
  HISTORY: kernel-times

defaults:
  run:
    shell: bash # with pipefail, so that no stage of a pipeline fails unseen

jobs:
  gate:
    # A fork's code must not run on your own machine.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4

      - name: Profile
        run: |
          ci/profile trace.json.gz
          trace2seq --strict --ops --prefer-steps trace.json.gz | seqcycles | cyclestats --facts |
            cycroles >new.tsv

      - uses: actions/upload-artifact@v4
        if: github.event_name == 'push'
        with:
          name: stats
          path: new.tsv

      # Against the commit that the pull request builds on, or else the latest one that was measured.
      - name: Gate
        if: github.event_name == 'pull_request'
        env:
          BASE_SHA: ${{ github.event.pull_request.base.sha }}
        run: |
          branch=$(git ls-remote origin "refs/heads/$HISTORY")
          if [ -z "$branch" ]; then
            echo "No kernel times of main are recorded yet, so this change was not compared." |
              tee report.md | sed 's/^/::notice::/'
            exit 0
          fi
          git fetch --quiet --depth 1 origin "refs/heads/$HISTORY"
          base=$(git ls-tree --name-only FETCH_HEAD runs/ |
            awk -v own="-${BASE_SHA:0:12}.tsv" 'index($0, own) { found = $0 } END { print found ? found : $0 }')
          git show "FETCH_HEAD:$base" >base.tsv
          cycalign --facts base.tsv new.tsv >diff.tsv
          cycreport --format html -o report.html --base-name main --new-name 'this change' diff.tsv
          cycreport --format markdown -o report.md --base-name main --new-name 'this change' \
            --fail-on slower --min-impact 1 diff.tsv

      - name: Report
        if: ${{ !cancelled() && hashFiles('report.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          cat report.md >>"$GITHUB_STEP_SUMMARY"
          gh pr comment "$NUMBER" --body-file report.md

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && hashFiles('report.html') != '' }}
        with:
          name: kernel-times
          path: report.html

  # A job of its own, so that only this one may write, and it runs none of the project's code.
  record:
    if: github.event_name == 'push'
    needs: gate
    runs-on: [self-hosted, linux]
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4

      - uses: actions/download-artifact@v4
        with:
          name: stats

      # Names sort by the time of the commit. A push that loses to another run's starts again.
      - name: Record
        run: |
          name=$(TZ=UTC git show --no-patch --date=format-local:%Y%m%dT%H%M%S --format=%cd)-${GITHUB_SHA:0:12}
          for attempt in 1 2 3; do
            branch=$(git ls-remote origin "refs/heads/$HISTORY")
            if [ -n "$branch" ]; then
              git fetch --quiet --depth 1 origin "refs/heads/$HISTORY"
              git switch --quiet --detach FETCH_HEAD
            else
              git switch --quiet --orphan "$HISTORY-$attempt"
            fi
            mkdir -p runs
            cp new.tsv "runs/$name.tsv"
            runs=(runs/*.tsv)
            cyctrend --all "${runs[@]: ${#runs[@]} > 200 ? -200 : 0}" >trend.tsv
            cycreport --format markdown -o README.md trend.tsv
            cycreport --format html -o index.html trend.tsv
            git add --force runs README.md index.html
            git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com \
              commit --quiet --allow-empty -m "Record $GITHUB_SHA"
            if git push --quiet origin "HEAD:refs/heads/$HISTORY"; then
              cat README.md >>"$GITHUB_STEP_SUMMARY"
              exit 0
            fi
          done
          exit 1
