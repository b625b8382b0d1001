# Inputs for the suites of cycreport and heatmap-xlsx.

# comparison ROW...: prints a comparison of two runs of 10 steps, in which each kernel ran 100 times
# with no idle time. A row is NAME|FAMILY|BASE_US|NEW_US|VERDICT, then any COLUMN=VALUE to set by
# hand. An absent side's time is NA. The argument - takes the rows from standard input.
comparison() {
    { if [[ $1 == - ]]; then cat; else printf '%s\n' "$@"; fi; } | awk -F '|' -v more="${MORE_COLUMNS-}" '
        function side(prefix, us,    i) {
            for (i = 1; i <= own_count; i++) cell[prefix own[i]] = "NA"
            if (us == "NA") return 0
            cell[prefix "cycle"] = 1; cell[prefix "index"] = NR - 1; cell[prefix "count"] = 100
            cell[prefix "avg_duration_us"] = us; cell[prefix "idle_us"] = 0
            cell[prefix "total_us"] = cell[prefix "exposed_us"] = 100 * us
            cell[prefix "steps"] = 10; cell[prefix "gpu"] = "G1"; cell[prefix "family"] = $2
            cell[prefix "short_name"] = cell[prefix "kernel_name"] = $1
            return 100 * us
        }
        BEGIN {
            CONVFMT = OFMT = "%.3f"
            count = split("pair group match_type verdict change_pct impact_us typical_pct " \
                "ci_low_pct ci_high_pct p_value", column, " ")
            own_count = split("cycle index count avg_duration_us trimmed_us total_us exposed_us " \
                "idle_us pct_of_trace steps gpu op shapes " more " family short_name kernel_name", own, " ")
            for (i = 1; i <= own_count; i++) {
                column[++count] = "base_" own[i]; column[++count] = "new_" own[i]
            }
            for (i = 1; i <= count; i++) printf "%s%s", column[i], i < count ? "\t" : "\n"
        }
        {
            paired = $3 != "NA" && $4 != "NA"
            pct = paired ? 100 * ($4 / $3 - 1) : "NA"
            cell["pair"] = 1; cell["group"] = NR; cell["verdict"] = $5
            cell["match_type"] = paired ? "exact" : $3 == "NA" ? "new_only" : "removed"
            cell["impact_us"] = side("new_", $4) - side("base_", $3)
            cell["change_pct"] = cell["typical_pct"] = pct
            cell["ci_low_pct"] = !paired ? "NA" : $5 == "unsure" ? -50 : pct - 2
            cell["ci_high_pct"] = paired ? pct + 2 : "NA"
            cell["p_value"] = !paired ? "NA" : $5 == "unsure" ? 0.5 : 0.001
            for (i = 6; i <= NF; i++) {
                at = index($i, "=")
                cell[substr($i, 1, at - 1)] = substr($i, at + 1)
            }
            for (i = 1; i <= count; i++) printf "%s%s", cell[column[i]], i < count ? "\t" : "\n"
        }'
}

# explained_comparison ROW...: the same, with the columns of roles, work and source lines.
explained_comparison() {
    MORE_COLUMNS='module source flops tflops gb_s bound pct_of_limit layer role' comparison "$@"
}

# many_rows COUNT: a comparison of that many kernels, of which kernel_77 changes most.
many_rows() {
    seq "$1" | awk '{ print "kernel_" $1 "|gemm|10|" ($1 == 77 ? 90 : 11 + $1 % 7) "|slower" }' |
        comparison -
}

# Names that would do something if they were not kept as text.
# shellcheck disable=SC2016,SC2034
HOSTILE_NAMES=(
    '</script><script>document.title="owned"</script><img src=x onerror=alert(1)>'
    '@octocat #1 `tick` **bold** [link](http://example.invalid) :smile:'
    $'\e[31mred\e]0;title\a\xe2\x80\xaedesrever'
    '=SUM(1,2)'
)

# hostile_comparison: a row for each of them, as kernel, family, operator and shapes, and one with
# a bar in its name.
hostile_comparison() {
    local name
    for name in "${HOSTILE_NAMES[@]}" 'aBARb'; do
        printf '%s\n' "$name|$name|10|20|slower|new_op=$name|new_shapes=$name|new_gpu=$name"
    done | comparison - | sed 's/BAR/|/g'
}

# layers STEPS EXPRESSION: prints labelled rows of steps of 12 layers of 6 kernels, with a wobble of
# 1%. The awk expression is a launch's factor, given `step`, `layer` (both from 1) and `place`.
layers() {
    awk -v steps="$1" 'BEGIN {
        split("5 40 12 90 8 60", usual, " "); split("norm qkv rope attention add mlp", name, " ")
        OFS = "\t"
        print "cycle", "rep", "index", "parent", "parent_rep", "dispatch", "step", "start_us",
            "duration_us", "kernel_name"
        for (step = 1; step <= steps; step++)
            for (layer = 1; layer <= 12; layer++)
                for (place = 0; place < 6; place++) {
                    us = usual[place + 1] * (1 + (dispatch * 7919 % 21 - 10) / 1000) * ('"$2"')
                    print 2, layer, place, 1, step, dispatch++, step, sprintf("%.3f", clock),
                        sprintf("%.3f", us), name[place + 1]
                    clock += us + 1
                }
    }'
}

# findings ROW...: a findings table.
findings() {
    tsv 'formula|flagged|metric|value|threshold|calls|total_us|pct_of_time|advice|source|kernel_name' "$@"
}

# has TEXT: fails unless standard input, with its lines joined and its spaces squeezed, holds TEXT.
has() {
    local all
    all=$(tr -s ' \n' ' ')
    [[ $all == *"$1"* ]] && return
    printf 'wanted: %s\nin: %s\n' "$1" "${all:0:4000}" >&2
    return 1
}

# lacks TEXT: the opposite.
lacks() {
    [[ $(tr -s ' \n' ' ') != *"$1"* ]] && return
    printf 'did not want: %s\n' "$1" >&2
    return 1
}

# field FILTER [OPTION...]: that part of the JSON report on standard input's table.
field() {
    cycreport --format json "${@:2}" | jq -r "$1"
}
