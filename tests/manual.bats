# The manual and the README say only what works.
load common

# Runs the commands on standard input, in a folder with the files that the examples assume. A
# pipeline may end in head, so SIGPIPE is no failure.
run_examples() {
    local command status
    while IFS= read -r command; do
        echo "\$ $command"
        status=0
        bash -o pipefail -c "$command" </dev/null >/dev/null || status=$?
        ((status == 0 || status == 141))
    done
}

# Prints the lines that open with "$ ", each with those that continue it.
commands_of() {
    awk '/^ *\$ / { sub(/^ *\$ /, ""); command = ""; open = 1 }
        open { open = sub(/\\$/, "") || /\|$/; command = command " " $0; if (!open) print command }'
}

# Prints a program's help, and that of each command which its usage lines give options of its own.
helps_of() {
    "$1" --help | tee help
    sed -n "s/^.\{7\}${1##*/} \([a-z-]*\) \[OPTION.*/\1/p" help | xargs -r -I {} "$1" {} --help
}

make_inputs() {
    gentrace | gzip >base.json.gz
    gentrace --seed 2 --change attention=1.3 | gzip >new.json.gz
    trace2seq base.json.gz | seqcycles | cyclestats >base.tsv
    trace2seq new.json.gz | seqcycles | cyclestats >new.tsv
}

@test "every example in the manual runs" {
    make_inputs
    for page in "$ROOT"/man/*.[1-9]; do
        mkdir "${page##*/}"
        cp base.* new.* "${page##*/}"
        sed -e 's/\\&//g; s/\\(aq/'\''/g; s/\\(dq/"/g; s/\\-/-/g; s/\\e/\\/g' "$page" | commands_of |
            tee -a all-commands | (cd "${page##*/}" && run_examples)
    done
    [ "$(wc -l <all-commands)" -gt 20 ]
}

@test "every example in the README runs" {
    make_inputs
    commands_of <"$ROOT/README.md" | tee all-commands | run_examples
    [ "$(wc -l <all-commands)" -gt 3 ]
}

@test "every program has a page, which names each of its options" {
    for program in "$UPLIFTER_BUILD"/bin/*; do
        name=${program##*/}
        helps_of "$program" | sed -n 's/^  \(-., \)\{0,1\}--\([a-z-]*\).*/\2/p' >options
        grep -qx version options # so the sed still finds options
        grep -qx ".Nm $name" "$ROOT/man/$name.1"
        sed -i -E '/^(help|version)$/d' options
        while read -r option; do
            echo "$name --$option"
            grep -qE -- "Fl -$option( |\$)" "$ROOT/man/$name.1"
        done <options
    done
}

@test "the demo shows its planted changes" {
    run -0 "$ROOT/examples/demo.sh"
    [[ $output == *slower* ]]
    unzip -p diff.xlsx xl/sharedStrings.xml | grep -c '>fused<'
}
