# cyclestats on the columns of seqwork. The roofs given are 1,000 GB/s, and 10 TFLOP/s for floats.
load common

HEADER='op_id|duration_us|flops|bytes|precision|kernel_name'
ROOFS=dram=1000,f32=10000,tf32=80000,bf16=100000

rates() {
    tsv "$HEADER" "$@" | cyclestats --roofs $ROOFS
}

@test "a call is bound by the limit that needs more time, or by latency" {
    rates '0|400|10e9|50e6|bf16|big' '1|100|1e9|50e6|bf16|thin' '2|4|100|1000|none|tiny' |
        pick tflops gb_s bound pct_of_limit headroom_us peak_tflops | same \
        '25.000|125.000|compute|25.00|300.000|100.000' '10.000|500.000|memory|50.00|50.000|100.000' \
        '0.000|0.250|latency|0.03|3.999|NA'
}

@test "a call's rate counts all its kernels, and its headroom counts once" {
    rates '0|150|10e9|1e6|bf16|gemm' '0|50|0|0|bf16|reduce' '1|150|10e9|1e6|bf16|gemm' '1|50|0|0|bf16|reduce' |
        pick calls call_total_us flops tflops pct_of_limit headroom_us kernel_name |
        same '2|400.000|10000000000|50.000|50.00|200.000|gemm' 'NA|NA|0|NA|NA|NA|reduce'
}

@test "a rate past its limit says why, and is never more than all of it" {
    rates '0|400|8e9|1e6|f32|unnamed' '1|200|8e9|1e6|tf32|named' '2|100|1|300e6|none|cached' \
        '3|50|10e9|1e6|bf16|winograd' '4|40|1|2e9|none|expanded' |
        pick precision gb_s pct_of_limit limit_note headroom_us | same \
        'tf32|2.500|25.00|tf32_assumed|300.000' 'tf32|5.000|50.00|tf32|100.000' \
        'none|3000.000|100.00|cache|0.000' 'bf16|20.000|100.00|above_peak|0.000' \
        'none|50000.000|100.00|above_peak|0.000'
}

@test "work that is partly unknown has rates and no bound, and a link has no limit" {
    rates '0|300|3e9|NA|bf16|a' '1|200|0|2e6|NA|b' '2|100|NA|NA|NA|c' | pick tflops gb_s bound |
        same '10.000|NA|NA' '0.000|10.000|NA' 'NA|NA|NA'
}

# limits GPU [OPTION...]
limits() {
    tsv "gpu|$HEADER" "$1|0|400|10e9|50e6|bf16|k" | cyclestats "${@:2}" | pick limits_of peak_tflops peak_gb_s
}

@test "the limits are those of the GPU's name, unless --roofs gives them" {
    limits 'NVIDIA H100 80GB HBM3' | same 'H100 HBM3|989.000|3350.000'
    limits 'NVIDIA A100-SXM4-80GB' | same 'A100 80GB|312.000|2039.000'
    limits 'NVIDIA A100-PG509-200' | same 'A100 40GB (assumed)|312.000|1555.000'
    limits 'NVIDIA GB200' | same 'GB200|2500.000|8000.000'
    limits 'AMD Instinct MI300X VF' --roofs dram=4300 | same 'given|1307.000|4300.000'
    limits NA --roofs mi355x | same 'given|2500.000|8000.000'
}

@test "an unknown GPU has rates and a hint, and bad roofs are refused" {
    run -0 --separate-stderr limits 'NVIDIA A100-SXM4-40GB MIG 1g.5gb'
    [ "$output" = 'NA|NA|NA' ]
    said 'give the limits as --roofs'
    local roofs
    for roofs in H900 dram=0 dram=fast l2=5 ''; do
        run -2 --separate-stderr cyclestats --roofs "$roofs" < <(tsv "$HEADER" '0|1|1|1|f32|k')
        said "--roofs: \"$roofs\" is no roof"
    done
}

COLLECTIVES='cycle|index|duration_us|flops|bytes|precision|collective|group_size|kernel_name'

@test "collectives of one kernel name have a row for each kind and size, with nccl-tests' bus bandwidth" {
    tsv "$COLLECTIVES" '0|NA|1000|0|8e6|NA|allreduce|8|nccl' '0|NA|10|0|2000|NA|broadcast|8|nccl' \
        '0|NA|10|0|2000|NA|broadcast|8|nccl' '0|NA|500|0|1e6|NA|allreduce|8|nccl' \
        '0|NA|400|0|8e6|NA|allgather|4|nccl' '0|NA|100|0|8e6|NA|allgather|NA|nccl' | cyclestats >stats.tsv
    pick count short_name group_size gb_s bus_gb_s bound <stats.tsv | same \
        '1|allreduce 8.00 MB|8|8.000|14.000|NA' '1|allreduce 1.00 MB|8|2.000|3.500|NA' \
        '1|allgather 8.00 MB|4|20.000|15.000|NA' '1|allgather 8.00 MB|NA|80.000|NA|NA' \
        '2|broadcast 2.00 kB|8|0.200|0.200|NA'
    cycalign stats.tsv stats.tsv | pick verdict | sort -u | same same
    cycmerge stats.tsv | pick short_name bus_gb_s | diff - <(pick short_name bus_gb_s <stats.tsv)
}

@test "a place keeps its commonest collective, and the others count outside cycles" {
    tsv "$COLLECTIVES" '1|0|10|0|2000|NA|broadcast|8|nccl' '1|0|900|0|8e6|NA|allreduce|8|nccl' \
        '1|0|10|0|9000|NA|broadcast|8|nccl' | cyclestats | pick cycle count total_us collective |
        same '1|2|20.000|broadcast' '0|1|900.000|allreduce'
}

@test "without seqwork, a row of collectives takes the range of its long ones" {
    tsv 'duration_us|range|kernel_name' '15|nccl:broadcast|ncclDevKernel_Generic' \
        '6|nccl:broadcast|ncclDevKernel_Generic' '7000|nccl:all_reduce|ncclDevKernel_Generic' | cyclestats |
        pick range | same nccl:all_reduce
}
