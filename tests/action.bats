# The GitHub Action, end to end: stand-ins for the profilers, the containers and gh replay
# synthetic counters, and the remote is a folder.
# shellcheck disable=SC2016,SC2030,SC2031
load common

ACTION=$ROOT/examples/action

# program NAME: makes a stand-in of the script on standard input. It logs its command line.
program() {
    { printf '%s\n' '#!/usr/bin/env bash' 'echo "${0##*/} $*" >>"$CALLS"' && cat; } >"$BIN/$1"
    chmod +x "$BIN/$1"
}

# Like the real one, it exits 0 whatever the application does. It takes its folder from
# $FOLDER_OPTION, by default as version 3.7 does.
stand_in_for_rocprof_compute() {
    program rocprof-compute <<'END'
option=${FOLDER_OPTION:---output-directory}
[[ $2 != --help ]] || exec echo "  $option  Where to save the workload."
[[ $4 == "$option" ]] || exit 2
"${@: -1}"
mkdir -p "$5/MI300X"
printf '%s\n' gpu_arch,cu_per_gpu,max_sclk,hbm_bw gfx942,304,2100,5300 >"$5/MI300X/sysinfo.csv"
printf '%s\n' Dispatch_ID,Kernel_Name,SQ_LDS_BANK_CONFLICT,SQ_LDS_IDX_ACTIVE,BeginNs,EndNs \
    '0,"transpose<a\b>(int, int)",30,40,0,9000' 1,copy,0,0,0,1000 >"$5/MI300X/pmc_perf.csv"
END
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    unset "${!GITHUB_@}" "${!INPUT_@}" "${!GIT_@}" HF_TOKEN GH_TOKEN
    export BIN=$PWD/bin CALLS=$PWD/calls RUNNER_TEMP=$PWD/temp GITHUB_WORKSPACE=$PWD/work
    export GITHUB_STEP_SUMMARY=$PWD/summary.md GITHUB_OUTPUT=$PWD/outputs HOME=$PWD
    ! "$ACTION/profile" --which &>/dev/null || skip "a real profiler would be chosen here"
    mkdir bin temp work
    touch calls
    PATH=$BIN:$PATH
}

# diagnose STATUS APPLICATIONS
diagnose() {
    INPUT_APPLICATIONS=$2 run "-$1" --separate-stderr "$ACTION/diagnose"
    results=$(sed -n 's/^results=//p' <<<"$output")
}

check_out() {
    git init -q --bare remote.git
    git -C work init -q -b main
    echo source >work/app.c
    git -C work add app.c
    git -C work -c user.name=n -c user.email=n@example.invalid commit -q -m Start
    git -C work remote add origin "$PWD/remote.git"
    git -C work push -q origin main
    program gh <<'END'
echo "$GH_TOKEN" >"$HOME/token-of-gh"
cp "${@: -1}" "$HOME/body.md"
echo https://example.invalid/pull/1
END
}

@test "it builds, profiles, and writes the summary, the JSON and the roofline" {
    stand_in_for_rocprof_compute
    diagnose 0 '[{"command": "./app", "build_command": "cp /bin/true app", "output_json": "out/a.json"}]'
    jq -c '[.success, .flagged, .initial[0], .findings[0].value]' work/out/a.json |
        same '[true,1,{"kernel":"transpose<a\\b>(int, int)","count":1,"durations":{"ns":9000,"pct":90}},3]'
    grep -F transpose summary.md
    grep -F 'DRAM: 5.30 TB/s' "$results/1/roofline.svg"
    same "results=$results" flagged=1 <outputs
}

@test "rocprof-compute from before 3.7 is given its folder with -p" {
    stand_in_for_rocprof_compute
    FOLDER_OPTION=-p diagnose 0 '[{"command": "true"}]'
    grep -F 'profile -n application -p ' calls
}

@test "an application's own value wins, unless it is empty, and the instrumented build is the one" {
    stand_in_for_rocprof_compute
    mkdir work/{a,b}
    export INPUT_FORMULA=bankConflict INPUT_BUILD_COMMAND='echo global >built' INPUT_PROJECT_DIRECTORY=a INPUT_TOP_N=1
    diagnose 0 '[{"command": "cp built ran", "build_command": ""},
        {"command": "cp built ran", "instrument_command": "echo instrumented >built",
         "project_directory": "b", "formula": "memoryAccess", "top_n": 2}]'
    cat work/{a,b}/ran | same global instrumented
    cut -f1 "$results"/{1,2}/findings.tsv | same formula bankConflict formula memoryAccess memoryAccess
}

@test "every input is checked before any work" {
    stand_in_for_rocprof_compute
    export INPUT_BUILD_COMMAND='touch built'
    while IFS='|' read -r second message; do
        diagnose 2 "[{\"command\": \"true\", \"output_json\": \"a\"}, $second]"
        said "$message"
    done <<'END'
{"command": "true"|must be a JSON list
"./app"|must be a JSON list
{"output_json": "b"}|application 2: it has no command
{"command": ["a"]}|application 2: command must be text
{"command": "a", "formula": "conflicts"}|is none of bankConflict
{"command": "a", "top_n": "ten"}|not a count
{"command": "a", "docker_image": "--privileged"}|is no image
{"command": "a", "project_directory": "absent"}|absent is no folder
{"command": "a", "output_json": "a"}|several applications have
END
    INPUT_CREATE_PR=maybe diagnose 2 '[{"command": "true"}]'
    said 'not true or false'
    INPUT_CREATE_PR=true diagnose 2 '[{"command": "true"}]'
    said 'needs intelliperf_actions_token'
    [ ! -e work/built ]
}

@test "inputs that do nothing here get a notice" {
    stand_in_for_rocprof_compute
    GITHUB_ACTIONS=true GIVEN_LLM_GATEWAY_KEY=true GIVEN_BUILD_SCRIPT=true diagnose 0 '[{"command": "true", "name": "a"}]'
    said '::notice::llm_gateway_key is ignored'
    said '::notice::build_script is ignored'
    said '::notice::application 1: "name" is no setting'
}

@test "a failed build or run fails the job, after the other applications" {
    stand_in_for_rocprof_compute
    diagnose 1 '[{"command": "touch ran", "build_command": "false; true", "output_json": "1.json"},
        {"command": "exit 7", "output_json": "2.json"}, {"command": "true", "output_json": "3.json"}]'
    said 'the build exited with status 1'
    said 'the command exited with status 7'
    [ ! -e work/ran ]
    jq .success work/{1,2,3}.json | same false false true
    grep -c 'It failed' summary.md | same 2
}

@test "a run that launches no kernel fails the job" {
    program rocprofv3 <<<'"${@: -1}"'
    diagnose 1 '[{"command": "true"}]'
    said 'application 1 failed'
}

@test "only the commands are run as shell, and nothing is deleted" {
    stand_in_for_rocprof_compute
    mkdir -p work/build work/__pycache__ 'work/$(touch x) y'
    diagnose 0 '[{"command": "true # ``` @all", "project_directory": "$(touch x) y", "output_json": "-`touch z`.json"}]'
    (cd work && find . -mindepth 1 | LC_ALL=C sort) | same './$(touch x) y' './-`touch z`.json' ./__pycache__ ./build
    grep -Fx '    true # ``` @all' summary.md
}

@test "rocprofv3 runs once a pass, and a GPU without counters of flops still gets its findings" {
    program rocminfo <<<'echo "Name: gfx942"'
    program rocprofv3 <<'END'
[[ $* != *VALU* ]] || export ABORTS=1
"${@: -1}" || exit
mkdir -p "$4/host"
{
    echo Dispatch_Id,Process_Id,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp
    for counter in "${@:6:$#-7}"; do echo "1,$$,sum,$counter,2000,0,5000"; done
} >"$4/host/$$_counter_collection.csv"
END
    diagnose 0 '[{"command": "test -z $ABORTS", "formula": "atomicContention"}]'
    said 'the roofline goes without'
    grep -F TCC_EA0_ATOMIC_LEVEL_sum calls
    pick atomics atomic_latency_cycles dram_bytes <"$results/1/counters.tsv" | same '4000|1.000|4096000'
}

@test "rocprof is given its counters in a file" {
    program rocprof <<'END'
cp "$2" "$HOME/passes"
printf '%s\n' Index,KernelName,TA_TOTAL_WAVEFRONTS_sum,TCP_TOTAL_CACHE_ACCESSES_sum 0,gather,1,64 >"$6"
END
    diagnose 0 '[{"command": "true", "formula": "memoryAccess"}]'
    same 'pmc: TA_TOTAL_WAVEFRONTS_sum TCP_TOTAL_ACCESSES_sum TCP_TOTAL_CACHE_ACCESSES_sum' <passes
    grep -x flagged=1 outputs
}

@test "ncu's report is exported as its raw page" {
    program ncu <<'END'
if [[ $1 == --import ]]; then
    printf '%s\n' 'ID,Kernel Name,CC,memory_l2_theoretical_sectors_global,memory_l2_theoretical_sectors_global_ideal' 0,gather,9.0,80,10
else
    [[ $6 == *.ncu-rep ]] && report=$6 || report=$6.ncu-repz
    "${@: -1}" && touch "$report"
fi
END
    diagnose 0 '[{"command": "true", "formula": "memoryAccess"}]'
    grep -F -- '--page raw --csv' calls
    pick flagged value <"$results/1/findings.tsv" | same 'yes|12.500'
}

@test "Docker gets only the variables that are named, and the token reaches the application unseen" {
    stand_in_for_rocprof_compute
    program docker <<'END'
passed=("PATH=$PATH" "CALLS=$CALLS")
while [[ $1 != image:1 ]]; do
    [[ $1 != --env ]] || passed+=("$2=${!2}")
    shift
done
exec env -i "${passed[@]}" bash "${@:2}"
END
    INPUT_DOCKER_IMAGE=image:1 INPUT_HUGGINGFACE_TOKEN=hf_made_up \
        diagnose 0 '[{"command": "echo \"has $HF_TOKEN\"; rev <<<$HF_TOKEN >seen"}]'
    same pu_edam_fh <work/seen
    said 'has ***'
    grep -F -- "--volume $PWD/work:$PWD/work" calls
    run -1 grep -r hf_made_up .
}

@test "Apptainer wins over Docker, but not over an application's own image" {
    stand_in_for_rocprof_compute
    program apptainer <<<'exec "${@: -3}"'
    program docker <<<'exec bash "${@: -2}"'
    INPUT_DOCKER_IMAGE=a INPUT_APPTAINER_IMAGE=b.sif diagnose 0 '[{"command": "true"}, {"command": "true", "docker_image": "c"}]'
    awk '$1 == "apptainer" { print $1, $(NF - 3) } $1 == "docker" { print $1, $(NF - 2) }' calls |
        same 'apptainer b.sif' 'docker c'
}

@test "where Uplifter is not installed, it is built outside the workspace" {
    stand_in_for_rocprof_compute
    export UPLIFTER_BUILD
    program make <<'END'
[[ $* == *deps* ]] || exit 2
ln -s "$UPLIFTER_BUILD/bin" "${4#BUILD=}/bin"
END
    PATH=$BIN:/usr/bin:/bin
    ! command -v pmc2tsv || skip "Uplifter is installed here"
    diagnose 0 '[{"command": "true"}]'
    grep -c "^make .* BUILD=$RUNNER_TEMP/" calls | same 2
}

@test "the pull request holds the results and nothing else, and the checkout stays as it was" {
    stand_in_for_rocprof_compute
    check_out
    INPUT_CREATE_PR=true GIVEN_INTELLIPERF_ACTIONS_TOKEN=true diagnose 0 '[{"command": "echo changed >app.c; touch app.o"}]'
    GH_TOKEN=made_up_token GITHUB_RUN_ID=5 run -0 "$ACTION/publish" "$results"
    [ "$output" = pull_request=https://example.invalid/pull/1 ]
    local name=5-${results##*.}
    git -C remote.git diff --name-only main "uplifter/results-$name" |
        same "uplifter-results/$name/1/"{findings.tsv,report.md,results.json,roofline.svg}
    grep -F -- "--base main --head uplifter/results-$name" calls
    cmp body.md summary.md
    git -C work status --short --branch | same '## main' ' M app.c' '?? app.o'
    grep -rl made_up_token . | same ./token-of-gh
}

@test "a long summary is cut to fit, and a branch that is not there is an error" {
    check_out
    mkdir -p uplifter.a/1
    seq 50000 >uplifter.a/summary.md
    GH_TOKEN=t run -0 "$ACTION/publish" uplifter.a
    [ "$(wc -c <body.md)" -lt 65536 ]
    tail -1 body.md | same 'The rest is in the files of this pull request.'
    GH_TOKEN=t GITHUB_HEAD_REF=from-a-fork run -2 --separate-stderr "$ACTION/publish" uplifter.a
    said 'cannot fetch the branch from-a-fork'
}

@test "a pull request that the repository's setting forbids is not blamed on the token" {
    check_out
    mkdir -p uplifter.{a,b}/1
    touch uplifter.{a,b}/summary.md
    program gh <<<'echo "$REFUSAL" >&2 && exit 1'
    REFUSAL='GraphQL: GitHub Actions is not permitted to create or approve pull requests (createPullRequest)' \
        GH_TOKEN=t run -2 --separate-stderr "$ACTION/publish" uplifter.a
    said 'turn on "Allow GitHub Actions to create and approve pull requests"'
    REFUSAL='HTTP 502' GH_TOKEN=t run -2 --separate-stderr "$ACTION/publish" uplifter.b
    said 'HTTP 502'
    said 'the token may write pull requests'
}

@test "no input is written into a script, and each one is passed on" {
    run -1 grep -E '^ *run:.*\$\{\{' "$ACTION/action.yml"
    sed -n '/^inputs:/,/^outputs:/s/^  \([a-z_]*\):$/\1/p' "$ACTION/action.yml" | sort >declared
    sed -En 's/^ *(INPUT|GIVEN)_([A-Z_]*): \$\{\{ inputs.([a-z_]*) .*/\2 \3/p' "$ACTION/action.yml" |
        awk 'tolower($1) == $2 { print $2 }' | sort | diff declared -
    wc -l <declared | same 13
}
