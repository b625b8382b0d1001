# make install, and the completions. .ci/install-check tries the tarballs and the package.
load common

# The programs are built already, perhaps with other flags.
project_make() {
    env -u MAKEFLAGS -u MAKELEVEL make -C "$ROOT" -s -o all BUILD="$UPLIFTER_BUILD" "$@"
}

setup_file() {
    project_make install PREFIX="$BATS_FILE_TMPDIR/prefix"
}

# bash_offers WORD...: what Tab offers for the last word, on one line.
bash_offers() {
    # shellcheck disable=SC1090
    source "$BATS_FILE_TMPDIR/prefix/share/bash-completion/completions/$1"
    complete -p "$1" >/dev/null
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _uplifter "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

# zsh_completes LINE: the line after one Tab, in an interactive zsh on a terminal of its own.
zsh_completes() {
    # shellcheck disable=SC2016
    timeout 60 zsh -fc '
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -uD"
        zpty -w shell "keep() { print -r -- \$BUFFER >line; exit }; zle -N keep; bindkey ^T keep"
        zpty -w shell "print all\\ set"
        zpty -r shell seen "*all set*"
        zpty -wn shell "$2"$3
        while zpty -r shell seen; do :; done' - \
        "$BATS_FILE_TMPDIR/prefix/share/zsh/site-functions" "$1" $'\t\cT'
    cat line
}

@test "every program comes with its page and its completion, under DESTDIR" {
    project_make install DESTDIR="$PWD/my stage" PREFIX=/opt/up
    cd 'my stage/opt/up'
    for source in "$ROOT"/cmd/*.c; do
        program=$(basename "$source" .c)
        "bin/$program" --version
        [ -f "share/man/man1/$program.1" ]
        [ -f "share/bash-completion/completions/$program" ]
        head -1 share/zsh/site-functions/_uplifter | grep -w -- "$program"
    done
    [ -f share/man/man7/uplifter-install.7 ]
    [ -x share/doc/uplifter/examples/batch/submit ]
}

@test "uninstall removes all that was installed, and nothing else" {
    project_make install PREFIX="$PWD/prefix"
    touch prefix/bin/theirs prefix/share/doc/uplifter/notes
    project_make uninstall PREFIX="$PWD/prefix"
    find prefix ! -type d | sort | same prefix/bin/theirs prefix/share/doc/uplifter/notes
}

@test "a tilde that the shell left in PREFIX is the home folder" {
    HOME=$PWD project_make install 'PREFIX=~/.local'
    [ -x .local/bin/uplifter ]
}

@test "a prefix that cannot be written says what to do" {
    touch file
    run -2 --separate-stderr project_make install PREFIX="$PWD/file"
    said 'make install PREFIX=~/.local'
}

@test "bash completes options, their choices and commands" {
    bash_offers cycmerge --r | same '--ranks --rules --runs'
    bash_offers heatmap-xlsx --ou | same --output
    bash_offers cycreport --format '' | same 'html json markdown text'
    bash_offers cycreport --format = h | same html
    bash_offers uplifter comp | same 'compare-all compare-csv'
    bash_offers uplifter diff --fail-on '' | same 'slower wall'
    bash_offers uplifter compare-csv -m | same -mode
    bash_offers uplifter -input t.json -mode '' | same 'all llm'
}

@test "bash is left to complete files" {
    bash_offers cycmerge --spread '' | same ''
    bash_offers cycalign --rules '' | same ''
}

@test "zsh completes options, their choices, commands and files" {
    needs zsh
    touch rank0.tsv
    zsh_completes 'cycmerge --sp' | same 'cycmerge --spread '
    zsh_completes 'cycmerge --spread ra' | same 'cycmerge --spread rank0.tsv '
    zsh_completes 'trace2seq --dispatch 1:5 --whole' | same 'trace2seq --dispatch 1:5 --whole-steps '
    zsh_completes 'uplifter di' | same 'uplifter diff '
    zsh_completes 'uplifter diff --format mar' | same 'uplifter diff --format markdown '
    zsh_completes 'uplifter compare-csv -mode ma' | same 'uplifter compare-csv -mode match '
}
