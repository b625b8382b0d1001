# Small Chrome traces for the suites of trace2seq.

# event CATEGORY NAME PID TID TS DUR [ARGS]: an event as PyTorch's profiler writes it.
event() {
    printf '{"ph": "X", "cat": "%s", "name": "%s", "pid": %s, "tid": %s,\n' "$1" "$2" "$3" "$4"
    printf ' "ts": %s, "dur": %s, "args": {%s}}' "$5" "$6" "${7-}"
}

# kernel NAME TS DUR [ARGS]: on device 0 and stream 7.
kernel() {
    event kernel "$1" 0 7 "$2" "$3" "\"device\": 0, \"stream\": 7${4:+, $4}"
}

# call CORRELATION TS [NAME] [TID]: the host's call that launched it.
call() {
    event cuda_runtime "${3:-cudaLaunchKernel}" 90 "${4:-90}" "$2" 1 "\"correlation\": $1"
}

# launched CORRELATION CALL_TS NAME TS [TID]: a call, and its kernel of 1 us.
launched() {
    printf '%s,%s' "$(call "$1" "$2" cudaLaunchKernel "${5:-90}")" \
        "$(kernel "$3" "$4" 1 "\"correlation\": $1")"
}

# range NAME TS DUR [TID]
range() {
    event user_annotation "$1" 90 "${4:-90}" "$2" "$3"
}

# events EVENT...: a bare array.
events() {
    local IFS=,
    printf '[%s]\n' "$*"
}

# trace EVENT...: a whole document, with $HEAD before traceEvents and $TAIL after it.
trace() {
    printf '{"schemaVersion": 1, %s"traceEvents": %s%s}\n' "${HEAD:+$HEAD, }" "$(events "$@")" \
        "${TAIL:+, $TAIL}"
}
