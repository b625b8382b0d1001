load common
load render

# run_of ROW...: the stats of 4 steps of 6 layers on an H100, one launch after the other. A row is
# NAME|US|GAP_US|WAIT|HOST|OP|SHAPES, and its operator works on bf16.
run_of() {
    printf '%s\n' "$@" | awk -F '|' -v OFS='\t' '{ rows[NR] = $0 }
        END {
            print "gpu", "step", "start_us", "duration_us", "op", "shapes", "op_id", "dtypes", "args",
                "module", "source", "gap_us", "wait", "host", "kernel_name"
            for (layer = 0; layer < 24; layer++)
                for (i = 1; i <= NR; i++) {
                    split(rows[i] "|||||", cell, "|")
                    gap = id ? cell[3] + 0 : 0
                    has_op = cell[6] != ""
                    print "NVIDIA H100 80GB HBM3", int(layer / 6), clock += gap, cell[2],
                        has_op ? cell[6] : "NA", has_op ? cell[7] : "NA", ++id,
                        has_op ? "[\"c10::BFloat16\",\"c10::BFloat16\"]" : "NA", "NA", "NA",
                        has_op ? "/src/model.py(" i "): forward" : "NA", gap,
                        cell[4] ? cell[4] : "NA", cell[5] ? cell[5] : "NA", cell[1]
                    clock += cell[2]
                }
        }' | seqwork | seqcycles | cyclestats --facts
}

advice() {
    field '.advice[] | "\(.kind) \(.gain_us | round)"'
}

HEAVY=('my_gemm|400' 'flash_fwd_kernel|100' 'other_gemm|300')

@test "a GEMM far from its limit is named with its shapes and source line" {
    # 2 * 4096^3 flops in 695 us are 198 of the 989 TFLOPS: 20%. At 80% it would win 3/4.
    run_of 'slow_gemm|695|0|||aten::mm|[[4096,4096],[4096,4096]]' 'rms_norm|5' "${HEAVY[@]:1}" >table
    field '.advice[] | "\(.kind) \(.gain_us / 6 / 695 * 100 | round)"' <table | same 'far_from_limit 75'
    cycreport table | has 'at 20% of the compute limit: aten::mm on 4096×4096, 4096×4096, from model.py(1): forward.'
    run_of 'fast_gemm|200|0|||aten::mm|[[4096,4096],[4096,4096]]' 'rms_norm|5' "${HEAVY[@]:1}" |
        field '.advice | length' | same 0
}

@test "a series of small kernels can win its time less that of its longest" {
    run_of "${HEAVY[0]}" 'rms_norm|10' 'silu_kernel|30' 'copy_kernel|20' "${HEAVY[@]:1}" | advice |
        same 'fuse 180'
}

@test "a series to fuse ends where the host waits for the GPU" {
    run_of "${HEAVY[0]}" 'rms_norm|10' 'silu_kernel|30' 'copy_kernel|20' \
        'rms_norm_2|5|1|host|cudaStreamSynchronize' 'silu_2_kernel|15' 'copy_2_kernel|10' "${HEAVY[@]:1}" |
        advice | same 'fuse 180' 'fuse 90'
}

@test "a graph is advised only where launching can explain the wait" {
    run_of 'my_gemm|400|60|host|aten::mm' "${HEAVY[@]:1}" | field '.advice[].text' >text
    has 'the GPU waits 19.2 µs a launch on average.' <text
    has 'Replay a graph' <text
    run_of 'my_gemm|400|6000|host|cudaMalloc' "${HEAVY[@]:1}" | field '.advice[].text' >text
    has "the GPU waits 1.92 ms a launch on average. The host is then most often in cudaMalloc" <text
    lacks 'Replay a graph' <text
}

@test "the headline names no share under 1%" {
    run_of 'my_gemm|400' 'rms_norm|1' | cycreport | has 'Its kernel time is 100% gemm.'
}

@test "idle time is advised on by its cause, the largest gain first" {
    run_of 'rms_norm|5|50|host|cudaStreamSynchronize' 'my_gemm|400|80|host|aten::mm' \
        'flash_fwd_kernel|100|20|queued' 'other_gemm|300' >table
    advice <table | same 'late_launches 480' 'synchronisation 288' 'queued_gaps 120'
    cycreport table | has 'The host is then most often in aten::mm (480 µs).'
}

@test "one long gap in a step is not taken for a host that is slow throughout" {
    tsv 'start_us|duration_us|gap_us|wait|host|kernel_name' '0|10|0|NA|NA|a' \
        '70|30|60|host|/src/data.py(7): load|b' | cyclestats >table
    advice <table | same 'long_gap 60'
    cycreport table | has 'at one place, before b, while the host is in data.py(7): load.'
}

@test "exposed communication and copies are advised on" {
    tsv 'start_us|duration_us|kind|kernel_name' '0|50|kernel|my_gemm' '40|40|kernel|ncclKernel_AllReduce' \
        '80|10|memcpy|upload' '90|10|kernel|rms_norm' | cyclestats --facts | advice |
        same 'exposed_communication 30' 'exposed_copies 10'
}

@test "the heaviest kernel gets the command for its counters, in every format" {
    run_of 'ncclKernel_AllReduce|900' "${HEAVY[@]}" >table
    field .counters_command <table | has 'regex:my_gemm'
    for format in text markdown html; do
        cycreport --format $format table | has 'ncu --set full'
    done
    heatmap-xlsx -o book.xlsx table
    unzip -p book.xlsx xl/sharedStrings.xml | has 'ncu --set full'
}

@test "what was asked for and not recorded gets one hint" {
    run_of 'rms_norm|5' "${HEAVY[@]}" | field '.hints[].kind' | same no_operators
    layers 4 1 | cyclestats | field '.hints | length' | same 0
}

@test "shapes that were not recorded get a hint, even where most kernels have no operator" {
    run_of 'head_gemm|200|0|||aten::mm|NA' "${HEAVY[@]}" >table
    field '.hints[].kind' <table | same no_operators no_shapes
    cycreport table | has '20% of the kernel time has no shapes, so no rate. In PyTorch, record with record_shapes=True.'
    # Another operator has shapes, so they were recorded.
    run_of 'head_gemm|200|0|||aten::mm|NA' 'rms_norm|5|0|||aten::rms_norm|[[8,64],[64]]' "${HEAVY[@]}" |
        field '.hints[].kind' | same no_operators
}

@test "an operator with shapes and no formula is named" {
    run_of 'head_gemm|700|0|||aten::mm|[[4096,4096],[4096,4096]]' 'mine|200|0|||my::op|[[8,64],[64]]' \
        'other|100|0|||my::other|[[8,64],[64]]' >table
    field '.hints[].kind' <table | same no_work
    field '.hints[].text' <table | has '30% of the kernel time has shapes but no rate, as in my::op.'
}

@test "uplifter report explains a trace or a folder of ranks in the model's words" {
    mkdir ranks
    for rank in 0 1; do
        gentrace --layers 4 --steps 4 --rank $rank >ranks/$rank.json
    done
    for run in ranks/0.json ranks; do
        run -0 uplifter report $run
        has 'MLP up projection' <<<"$output"
        has 'What to do first' <<<"$output"
    done
    has '4 steps on each of 2 devices, ranks 0-1' <<<"$output"
    uplifter report ranks -o run.tsv
    pick role <run.tsv | grep -q attn.core
    uplifter report ranks -o run.xlsx
    [ -s run.xlsx ]
}
