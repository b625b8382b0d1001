# shellcheck disable=SC2030,SC2031
load common

# Two calls of "stream", at 1/4 FLOP a byte of DRAM and 200 GFLOP/s in all, and one of "dense".
counters() {
    local roofs='4000|1000|20000|10000'
    tsv 'duration_us|flops_f32|flops_f64|l2_bytes|dram_bytes|roof_l2_gbs|roof_dram_gbs|roof_f32_gflops|roof_f64_gflops|kernel_name' \
        "10|0|4000000|20000000|4000000|$roofs|stream" "30|0|4000000|20000000|28000000|$roofs|stream" \
        "10|100000000|0|2000000|1000000|$roofs|dense"
}

# labels: prints "x y text" for each label of the plot on standard input.
labels() {
    sed -n 's/^<g class="label" transform="translate(\([^)]*\)).*">\([^<]*\)<\/text><\/g>$/\1 \2/p'
}

@test "a point is a ratio of sums, under the ceiling of its precision" {
    counters | roofline-svg --tsv | pick level calls flops_per_byte gflops ceiling_gflops pct_of_roof kernel_name |
        same 'l2|2|0.200000|200.000000|10000.000|25.00|stream' 'dram|2|0.250000|200.000000|10000.000|80.00|stream' \
            'l2|1|50.000000|10000.000000|20000.000|50.00|dense' 'dram|1|100.000000|10000.000000|20000.000|50.00|dense'
}

@test "NVIDIA counts both halves of a pair, so their ceiling is twice that of single precision" {
    tsv 'arch|duration_us|flops_f16|dram_bytes|roof_f32_gflops|kernel_name' 'sm_90|1|1000|10|50|a' 'gfx942|1|1000|10|50|b' |
        roofline-svg --tsv | pick ceiling_gflops | same 100.000 50.000
}

@test "the plot has labelled roofs and axes, a tooltip a point, and the names" {
    counters | roofline-svg >plot.svg
    labels <plot.svg | cut -d' ' -f3- | same 'L2: 4.00 TB/s' 'DRAM: 1.00 TB/s' 'FP32: 20.0 TFLOP/s' \
        'FP64: 10.0 TFLOP/s' stream dense
    grep -F '(FLOP/byte)' plot.svg
    grep -F '(GFLOP/s)' plot.svg
    grep -c '<title>' plot.svg | same 4
    grep -Fx 'DRAM: 0.250 FLOP/byte, 200 GFLOP/s, 80% of the roof' plot.svg
}

@test "the axes are logarithmic, a point on a roof lies on its line, and area is time" {
    tsv 'duration_us|flops|dram_bytes|kernel_name' '4000|4e8|4e7|a' '1000|1e9|1e7|b' '1000|1e10|1e7|c' |
        roofline-svg --roofs dram=10,f64=10000 >plot.svg
    # A circle is drawn from its left end, with its width in the first arc.
    sed -n 's/^<path d="M\([0-9.]*\) \([0-9.]*\)a1 1 0 0 0 \([0-9.]*\) .*<title>.*/\1 \2 \3/p' plot.svg >points
    sed -n 's/^<line x1="\(.*\)" y1="\(.*\)" x2="\(.*\)" y2="\(.*\)" id="roof-dram".*/\1 \2 \3 \4/p' plot.svg >>points
    awk 'function near(a, b) { return (a - b) ^ 2 < 0.25 }
        NR <= 3 { x[NR] = $1 + $3 / 2; y[NR] = $2; width[NR] = $3; next }
        { print near(x[2] - x[1], x[3] - x[2]), near(y[2] - y[1], y[3] - y[2]),
                near(y[2], $2 + (x[2] - $1) * ($4 - $2) / ($3 - $1)), near(width[1], 2 * width[2]) }' points |
        same '1 1 1 1'
}

@test "--level and --precision narrow the points and the roofs" {
    counters | roofline-svg --level dram --precision f32 2>/dev/null | labels | cut -d' ' -f3- |
        same 'DRAM: 1.00 TB/s' 'FP32: 20.0 TFLOP/s' dense
}

@test "flops of no known precision go under the ceiling that is asked for" {
    tsv 'duration_us|flops|dram_bytes|roof_f32_gflops|roof_f64_gflops|kernel_name' '1|1000|10|8|4|loop' |
        roofline-svg --precision f64 --tsv | pick gflops ceiling_gflops | same '1.000000|4.000'
}

@test "--roofs takes values or another table, before the table's own" {
    counters >machine.tsv
    tsv 'duration_us|flops|dram_bytes|roof_f32_gflops|kernel_name' '1|1000|10|8|a' >small.tsv
    roofline-svg --tsv --roofs DRAM=25.5 small.tsv | pick roof_gbs ceiling_gflops | same '25.500|8.000'
    roofline-svg --tsv --roofs machine.tsv small.tsv | pick roof_gbs ceiling_gflops | same '1000.000|20000.000'
}

@test "rows without a point are counted in a note, and the roofs are still drawn" {
    run -0 --separate-stderr roofline-svg < <(tsv 'duration_us|flops|dram_bytes|roof_dram_gbs|kernel_name' \
        '1|0|8|100|a' '1|NA|8|100|a' 'NA|5|8|100|b' '1|5|NA|100|c')
    said 'of 4, 2 have no flops, 1 has no time, 1 has no bytes'
    [[ $output == *'DRAM: 100 GB/s'*'</svg>' ]]
}

@test "points without roofs are drawn, with a note" {
    run -0 --separate-stderr roofline-svg < <(tsv 'duration_us|flops|dram_bytes|kernel_name' '1|5|8|a')
    said '--roofs'
}

@test "with neither, it exits 1 and leaves an older file alone" {
    echo older >plot.svg
    run -1 --separate-stderr roofline-svg -o plot.svg < <(tsv 'flops|kernel_name' '5|a')
    said 'no point and no roof'
    same older <plot.svg
}

@test "two machines in one table get a warning" {
    run -0 --separate-stderr roofline-svg < <(tsv 'duration_us|flops|dram_bytes|roof_dram_gbs|source|kernel_name' \
        '9|5|8|1000|x|a' '1|5|8|5000|y|a')
    said 'the roofs are those of x, and y has others'
    [[ $output == *'>a in x<'*'>a in y<'* ]]
}

@test "names in a crowd become numbers that do not touch, with a key that tells them apart" {
    { tsv 'duration_us|flops|dram_bytes|kernel_name' &&
        seq 30 | awk '{ print 100 "\t" 1e6 + $1 "\t1e6\tvoid a_long_name_for_a_kernel<" $1 ">(int)" }'; } |
        roofline-svg --roofs dram=100,f32=1000 >plot.svg
    labels <plot.svg | awk '$3 ~ /^[0-9]+$/ { x[++n] = $1; y[n] = $2 }
        END { for (i = 1; i <= n; i++) for (j = 1; j < i; j++) hits += (x[i] - x[j]) ^ 2 < 64 && (y[i] - y[j]) ^ 2 < 144
              print n, hits }' | same '10 0'
    grep -F '>a_long_name_for_a_kernel&lt;10&gt;<' plot.svg
}

@test "names and titles stay text" {
    needs python3
    tsv 'arch|duration_us|flops|dram_bytes|source|kernel_name' $'<a>|1|5|8|"&|</title><script>\x1b&' |
        roofline-svg --roofs dram=1 --title '"/><script>' >plot.svg
    python3 -c 'import sys, xml.dom.minidom as x; print(len(x.parse(sys.stdin).getElementsByTagName("script")))' <plot.svg | same 0
}

@test "values far apart still give a plot of finite numbers" {
    tsv 'duration_us|flops|dram_bytes|roof_dram_gbs|kernel_name' '1e9|100|1e13|1e300|a' '0.001|1e14|1|1e-9|b' \
        '1e-300|1e300|1e-300|1|c' | roofline-svg >plot.svg
    run -1 grep -Ei '[" (-](nan|inf)' plot.svg
}

@test "bad options and a full disk are errors" {
    counters >counters.tsv
    run -2 --separate-stderr roofline-svg --level l2,hbm counters.tsv
    said '"hbm" is no level'
    run -2 --separate-stderr roofline-svg --roofs dram=fast counters.tsv
    said '"dram=fast" is no roof'
    run -2 --separate-stderr roofline-svg --roofs 1600 counters.tsv
    said 'dram=1600'
    run -2 --separate-stderr roofline-svg -o /dev/full counters.tsv
    said 'cannot write'
}

@test "the Advisor script collects twice, exports, takes a snapshot and plots" {
    mkdir bin
    cat >bin/advixe-cl <<'END'
#!/usr/bin/env bash
echo "${*:2}" >>calls
case $2 in
--collect=*) while [[ $1 != -- ]]; do shift; done; "${@:2}" ;;
--report=survey) printf '%s\n' 'ID,Function Call Sites and Loops,Self Time,Self GFLOP,Self Memory GB' \
    '1,[loop in ns::wave<3> at op.c:12],2.000s,10,40' >"${5#*=}" ;;
--report=roofs) printf '%s\n' Name,Bandwidth 'L1 Bandwidth,2e11' >"${4#*=}" ;;
esac
END
    chmod +x bin/advixe-cl
    PATH=$PWD/bin:$PATH
    ADVISOR_FLAGS=--start-paused "$ROOT/examples/roofline/advisor-roofline" out touch 'a b' | same out/roofline.svg
    [ -e 'a b' ]
    cut -d' ' -f1-4 calls | same '--collect=survey --start-paused -- touch' \
        '--collect=tripcounts --flop --enable-cache-simulation --start-paused' \
        '--report=survey --show-all-columns --format=csv --report-output=out/advisor.survey.csv' \
        '--report=roofs --format=csv --report-output=out/advisor.roofs.csv' \
        '--snapshot --pack --cache-sources --cache-binaries'
    labels <out/roofline.svg | cut -d' ' -f3- | same 'L1: 200 GB/s' 'wave (op.c:12)'
    run -2 "$ROOT/examples/roofline/advisor-roofline" out true
    [[ $output == *'out is not empty'* ]]
    run -2 "$ROOT/examples/roofline/advisor-roofline" other false
    [[ $output == *'the survey failed'* ]]
}

@test "the live script plots the stencil's own counts under the best of likwid's tries" {
    mkdir bin
    cat >bin/likwid-bench <<'END'
#!/usr/bin/env bash
echo >>tries
printf 'MFlops/s:\t\t%d000.00\nMByte/s:\t\t%d0000.00\n' "$(wc -l <tries)" "$(wc -l <tries)"
END
    chmod +x bin/likwid-bench
    PATH=$PWD/bin:$PATH EDGE=22 TRIES=2 "$ROOT/examples/roofline/live-roofline" out | same out/roofline.svg
    # 20³ points of radius 1, at 8 flops and 24 bytes each.
    pick flops_f64 dram_bytes kernel_name <out/counters.tsv | sed -n 1p | same '64000|192000|radius 1'
    labels <out/roofline.svg | cut -d' ' -f3- | sed -n 1,3p | same 'L1: 20.0 GB/s' 'DRAM: 40.0 GB/s' 'FP64: 6.00 GFLOP/s'
}

# The H100's roofs are 3,350 GB/s, and 989 TFLOP/s for bf16.
stats_with_work() {
    tsv 'cycle|index|gpu|op|op_id|duration_us|flops|bytes|precision|kernel_name' \
        '1|0|NVIDIA H100 80GB HBM3|aten::mm|0|150|98.9e9|98.9e6|bf16|gemm' \
        '1|1|NVIDIA H100 80GB HBM3|aten::mm|0|50|0|0|bf16|reduce' \
        '1|2|NVIDIA H100 80GB HBM3|a<b&c|1|1|1e6|6.7e6|none|add' \
        '1|3|NVIDIA H100 80GB HBM3|NA|NA|49|NA|NA|NA|unknown' | cyclestats
}

@test "a stats table has a point for each row with work, under the roofs that judged it" {
    run -0 --separate-stderr roofline-svg --tsv < <(stats_with_work)
    pick total_us flops_per_byte gflops roof_gbs ceiling_gflops pct_of_roof source <<<"$output" |
        same '200.000|1000.000000|494500.000000|3350.000|989000.000|50.00|1:0' \
            '1.000|0.149254|1000.000000|3350.000|NA|200.00|1:2'
    said '20% of the time has no point'
    stats_with_work | roofline-svg --tsv --roofs bf16=494500 | pick pct_of_roof | same 100.00 200.00
}

@test "a stats table's points are named by operator and place, and one above a roof is explained" {
    stats_with_work | roofline-svg >plot.svg
    grep -q '>mm at 1:0<' plot.svg
    grep -q '>a&lt;b&amp;c at 1:2<' plot.svg
    grep -q '>BF16: 989 TFLOP/s<' plot.svg
    grep -q '>Above a roof: data in cache' plot.svg
}

@test "a stats table without work, or with a level that it lacks, is refused with the way out" {
    run -2 --separate-stderr roofline-svg < <(tsv 'duration_us|kernel_name' '1|k' | cyclestats)
    said 'trace2seq --args | seqwork'
    run -2 --separate-stderr roofline-svg --level l2 < <(stats_with_work)
    said 'leave out --level'
}
