load common
load chrome

# between EVENT: a trace with the event between two sound kernels.
between() {
    trace "$(kernel a 1 1)" "$1" "$(kernel z 9 1)"
}

# warned_once TEXT
warned_once() {
    said "$1"
    [ "$(grep -c . <<<"${stderr-}")" = 1 ]
}

@test "a frame's name with bare quotes, backslashes or stray bytes costs nothing" {
    for name in 'say "hi"' 'one " quote' '{"mode": "fast"}(3)' 'torch\nn\utils' "C:\\" \
        $'lib("a", "b")\n(1)' $'\x01\xfe\xff'; do
        between "$(event python_function "$name" 9 9 2 1)" | trace2seq --strict |
            pick kernel_name | same a z
    done
}

@test "a kernel with a fault in its args counts" {
    for arg in '"rate": inf' '"rate": N/A' '"rate": NaN' '"rate": ' 'rate": 1' '"rate": 0,5' '"n": 1,'; do
        between "$(kernel k 5 2 "$arg")" | trace2seq --strict | pick kernel_name duration_us |
            same 'a|1.000' 'k|2.000' 'z|1.000'
    done
}

@test "an event that breaks off is lost alone, with a warning that gives its place" {
    for stump in '{"ph": "X", "cat": "kernel", "name": "k' '{"ph": "X", "cat": "kernel", "dur": 1' \
        'a line of some log'; do
        between "$stump" >run.json
        run -0 --separate-stderr trace2seq run.json
        pick kernel_name <<<"$output" | same a z
        warned_once "run.json: byte $(grep -boF "$stump" run.json | cut -d : -f 1): warning: skipped 1 event"
    done
}

@test "broken events in a row are each counted" {
    local stump='{"ph": "X", "cat": "kernel", "args": {}'
    run -0 --separate-stderr trace2seq <(between "$stump, $stump, $stump")
    warned_once 'skipped 3 events that could not be read; kept 2 kernels'
}

@test "a kernel whose category is garbled is not dropped silently" {
    run -0 --separate-stderr trace2seq <(between "$(event $'k\xff\x01nel' k 0 7 5 1 '"stream": 7')")
    warned_once 'skipped 1 event on a stream with no legible category'
    run -0 --separate-stderr trace2seq <(between "$(event kerxel k 0 7 5 1 '"stream": 7')")
    warned_once 'skipped 1 event on a stream with no legible category'
}

@test "a cut file yields the kernels before the cut, and a cut duration is no time" {
    between "$(kernel k 5 123)" >whole.json
    head -c "$(($(grep -bo 123 whole.json | cut -d : -f 1) + 2))" whole.json >cut.json
    run -0 --separate-stderr trace2seq cut.json
    pick kernel_name <<<"$output" | same a
    warned_once "cut.json: byte $(wc -c <cut.json): warning: the file ends inside an event; kept 1 kernel;"
}

@test "a cut gzip stream makes one warning" {
    gentrace --layers 8 --steps 8 | gzip | head -c -2000 >cut.json.gz
    run -0 --separate-stderr trace2seq cut.json.gz
    warned_once 'the gzip stream is cut short'
}

@test "a file cut before its first kernel is an error, not an empty run" {
    trace "$(range a 1 1)" "$(range b 1 1)" | head -c -20 >cut.json
    run -2 --separate-stderr trace2seq cut.json
    [ "$output" = "" ]
    said 'cut short before its first kernel'
    run -2 --separate-stderr trace2seq <<<'{"deviceProperties": [{"id": 0'
    said 'cut short before any event'
}

@test "a whole trace after a cut one is read" {
    run -0 --separate-stderr trace2seq <(between "$(kernel k 5 1)" | head -c -70 && trace "$(kernel next 20 1)")
    pick kernel_name <<<"$output" | same a k next
    warned_once 'skipped 1 event'
}

@test "a stray bracket does not end the events" {
    trace "$(kernel a 1 1)]" "$(kernel z 9 1)" | trace2seq | pick kernel_name | same a z
}

@test "kernels with no usable time are skipped, and counted in one warning" {
    trace "$(kernel untimed 0 0)" "$(kernel untimed 0 0)" "$(kernel comma 3 4,142)" \
        "$(kernel backwards 5 -5)" "$(kernel endless 0 1767312045180706)" "$(kernel first 0 2)" \
        "$(kernel brief 3 0)" '{"ph": "B", "cat": "kernel", "name": "begun", "ts": 4}' >run.json
    run -0 --separate-stderr trace2seq run.json
    pick kernel_name <<<"$output" | same first brief
    warned_once 'skipped 3 kernels without a time, 1 kernel with a negative duration, 1 kernel with an impossible time and 1 kernel that began and never ended; kept 2 kernels'
}

@test "--strict makes a loss an error, and writes nothing" {
    run -2 --separate-stderr trace2seq --strict <(between "$(kernel k 5 -1)")
    [ "$output" = "" ]
    said 'without --strict, 2 kernels would be kept'
}

@test "nesting past the limit is refused" {
    local deep
    deep=$(head -c 5000 /dev/zero | tr '\0' '[')
    run -2 --separate-stderr trace2seq <(between "$(kernel k 5 1 "\"deep\": $deep")")
    said 'nested more than 100 deep'
    run -2 --separate-stderr trace2seq <<<"{\"deep\": $deep"
    said 'nested more than 100 deep'
}

@test "a name past the limit is refused" {
    run -2 --separate-stderr trace2seq <(between "$(kernel "$(head -c 1048577 /dev/zero | tr '\0' k)" 5 1)")
    said 'longer than 1 MiB'
}

@test "an event without an end is refused, though the input never ends" {
    run -2 --separate-stderr trace2seq <(printf '[{"ph": "X", "name": "' && yes)
    said 'one event takes more than 16 MiB'
}
