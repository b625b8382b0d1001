# Tables that each release wrote, of synthetic traces, still open. They are never made again.
load common

setup() {
    set -o pipefail
    cd "$ROOT/tests/saved/0.1" || return
}

# has_columns_of FILE: the table on standard input has that file's header.
has_columns_of() {
    sed -n 1p | diff <(head -1 "$1") -
}

@test "each filter writes the columns that it wrote, in their order" {
    gentrace --layers 8 --steps 1 | trace2seq --ops | has_columns_of launches.tsv
    seqcycles launches.tsv | has_columns_of labelled.tsv
    cyclestats labelled.tsv | has_columns_of stats.tsv
    cycmerge stats.tsv merged.tsv | has_columns_of merged.tsv
    cycalign stats.tsv merged.tsv | has_columns_of comparison.tsv
    kerndiag counters.tsv | has_columns_of findings.tsv
    printf 'Index,KernelName,gpu-id,grd,wgr,FETCH_SIZE,WRITE_SIZE\n0,copy,0,1024,256,8,8\n' |
        pmc2tsv | has_columns_of counters.tsv
}

@test "saved launches give the saved stats" {
    seqcycles launches.tsv | cut -f 6- | diff launches.tsv -
    cyclestats labelled.tsv | pick cycle index count total_us kernel_name |
        diff <(pick cycle index count total_us kernel_name <stats.tsv) -
}

@test "saved stats are compared and merged whole" {
    cycalign stats.tsv stats.tsv | pick match_type impact_us | uniq -c | xargs | same '19 exact|0.000'
    cycmerge stats.tsv merged.tsv | pick count | awk '{ sum += $1 } END { print sum }' | same 372
}

@test "a saved comparison and saved findings are reported" {
    run -0 cycreport comparison.tsv
    [[ $output == *'Verdicts: 1 slower, 18 same.'* ]]
    run -0 cycreport findings.tsv
    [[ $output == *'Nothing could be checked'* ]]
    [[ $output != *'those of -'* ]]
}

@test "a saved cycle file of the Go command line is compared whole" {
    run -0 --separate-stderr uplifter compare-csv -baseline go_cycle_1.csv -new go_cycle_1.csv
    said '15 kernels exact, 0 similar, 0 new, 0 removed'
}
