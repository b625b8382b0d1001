# A long table crosses a pipe between two filters in binary. It must give what its text gives.
load common

HOST=(--args --where --waits --copies)

setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    gentrace --steps 40 --types --frames 2 | gzip -1 >run.json.gz
    trace2seq "${HOST[@]}" run.json.gz >launches.tsv
    seqwork launches.tsv >work.tsv
    seqcycles work.tsv >labelled.tsv
}

setup() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
}

@test "each filter writes the same from a pipe as from a file" {
    [ "$(wc -c <launches.tsv)" -gt 2000000 ] # more than a pipe holds, so the reader is there to ask
    trace2seq "${HOST[@]}" run.json.gz | seqwork | cmp - work.tsv
    trace2seq "${HOST[@]}" run.json.gz | seqwork | seqcycles | cmp - labelled.tsv
    local filter
    for filter in 'cyclestats --facts' 'cyclestats --by step,grid' 'seqcycles --list' seq2trace; do
        # shellcheck disable=SC2086
        trace2seq "${HOST[@]}" run.json.gz | seqwork | seqcycles | $filter | cmp - <($filter <labelled.tsv)
    done
}

@test "a second pass through a filter replaces its columns" {
    trace2seq "${HOST[@]}" run.json.gz | seqwork | seqcycles | seqwork | seqcycles | cmp - labelled.tsv
}

@test "--columns applies between two filters" {
    trace2seq --columns duration_us,kernel_name run.json.gz | seqcycles |
        cmp - <(trace2seq run.json.gz | cut -f 9,13 | seqcycles)
}

@test "filters and other programs may take turns at one pipe" {
    { trace2seq "${HOST[@]}" run.json.gz && cat launches.tsv && trace2seq "${HOST[@]}" run.json.gz; } |
        seqwork | cmp - <(cat launches.tsv launches.tsv launches.tsv | seqwork)
}

@test "a fault after binary rows is reported with its line" {
    run -2 --separate-stderr bash -c '{ trace2seq run.json.gz; echo 1; } | cyclestats'
    [ "$output" = "" ]
    said "stdin:$(($(wc -l <launches.tsv) + 1)): 1 field where the table has 13"
}

@test "a report is the same whether it read its launches in binary or as text" {
    uplifter report run.json.gz --format json >composed.json
    trace2seq "${HOST[@]}" --prefer-steps run.json.gz | seqwork | seqcycles |
        cyclestats --facts --save-launches saved.tsv | cycroles >stats.tsv
    [ "$(tr -d '[:print:]\t\n' <saved.tsv)" = "" ]
    cycreport --format json --base-name run.json.gz --launches saved.tsv stats.tsv | cmp - composed.json
}
