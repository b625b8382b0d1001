# examples/gate.yml, a step at a time, with a folder in place of GitHub.
load common

# step NAME: runs that step of the example workflow as GitHub would.
step() {
    awk -v name="$1" '/^      - / { inside = $0 == "      - name: " name; script = 0 }
        script && !/^          / { script = 0 }
        script { print } inside && /run: \|/ { script = 1 }' "$ROOT/examples/gate.yml" >../step.sh
    [ -s ../step.sh ]
    PATH=$PWD/ci:$PATH HISTORY=kernel-times GITHUB_SHA=$(git rev-parse HEAD) NUMBER=7 \
    GITHUB_STEP_SUMMARY=../summary bash -eo pipefail ../step.sh
}

# push_to_main NUMBER OPTIONS: a commit on that day of the month, and what the workflow does with it.
push_to_main() {
    GIT_COMMITTER_DATE="2026-01-$1T12:00:00Z" git commit -q --allow-empty -m "commit $1"
    PLANT="--seed $1 $2" step Profile
    step Record
    git switch -q main
}

@test "the example workflow passes before there is a history, keeps one, and gates a change with it" {
    needs git
    export HOME=$PWD GIT_CONFIG_NOSYSTEM=1
    git config --global user.name test
    git config --global user.email test@example.org
    git init -q --bare origin
    git init -q -b main work
    cd work
    git remote add origin "file://$HOME/origin"
    mkdir ci
    # shellcheck disable=SC2016
    echo 'gentrace --layers 4 $PLANT | gzip >"$1"' >ci/profile
    echo 'echo "$@" >comment' >ci/gh
    chmod +x ci/*
    git add ci
    git commit -q -m start

    step Profile
    BASE_SHA=0 step Gate | grep '^::notice::No kernel times'
    grep 'not compared' report.md

    push_to_main 11 ''
    push_to_main 12 ''
    fast=$(git rev-parse HEAD)
    for day in 13 14 15; do push_to_main $day '--change attention=1.3'; done
    git -C ../origin ls-tree -r --name-only kernel-times | sed 's/-[0-9a-f]*\.tsv//' |
        same README.md index.html runs/2026011{1,2,3,4,5}T120000
    git -C ../origin show kernel-times:README.md | grep '20260113T120000.*slower'
    grep -q 'lasting change' ../summary

    PLANT='--seed 2 --change attention=1.3' step Profile
    BASE_SHA=unmeasured step Gate
    BASE_SHA=$fast run -1 step Gate
    step Report
    grep -q 'The gate fails' ../summary
    same 'pr comment 7 --body-file report.md' <comment
}
