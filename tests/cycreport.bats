load common
load render

# A step: gemm 1000 -> 700 µs, add 500 -> 1000, an all-reduce of 200 -> 200, idle 300 -> 600.
usual() {
    comparison 'big|gemm|100|70|faster|new_op=aten::mm|new_shapes=[[8,64],[],[64,32]]' \
        'add|elementwise|50|100|slower|base_idle_us=3000|new_idle_us=6000' \
        'allreduce|communication|20|20|same'
}

@test "the first two sentences say how long a step takes and where the time went" {
    usual | cycreport --base-name old --new-name fresh >report
    has 'fresh takes 25% more time than old: 2.50 ms a step against 2.00 ms.' <report
    has 'It loses 500 µs in elementwise kernels and 300 µs in idle time, and wins 300 µs in gemm' <report
}

@test "wall time is computation, exposed communication and idle time" {
    usual | cycreport >report
    has 'computation 1.500 1.700 +0.200 +13%' <report
    has 'exposed communication 0.200 0.200 0.000' <report
    has 'idle 0.300 0.600 +0.300 +100%' <report
    has 'total 2.000 2.500 +0.500 +25%' <report
}

@test "families and rows come by the size of their change, with operator, shapes and place" {
    usual | field '.families[] | "\(.family) \(.change_us)"' |
        same 'elementwise 500' 'gemm -300' 'communication 0'
    usual | field '.rows[].name' | same add big
    usual | cycreport | has 'big 1.000 0.700 -0.300 -30% -32..-28 faster 1:0 aten::mm · 8×64, 64×32'
}

@test "the changes that go the way of the total come first" {
    comparison 'big|gemm|100|70|faster' 'a|norm|50|70|slower' 'b|norm|50|75|slower' |
        cycreport | grep -E '^  (a|b|big) ' | awk '{ print $1 }' | same b a big
}

@test "sentences call a file by as little of its path as tells it from the other" {
    usual | field .headline --base-name runs/a.pt.trace.json.gz --new-name runs/b.tsv |
        has 'b takes 25% more time than a:'
    usual | field .headline --base-name runs/old/t.json --new-name runs/new/t.json |
        has 'new/t.json takes 25% more time than old/t.json:'
    usual | field .headline --base-name main --new-name fix/gemm | has 'fix/gemm takes'
}

@test "a run of more steps is scaled to the base's work" {
    comparison 'big|gemm|100|110|slower|new_count=300|new_total_us=33000|new_exposed_us=33000|new_steps=30' |
        field '.base.wall_us, .new.wall_us, .new.launches, (.warnings | length)' | same 1000 1100 10 0
}

@test "the rows of a group are one change" {
    comparison 'silu|activation|10|8|faster|match_type=fused|change_pct=-60|typical_pct=-60' \
        'mul|elementwise|10|NA|faster|match_type=fused|group=1' |
        field '.rows[] | "\(.change_us) \(.typical_pct) \(.base | length) \(.new | length)"' |
        same '-120 -60 2 1'
}

@test "a sorted table gives the same report" {
    usual | cycreport --format json >wanted
    usual | sort -r | cycreport --format json | diff wanted -
}

@test "it says when kernel time gives the wrong sign, and why, and does not blame the host for idle time" {
    comparison 'big|gemm|141|100|faster|base_idle_us=5900|new_idle_us=12000' >table
    field '.notes[].kind' <table | same wrong_sign idle idle
    field .headline <table | has 'takes 10% more time than the base run: 2.20 ms a step against 2.00 ms. It has 29% less kernel time.'
    cycreport table | has 'the base run has 41% more of it, and the shorter step. From base to new, idle time grew by 610 µs.'
    cycreport table | has 'In the new run the GPU idles 55% of the time. The table cannot tell why'
    usual | field '.notes[].text' |
        same 'Kernel time changes by +12% but wall time by +25%, because idle time grew by 300 µs.'
    comparison 'big|gemm|100|90|faster' | field '.notes | length' | same 0
}

@test "a run is bound by its host only where launches came late" {
    for wait in host queued; do
        tsv 'start_us|duration_us|gap_us|wait|host|kernel_name' '0|10|0|NA|NA|a' "70|30|60|$wait|aten::mm|b" |
            cyclestats | field '.notes[] | "\(.kind) \(.text)"' >$wait
    done
    has 'host_bound The run is bound by its host: for 60% of the time the GPU waits for a launch that came late, about 100% of that at one place, with the host in aten::mm.' <host
    has 'idle In the run the GPU idles 60% of the time. For 100% of that the next kernel was already queued' <queued
}

@test "copies are a part of the wall time, and not of the kernel time" {
    for us in 20 60; do
        tsv 'start_us|duration_us|kind|kernel_name' '0|10|kernel|a' "10|$us|memcpy|upload" \
            "$((us + 15))|10|kernel|b" | cyclestats --facts >$us
    done
    cycalign 20 60 | field '.explanation, (.new | .kernel_us, .exposed_copies_us, .idle_us, .launches)' |
        same 'It loses 40.0 µs in memory copies.' 20 60 5 2
}

@test "devices that run side by side do not add up their wall times" {
    tsv 'device|start_us|duration_us|kernel_name' '0|0|100|k' '1|0|100|k' | cyclestats --facts |
        field '.run | .wall_us, .devices' | same 100 2
}

@test "a scale is stated with its evidence, and with what was recorded" {
    layers 10 1 | cut -f 1-6,8- | cyclestats >ten
    layers 4 1 | cut -f 1-6,8- | cyclestats >four
    cycalign --facts --scale 2.5 ten four | tee table | cycreport >report
    has 'for equal work: 26.5 ms (scaled) against 26.5 ms.' <report
    has 'The times of the new run are scaled by 2.50, as --scale asked. It recorded 10.6 ms of wall time.' <report
    field '.new.launches, .scale.factor, .scale.basis' <table | same 288 2.5 option
}

@test "a kernel that is many times slower is in the headline, though the total is better" {
    comparison 'big|gemm|100|50|faster' 'small|norm|1|12|slower' | field .headline |
        has 'against 1.01 ms. But small at 1:1 takes 12 times as long, which costs 110 µs.'
}

@test "kernels that a graph hides are not said to have won their time" {
    comparison 'big|gemm|60|NA|removed' 'n|norm|40|NA|removed' 'CUDA graph 1|graph|NA|93|new' |
        field .explanation | same 'It wins 70.0 µs in kernels without a partner.'
}

@test "a fusion is spelled out, and its gain is one cause" {
    comparison 'c|copy|10|15|faster|match_type=fused|new_family=other' \
        'c|copy|10|NA|faster|match_type=fused|group=1' 'n|norm|10|NA|faster|match_type=fused|group=1' \
        'n|norm|10|NA|faster|match_type=fused|group=1' | field '.explanation, .rows[].replacement' |
        same 'It wins 250 µs in fused kernels.' '2 copies and 2 norms became 1 kernel'
}

@test "the caveats among saved messages reach every format, and a flood of them is counted" {
    {
        echo 'seqcycles: stdin: no cycle was found'
        echo 'trace2seq: runs/b.json: warning: left out <9> launches [left_out]'
        seq 5 | sed 's/.*/trace2seq: rank&.json: warning: skipped an event [damaged]/'
    } >notes
    usual >table
    field '.warnings[] | "\(.kind) \(.side)"' --notes notes --new-name runs/b.json <table |
        same 'left_out new' 'damaged null' 'damaged null' 'damaged null' 'damaged null'
    cycreport --notes notes table | has '2 more caveats of the kind damaged'
    cycreport --notes notes --format html table | has 'left out &lt;9&gt; launches.'
    cycreport --notes notes --format markdown table | has 'skipped an event'
    heatmap-xlsx --notes notes -o book.xlsx table
    unzip -p book.xlsx xl/sharedStrings.xml | has 'left out &lt;9&gt; launches.'
    run -2 --separate-stderr cycreport --notes absent table
    said 'absent: cannot open'
}

@test "any line ending parts the saved messages, and a file's last line needs none" {
    printf 'trace2seq: a: warning: one [damaged]\rtrace2seq: b: warning: two [cut]' >first
    printf 'trace2seq: c: warning: three [mixed]\r\n' >second
    usual | field '.warnings[].kind' --notes first --notes second | same damaged cut mixed
}

@test "the caveats reach a report on findings too" {
    echo 'pmc2tsv: w.csv: warning: skipped a row [damaged]' >notes
    findings 'bankConflict|no|lds_conflicts|0|NA|1|100|100|NA|w|vecadd' >table
    cycreport --notes notes table | has 'w.csv: skipped a row.'
    field '.warnings[]' --notes notes <table | same 'w.csv: skipped a row.'
}

@test "a collective that computation hides is not blamed" {
    comparison 'big|gemm|100|110|slower' \
        'allreduce|communication|20|80|slower|base_exposed_us=0|new_exposed_us=0' >table
    field '.rows[0].name, .explanation, .notes[].kind' <table |
        same big 'It loses 100 µs in gemm kernels.' disagreement overlap
}

@test "it warns of other GPUs, other shapes, other work and missing rows" {
    usual | field '.warnings | length' | same 0
    comparison 'big|gemm|100|100|same|new_gpu=G2' | field '.warnings[].kind' | same different_gpus
    comparison 'big|gemm|10|20|slower|base_op=mm|new_op=mm|base_shapes=[[8,4]]|new_shapes=[[16,4]]' |
        cycreport | has 'The shapes differ for 100% of the kernel time, as in mm: 8×4 became 16×4.'
    comparison 'big|gemm|100|100|same|new_count=50|new_total_us=5000|impact_us=-5000' |
        cycreport | has 'the paired kernels run 0.50 times as often in the new run'
    comparison 'big|gemm|100|100|same|base_pct_of_trace=60|new_pct_of_trace=100' |
        cycreport | has 'holds only 60% of the kernel time of the base run'
}

@test "it doubts little pairing, few samples and noise" {
    usual | field '.doubts | length' | same 0
    comparison 'big|gemm|30|30|same' 'gone|norm|70|NA|removed' |
        field '.paired_pct, .doubts[].kind' | same 30 little_paired
    comparison 'big|gemm|100|150|unsure|p_value=NA' | field '.doubts[].kind' | same few_samples
    comparison 'big|gemm|100|150|unsure' | field '.doubts[].kind' | same noise
}

@test "a stall is named with its dispatch, from the stats alone" {
    # Step 3, layer 5, place 3 is dispatch 2 * 72 + 4 * 6 + 3.
    layers 6 'step == 3 && layer == 5 && place == 3 ? 20 : 1' | cyclestats |
        field '.doubts[] | "\(.kind) \(.dispatch)"' | same 'stall 171'
}

@test "a steady run raises no doubt" {
    layers 12 1 | field '.doubts | length' | same 0
    gentrace --noise 10 --steps 30 | trace2seq | seqcycles | field '.doubts | length' | same 0
}

@test "one slow layer is named with its kernel" {
    layers 8 'layer == 7 && place == 3 ? 2 : 1' >rows
    field '.doubts[] | "\(.kind) \(.dispatch % 72)"' <rows | same 'slow_layer 39'
    cycreport rows | has 'Layer 7 of 12 in cycle 2 takes 42% longer than the others over 8 passes'
    sort -k9,9n rows | field '.doubts[].kind' | same slow_layer
}

@test "layers that alternate are not slow" {
    layers 8 'layer % 2 && place == 3 ? 2.3 : 1' | field '.doubts | length' | same 0
}

@test "warm-up, drift and a pause are told apart" {
    layers 12 'step <= 2 ? 1.5 : 1' | field '.doubts[].text' |
        same 'The first 2 of 12 passes through cycle 2 took 50% longer than the rest: warm-up, which cyclestats --skip leaves out.'
    layers 12 '1 + step / 50' | field '.doubts[].kind' | same drift
    layers 4 1 | awk -F '\t' -v OFS='\t' 'NR > 101 { $8 += 9000 } 1' |
        field '.doubts[] | "\(.kind) \(.dispatch)"' | same 'pause 100'
}

@test "a gap before the first kernel or after the last is no pause, as it is no wall time" {
    local rows=('0|0|10|kernel|a' '1|10|10|kernel|b' '2|20|10|kernel|c')
    pause_of() {
        tsv 'dispatch|start_us|duration_us|kind|kernel_name' "$@" | seqcycles 2>/dev/null >launches
        cyclestats --facts launches | field '[.doubts[].text] | join("")' --launches launches
    }
    pause_of 'NA|-9000|5|copy|in' "${rows[@]}" | lacks pause
    pause_of "${rows[@]}" 'NA|9000|5|copy|out' | lacks pause
    pause_of 'NA|-9000|5|copy|in' "${rows[@]}" '3|90|10|kernel|d' |
        same 'One pause of 60.0 µs before dispatch 3 is 60% of the wall time.'
}

@test "names that slip are found, and a change of batch size is not taken for that" {
    layers 2 1 | awk -F '\t' -v OFS='\t' '{ own = $9 } NR > 81 { $9 = last } { last = own } 1' |
        field '.doubts[] | "\(.kind) \(.dispatch)"' | same 'names_slip 80'
    layers 2 'step == 2 ? 3 : 1' | field '.doubts[].kind' | lacks names_slip
}

@test "--launches brings each side's checks to a comparison, also from pipes" {
    layers 8 1 >base
    layers 8 'layer == 7 ? 1.4 : 1' >new
    cycalign <(cyclestats base) <(cyclestats new) >table
    field '.doubts[] | "\(.side) \(.kind)"' --launches <(cat base) --launches <(cat new) <table |
        same 'new slow_layer'
    run -0 --separate-stderr cycreport --launches new --launches base table
    said "base: warning: these launches take less time than the table's new run"
    run -2 --separate-stderr cycreport --launches base table
    said 'give --launches twice'
    run -2 --separate-stderr cycreport --launches table --launches new table
    said 'table:1:'
}

@test "--launches takes the families and names that the user's rules gave the table" {
    layers 8 'layer == 7 && place == 3 ? 2 : 1' >rows
    tsv 'attention|^attention$|our flash' >named
    cyclestats --rules named rows | field '.doubts[].text' --launches rows | has 'our flash'
    tsv 'communication|^attention$' >collective
    cyclestats --rules collective rows | field '.doubts | length' --launches rows | same 0
    cyclestats --rules collective --columns cycle,index,count,avg_duration_us,family,kernel_name rows |
        field '.doubts | length' --launches rows | same 0
}

@test "one run gets its wall time, families and heaviest places" {
    tsv 'start_us|duration_us|kernel_name' '0|600|my_gemm' '800|200|rms_norm' | cyclestats |
        cycreport --new-name night >report
    has 'night takes 1.00 ms. The GPU is busy for 80% of it. Its kernel time is 75% gemm and 25% norm.' <report
    has 'my_gemm 600.00 75%' <report
}

@test "without start times there is no wall time" {
    tsv 'duration_us|kernel_name' '600|my_gemm' | cyclestats >table
    cycreport table | has 'The run has 600 µs of kernel time.'
    field '.run.wall_us, .per' <table | same null run
}

@test "tables made with --by are shown by their keys" {
    layers 4 1 | cyclestats --by rep >base
    layers 4 'layer == 7 ? 1.4 : 1' | cyclestats --by rep >new
    cycalign base new | field '.rows[].name, (.families | length)' | same 'rep 7' 0
}

@test "merged runs give the time of one step" {
    for seed in 1 2 3; do
        gentrace --layers 4 --steps 4 --noise 0 --seed "$seed" | trace2seq | seqcycles | cyclestats >"run$seed"
    done
    cycalign run1 <(cycmerge run1 run2 run3) |
        field '.new.runs, (.new.kernel_us / .base.kernel_us * 1000 | round), (.warnings | length)' |
        same 3 1000 0
}

@test "a cycle file of the Go Uplifter gets short names and families" {
    printf '%s\n' index,kernel_name,avg_duration_us,min_duration_us,max_duration_us,stddev_us,count,pct_of_cycle \
        '0,"void my_gemm<float, 128>(int)",10,9,11,1,4,100' |
        field '.rows[0] | "\(.family) \(.time_us)"' | same 'gemm 40'
}

@test "findings show each kernel once, and each piece of advice once" {
    findings 'bankConflict|yes|conflicts_per_access|15.5|0.1|3|900|90|Pad the tile.|w|transpose' \
        'memoryAccess|NA|NA|NA|NA|3|900|90|Collect with: ncu --set full|w|transpose' \
        'bankConflict|no|lds_conflicts|0|NA|1|100|10|NA|w|vecadd' \
        'memoryAccess|NA|NA|NA|NA|1|100|10|Collect with: ncu --set full|w|vecadd' >table
    cycreport table >report
    has 'Flagged: 1 of 2 kernels, with 90% of the kernel time.' <report
    has 'transpose 3 900 µs 90% FLAG 15.5 ? vecadd 1 100 µs 10% ok ?' <report
    has 'transpose (conflicts_per_access over 0.10): Pad the tile.' <report
    grep -c 'ncu --set full' report | same 1
    field '.findings[].flagged' <table | same true null false null
    cycreport --format markdown table | has "- \`ncu --set full\`"
    cycreport --format html table | has 'FLAG 15.5'
}

@test "findings with a before show whether the fix worked" {
    tsv 'formula|flagged|metric|value|threshold|calls|total_us|pct_of_time|advice|before_value|before_total_us|source|kernel_name' \
        'bankConflict|no|conflicts_per_access|0|0.1|1|100|100|Fixed.|15.5|400|w|transpose' >table
    cycreport table | has 'transpose 1 400 µs 100 µs 100% ok 15.5 → 0'
    field '.findings[0] | .before_value, .before_total_us' <table | same 15.5 400
}

@test "a command that is wider than the screen can still be pasted" {
    findings 'bankConflict|NA|NA|NA|NA|1|NA|NA|Collect with: echo FIRST_COUNTER SECOND_COUNTER THIRD_COUNTER|w|k' |
        COLUMNS=30 cycreport | sed -n '/^\$/,$p' | cut -c 2- >pasted
    wc -l <pasted | same 3
    sh pasted | same 'FIRST_COUNTER SECOND_COUNTER THIRD_COUNTER'
}

@test "a quoted word that is wider than the screen is not broken" {
    word="a long name, $(seq -s , 30)"
    findings "bankConflict|NA|NA|NA|NA|1|NA|NA|Collect with: printf '%s\\\\n' '$word' END|w|k" |
        COLUMNS=30 cycreport | sed -n '/^\$/,$p' | cut -c 2- | sh | same "$word" END
}

@test "findings without counters are not called clean" {
    findings 'bankConflict|NA|NA|NA|NA|1|NA|NA|NA|w|k' | cycreport | has 'Nothing could be checked'
}

@test "bad input is refused, and leaves an older file whole" {
    echo older >out
    run -2 --separate-stderr cycreport -o out </dev/null
    said 'stdin'
    run -2 --separate-stderr cycreport -o out < <(tsv 'duration_us|kernel_name' '1|k')
    said 'seqcycles'
    run -2 --separate-stderr cycreport -o out < <(comparison 'k|gemm|1|2|worse')
    said 'stdin:2: "worse" is not a verdict'
    run -2 --separate-stderr cycreport -o out < <(comparison 'k|gemm|1|2|same|new_total_us=NA')
    said 'stdin:2: the row lacks'
    run -1 --separate-stderr cycreport -o out < <(usual | sed 1q)
    same older <out
}

@test "a full disk is an error" {
    usual >table
    run -2 --separate-stderr cycreport -o /dev/full table
    said 'No space left'
}

@test "times of zero and an empty side give a report in every form" {
    for format in text markdown html json; do
        comparison 'k|gemm|NA|5|new' | cycreport --format "$format" | has 'The base run has no kernel time'
        tsv 'start_us|duration_us|kernel_name' '0|0|k' | cyclestats | cycreport --format "$format" >report
        run -1 grep -Ew 'nan|inf|NA' report
    done
}

@test "the sides stay apart where their paths are too long for the screen" {
    long=/a/folder/with/a/long/path/that/both/runs/of/the/experiment/share
    usual | cycreport --base-name "$long/old.tsv" --new-name "$long/fresh.tsv" >report
    grep -E '^(base|new):' report | awk '{ print $2 }' | same old fresh
}

@test "a run that takes some time never takes 100% less" {
    comparison 'big|gemm|10000|1|faster' | cycreport | has 'over 99% less'
}
