# Which step, range and rank trace2seq puts a launch in, and which steps --prefer-steps keeps.
load common
load chrome

# passes MARK...: a range for each, with one kernel launched inside it.
passes() {
    local ts=0 mark
    local -a list=()
    for mark; do
        ts=$((ts + 10))
        list+=("$(range "$mark" "$ts" 5)" "$(launched "$ts" $((ts + 1)) k $((ts + 500)))")
    done
    trace "${list[@]}"
}

# steps WORD...: a step for each, with a kernel for each of its letters.
steps() {
    awk 'BEGIN {
        printf "["
        format = "%s{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":0,\"tid\":7,\"ts\":%d,\"dur\":%d,\"args\":{\"correlation\":%d}}\n"
        for (step = 1; step < ARGC; step++) {
            printf format, (step > 1 ? "," : ""), "user_annotation", "ProfilerStep#" step, 100 * step, 100, 0
            for (i = 1; i <= length(ARGV[step]); i++) {
                ts = 100 * step + 2 * i
                printf format, ",", "cuda_runtime", "cudaLaunchKernel", ts, 1, ts
                printf format, ",", "kernel", substr(ARGV[step], i, 1), ts + 1, 1, ts
            }
        }
        print "]"
    }' "$@"
}

kept_steps() {
    trace2seq --prefer-steps | pick step | uniq | xargs
}

# cut_steps WORD...: the same, in a file that ends inside one more event.
cut_steps() {
    steps "$@" | sed '$s/.*/,{"ph": "X", "cat": "ker/'
}

@test "speculative drafts belong to the step that verifies them" {
    passes 'step[EXTEND bs=1]' 'step[DRAFT bs=1]' 'step[DRAFT bs=1]' 'step[TARGET_VERIFY bs=1]' \
        'step[DRAFT_EXTEND bs=1]' 'step[DRAFT bs=1]' 'step[VERIFY bs=1]' 'step[VERIFY bs=1]' |
        trace2seq | pick step | xargs | same '0 1 1 1 1 2 2 3'
}

@test "TensorRT-LLM's iterations are steps, in each spelling" {
    passes '[Executor] _forward_step: 1 ctx reqs, 0 gen reqs' \
        '[Executor] _forward_step 7: 0 ctx reqs, 4 gen reqs' \
        '[Executor] _forward_step 8: 0 ctx reqs, 0 ctx tokens, 0 gen reqs' \
        '[Executor] _forward_step 9: 2 ctx reqs, 512 ctx tokens, 0 gen reqs' |
        trace2seq | pick step | xargs | same '0 1 NA 2'
}

@test "a pass over no tokens is no step" {
    local empty='execute_context_0(0)_generation_0(0)' busy='execute_context_0(0)_generation_4(4)'
    passes "$empty" "$busy" "$empty" "$empty" "$busy" | trace2seq | pick step | xargs |
        same 'NA 0 NA NA 1'
}

@test "a kernel without a call takes the step of the nearest correlation, on any stream" {
    trace "$(range 'ProfilerStep#1' 0 50)" "$(range 'ProfilerStep#2' 50 50)" \
        "$(event kernel early 0 8 90 1 '"correlation": 3')" "$(launched 10 5 a 100)" \
        "$(event kernel near_a 0 8 101 1 '"correlation": 11')" \
        "$(event kernel near_b 0 9 102 1 '"correlation": 19')" "$(launched 20 55 b 103)" |
        trace2seq | pick kernel_name step range |
        same 'early|NA|NA' 'a|1|ProfilerStep#1' 'near_a|1|NA' 'near_b|2|NA' 'b|2|ProfilerStep#2'
}

@test "a range around backward() holds the autograd thread's kernels, and no other thread's" {
    trace "$(range backward 0 50)" "$(launched 1 2 fill 100)" \
        "$(event cpu_op 'autograd::engine::evaluate_function: MmBackward0' 90 91 10 20)" \
        "$(range all_reduce 19 5 91)" "$(launched 2 12 grad 101 91)" "$(launched 3 20 nccl 102 91)" \
        "$(launched 4 25 loader 103 92)" >run.json
    trace2seq run.json | pick range | same backward backward 'backward > all_reduce' NA
    trace2seq --ops run.json | pick range | same backward backward 'backward > all_reduce' NA
}

# rank PID GPU_PID DEVICE NAME [CORRELATION] [ARGS]: one process of a merged file.
rank() {
    printf '%s,' "$(event user_annotation 'step[DECODE bs=1]' "$1" "$1" $(($1 / 100)) 20)" \
        "$(event cpu_op "op_$4" "$1" "$1" 10 5)" \
        "$(event cuda_runtime cudaLaunchKernel "$1" "$1" 11 1 "\"correlation\": ${5:-1}")"
    event kernel "$4" "$2" 7 50 1 "\"device\": $3, \"correlation\": ${5:-1}${6:+, $6}"
}

@test "ranks merged into one file keep their own operators, steps and devices" {
    trace "$(rank 100 0 0 a)" "$(rank 200 1000 1 b)" | trace2seq --ops | pick rank device step op |
        same 'NA|0|0|op_a' 'NA|1|0|op_b'
    trace "$(rank 100 0 0 a)" "$(rank 200 1000 0 b)" | trace2seq --ops | pick rank device step op |
        same '0|0|0|op_a' '1|0|0|op_b'
    trace "$(rank 100 0 0 a 1 '"rank": 4')" "$(rank 200 0 0 b 1 '"rank": 9')" | trace2seq --ops |
        pick rank op | same '4|op_a' '9|op_b'
}

@test "processes on one track get no call, unless their correlations differ" {
    trace "$(rank 100 0 0 a)" "$(rank 200 0 0 b)" | trace2seq --ops | pick op | same NA NA
    trace "$(rank 100 0 0 a 1)" "$(rank 200 0 0 b 2)" | trace2seq --ops | pick op | same op_a op_b
}

@test "Proton's lanes are streams" {
    trace "$(event kernel k 0 200007 1 1 '"call_stack": ["ROOT", "k"]')" \
        "$(event kernel k 0 9 2 1 '"call_stack": ["ROOT", "k"]')" | trace2seq | pick stream | same 7 9
}

@test "--prefer-steps drops a step of which the recording holds only one end" {
    steps cde abcde abcde ab >run.json
    run -0 --separate-stderr trace2seq --prefer-steps run.json
    pick step <<<"$output" | uniq | same 2 3
    said 'left out 2 of 4 steps'
    said 'step 4 has 2 kernels where step 3 has 5 [left_out]'
    steps abcdefghijkl abcdefghijkl z | kept_steps | same '1 2'
}

@test "--prefer-steps keeps steps that are short but whole" {
    steps abc abcde abc | kept_steps | same '1 2 3'
    steps abcde abcde xyz | kept_steps | same '1 2 3'
    steps ab | kept_steps | same 1
}

@test "of a cut file, --prefer-steps keeps the longest series of whole steps" {
    cut_steps abcde abcde xy | kept_steps | same '1 2'
    cut_steps abcde abcde abcde | kept_steps | same '1 2 3'
    cut_steps abcde abe abe abcde abcde ab | kept_steps | same '4 5'
    cut_steps pqrstuv abc abc a | kept_steps | same '1 2 3'
    cut_steps abcdefghijk abcdefghijkl abcdefghijk abcdefghijk | kept_steps | same '1 2 3 4'
}

@test "--prefer-steps keeps the same kernels with --copies, and the copies of its steps" {
    trace "$(range 'ProfilerStep#1' 10 10)" "$(range 'ProfilerStep#2' 20 10)" \
        "$(launched 1 5 before 100)" "$(launched 2 11 a 110)" "$(call 3 13 cudaMemcpyAsync)" \
        "$(event gpu_memcpy inside 0 7 112 1 '"correlation": 3')" "$(call 9 21 cudaMemcpyAsync)" \
        "$(event gpu_memcpy alone 0 7 114 1 '"correlation": 9')" \
        "$(kernel uncalled 116 1 '"correlation": 8')" >run.json
    run -0 --separate-stderr trace2seq --prefer-steps --copies --waits run.json
    pick kernel_name step gap_us <<<"$output" | same 'a|1|0.000' 'inside|1|1.000' 'uncalled|1|1.000'
    said 'left out 1 launch in no step, with 33% of the kernel time [left_out]'
    trace2seq --prefer-steps run.json | pick kernel_name step | same 'a|1' 'uncalled|1'
}

@test "a cut and a skipped event are caveats of their kinds" {
    run -0 --separate-stderr trace2seq <(cut_steps ab)
    said '[cut]'
    run -0 --separate-stderr trace2seq <(trace "$(kernel a 1 1)" "$(kernel b 2 -1)")
    said '[damaged]'
}

@test "a file of a folder that is cut before its first kernel is lost, and the rest is read" {
    mkdir ranks
    trace "$(kernel a 1 1)" >ranks/0.json
    local size
    for size in 0 22 40 70; do
        head -c "$size" ranks/0.json >ranks/1.json
        run -0 --separate-stderr trace2seq ranks
        pick kernel_name <<<"$output" | same a
        said 'left out ranks/1.json'
        said '[file_lost]'
        run -2 trace2seq --strict ranks
    done
    run -2 trace2seq ranks/0.json ranks/1.json
    cp ranks/1.json ranks/0.json
    run -2 --separate-stderr trace2seq ranks
    [ "$output" = "" ]
    said 'none of these traces has a kernel left'
}
