# The names that reports show can be given back to trace2seq.
load common
load chrome

two_gemms() {
    trace "$(kernel nvjet_tst_192x8_64x8_v_bz_NNT 1 1)" "$(kernel nvjet_tst_64x8_64x8_v_bz_NNT 3 1)"
}

@test "--kernel and --exclude take the short name that a report shows" {
    two_gemms >trace.json
    run -0 trace2seq --kernel 'gemm 192x8 NN (cuBLAS)' trace.json
    [ "$(cut -f 13 <<<"$output" | xargs)" = "kernel_name nvjet_tst_192x8_64x8_v_bz_NNT" ]
    run -0 trace2seq --exclude 'gemm 192x8 NN (cuBLAS)' trace.json
    [ "$(cut -f 13 <<<"$output" | xargs)" = "kernel_name nvjet_tst_64x8_64x8_v_bz_NNT" ]
}

@test "a part of a short name matches nothing" {
    two_gemms >trace.json
    run -1 trace2seq --kernel gemm trace.json
}

@test "--rules makes the short names that --kernel takes" {
    two_gemms >trace.json
    echo 'gemm _192x8_ Our projection' >rules
    trace2seq --rules rules --kernel 'Our projection' trace.json | pick kernel_name |
        same nvjet_tst_192x8_64x8_v_bz_NNT
    run -1 trace2seq --rules rules --kernel 'gemm 192x8 NN (cuBLAS)' trace.json
    run -2 --separate-stderr trace2seq --rules absent --kernel 'Our projection' trace.json
    said 'absent: cannot open'
}
