# Loaded by the suites that read the synthetic traces in this folder.

TRACES=$ROOT/tests/traces

# protobuf [FILE]: encodes the text form that tests/traces/protobuf describes.
protobuf() {
    "$TRACES/protobuf" "$@"
}

# database SCHEMA FILE [SQL]: makes the synthetic database of that schema, then runs SQL on it.
database() {
    needs sqlite3
    { echo 'PRAGMA synchronous = OFF;' && cat "$TRACES/$1.sql" && echo "${3-}"; } | sqlite3 "$2"
    [[ $(trace2seq "$2" 2>&1) != *libsqlite3-dev* ]] || skip "built without SQLite"
}

# needs_zstd: skips the test in a build that cannot unpack zstd.
needs_zstd() {
    [[ $(printf '\x28\xb5\x2f\xfd' | trace2seq 2>&1) != *libzstd-dev* ]] || skip "built without zstd"
}

# The run that each of rocprofv3's formats holds here, as `trace2seq --ops --copies` lists it.
is_the_rocm_run() {
    pick dispatch device stream step start_us duration_us grid block range op shapes kind kernel_name | same \
        '0|2|3|5|0.000|2.500|4x1x1|256x1x1|ProfilerStep#5 > aten::mm|aten::mm|[[8, 4], [4, 2]]|kernel|gemm(float*)' \
        '1|2|3|5|3.000|0.750|2x1x1|64x1x1|ProfilerStep#5|NA|NA|kernel|relu' \
        "NA|2|3|5|6.000|0.500|NA|NA|NA|NA|NA|copy|${1-MEMORY_COPY_DEVICE_TO_HOST}"
}

# The same run as `trace2seq --waits --args --copies` lists it. Both calls return long before the
# first kernel starts, and the copy moves 64 bytes.
has_the_rocm_waits() {
    pick issued_us gap_us wait kind args | tr -d '"' | sed 's/|kernel|.*//' | same \
        '-1.800|0.000|NA' '-1.300|0.500|queued' "NA|2.250|NA|copy|{${1-bytes:64,}direction:DtoH}"
}
