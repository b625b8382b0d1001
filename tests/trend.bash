# history RUNS RULE: writes the stats tables 01.tsv and on, of a synthetic layer of eight kernels.
# Each run has its own pace (2%) and each place its own noise (1%). RULE is awk that sees `run`,
# and may alter the `name`, `us`, `count` and `cycle` of each place, the run's `idle` and `steps`,
# or empty a name to drop its row. SEED picks the noise.
history() {
    awk -v runs="$1" -v seed="${SEED:-1}" -v OFS='\t' '
        function uniform() { return (seed = seed * 16807 % 2147483647) / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.2831853 * uniform()) }
        BEGIN {
            split("rms_norm sm90_gemm_qkv flash_attn_fwd sm90_gemm_out elementwise_add elementwise_mul " \
                "elementwise_silu sm90_gemm_down spare", names, " ")
            split("5 40 60 20 6 6 6 50 10", times, " ")
            for (i = 0; i < 9; i++) uniform()
            for (run = 1; run <= runs; run++) {
                file = sprintf("%02d.tsv", run)
                print "cycle\tindex\tcount\tavg_duration_us\ttotal_us\texposed_us\tidle_us\tsteps\tkernel_name" >file
                pace = 1 + 0.02 * normal()
                for (i = 1; i <= 9; i++) {
                    name = i < 9 ? names[i] : ""; us = times[i] * pace * (1 + 0.01 * normal())
                    count = 40; cycle = 1; idle = 1; steps = 4
                    '"$2"'
                    if (name != "")
                        printf "%d\t%s\t%d\t%.3f\t%.3f\t%.3f\t%.3f\t%s\t%s\n", cycle, cycle ? at[run]++ : "NA",
                            count, us, us * count, us * count, idle * count, steps, name >file
                }
                close(file)
            }
        }'
}

# Three elementwise kernels become one that takes half their time.
fused_from() {
    echo "if (run >= $1 && i == 5) { name = \"triton_poi_fused_add_mul_silu_3\"; us *= 1.5 }
        if (run >= $1 && (i == 6 || i == 7)) name = \"\""
}
