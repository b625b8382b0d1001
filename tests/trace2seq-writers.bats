# The shapes that Chrome's format comes in, and the profilers other than PyTorch's that write it.
load common
load chrome

# named KIND PID TID NAME: metadata that names a process or a thread.
named() {
    printf '{"ph": "M", "pid": %s, "tid": %s, "name": "%s_name", "args": {"name": "%s"}}' \
        "$2" "$3" "$1" "$4"
}

# span NAME PID TID TS DUR ARGS: an event without a category.
span() {
    printf '{"pid": %s, "tid": %s, "name": "%s", "ts": %s, "dur": %s, "ph": "X", "args": {%s}}' \
        "$2" "$3" "$1" "$4" "$5" "$6"
}

# half PHASE TS [NAME]: the beginning or the end of a kernel.
half() {
    printf '{"ph": "%s", "pid": 0, "tid": 7, "ts": %s%s}' "$1" "$2" \
        "${3:+, \"cat\": \"kernel\", \"name\": \"$3\"}"
}

@test "an object, an array, an array left open and one event a line give one table" {
    local a b
    a=$(kernel a 1 2) b=$(kernel b 4 1)
    trace "$a" "$b" | trace2seq --strict >table
    pick kernel_name <table | same a b
    events '{}' "$a" "$b" '{}' | trace2seq --strict | cmp - table
    echo "[$a, $b," | trace2seq --strict | cmp - table
    printf '%s\n' "$a" "$b" | trace2seq --strict | cmp - table
}

@test "the order of keys does not matter, and keys inside args are not the event's" {
    trace '{"args": {"cat": "cpu_op", "dur": 9, "name": "no"}, "cat": "kernel", "dur": 2,
        "name": "a", "ph": "X", "pid": 1, "tid": 3, "ts": 5}' \
        "$(event cpu_op '\"cat\": \"kernel\"' 9 9 1 1 '"cat": "kernel"')" |
        trace2seq | pick device stream duration_us kernel_name | same '1|3|2.000|a'
}

@test "traces that were joined by cat keep their own ranks and calls" {
    for rank in 0 1; do
        TAIL="\"distributedInfo\": {\"rank\": $rank}" trace "$(range "phase$rank" 0 10)" \
            "$(call 1 5)" "$(kernel a "2$rank" 1 '"correlation": 1')" | gzip
    done | trace2seq --strict | pick rank range | same '0|phase0' '1|phase1'
}

@test "ranks that SGLang merged into one trace stay apart" {
    local all=()
    for rank in 0 1; do
        all+=("$(event user_annotation "phase$rank" "\"[TP0$rank] 90\"" 90 0 10)"
            "$(event cuda_runtime launch "\"[TP0$rank] 90\"" 90 5 1 '"correlation": 1')"
            "$(event kernel a "\"[TP0$rank] 4\"" 7 20 1 '"correlation": 1')")
    done
    trace "${all[@]}" | trace2seq | pick rank device range | same '0|4|phase0' '1|4|phase1'
}

@test "B and E pairs nest without names, and overlap with them" {
    trace "$(half B 10 outer)" "$(half B 11 inner)" "$(half E 13)" "$(half E 17)" \
        "$(half B 20 first)" "$(half B 21 second)" "$(half E 24 first)" "$(half E 29 second)" |
        trace2seq --strict | pick kernel_name duration_us |
        same 'outer|7.000' 'inner|2.000' 'first|4.000' 'second|8.000'
}

@test "each of very many B and E pairs keeps its own end" {
    awk 'BEGIN { for (i = 1; i <= 50000; i++) {
        half = "{\"ph\": \"%s\", \"cat\": \"kernel\", \"name\": \"k\", \"pid\": 0, \"tid\": 7, \"ts\": %d}\n"
        printf half half, "B", 100 * i, "E", 100 * i + i % 97
    } }' | trace2seq --strict | pick duration_us |
        awk '$1 != NR % 97 { wrong++ } END { print NR, wrong + 0 }' | same '50000 0'
}

@test "B and E pairs may come in any order" {
    trace "$(half E 29 k)" "$(half B 10 k)" "$(half B 20 k)" "$(half E 13 k)" |
        trace2seq --strict | pick start_us duration_us | same '0.000|3.000' '10.000|9.000'
}

@test "PyTorch's traces of 2021 have other categories, and threads as text" {
    trace "$(event Operator 'ProfilerStep#5' 90 '"90"' 0 50)" "$(event Operator aten::mm 90 '"90"' 5 9)" \
        "$(event Runtime cudaLaunchKernel 90 90 7 1 '"correlation": 1')" \
        "$(event Memcpy Memcpy 0 '"stream 7"' 55 1)" \
        "$(event Kernel gemm 0 '"stream 7"' 60 0 '"correlation": 1')" |
        trace2seq --ops | pick stream step duration_us op | same '7|5|0.000|aten::mm'
}

@test "MTIA's device events are kernels, but for copies and waits" {
    trace "$(event mtia_ccp_events pe_exe 17 3910 1 1 '"stream": 112')" \
        "$(event mtia_ccp_events dma_request 17 3911 2 1 '"stream": 105')" \
        "$(event mtia_ccp_events event_wait 17 3912 3 1 '"stream": 108')" |
        trace2seq --copies | pick device stream kind | same '17|112|kernel' '17|105|copy'
}

@test "XLA's kernels are those on a device's streams, whether their names come first or last" {
    local names work
    names="$(named process 501 0 /device:GPU:1), $(named thread 501 3 'Stream #14(Compute)'),
        $(named thread 501 9 'TensorFlow Ops'), $(named process 701 0 /host:CPU)"
    work="$(span fusion 501 3 10.00049 2.4999999 '"kernel_details": "regs:8 grid:16,1,1 block:512,1,1",
            "correlation_id": "5", "hlo_op": "add.1"'),
        $(span MemcpyH2D 501 3 14 1 '"memcpy_details": "size:4"'), $(span MatMul 501 9 10 3 ''),
        $(span train 701 1 0 9 '"step_num": "6"'), $(span fusion 701 2 4 1 '"correlation_id": "5"')"
    trace "$names" "$work" '{}' | trace2seq --ops >table
    pick device stream step duration_us grid block op <table | same '1|14|6|2.500|16x1x1|512x1x1|add.1'
    trace "$work" "$names" | trace2seq --ops | cmp - table
    trace "$names" "$work" | trace2seq --copies --args | pick kind args |
        same 'kernel|NA' 'copy|{"bytes":4,"direction":"HtoD"}'
}

@test "rocprof v1's kernels have the nanoseconds of their args, and ranges by their flows" {
    trace '{}' "$(named process 0 0 'Markers and Ranges')" "$(named process 1 0 COPY)" \
        "$(named process 7 0 GPU1)" "$(named process 519 0 'GPU Barriers1')" \
        "$(span solve '"0"' '"517"' '"1"' '"8"' '"BeginNs": "1000", "EndNs": "9000"')" \
        "$(span CopyHostToDevice '"1"' '"0"' '"3"' '"1"' '"BeginNs": "3000", "EndNs": "4000"')" \
        "$(span barrier '"519"' '"0"' '"5"' '"1"' '"BeginNs": "5000", "EndNs": "6000"')" \
        "$(span axpy '"7"' '"2"' '"10"' '"5"' '"BeginNs": "10661", "EndNs": "15941",
            "gpu-id": "1", "queue-id": "4", "grd": "1024", "wgr": "256"')" \
        '{"ts": 4, "ph": "s", "cat": "DataFlow", "id": 0, "pid": 2, "tid": 517, "name": "dep"}' \
        '{"ts": 10, "ph": "t", "cat": "DataFlow", "id": 0, "pid": 7, "tid": 2, "name": "dep"}' |
        trace2seq | pick device stream duration_us grid range kernel_name |
        same '1|4|5.280|4x1x1|solve|axpy'
}

@test "rpd's kernels are told by their type, and may have bare quotes in their names" {
    events '{}' "$(named process '"2"' 0 GPU2)" "$(named thread '"90"' '"91"' 'Hip 91')" \
        "$(span 'gemm<"tn">' '"2"' '"1"' '"20.5"' '"3.25"' '"desc": "KernelExecution"')" \
        "$(span CopyHostToDevice '"2"' '"1"' '"15"' '"1"' '"desc": "CopyHostToDevice"')" \
        "$(span 'Graph 0x1' '"2"' '"1"' '"20"' '"9"' '"kernels": "1"')" \
        "$(span Task '"2"' '"1"' '"24"' '"1"' '"desc": "Task"')" \
        "$(span layer '"90"' '"91"' '"1"' '"9"' '"desc": "layer"')" \
        "$(span hipLaunchKernel '"90"' '"91"' '"2"' '"3"' '"desc": ""')" \
        '{"pid": "90", "tid": "91", "cat": "api_op", "ts": "3", "id": "1", "ph": "s"}' \
        '{"pid": "2", "tid": "1", "cat": "api_op", "ts": "20.5", "id": "1", "ph": "f"}' |
        trace2seq --strict | pick device stream duration_us range kernel_name |
        same '2|1|3.250|layer|gemm<"tn">'
}

@test "Proton writes a document for each stream, and scopes in place of ranges" {
    for stream in 7 9; do
        echo '{"displayTimeUnit": "us", "traceEvents": [{"args": {"call_stack":
            ["ROOT", "model", "mlp", "matmul"]}, "cat": "kernel", "dur": 1.5, "name": "matmul",
            "ph": "X", "tid": '"$stream"', "ts": '"$stream"'}]}'
    done | trace2seq --strict | pick device stream range | same 'NA|7|model > mlp' 'NA|9|model > mlp'
}

@test "ONNX Runtime's copies are kernels with a grid of -1" {
    local opening='{"cat" : "Kernel", "pid" : -1, "tid" : -1, "dur" : 3, "ph" : "X"'
    events '{"cat" : "Node", "pid" : 5, "tid" : 5, "dur" : 9, "ts" : 1, "ph" : "X", "name" : "host"}' \
        "$opening"', "ts" : 4, "name" : "MemcpyHostToDevice", "args" : {"grid_x" : "-1"}}' \
        "$opening"', "ts" : 8, "name" : "relu", "args" : {"op_name" : "Relu", "stream" : "13",
            "grid_x" : "4", "grid_y" : "2", "grid_z" : "1", "block_x" : "64"}}' |
        trace2seq --ops | pick device stream grid block op kernel_name |
        same 'NA|13|4x2x1|64x1x1|Relu|relu'
}
