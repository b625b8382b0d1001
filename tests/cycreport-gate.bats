load common
load render

gate() {
    run "-$1" --separate-stderr cycreport --fail-on slower "${@:2}"
}

stats() {
    gentrace --layers 8 --steps 10 "$@" | trace2seq | seqcycles | cyclestats
}

@test "two halves of a noisy run pass" {
    gentrace --layers 8 --steps 20 --noise 15 >trace.json
    trace2seq trace.json | awk -F '\t' 'NR == 1 { print >"first"; print >"second"; next }
        { print >(NR <= 1 + 10 * 124 ? "first" : "second") }'
    cycalign <(seqcycles first | cyclestats) <(seqcycles second | cyclestats) >table
    gate 0 table
    has 'The gate passes' <<<"$output"
}

@test "one heavy kernel that is 10% slower fails, and is named" {
    cycalign <(stats) <(stats --seed 2 --change attention=1.1) >table
    gate 1 table
    said 'the gate fails'
    said flash
    has 'The gate fails' <<<"$output"
    run -1 --separate-stderr field '.gate | .passed, (.regressions[] | .family)' --fail-on slower <table
    same false attention <<<"$output"
}

@test "regressions count together, against --min-impact, and gains do not offset them" {
    # Each is proven to cost 58% of 10, so 5.8 of 1000.
    comparison 'a|gemm|10|16|slower' 'big|gemm|990|500|faster' >one
    comparison 'a|gemm|10|16|slower' 'b|gemm|10|16|slower' 'big|gemm|980|500|faster' >two
    gate 0 one
    gate 1 two
    said 'regressions cost 1.16%, over the limit of 1%: a (58.0 µs), b (58.0 µs)'
    gate 0 --min-impact 1.3 two
    gate 1 --min-impact 0.5 one
}

@test "a stall neither hides a regression nor swells one" {
    comparison 'a|gemm|20|12|slower|base_trimmed_us=10|typical_pct=20|ci_low_pct=18' 'big|gemm|80|80|same' >hidden
    gate 1 hidden
    comparison 'a|gemm|1|9|slower|base_trimmed_us=1|typical_pct=10|ci_low_pct=8' 'big|gemm|99|99|same' >swollen
    gate 0 swollen
}

@test "collectives count only when asked for" {
    comparison 'big|gemm|100|100|same' 'allreduce|communication|20|60|slower' >table
    gate 0 table
    has 'Not counted: 396 µs in slower collectives' <<<"$output"
    gate 1 --count-collectives table
}

@test "an added kernel fails, and a renamed one does not" {
    comparison 'big|gemm|100|100|same' 'extra|copy|NA|5|new' >added
    gate 1 added
    said 'extra (50.0 µs)'
    comparison 'big|gemm|100|100|same' 'extra|copy|NA|5|new' 'old|norm|5|NA|removed' >renamed
    gate 0 renamed
}

@test "launches that only went to another row are not added" {
    gate 0 < <(comparison 'big|gemm|100|100|same' 'k|norm|NA|5|new|new_count=50|new_total_us=250|impact_us=250' \
        'k|norm|10|8|unsure|new_count=50|new_total_us=750|impact_us=-250|change_pct=-40')
}

@test "an unsure row counts only if it is heavy and its own interval is above zero" {
    gate 0 < <(comparison 'big|gemm|100|110|unsure')
    gate 1 < <(comparison 'big|gemm|100|110|unsure|ci_low_pct=3')
    gate 0 < <(comparison a{1..3}'|gemm|5|5.5|unsure|ci_low_pct=3' 'big|gemm|85|85|same')
}

@test "a row costs only what its interval proves" {
    gate 0 < <(comparison 'a|gemm|10|15|slower|ci_low_pct=8' 'big|gemm|90|90|same')
    gate 1 < <(comparison 'a|gemm|10|15|slower|ci_low_pct=12' 'big|gemm|90|90|same')
}

@test "every kernel 4.5% slower fails on the total, and a rerun that is 2% slower passes" {
    trace2seq <(gentrace --layers 8 --steps 10) >base
    for factor in 1.02 1.045; do
        trace2seq <(gentrace --layers 8 --steps 10 --seed 2) |
            awk -F '\t' -v OFS='\t' -v by=$factor 'NR > 1 { $8 = sprintf("%.3f", $8 * by)
                $9 = sprintf("%.3f", $9 * by) } 1' >$factor
    done
    run -1 uplifter diff base 1.045 --fail-on slower
    has "The gate fails: the sum of the kernels' typical times is 4." <<<"$output"
    run -0 uplifter diff base 1.02 --fail-on slower
    has 'It would have seen all kernels 2.' <<<"$output"
    gate 1 < <(cycalign <(seqcycles base | cyclestats) <(seqcycles 1.045 | cyclestats))
}

@test "the launches of one step are not independent samples" {
    # Two slow steps of four give a hundred slow launches, but little evidence.
    layers 4 1 >base
    layers 4 'step > 2 ? 1.3 : 1' >new
    gate 1 < <(cycalign <(cyclestats base) <(cyclestats new))
    run -0 uplifter diff base new --fail-on slower
    layers 4 1.15 >steady
    run -1 uplifter diff base steady --fail-on slower
}

@test "--fail-on wall sees a slower host, which --fail-on slower does not" {
    layers 8 1 >base
    awk -F '\t' -v OFS='\t' 'NR > 1 { $8 = sprintf("%.3f", $8 + 4 * NR) } 1' base >new
    run -0 uplifter diff base new --fail-on slower
    run -1 uplifter diff base new --fail-on wall
    has 'The gate fails: the wall time is 10.8% longer' <<<"$output"
    run -0 uplifter diff new base --fail-on wall
    has 'it would have failed from +2.' <<<"$output"
    cut -f 1-7,9- base >timeless
    run -2 uplifter diff timeless timeless --fail-on wall
    has 'no wall time' <<<"$output"
}

@test "a kernel that starts early and waits is no regression" {
    layers 8 1 | sed '1s/^/stream\t/; 2,$s/^/7\t/' >base
    awk -F '\t' -v OFS='\t' '$11 == "add" { $9 = sprintf("%.3f", $9 - 45)
        $10 = sprintf("%.3f", $10 + 44) } 1' base >new
    run -0 uplifter diff base new --fail-on slower
    has 'kernels have started early and only wait grew by' <<<"$output"
}

@test "it cannot judge sides with different numbers of ranks, in any format" {
    mkdir two three
    for rank in 0 1 2; do
        gentrace --layers 4 --rank $rank >three/$rank.json
    done
    cp three/[01].json two
    for format in text xlsx tsv; do
        run -2 --separate-stderr uplifter diff three two --fail-on slower --format $format -o out
        said 'A rank may be missing: three has 3 ranks (0-2), and two has 2 (0-1).'
    done
}

@test "a cut trace stops the gate unless something else shows equal work" {
    echo 'trace2seq: new.json: byte 9: warning: the file ends; record it again [cut]' >notes
    gate 0 --notes notes < <(comparison 'big|gemm|100|100|same')
    has 'new.json: byte 9: the file ends' <<<"$output"
    gate 2 --notes notes < <(comparison 'big|gemm|100|100|same|base_steps=NA|new_steps=NA')
    { printf '\xff\xfe' && sed 's/$/\r/' notes | iconv -t UTF-16LE; } >from-windows
    gate 2 --notes from-windows < <(comparison 'big|gemm|100|100|same|base_steps=NA|new_steps=NA')
    said 'Nothing shows that the sides hold equal work'
    gate 2 --notes notes < <(comparison 'big|gemm|100|100|same' 'last|norm|5|NA|removed')
    said "The sides' launches differ"
    comparison 'big|gemm|100|100|same' 'last|norm|5|NA|removed' | field .headline --notes notes |
        has 'The sides may not hold equal work: see the warning below.'
}

@test "it cannot judge an empty side, a table without rows, or one run" {
    gate 2 < <(comparison 'big|gemm|100|NA|removed')
    said 'The new run has no kernel time'
    [ "$output" = "" ]
    gate 2 < <(comparison 'big|gemm|1|1|same' | sed 1q)
    gate 2 < <(stats)
    said 'cycalign'
    gate 2 < <(findings 'bankConflict|yes|m|1|0.1|1|1|1|NA|w|k')
    said 'kerndiag --fail'
}

@test "a base whose last step is a little short makes no added launches" {
    gentrace --layers 8 --steps 10 | trace2seq >launches
    cycalign <(head -n -40 launches | seqcycles | cyclestats) <(seqcycles launches | cyclestats) >table
    gate 0 table
    has 'The gate passes' <<<"$output"
}

@test "it cannot judge a table or a trace that was cut" {
    stats >base
    cycalign base base | sed -n 1,12p >table
    gate 2 table
    said 'Rows are missing'
    gentrace --layers 8 --steps 2 | trace2seq | sed -n 1,200p | seqcycles | cyclestats >short
    gate 2 < <(cycalign base short)
    said 'A step may be cut short'
}

@test "it cannot judge with little time paired, or too few samples" {
    gate 2 < <(comparison 'big|gemm|70|70|same' 'gone|norm|30|NA|removed')
    said 'Only 70% of the kernel time is paired'
    gate 2 < <(comparison 'big|gemm|100|150|unsure|p_value=NA')
    said 'Record more steps'
}

@test "its options are refused without it, so that no gate is off by accident" {
    run -2 --separate-stderr cycreport --min-impact 2
    said 'need --fail-on slower'
}

@test "a run of collectives alone is refused for that reason" {
    comparison 'sum|communication|100|100|same' >table
    gate 2 table
    said 'All the kernels are collectives'
    gate 0 --count-collectives table
}

@test "unsure pairings count in the total only as far as the kernel time has grown" {
    local unsure='a|norm|10|20|unsure|ci_low_pct=98|base_note=order'
    table() { MORE_COLUMNS=note comparison "$unsure" 'big|gemm|100|100|same' "$1" | sed '1s/base_note/doubt/'; }
    gate 0 < <(table 'b|norm|20|20|same|new_count=50|new_total_us=1000|impact_us=-1000')
    gate 1 < <(table 'b|norm|20|20|same')
}
