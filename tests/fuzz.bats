# Each fuzz target on its seeds and on what fuzzing has found, whole and cut short.
load common

replay() {
    "$ROOT/tests/fuzz/seeds" "$1" seeds
    "$UPLIFTER_BUILD/replay/$1" seeds/*
}

@test "Chrome trace JSON" {
    replay chrome
}

@test "rocprofv3 JSON" {
    replay rocprofv3
}

@test "Perfetto" {
    replay perfetto
}

@test "xplane" {
    replay xplane
}

@test "CSV traces" {
    replay csv
}

@test "databases" {
    needs sqlite3
    replay database
}

@test "tables" {
    replay table
}

@test "the byte source" {
    needs zstd
    replay source
}

@test "counter files" {
    replay counters
}

@test "operators' arguments" {
    replay work
}
