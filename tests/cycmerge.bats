load common

# stats FILE RANK CYCLE:NAME=DURATION,...: a real stats table, whose places are these words in order.
stats() {
    local file=$1 rank=$2
    shift 2
    printf '%s\n' "$@" | awk -F '[:=]' -v rank="$rank" -v OFS='\t' '
        BEGIN { print "cycle", "rep", "index", "rank", "step", "duration_us", "kernel_name" }
        {
            place = $1 ? places[$1]++ : "NA"
            for (rep = split($3, times, ","); rep > 0; rep--)
                print $1, $1 ? rep : "NA", place, rank, rep, times[rep], $2
        }' | cyclestats >"$file"
}

# synthetic FILE OPTION...
synthetic() {
    local file=$1
    shift
    gentrace "$@" | trace2seq | seqcycles | cyclestats >"$file"
}

# alike FILE FILE: the same cells, but for two units in a number's last digit.
alike() {
    [ "$(wc -l <"$1")" = "$(wc -l <"$2")" ]
    paste "$1" "$2" | awk -F '\t' '{
        for (i = 1; i <= NF / 2; i++) {
            a = $i; b = $(i + NF / 2)
            if (a "" != b "" && !(a ~ /^[0-9]+\.[0-9]+$/ && a - b < 0.0025 && b - a < 0.0025)) {
                print "line " NR ", column " i ": " a " and " b
                exit 1
            }
        }
    }'
}

@test "counts, totals, means and deviations are those of all launches together" {
    stats a.tsv 0 1:gemm=2,4,4,4 1:add=1,1,1,1
    stats b.tsv 1 1:gemm=5,5,7,9 1:add=1,1,1,1
    cycmerge a.tsv b.tsv >merged.tsv
    # The squared deviations from 5 sum to 32, and the root of 32 / 7 is 2.138.
    pick count avg_duration_us min_duration_us max_duration_us stddev_us total_us <merged.tsv |
        same '8|5.000|2.000|9.000|2.138|40.000' '8|1.000|1.000|1.000|0.000|8.000'
    pick pct_of_cycle pct_of_trace reps steps runs rank <merged.tsv |
        same '83.33|83.33|8|8|1|0-1' '16.67|16.67|8|8|1|0-1'
    pick median_us p95_us <merged.tsv | same 'NA|NA' 'NA|NA'
}

@test "merged ranks agree with cyclestats on their launches together" {
    for rank in 0 1 2; do
        gentrace --rank $rank --steps $((6 + rank)) >rank$rank.json
        trace2seq rank$rank.json | seqcycles | cyclestats >rank$rank.tsv
    done
    trace2seq rank?.json | seqcycles | cyclestats | cut -f 1-7,12-16,18-21,23- >at-once.tsv
    cycmerge rank?.tsv | cut -f 1-7,12-16,18-21,23- >merged.tsv
    alike at-once.tsv merged.tsv
}

@test "cycles are matched whatever their numbers and starts" {
    stats a.tsv 0 1:norm=1 1:gemm=10 1:attn=20 1:gemm=30 2:embed=5 2:head=50
    stats b.tsv 1 4:head=52 4:embed=7 7:gemm=32 7:norm=3 7:gemm=12 7:attn=22
    cycmerge a.tsv b.tsv | pick cycle index avg_duration_us kernel_name |
        same '1|0|2.000|norm' '1|1|11.000|gemm' '1|2|21.000|attn' '1|3|31.000|gemm' \
            '2|0|6.000|embed' '2|1|51.000|head'
}

@test "times decide the start of a cycle whose names repeat" {
    stats a.tsv 0 1:norm=1 1:gemm=10 1:norm=1 1:gemm=90
    stats b.tsv 1 1:norm=1 1:gemm=92 1:norm=1 1:gemm=12
    cycmerge a.tsv b.tsv | pick avg_duration_us | same 1.000 11.000 1.000 91.000
}

@test "a kernel that only some ranks have gets a place between its neighbours" {
    stats a.tsv 0 1:a=1 1:b=1 1:c=1 1:tile64=1 1:d=1 1:e=1
    stats b.tsv 1 1:d=1 1:e=1 1:a=1 1:log=1 1:b=1 1:c=1 1:tile128=1
    stats c.tsv 2 1:first=1 1:a=1 1:b=1 1:c=1 1:tile128=1 1:d=1 1:e=1
    cycmerge ./?.tsv | pick kernel_name rank |
        same 'first|2' 'a|0-2' 'log|1' 'b|0-2' 'c|0-2' 'tile64|0' 'tile128|1-2' 'd|0-2' 'e|0-2'
}

@test "two kernels that changed places keep one row each" {
    stats a.tsv 0 1:a=1 1:b=2 1:c=3 1:d=4 1:e=5
    stats b.tsv 1 1:a=1 1:c=3 1:b=2 1:d=4 1:e=5
    cycmerge a.tsv b.tsv | pick kernel_name count | same 'a|2' 'b|2' 'c|2' 'd|2' 'e|2'
}

@test "a kernel joins the one of two neighbours of its name that takes as long" {
    stats a.tsv 0 1:a=1 1:gemm=10 1:gemm=90 1:b=1 1:c=1
    stats b.tsv 1 1:a=1 1:gemm=92 1:b=1 1:c=1
    cycmerge a.tsv b.tsv | pick avg_duration_us | same 1.000 10.000 91.000 1.000 1.000
    cycmerge b.tsv a.tsv | pick avg_duration_us | same 1.000 10.000 91.000 1.000 1.000
}

@test "cycles that share only half their kernels, or some kernels and not their times, stay apart" {
    stats a.tsv 0 1:a=1 1:b=1 1:c=1 1:d=1 0:loose=1
    stats half.tsv 1 1:a=1 1:b=1 1:x=1 1:y=1 0:loose=3
    stats long.tsv 2 1:a=9 1:b=9 1:c=9 1:z=9
    cycmerge a.tsv half.tsv long.tsv | pick cycle rank | uniq | same '1|0' '2|1' '3|2' '0|0-1'
}

@test "cycles of the same kernels are told apart by phase, by range, or else by time" {
    ranged() {
        tsv 'cycle|index|count|avg_duration_us|range|kernel_name' \
            "1|0|1|$2|$1|gemm" "2|0|1|$4|$3|gemm"
    }
    cycmerge <(ranged prefill 10 decode 20) <(ranged decode 12 verify 22) |
        pick range avg_duration_us | same 'prefill|10.000' 'decode|16.000' 'verify|22.000'
    cycmerge <(ranged bs=1 10 bs=2 20) <(ranged bs=2 12 bs=4 22) |
        pick range avg_duration_us | same 'bs=1|10.000' 'bs=2|16.000' 'bs=4|22.000'
    cycmerge <(ranged NA 10 NA 90) <(ranged NA 92 NA 12) |
        pick avg_duration_us | same 11.000 91.000
}

@test "parents follow the new numbers, also one with no rows of its own" {
    header='cycle|index|count|avg_duration_us|parent|kernel_name'
    tsv "$header" '2|0|1|1|1|layer' '3|0|1|1|NA|other' >a.tsv
    tsv "$header" '1|0|1|2|2|layer' '3|0|1|1|2|expert' '4|0|1|1|5|inner' '5|0|1|1|NA|outer' >b.tsv
    cycmerge a.tsv b.tsv | pick cycle parent kernel_name |
        same '2|1|layer' '3|NA|other' '4|1|expert' '5|6|inner' '6|NA|outer'
}

@test "different ranks are one run; a rank again, or no rank, is another; the flags overrule" {
    stats r0.tsv 0 0:k=1
    stats r1.tsv 1 0:k=2
    stats again0.tsv 0 0:k=3
    stats again1.tsv 1 0:k=4
    stats none.tsv NA 0:k=5
    stats nil.tsv NA 0:k=6
    cycmerge r0.tsv r1.tsv | pick runs rank | same '1|0-1'
    cycmerge r0.tsv again0.tsv | pick runs rank | same '2|0'
    cycmerge r0.tsv r1.tsv again?.tsv | pick runs rank trimmed_us | same '2|0-1|2.500'
    cycmerge none.tsv nil.tsv | pick runs rank | same '2|NA'
    cycmerge --ranks none.tsv nil.tsv r0.tsv again0.tsv | pick runs | same 1
    cycmerge --runs r0.tsv r1.tsv | pick runs rank | same '2|0-1'
    run -2 --separate-stderr cycmerge --ranks --runs r0.tsv
    said 'contradict'
}

@test "across runs each run counts once, and a row counts the runs that have it" {
    stats a.tsv 0 0:k=10.001,10.001,10.001,10.001,10.001,10.001 0:rare=1.001,2.001,3.001
    stats b.tsv 0 0:k=12.001
    stats c.tsv 0 0:k=17.001
    # 10, 12 and 17 deviate by the root of 13, and 1, 2 and 3 by 1; each over the root of 3.
    cycmerge ./?.tsv | pick avg_duration_us trimmed_us trimmed_se_us runs |
        same '11.126|13.001|2.082|3' '2.001|2.001|0.577|1'
}

@test "ranks with too few launches for an error have one together" {
    stats a.tsv 0 0:k=1.001,2.001
    stats b.tsv 1 0:k=3.001
    cycmerge a.tsv b.tsv | pick trimmed_us trimmed_se_us | same '2.001|0.577'
}

@test "a stalled launch stays out of the merged ranks' trimmed mean" {
    stats a.tsv 0 0:k=10,10,10,10,900
    stats b.tsv 1 0:k=10,10,10,10,10
    cycmerge a.tsv b.tsv | pick avg_duration_us trimmed_us | same '99.000|10.000'
}

@test "no number of ranks or runs brings the error under half a tick of the clock" {
    for i in 0 1 2 3; do stats $i.tsv $i 0:k=2,2,2 "0:other=$((i + 1))"; done
    cycmerge --ranks ./?.tsv | pick kernel_name trimmed_se_us | grep '^k' | same 'k|0.500'
    cycmerge --runs ./?.tsv | pick kernel_name trimmed_se_us | grep '^k' | same 'k|0.500'
}

@test "merged tables merge to the same: ranks with ranks, then runs, then more runs" {
    for run in 1 2 3 4 5 6; do
        for rank in 0 1 2; do
            synthetic $run-$rank.tsv --seed $run --rank $rank --layers 6 --steps $((6 + run)) \
                --change all=1.0$run
        done
        cycmerge $run-[01].tsv | cycmerge - $run-2.tsv >run$run.tsv
    done
    cycmerge ./?-?.tsv >at-once.tsv
    pick runs rank <at-once.tsv | sort -u | same '6|0-2'
    cycmerge run?.tsv >by-run.tsv
    alike at-once.tsv by-run.tsv
    cycmerge run[1-3].tsv | cycmerge - <(cycmerge run[45].tsv) 6-?.tsv >in-parts.tsv
    alike at-once.tsv in-parts.tsv
    cycmerge ./?-0.tsv ./?-1.tsv ./?-2.tsv >by-rank.tsv
    alike at-once.tsv by-rank.tsv
    cycmerge at-once.tsv >again.tsv
    alike at-once.tsv again.tsv
}

@test "ranks that were each merged over runs are still that many runs, slow together" {
    stats a0.tsv 0 0:k=10.001
    stats a1.tsv 1 0:k=20.001
    stats b0.tsv 0 0:k=12.001
    stats b1.tsv 1 0:k=24.001
    # The runs take 15 and 18.
    cycmerge <(cycmerge ./?0.tsv) <(cycmerge ./?1.tsv) | pick runs rank trimmed_us trimmed_se_us |
        same '2|0-1|16.501|1.500'
}

@test "one run on a machine that was 6% slow is no regression among three, and a real 10% is" {
    for run in 1 2 3; do
        synthetic base$run.tsv --seed $run
        synthetic new$run.tsv --seed 1$run --change "all=$([ $run = 2 ] && echo 1.06 || echo 1)"
        synthetic real$run.tsv --seed 2$run --change attention=1.1
    done
    cycalign base2.tsv new2.tsv | pick verdict | grep -q slower
    cycmerge base?.tsv >base.tsv
    cycmerge new?.tsv | cycalign base.tsv | pick verdict | sort -u | same same
    cycmerge real?.tsv | cycalign base.tsv | pick verdict new_family | grep -v '^same' |
        same 'slower|attention'
}

@test "merged ranks of one run can still be tested" {
    for rank in 0 1; do
        synthetic base$rank.tsv --rank $rank
        synthetic new$rank.tsv --rank $rank --seed 2 --change up_proj=1.1
    done
    cycalign <(cycmerge base?.tsv) <(cycmerge new?.tsv) | pick verdict new_family |
        grep -v '^same' | same 'slower|gemm'
}

@test "tables made with --by are matched by their keys, which must be the same" {
    tsv 'rank|step|duration_us|kernel_name' '0|2|1|a' '0|3|2|a' >a.launches
    tsv 'rank|step|duration_us|kernel_name' '1|1|4|b' '1|2|3|b' >b.launches
    cyclestats --by step a.launches >a.tsv
    cyclestats --by step b.launches >b.tsv
    cycmerge a.tsv b.tsv | pick step total_us pct_of_trace rank kernel_name |
        same '1|4.000|40.00|1|b' '2|4.000|40.00|0-1|NA' '3|2.000|20.00|0|a'
    cyclestats b.launches >places.tsv
    run -2 --separate-stderr cycmerge a.tsv places.tsv
    [ "$output" = "" ]
    said 'places.tsv: its rows are by cycle,index, but those of a.tsv by step'
}

@test "cycle files of the Go Uplifter are runs, with names as recorded" {
    header=index,kernel_name,avg_duration_us,min_duration_us,max_duration_us,stddev_us,count,pct_of_cycle
    printf '%s\n' $header 0,_Z4gemmv,10.001,10.001,10.001,0,4,50 1,add,2,2,2,0,4,50 >a.csv
    printf '%s\n' $header 0,add,4,4,4,0,4,50 '1,gemm(),14.001,14.001,14.001,0,4,50' >b.csv
    cycmerge a.csv b.csv | pick count avg_duration_us trimmed_se_us reps steps runs pct_of_trace |
        same '8|12.001|2.000|8|NA|2|NA' '8|3.000|1.000|8|NA|2|NA'
    cycmerge --ranks a.csv b.csv | pick trimmed_us stddev_us | same 'NA|2.138' 'NA|1.069'
}

@test "rows that were dropped from a table are still missing from the shares" {
    stats a.tsv 0 0:gemm=6 0:add=4
    stats b.tsv 1 0:gemm=6 0:add=4
    grep -v add b.tsv | cycmerge a.tsv - | pick pct_of_trace | same 60.00 20.00
}

@test "ranks are listed in spans, and read back" {
    for rank in 10 2 0 1 11 7; do stats $rank.tsv $rank 0:k=1; done
    cycmerge 10.tsv 2.tsv 0.tsv 7.tsv | tee some | pick rank | same 0,2,7,10
    cycmerge some 1.tsv 11.tsv | pick rank runs | same '0-2,7,10-11|1'
    sed 's/0,2,7,10/7-Apr/' some >dated
    run -2 --separate-stderr cycmerge dated
    said 'dated: rank is "7-Apr", not a number or a list'
}

@test "a missing rank, another GPU and a table given twice each get a warning" {
    synthetic a0.tsv --steps 3
    synthetic a1.tsv --steps 3 --rank 1
    synthetic b0.tsv --steps 3 --seed 2
    synthetic amd.tsv --steps 3 --gpu amd
    run -0 --separate-stderr cycmerge a0.tsv a1.tsv
    [ "${stderr-}" = "" ]
    run -0 --separate-stderr cycmerge a0.tsv a1.tsv b0.tsv
    said 'b0.tsv: warning: its run has rank 0, but the first has 0-1'
    said '[ranks_differ]'
    run -0 --separate-stderr cycmerge a0.tsv amd.tsv
    said 'amd.tsv: warning: it ran on Synthetic AMD GPU'
    run -0 --separate-stderr cycmerge a0.tsv b0.tsv ./a0.tsv
    said './a0.tsv: warning: an earlier table has the very same times'
    said '[mixed]'
}

# facts FILE RANK STEPS ROW...: each ROW is count|total|own trimmed|step error|flops|family|kind|name.
facts() {
    local file=$1 rank=$2 steps=$3
    shift 3
    printf '%s\n' "$@" | awk -F '|' -v OFS='\t' -v rank="$rank" -v steps="$steps" '
        BEGIN {
            print "cycle\tindex\tcount\tavg_duration_us\ttotal_us\texposed_us\tidle_us\tsteps\truns\trank",
                "kind\town_total_us\town_trimmed_us\town_se_us\tdevices\ttick_us\tstep_se_pct",
                "total_se_pct\twall_se_pct\tflops\tfamily\tkernel_name"
        }
        { print 0, "NA", $1, $2 / $1, $2, $2, 0, steps, 1, rank, $7, $2 / 2, $3, 0.1, 1, 0.2, $4, $4, 2 * $4, $5, $6, $8 }
    ' >"$file"
}

@test "further columns are kept, each merged by its rule, and are NA where a table lacks them" {
    facts a.tsv 0 2 '10|100|4|2|1000|gemm|kernel|k'
    facts b.tsv 1 2 '30|300|8|6|2000|gemm|kernel|k'
    cycmerge a.tsv b.tsv | pick kind own_total_us own_trimmed_us devices tick_us flops |
        same 'kernel|200.000|7.000|2|0.200|1750'
    # The ranks' errors are 2 and 18 us of 400, and add up.
    cycmerge a.tsv b.tsv | pick step_se_pct total_se_pct wall_se_pct | same '5.00|5.00|10.00'
    stats plain.tsv 2 0:k=10
    cycmerge plain.tsv a.tsv | pick kind own_total_us devices flops | same 'kernel|NA|NA|NA'
    cycmerge plain.tsv | head -n 1 | diff - <(head -n 1 plain.tsv)
}

@test "work is averaged over calls, and rates over their time" {
    local header='cycle|index|count|avg_duration_us|calls|call_total_us|flops|tflops|pct_of_limit|kernel_name'
    tsv "$header" '0|NA|2|1|1|2|8000000|4|80|k' >a.tsv
    tsv "$header" '0|NA|2|9|2|18|2000000|0.222|5|k' >b.tsv
    # 12 MFLOP in 3 calls and 20 us.
    cycmerge a.tsv b.tsv | pick flops tflops pct_of_limit | same '4000000|0.600|12.50'
}

@test "across runs, the errors of a step are those between the runs, also when merged again" {
    facts a.tsv 0 1 '3|90|4|1|0|gemm|kernel|k' '3|50|1|1|0|communication|kernel|sum' '3|10|1|1|0|copy|memcpy|cp'
    facts b.tsv 0 2 '6|220|8|1|0|gemm|kernel|k' '6|260|1|1|0|communication|kernel|sum' '6|20|1|1|0|copy|memcpy|cp'
    facts c.tsv 0 1 '3|100|6|1|0|gemm|kernel|k' '3|100|1|1|0|communication|kernel|sum'
    # A step of k takes 90 and 110 us, and the whole step 150 and 250. Half a tick is 0.1 us.
    cycmerge a.tsv b.tsv | pick kernel_name own_trimmed_us own_se_us step_se_pct total_se_pct wall_se_pct |
        same 'k|6.000|2.002|10.00|10.00|25.00' 'sum|1.000|0.100|44.44|10.00|25.00' 'cp|1.000|0.100|0.00|10.00|25.00'
    # The copy takes 10, 10 and 0 us.
    cycmerge ./?.tsv | pick kernel_name step_se_pct | grep cp | same 'cp|50.00'
    cycmerge a.tsv c.tsv >two.out
    cycmerge two.out b.tsv | pick own_se_us total_se_pct | grep -v '^0' | same '1.159|5.77'
}

@test "a table with no rows is passed on as nothing matched, and a bad one writes nothing" {
    stats a.tsv 0 0:k=1
    head -1 a.tsv >none.tsv
    run -1 --separate-stderr cycmerge a.tsv none.tsv
    [ "$output" = "$(cat none.tsv)" ]
    run -1 --separate-stderr cycmerge --spread none.tsv a.tsv
    [[ $output == cycle*straggler*kernel_name ]]
    run -2 --separate-stderr cycmerge a.tsv missing.tsv
    [ "$output" = "" ]
    run -2 --separate-stderr cycmerge - - <a.tsv
    said 'only one table can be standard input'
}

@test "sums that no table can hold are refused" {
    tsv 'cycle|index|count|avg_duration_us|kernel_name' '0|NA|1|700000000000000|k' >huge.tsv
    run -2 --separate-stderr cycmerge huge.tsv huge.tsv
    said 'add up to more than a table can hold'
}

@test "--spread names the slowest rank where it computes, and the last to arrive in a collective" {
    stats 0.tsv 0 1:norm=5,5 1:gemm=100,100 1:ncclKernel_AllReduce=50,50
    stats 1.tsv 1 1:norm=5,5 1:gemm=130,150 1:ncclKernel_AllReduce=10,10
    stats 2.tsv 2 1:gemm=104,104 1:ncclKernel_AllReduce=46,46 1:norm=5,5
    cycmerge --spread ./?.tsv | cut -f 1-14 | tr '\t' '|' | same \
        'cycle|index|work|straggler|impact_us|ranks|median_us|slowest_rank|slowest_us|distance_us|distance_pct|fastest_rank|fastest_us|wait_us' \
        '1|1|compute|1|72.000|3|104.000|1|140.000|36.000|34.62|0|100.000|NA' \
        '1|0|compute|NA|0.000|3|5.000|2|5.000|0.000|0.00|0|5.000|NA' \
        '1|2|collective|1|76.000|3|46.000|0|50.000|4.000|8.70|1|10.000|38.000'
}

@test "--spread pools the runs of a rank, and gives the impact for one" {
    stats a0.tsv 0 0:k=10
    stats b0.tsv 0 0:k=12
    stats a1.tsv 1 0:k=20
    stats b1.tsv 1 0:k=22
    cycmerge --spread ./??.tsv | pick straggler ranks distance_us impact_us | same '1|2|10.000|10.000'
    cycmerge --spread --runs ./??.tsv | pick straggler ranks | same './b1.tsv|4'
}

@test "--spread compares by name a cycle that was found on only half the ranks" {
    stats 0.tsv 0 1:gemm=10 1:add=1 1:gemm=30
    stats 1.tsv 1 0:gemm=20,40 0:add=1
    cycmerge --spread ./?.tsv | pick cycle kernel_name ranks impact_us |
        same '0|gemm|2|20.000' '0|add|2|0.000'
}

@test "--spread names tables without a rank by their files, and needs two" {
    stats node1.tsv NA 0:k=1
    stats node2.tsv NA 0:k=2
    cycmerge --spread node?.tsv | pick straggler | same node2.tsv
    run -2 --separate-stderr cycmerge --spread node1.tsv
    [ "$output" = "" ]
    said 'compares two or more'
}

@test "--spread takes tables by family, and its own table is no stats table" {
    for rank in 0 1 2; do
        gentrace --rank $rank --change attention=1.$((rank == 1 ? 5 : 0)) | trace2seq |
            cyclestats --by family >$rank.tsv
    done
    cycmerge --spread ./?.tsv >spread
    pick family straggler <spread | sed -n 1p | same 'attention|1'
    [ "$(head -1 spread | grep -o family)" = family ]
    run -2 --separate-stderr cycmerge spread
    said 'a spread table'
}

@test "--spread tells a rank that was cut from one that is missing, and goes on with the rest" {
    stats 0.tsv 0 1:gemm=10,10,10,10 1:add=1,1,1,1
    stats 1.tsv 1 1:gemm=14,14 1:add=1,1
    stats 3.tsv 3 1:gemm=11,11,11,11 1:add=1,1,1,1
    touch 4.tsv
    run -2 --separate-stderr cycmerge --spread ./?.tsv
    pick work straggler ranks short_name <<<"$output" | same 'compute|1|3|gemm' 'compute|NA|3|add' \
        'missing|./4.tsv|NA|its table cannot be read' 'missing|2|NA|no table has it' \
        'cut|1|NA|it has 50% of the usual launches'
    said 'no table has rank 2'
    said 'rank 1 was cut'
    said 'a rank is left out: ./4.tsv'
    run -2 --separate-stderr cycmerge --spread --strict ./?.tsv
    [ "$output" = "" ]
    head -n 1 0.tsv >4.tsv
    run -1 --separate-stderr cycmerge --spread ./?.tsv
    [[ $output == *compute* ]]
    run -0 cycmerge --spread 0.tsv 1.tsv 3.tsv
    # Two ranks of many were picked on purpose.
    cycmerge --spread 0.tsv 3.tsv | pick work | same compute compute
}

@test "many cycles of the same kernels each find their partner by range" {
    for rank in 0 1; do
        awk -v rank=$rank -v OFS='\t' 'BEGIN {
            print "cycle", "index", "count", "avg_duration_us", "rank", "range", "kernel_name"
            for (size = 1; size <= 200; size++)
                for (i = 0; i < 3; i++) print rank ? 201 - size : size, i, 4, 5 + rank, rank, "batch " size, "k" i
        }' >$rank.tsv
    done
    cycmerge 0.tsv 1.tsv | pick count rank | uniq -c | awk '{ print $1, $2 }' | same '600 8|0-1'
}
