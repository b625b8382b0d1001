# Trends and spreads in cycreport and heatmap-xlsx, and uplifter trend.
load common
load trend

export COLUMNS=100 LINES=200

# says TEXT: standard input holds it, however its lines were wrapped.
says() {
    local all
    all=$(tr -s ' \n' ' ')
    [[ $all == *"$1"* ]] && return
    printf 'wanted: %s\ngot: %s\n' "$1" "$all" >&2
    return 1
}

changed_history() {
    history 24 "if (run == 5) us *= 1.2; if (run >= 9 && i == 3) us *= 1.2; $(fused_from 17)"
    cyctrend --all ./??.tsv >all
}

# ranks ROW...: a stats table for each RANK|GEMM_US|ALL_REDUCE_US|LAUNCHES.
ranks() {
    local rank gemm sum count
    for row in "$@"; do
        IFS='|' read -r rank gemm sum count <<<"$row"
        tsv 'cycle|index|count|avg_duration_us|rank|kernel_name' "1|0|$count|$gemm|$rank|gemm" \
            "1|1|$count|$sum|$rank|ncclKernel_AllReduce" >"rank$rank.tsv"
    done
}

@test "a history's report gives its changes, its odd run and each place's course" {
    changed_history
    cycreport all >report
    says '2 lasting changes in 24 runs: 1 for the worse, 1 for the better' <report
    grep -E 'flash_attn_fwd +9 +\+(19|20|21)% .* slower' report
    grep -E '^  triton_poi.* -(49|50|51)% +█{16}▁{8}$' report
    says '3 kernels became 1' <report
    says '4 places over all runs' <report
    says '1 run was slow or fast throughout, which counts only if it lasts: run 5 (+' <report
    cycreport --format markdown all | grep -F '| 17 |' | grep -q faster
}

@test "the JSON has every run, change and place, in whatever order the rows came" {
    needs jq
    changed_history
    cycreport --format json all >report.json
    jq -r '.kind, (.runs | length), (.places | length), (.changes[] | "\(.run) \(.verdict)")' report.json |
        same trend 24 6 '9 slower' '17 faster'
    # The fused kernels took three times 6 us, ten times a step, and then half of that.
    jq '.places[] | select(.name | test("triton")) | .times_us | (.[0] / 30, .[23] / 30) | round' report.json | same 6 3
    { head -n 1 all && sed 1d all | sort -r; } | cycreport --format json | cmp - report.json
}

@test "the page draws the step and a heat map with the changes marked, and keeps names as text" {
    history 24 'if (run >= 9 && i == 3) us *= 1.2; if (i == 1) name = "<script>\"&"'
    mv 24.tsv '24"><b>.tsv'
    cyctrend --all ./*.tsv | cycreport --format html >page.html
    grep -o '<polyline points="[^"]*' page.html | head -n 1 | grep -o '\.5,' | wc -l | same 24
    grep -o '<text[^>]*>[0-9]*' page.html | sed 's/.*>//' | same 9 9
    grep 'class="label".*flash_attn_fwd' page.html | grep -o '<i class="[^"]*' | uniq -c | awk '{ print $1, $3 $4 }' |
        same '8 class="h0' '1 class="h3changed' '15 class="h3'
    run -1 grep -E '<script>|<b>' page.html
}

@test "the workbook has the report, the runs with a chart, and a heat map" {
    changed_history
    heatmap-xlsx -o trend.xlsx all
    unzip -p trend.xlsx xl/workbook.xml | grep -o 'sheet name="[^"]*' | cut -d '"' -f 2 | same Summary Runs 'Heat map'
    unzip -p trend.xlsx xl/sharedStrings.xml | says '2 lasting changes in 24 runs'
    unzip -p trend.xlsx xl/charts/chart1.xml | grep -q lineChart
    unzip -p trend.xlsx xl/worksheets/sheet3.xml | grep -o '<row ' | wc -l | same 9
}

@test "a few runs stand side by side, with fused kernels in one row" {
    tsv 'cycle|index|count|avg_duration_us|steps|kernel_name' '1|0|4|50|2|sm90_gemm' '1|1|4|10|2|elementwise_add' \
        '1|2|4|10|2|elementwise_mul' '1|3|4|30|2|flash_attn' >eager.tsv
    tsv 'cycle|index|count|avg_duration_us|steps|kernel_name' '1|0|8|50|4|sm90_gemm' \
        '1|1|8|10|4|triton_poi_fused_add_mul_1' '1|2|8|30|4|flash_attn' >compiled.tsv
    cyctrend --all eager.tsv compiled.tsv | cycreport >report
    says 'compiled has the least kernel time, 180 µs a step That is 10% less than eager' <report
    grep -E 'Side by side, µs a step +eager +compiled' report
    grep -E 'triton.* 40\.00 +20\.00 ' report
}

@test "four configurations lead with their totals, though they would pass for a history" {
    history 4 'if (run > 2 && i == 3) us *= 2'
    cyctrend --all ./*.tsv | cycreport >report
    head -n 1 report | grep -E '^Run [12] has the least wall time'
    says "If the runs are one program's history, it has 1 lasting change" <report
}

@test "the table of changes alone is shown too, and no change is a result" {
    changed_history
    cyctrend ./??.tsv | cycreport | says '2 lasting changes: 1 for the worse'
    cyctrend 0[1-8].tsv >none
    cycreport none | says 'No lasting change'
    heatmap-xlsx -o none.xlsx none
    run -2 --separate-stderr cycreport --fail-on slower all
    said '--fail-on needs a comparison'
    head -n 1 all >empty
    run -1 cycreport empty
    sed '2s/^1/x/' all >bad
    run -2 --separate-stderr cycreport bad
    said 'bad:2: '
}

@test "a run that was skipped is in the report" {
    history 12 ''
    echo Killed >03.tsv
    cyctrend --all ./*.tsv >all 2>notes
    cycreport all | says 'Run 3 is not in the table'
    cycreport --notes notes all | says '3 is left out: ./03.tsv'
    echo 'trace2seq: 05.json: warning: skipped an event [damaged]' >notes
    cycreport --notes notes all | says 'Run 3 is not in the table'
}

@test "a trend whose header was capitalised gives the same report" {
    changed_history
    sed '1s/.*/\U&/' all >capitals
    cycreport all >report
    cycreport capitals | diff report -
}

@test "a spread's report names the late rank, the place, and the share of waiting" {
    ranks '0|100|50|10' '1|140|10|10' '2|100|50|10' '3|100|50|10'
    cycmerge --spread rank?.tsv >spread
    cycreport spread >report
    says 'Rank 1 comes late to the collectives Each of the others waits 400 µs for it' <report
    says 'Its kernels take 400 µs longer than the median rank'"'"'s, most of all in gemm at 1:0' <report
    says 'Of 500 µs in collectives, at least 80% is waiting' <report
    cycreport --format html spread | says 'Rank 1 comes late'
    cycreport --format json spread | says '"rank": "1", "late": true'
    heatmap-xlsx -o spread.xlsx spread
    unzip -p spread.xlsx xl/sharedStrings.xml | says 'Rank 1 comes late'
}

@test "a late rank whose kernels are not slower is told from noise" {
    ranks '0|100|50|10' '1|100|10|10' '2|101|50|10'
    cycmerge --spread rank?.tsv | cycreport | says 'so look at its host'
    ranks '0|100|10.5|10' '1|101|10|10' '2|100|10.5|10'
    cycmerge --spread rank?.tsv | cycreport | says 'None of the 3 ranks stands out'
}

@test "a rank that was cut and one that is missing are each in the report" {
    ranks '0|100|50|10' '1|140|10|10' '3|100|50|4'
    cycmerge --spread rank?.tsv | cycreport >report
    says 'Rank 1 comes late' <report
    says 'Missing: rank 2' <report
    says 'Rank 3 was cut' <report
}

@test "uplifter trend takes traces, tables and folders, skips what it cannot read, and writes every format" {
    for run in 1 2 3 4 5 6 7 8; do
        gentrace --seed $run --layers 3 --steps 3 --change "attention=1.$((run > 5 ? 5 : 0))" >$run.json
    done
    mkdir folder
    mv 7.json folder
    trace2seq 2.json >2.tsv
    echo Killed >3.json
    runs=(1.json 2.tsv 3.json 4.json 5.json 6.json folder 8.json absent)
    run -0 --separate-stderr uplifter trend "${runs[@]}" --format tsv
    pick run name verdict role <<<"$output" | same '6|6.json|slower|attn.core'
    uplifter trend "${runs[@]}" -o trend.md
    says '1 lasting change in 7 runs, for the worse' <trend.md
    grep -q '3.json.*left out' trend.md
    grep -q 'left out.*absent' trend.md
    for format in txt html json xlsx; do
        uplifter trend 1.json 8.json -o trend.$format
    done
    says 'Run 1 has the least wall time' <trend.txt
    says '"kind": "trend"' <trend.json
    unzip -p trend.xlsx xl/sharedStrings.xml | says 'Side by side'
    run -2 --separate-stderr uplifter trend --strict 1.json 3.json
    said 3.json
    run -2 --separate-stderr uplifter trend 3.json absent
    [ "$output" = "" ]
}

@test "side by side says where a kernel is absent, and needs each run's time" {
    history 2 'if (run == 2 && i == 3) name = ""'
    cyctrend --all 01.tsv 02.tsv >trend
    cycreport trend | grep -E 'flash.* absent'
    awk -F '\t' -v OFS='\t' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "step_us") at = i }
        NR > 1 { $at = "NA" } 1' trend >edited
    run -2 --separate-stderr cycreport edited
    said 'step_us is NA'
}
