#compdef uplifter
# Completion for Uplifter's programs, whose names `make install` puts in the line above. It reads
# the program's own --help at each Tab, so it knows the options of whichever version is there.

local program=${(Q)~words[1]} command help
local -a specs

if [[ $service == uplifter ]]; then
    help=$($program --help 2>/dev/null)
    if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
        compadd -- ${(f)"$(sed -n 's/^.\{2,7\}uplifter \([a-z][a-z-]*\) .*/\1/p' <<<$help)"}
        return
    elif [[ $words[2] != -* ]]; then
        command=$words[2]
        shift words
        ((CURRENT--))
    fi
fi
[[ $service == uplifter && $help != *"uplifter $command [OPTION"* ]] ||
    help=$($program $command --help 2>/dev/null)

# A value in lower case is a choice of words. For any other, files are offered.
specs=(${(f)"$(awk -v command="$command" '
    function argument(value,    choices) {
        if (value == "" || value ~ /^-/) return ""
        choices = value
        gsub(/\|/, " ", choices)
        gsub(/:/, "\\:", value)
        return ":" value ":" (value ~ /[A-Z]/ ? "_files" : "(" choices ")")
    }
    function flush(    i) {
        gsub(/[][]/, "\\\\&", text)
        for (i = 1; i <= count && word[i] ~ /^-/; i++)
            print "*" word[i] (word[i] ~ /^--/ && i < count ? "=" : "") "[" text "]" argument(word[count])
        count = 0
    }
    /^example/ { exit }
    /^  -/ {
        flush()
        split(substr($0, 3), column, /  +/)
        count = split(column[1], word, /,? /)
        text = column[2]
        next
    }
    count && sub(/^ +/, "") { text = text (text == "" ? "" : " ") $0 }

    # The command lines of the Go Uplifter have only usage lines.
    $1 == "uplifter" { wanted = ($2 ~ /^-/ ? "" : $2) == command }
    wanted {
        gsub(/[][]/, "")
        for (i = 1; i <= NF; i++)
            if ($i ~ /^-/) print $i argument($i ~ /=/ ? "" : $(i + 1))
    }
    END { flush() }' <<<$help)"})
_arguments -S $specs '*:file:_files'
