# Completion for Uplifter's programs, installed under each one's name. It reads the program's own
# --help at each Tab, so it knows the options of whichever version is there.
# shellcheck shell=bash

# Prints "OPTION VALUE" for each option in a help text; a flag has no value.
_uplifter_options() {
    awk '/^  -/ {
        split(substr($0, 3), column, /  +/)
        count = split(column[1], word, /,? /)
        for (i = 1; i <= count; i++)
            if (word[i] ~ /^-/) print word[i], (word[count] ~ /^-/ ? "" : word[count])
    }'
}

# The same for one command in the usage lines of `uplifter --help`; "" is the one with no name.
_uplifter_go_options() {
    awk -v command="$1" '
        /^example/ { exit }
        $1 == "uplifter" { wanted = ($2 ~ /^-/ ? "" : $2) == command }
        wanted {
            gsub(/[][]/, "")
            for (i = 1; i <= NF; i++)
                if ($i ~ /^-/) print $i, ($i ~ /=/ ? "" : $(i + 1))
        }'
}

_uplifter() {
    local program=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} options words=
    if [[ ${program##*/} != uplifter ]]; then
        options=$("$program" --help 2>/dev/null | _uplifter_options)
    elif ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
        words=$("$program" --help 2>/dev/null | sed -n 's/^.\{2,7\}uplifter \([a-z][a-z-]*\) .*/\1/p')
    elif [[ $("$program" --help 2>/dev/null) == *"uplifter $command [OPTION"* ]]; then
        options=$("$program" "$command" --help 2>/dev/null | _uplifter_options)
    else
        options=$("$program" --help 2>/dev/null | _uplifter_go_options "${command/#-*/}")
    fi

    # bash splits --format=html into three words.
    if [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ $word == = ]]; then
        word=
    fi
    local option value
    while read -r option value; do
        if [[ $option == "$before" && $value ]]; then
            # A value in lower case is a choice of words. For any other, bash offers files.
            words=
            [[ $value == *[[:upper:]]* ]] || words=${value//|/ }
            break
        fi
        [[ $word != -* ]] || words+=" $option"
    done <<<"${options-}"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
}

complete -o default -F _uplifter "${BASH_SOURCE[0]##*/}"
