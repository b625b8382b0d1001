load common
load trend

# near COLUMN WANTED TOLERANCE: the table on standard input has one row, with about that value.
near() {
    pick "$1" | awk -v wanted="$2" -v tolerance="$3" '
        { print; far = $1 - wanted > tolerance || wanted - $1 > tolerance } END { exit NR != 1 || far }'
}

@test "no change is a header alone, also with a slow night and a place that stalls once" {
    history 20 'if (run == 9) us *= 1.1; if (run == 14 && i == 2) us *= 3; if (run == 20 && i == 3) us *= 1.5'
    run -0 --separate-stderr cyctrend ./*.tsv
    [ "$output" = "$(tsv 'run|name|verdict|change_pct|impact_us|p_value|cycle|index|family|short_name|kernel_name')" ]
    [ "${stderr-}" = "" ]
}

@test "a change is found at its run, with its size and what it costs a step" {
    history 20 'if (run >= 12 && i == 2) us *= 1.2'
    cyctrend ./*.tsv >changes
    pick run name verdict cycle index kernel_name <changes | same '12|./12.tsv|slower|1|1|sm90_gemm_qkv'
    near change_pct 20 2 <changes
    # Ten launches a step, each 8 us longer.
    near impact_us 80 8 <changes
    near p_value 0 1e-6 <changes
    cyctrend --threshold 25 ./*.tsv | wc -l | same 1
}

@test "a change that is taken back is two rows, and needs three runs, or two at the end" {
    history 30 'if (run >= 10 && run < 13 && i == 2) us *= 1.2; if (run >= 20 && run < 22 && i == 3) us *= 1.2
        if (run >= 29 && i == 4) us *= 0.8'
    cyctrend ./*.tsv | pick run verdict index | same '10|slower|1' '13|faster|1' '29|faster|3'
}

@test "a pace that lasts is one row, though a kernel did not follow it" {
    history 20 'if (run >= 11 && i != 1) us *= 1.15'
    cyctrend ./*.tsv >changes
    pick run verdict cycle index kernel_name <changes | same '11|slower|NA|NA|(whole step)'
    near change_pct 15 3 <changes
}

@test "most of the places are not the whole step if they hold little of its time" {
    history 20 'if (run >= 11 && us < 30) us *= 1.3'
    cyctrend ./*.tsv | pick index | sort | same 0 3 4 5 6
}

@test "more launches a step, and more time between kernels, change the totals" {
    history 24 'if (run >= 9) count = 50; if (run >= 17) idle = 10'
    cyctrend ./*.tsv | pick run verdict kernel_name | same '9|slower|(whole step)' '17|slower|(wall time)'
}

@test "a longer recording is no change, with marked steps or without" {
    history 16 'if (run >= 9) { count *= 3; steps *= 3 }'
    cyctrend ./*.tsv | wc -l | same 1
    history 16 'if (run >= 9) count *= 3; steps = "NA"'
    cyctrend ./*.tsv | wc -l | same 1
}

@test "a renamed kernel keeps its history, and goes by its last name and place" {
    history 20 'if (run >= 6 && i == 4) us *= 0.8; if (run >= 12 && i == 4) name = "nvjet_gemm_128x64"
        if (run >= 15 && i == 1) name = ""'
    cyctrend ./*.tsv | pick run verdict index kernel_name | same '6|faster|2|nvjet_gemm_128x64' '15|removed|0|rms_norm'
    cyctrend --all ./*.tsv | pick place kernel_name | grep '^4|' | uniq -c | awk '{ print $1, $2 }' |
        same '11 4|sm90_gemm_out' '9 4|nvjet_gemm_128x64'
}

@test "a fusion is one change, and the kernels' earlier changes stay theirs" {
    history 24 "if (run >= 7 && i == 6) us *= 1.1; $(fused_from 15)"
    cyctrend ./*.tsv >changes
    pick run verdict kernel_name <changes | same '7|slower|elementwise_mul' '15|faster|triton_poi_fused_add_mul_silu_3'
    sed 2d changes | near change_pct -51.6 2
    cyctrend --all ./*.tsv | pick group kernel_name | grep '^5|' | sort -u | wc -l | same 4
}

@test "a kernel that comes for good is new, and one that comes and goes is not" {
    history 30 'if (run >= 12 && i == 9) { name = "nccl_all_reduce"; cycle = 0 }'
    cyctrend ./*.tsv >changes
    pick run verdict change_pct cycle kernel_name <changes | same '12|new|NA|0|nccl_all_reduce'
    near impact_us 100 5 <changes
    history 30 'if (uniform() < 0.5 && i == 9) { name = "log_metrics"; cycle = 0; count = 1 }'
    cyctrend ./*.tsv | wc -l | same 1
}

@test "places keep their history through runs whose cycle starts elsewhere, or was not found" {
    history 20 'if (run == 8) cycle = 0; if (run >= 12 && i == 3) us *= 1.2'
    for run in 03 04 15; do
        awk -F '\t' -v OFS='\t' 'NR > 1 { $2 = ($2 + 3) % 8 } 1' $run.tsv >turned
        mv turned $run.tsv
    done
    cyctrend ./*.tsv | pick run index kernel_name | same '12|2|flash_attn_fwd'
    cyctrend --all ./*.tsv | pick place | sort -u | wc -l | same 8
}

@test "in seeded histories, changes of 12% are found at their run, and nothing else" {
    for seed in 11 12 13 14 15 16 17 18; do
        SEED=$seed history 24 "if (run == 5) us *= 1.1; if (run >= $seed && i == $seed % 8 + 1) us *= 1.12"
        cyctrend ./*.tsv | pick run verdict index | same "$seed|slower|$((seed % 8))"
    done
}

@test "--all has each place of each run, also for two configurations" {
    history 2 "$(fused_from 2)"
    cyctrend --all 01.tsv 02.tsv >all
    pick run verdict <all | uniq -c | awk '{ print $1, $2 }' | same '8 1|same' '6 2|same'
    pick run place group launches steps <all | sed -n '5,7p;13p' |
        same '1|5|5|10.000|4' '1|6|5|10.000|4' '1|7|5|10.000|4' '2|9|5|10.000|4'
    diff <(pick typical_us <all) <(pick avg_duration_us <01.tsv && pick avg_duration_us <02.tsv)
    run -0 --separate-stderr cyctrend 01.tsv 02.tsv
    said 'it takes 4 runs'
}

@test "a table that cannot be read is named and skipped, or refused under --strict" {
    history 16 'if (run >= 9 && i == 2) us *= 1.2'
    echo rubbish >03.tsv
    head -n 1 04.tsv >05.tsv
    run -0 --separate-stderr cyctrend ./*.tsv
    pick run <<<"$output" | same 9
    said 'run 3 is left out: ./03.tsv'
    said 'run 5 is left out: ./05.tsv'
    run -2 --separate-stderr cyctrend --strict ./*.tsv
    [ "$output" = "" ]
    said 03.tsv
    run -2 --separate-stderr cyctrend 03.tsv absent.tsv
    [ "$output" = "" ]
    said 'no table could be used'
}

@test "tables made with --by are followed by their keys, and roles are kept" {
    for run in 1 2 3 4 5 6 7 8; do
        gentrace --seed $run --steps 3 --change "attention=$((run > 4 ? 2 : 1))" | trace2seq >launches
        cyclestats --by family launches >$run.family
        seqcycles launches | cyclestats |
            awk -F '\t' -v OFS='\t' '{ $26 = $26 OFS (NR == 1 ? "role" : $27 == "attention" ? "attn.core" : "NA") } 1' >$run.tsv
    done
    cyctrend ./*.family | pick run verdict family | same '5|slower|attention'
    cyctrend ./*.tsv | pick run verdict role | sort -u | same '5|slower|attn.core'
    run -2 --separate-stderr cyctrend --strict 1.tsv 2.family
    said 'the same cyclestats --by'
}

@test "--names calls the runs otherwise, from a file as Windows saves it too" {
    history 3 ''
    printf '\xef\xbb\xbfMonday\r\n\r\nfix typo\r\n' >names
    cyctrend --all --names names ./*.tsv | pick run name | uniq | same '1|Monday' '3|fix typo'
    run -2 --separate-stderr cyctrend --names names 01.tsv
    said 'it has 3 lines for 1 runs'
}

@test "without steps, one small kernel that both runs have does not set the amount of work" {
    tsv 'cycle|index|count|avg_duration_us|kernel_name' '0|NA|10|100|sm90_gemm' '0|NA|20|1|fill' >a.tsv
    tsv 'cycle|index|count|avg_duration_us|kernel_name' '0|NA|1|900|graph' '0|NA|10|1|fill' >b.tsv
    cyctrend --all a.tsv b.tsv | pick step_us | uniq | same 1020.000 910.000
}

@test "a step's kernel time leaves out the copies" {
    printf '%s\n' 'cycle|index|count|avg_duration_us|steps|kind|kernel_name' '0|NA|2|10|2|kernel|gemm' \
        '0|NA|2|5|2|memcpy|Memcpy HtoD' | tr '|' '\t' >run.tsv
    [ "$(cyctrend --all --columns step_us run.tsv run.tsv | tail -n +2 | sort -u)" = 10.000 ]
}
