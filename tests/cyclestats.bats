load common

# Two steps. Each is a head (cycle 1) and two layers of two kernels (cycle 2).
two_steps() {
    tsv 'cycle|rep|index|parent|parent_rep|dispatch|step|start_us|duration_us|range|kernel_name' \
        '1|1|0|NA|NA|0|1|0|9|warm|head' \
        '2|1|0|1|1|1|1|10|8|warm|gemm' '2|1|1|1|1|2|1|20|1|warm|rms_norm' \
        '2|2|0|1|1|3|1|30|8|warm|gemm' '2|2|1|1|1|4|1|40|1|warm|rms_norm' \
        '0|NA|NA|NA|NA|5|1|50|7|NA|stray' \
        '1|2|0|NA|NA|6|2|60|3|run|head' \
        '2|1|0|1|2|7|2|70|4|run|gemm' '2|1|1|1|2|8|2|80|1|warm|rms_norm' \
        '2|2|0|1|2|9|2|90|2|NA|gemm' '2|2|1|1|2|10|2|100|1|run|rms_norm'
}

@test "a row for each place, then one for each loose kernel" {
    two_steps | cyclestats | pick cycle index count total_us parent reps steps runs kernel_name |
        same '1|0|2|12.000|NA|2|2|1|head' '2|0|4|22.000|1|4|2|1|gemm' \
            '2|1|4|4.000|1|4|2|1|rms_norm' '0|NA|1|7.000|NA|NA|2|1|stray'
}

@test "the statistics of a place" {
    two_steps | cyclestats >stats.tsv
    pick avg_duration_us min_duration_us max_duration_us stddev_us median_us p95_us <stats.tsv |
        sed -n 2p | same '5.500|2.000|8.000|3.000|6.000|8.000'
    pick pct_of_cycle pct_of_trace max_dispatch range family <stats.tsv |
        sed -n 2p | same '84.62|48.89|1|warm|gemm'
}

@test "launches without cycles give a flat profile, and what cannot be known is NA" {
    tsv 'duration_us|kernel_name' '1|small' '5|large' '2|small' | cyclestats |
        pick cycle count total_us stddev_us exposed_us max_dispatch steps gpu kernel_name |
        same '0|1|5.000|NA|NA|NA|NA|NA|large' '0|2|3.000|0.707|NA|NA|NA|NA|small'
}

@test "communication is exposed only while nothing computes" {
    tsv 'start_us|duration_us|kernel_name' '0|10|ncclKernel_AllReduce' '2|5|gemm' '13|1|relu' |
        cyclestats | pick exposed_us idle_us kernel_name |
        same '5.000|0.000|ncclKernel_AllReduce' '5.000|0.000|gemm' '1.000|3.000|relu'
}

@test "each device has a wall time of its own" {
    tsv 'device|start_us|duration_us|kernel_name' '0|0|10|a' '1|5|10|a' '1|20|1|a' | cyclestats |
        pick exposed_us idle_us | same '21.000|5.000'
}

@test "the order of the rows does not matter" {
    two_steps | cyclestats >wanted.tsv
    two_steps | sort -r | cyclestats | diff wanted.tsv -
}

@test "a piece at the edge counts as a repetition if it is half the pattern" {
    tsv 'cycle|rep|index|duration_us|kernel_name' '1|1|2|1|c' '1|1|3|1|d' \
        '1|2|0|1|a' '1|2|1|1|b' '1|2|2|1|c' '1|2|3|1|d' '1|3|0|1|a' |
        cyclestats | pick count reps | same '2|2' '1|2' '2|2' '2|2'
}

@test "--by puts its keys first, and no column twice" {
    two_steps | cyclestats --by family,step >by.tsv
    head -1 by.tsv | cut -f 1-3 | same $'family\tstep\tcount'
    [ "$(head -1 by.tsv | tr '\t' '\n' | sort | uniq -d)" = "" ]
    pick step family total_us kernel_name <by.tsv |
        same '1|gemm|16.000|gemm' '1|other|16.000|NA' '1|norm|2.000|rms_norm' \
            '2|gemm|6.000|gemm' '2|other|3.000|head' '2|norm|2.000|rms_norm'
}

@test "--by cycle,rep shows which layer is slow" {
    two_steps | cyclestats --by cycle,rep | pick cycle rep total_us | grep '^2' |
        same '2|1|14.000' '2|2|12.000'
}

@test "--by names the columns that there are" {
    run -2 --separate-stderr cyclestats --by op < <(two_steps)
    [ "$output" = "" ]
    said 'no column "op"; trace2seq --ops adds it; there are cycle rep index'
}

@test "--skip leaves out whole steps, not the first layer of each" {
    two_steps | cyclestats --skip 1 | pick count total_us reps steps kernel_name |
        same '1|3.000|1|1|head' '2|6.000|2|1|gemm' '2|2.000|2|1|rms_norm'
}

@test "--skip follows a nest of three levels" {
    tsv 'cycle|rep|index|parent|parent_rep|duration_us|kernel_name' \
        '3|1|0|2|1|100|expert' '2|1|0|1|1|100|layer' '3|1|0|2|2|100|expert' '2|2|0|1|1|100|layer' \
        '1|1|0|NA|NA|100|head' \
        '3|1|0|2|1|1|expert' '2|1|0|1|2|1|layer' '3|1|0|2|2|1|expert' '2|2|0|1|2|1|layer' \
        '1|2|0|NA|NA|1|head' |
        cyclestats --skip 1 | pick total_us kernel_name | same '1.000|head' '2.000|layer' '2.000|expert'
}

@test "--skip that leaves nothing is a negative answer" {
    run -1 --separate-stderr cyclestats --skip 5 < <(two_steps)
    said '--skip 5 leaves no launch'
}

@test "a duration that is missing or negative is refused, with its line" {
    run -2 --separate-stderr cyclestats < <(tsv 'duration_us|kernel_name' '1|a' 'NA|a')
    said 'stdin:3: duration_us is "NA"'
    run -2 --separate-stderr cyclestats < <(tsv 'duration_us|kernel_name' '-1|a')
    [ "$output" = "" ]
    said 'stdin:2: duration_us is "-1"'
}

@test "labelled tables of different traces cannot be joined by cat" {
    run -2 --separate-stderr cyclestats < <(tsv 'cycle|index|duration_us|kernel_name' '1|0|1|a' '1|0|1|b')
    said 'join launch tables before seqcycles'
}

@test "a gzip table that is cut short is an error, not a smaller result" {
    two_steps | gzip | head -c -12 >cut.tsv.gz
    run -2 --separate-stderr cyclestats cut.tsv.gz
    [ "$output" = "" ]
    said 'the gzip stream is cut short'
}

@test "a header with no rows passes on that nothing matched" {
    run -1 --separate-stderr cyclestats < <(tsv 'duration_us|kernel_name')
    [ "${#lines[@]}" = 1 ]
    said 'nothing matched'
}

@test "a start that is missing costs the wall time, with a warning" {
    tsv 'start_us|duration_us|kernel_name' '0|1|a' 'NA|1|a' >launches.tsv
    run -0 --separate-stderr cyclestats launches.tsv
    pick total_us idle_us <<<"$output" | same '2.000|NA'
    said 'launches.tsv:3: warning: only some rows have a start_us'
}

@test "a step that the recording cut to under half does not count" {
    tsv 'step|duration_us|kernel_name' '1|1|a' '1|1|a' '1|1|a' '2|1|a' '3|1|a' '3|1|a' '3|1|a' '4|1|a' |
        cyclestats | pick count steps | same '8|3'
}

@test "with --facts a copy gets the wall time between kernels in which none runs" {
    tsv 'start_us|duration_us|kind|kernel_name' '0|20|memcpy|early' '10|20|kernel|a' \
        '25|35|memcpy|upload' '50|20|kernel|ncclKernel_AllReduce' '80|10|kernel|b' '95|50|memcpy|late' |
        cyclestats --facts | pick kernel_name kind exposed_us idle_us | sort |
        same 'a|kernel|20.000|0.000' 'b|kernel|10.000|10.000' 'early|memcpy|0.000|0.000' \
            'late|memcpy|0.000|0.000' 'ncclKernel_AllReduce|kernel|20.000|0.000' 'upload|memcpy|20.000|0.000'
}

@test "own time leaves out the wait for the same stream, and not the overlap with another" {
    tsv 'stream|start_us|duration_us|kernel_name' '7|0|50|first' '7|5|55|early' '8|10|30|beside' |
        cyclestats --facts | pick kernel_name own_total_us | sort |
        same 'beside|30.000' 'early|10.000' 'first|50.000'
}

@test "the noise of a step is that between steps, however many launches each has" {
    # Paces of 0.9, 1 and 1.1 have a deviation of 10%, so a standard error of 10 / sqrt(3).
    awk 'BEGIN { print "step\tduration_us\tkernel_name"
        for (step = 0; step < 3; step++) for (i = 0; i < 100; i++) print step "\t" 90 + 10 * step "\tk" }' |
        cyclestats --facts | pick passes step_se_pct total_se_pct | same '3|5.77|5.77'
}

@test "steps are counted on each device, but for one that the rank only touched" {
    tsv 'device|step|start_us|duration_us|kernel_name' '0|1|0|10|k' '1|1|0|10|k' '2|1|1|1|k' \
        '0|2|20|10|k' '1|2|20|10|k' | cyclestats --facts | pick steps devices | same '4|2'
}

@test "gaps are summed by their cause, with what the host did for longest" {
    tsv 'start_us|duration_us|gap_us|wait|host|kernel_name' '0|1|0|NA|NA|k' '11|1|10|host|aten::item|k' \
        '15|1|3|host|aten::mm|k' '19|1|3|host|aten::mm|k' '22|1|2|queued|NA|k' '24|1|1|NA|NA|k' |
        cyclestats | pick gap_us host_gap_us queued_gap_us host | same '19.000|16.000|2.000|aten::item'
}

@test "--save-launches gives a report what the labelled rows give it" {
    gentrace --layers 8 --steps 6 | trace2seq | seqcycles |
        awk -F '\t' -v OFS='\t' '$1 == 2 && $2 == 3 { $14 *= 2 } 1' >labelled
    cyclestats --save-launches few labelled >table
    cycreport --format json --launches labelled table >wanted
    grep -q slow_layer wanted
    cycreport --format json --launches few table | diff wanted -
    cyclestats --save-launches again --columns count labelled >counts
    cmp few again
    run -2 --separate-stderr cyclestats --save-launches few --by family labelled
    said 'a table by place'
}

@test "a row is a copy only if its kind says so, in any case" {
    tsv 'start_us|duration_us|kind|kernel_name' '0|10|Kernel|a' '10|10|Copy|b' '20|10|gemm|c' |
        cyclestats --facts | cycreport --format json >"$BATS_TEST_TMPDIR/typed.json"
    tsv 'start_us|duration_us|kind|kernel_name' '0|10|kernel|a' '10|10|copy|b' '20|10|kernel|c' |
        cyclestats --facts | cycreport --format json | cmp - "$BATS_TEST_TMPDIR/typed.json"
}
