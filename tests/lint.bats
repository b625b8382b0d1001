# The project's own rules in `make lint`, each on a small tree made here.
load common

# track FILE...: makes a repository that tracks these files, and a LICENSE.
track() {
    git init -q
    touch LICENSE
    git add LICENSE "$@"
}

lint() {
    "$ROOT/.ci/lint" LICENSE --
}

# source_file PATH INCLUDED...
source_file() {
    mkdir -p "lib/${1%/*}"
    {
        [[ $1 != *.h ]] || echo "#pragma once /* $1 */"
        (($# == 1)) || printf '#include "%s"\n' "${@:2}"
    } >"lib/$1"
}

@test "a tracked file of over 1 MiB is refused, and one of just that size is not" {
    mkdir tests
    head -c 1048576 /dev/zero >'tests/a trace'
    head -c 2000000 /dev/zero >untracked
    track 'tests/a trace'
    run -0 lint
    echo >>'tests/a trace'
    run -1 lint
    [[ $output == 'tests/a trace: a tracked file of over 1 MiB;'* ]]
}

@test "an unknown file or folder at the top is refused" {
    mkdir out
    touch e1 out/run.tsv
    track e1 out
    run -1 lint
    cut -d ';' -f 1 <<<"$output" | same "e1: not one of the project's top-level files" \
        "out/run.tsv: not one of the project's top-level files"
}

@test "includes must follow the layers" {
    source_file base/a.h
    source_file io/b.h base/a.h
    run -0 "$ROOT/.ci/includes"
    source_file base/c.c io/b.h
    run -1 "$ROOT/.ci/includes"
    [ "$output" = 'lib/base/c.c: includes io/b.h, which is in no earlier layer' ]
}

@test "files that include each other in a ring are refused" {
    source_file io/a.h
    source_file io/b.h
    source_file io/a.c io/a.h io/b.h
    source_file io/b.c io/b.h
    run -0 "$ROOT/.ci/includes"
    source_file io/b.c io/b.h io/a.h
    run -1 "$ROOT/.ci/includes"
    [ "$output" = 'lib: these include each other in a ring: io/a io/b' ]
}

@test "two headers must not give one name two meanings" {
    source_file io/a.h
    source_file io/b.h
    echo 'struct run { int reps; };' | tee -a lib/io/a.h >>lib/io/b.h
    run -1 "$ROOT/.ci/includes"
    [[ $output == *'lib/io/b.h'*redefinition*run* ]]
}
