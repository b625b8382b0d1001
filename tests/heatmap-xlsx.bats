load common
load render

sheets() {
    unzip -p "$1" xl/workbook.xml | grep -o '<sheet name="[^"]*' | cut -d '"' -f 2
}

# cells BOOK SHEET: a line for each cell of that sheet (from 1), as NAME|TYPE|VALUE|FILL.
cells() {
    unzip -p "$1" xl/sharedStrings.xml xl/styles.xml "xl/worksheets/sheet$2.xml" |
        awk -v RS='<' -F '>' '
        function attribute(name) {
            if (!match($1, " " name "=\"[^\"]*")) return ""
            return substr($1, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
        }
        $1 ~ /^t( |$)/ { texts[text_count++] = $2 }
        $1 == "fill" { fill_count++ }
        $1 ~ /^fgColor/ { colours[fill_count - 1] = substr(attribute("rgb"), 3) }
        $1 ~ /^cellXfs/ { style_count = 0 }
        $1 ~ /^xf / { fills[style_count++] = attribute("fillId") }
        $1 ~ /^c / { cells[++count] = attribute("r") "|" attribute("t") "|" attribute("s") }
        $1 == "v" { values[count] = $2 }
        END {
            for (i = 1; i <= count; i++) {
                split(cells[i], cell, "|")
                if (i in values)
                    print cell[1] "|" (cell[2] == "s" ? "text|" texts[values[i]] : "number|" values[i] + 0) \
                        "|" colours[fills[cell[3]]]
            }
        }'
}

usual() {
    comparison 'big|gemm|100|70|faster|new_kernel_name=void big<128>(int)|match_type=similar' \
        'add|elementwise|50|100|slower' 'norm|norm|10|10.2|same' 'rope|rope|10|12|unsure' \
        'extra|copy|NA|5|new|pair=2|base_cycle=2|new_cycle=2' 'stray|fill|3|NA|removed|pair=0'
}

@test "a summary, a sheet for each pair, and one for what is outside" {
    usual | heatmap-xlsx -o book.xlsx
    sheets book.xlsx | same Summary 'Cycle 1' 'Cycle 2' 'Outside cycles'
}

@test "a sheet opens with the Go Uplifter's columns, frozen and with a filter, then the total" {
    usual | heatmap-xlsx >book.xlsx
    cells book.xlsx 2 | grep '^[A-L]1|' | cut -d '|' -f 3 |
        same 'Baseline Kernel' 'Base Avg (µs)' 'Base Min' 'Base Max' 'Base StdDev' 'New Kernel' \
            'New Avg (µs)' 'New Min' 'New Max' 'New StdDev' 'Change (%)' 'Match Type'
    cells book.xlsx 2 | grep '^[A-N]2|' | cut -d '|' -f 1-3 |
        same 'A2|text|Total (4 kernels)' 'B2|number|170' 'F2|text|Total (4 kernels)' \
            'G2|number|192.2' 'K2|number|13.0588' 'N2|number|2220'
    unzip -p book.xlsx xl/worksheets/sheet2.xml | has 'state="frozen"'
    unzip -p book.xlsx xl/worksheets/sheet2.xml | has '<autoFilter ref="A1:AB6"'
}

@test "rows have the match's colour, changes the verdict's, and both are words too" {
    usual | heatmap-xlsx --sheets one >book.xlsx
    cells book.xlsx 1 | grep '^[KLM][3-8]|' | same \
        'K3|number|-30|00B050' 'L3|text|similar|DDEBF7' 'M3|text|faster|DDEBF7' \
        'K4|number|100|FF0000' 'L4|text|exact|E2EFDA' 'M4|text|slower|E2EFDA' \
        'K5|number|2|FFC000' 'L5|text|exact|E2EFDA' 'M5|text|same|E2EFDA' \
        'K6|number|20|FCDDD4' 'L6|text|exact|E2EFDA' 'M6|text|unsure|E2EFDA' \
        'K7|text|NEW|FFEB9C' 'L7|text|new_only|FFEB9C' 'M7|text|new|FFEB9C' \
        'K8|text|REMOVED|FFC7CE' 'L8|text|removed|FFC7CE' 'M8|text|removed|FFC7CE'
}

@test "short names come first, but full ones in the Go Uplifter's workbooks" {
    usual | heatmap-xlsx >all.xlsx
    cells all.xlsx 2 | grep -E '^(F|AB)3\|' | cut -d '|' -f 3 | same big 'void big&lt;128&gt;(int)'
    usual | heatmap-xlsx --sheets cycles >cycles.xlsx
    sheets cycles.xlsx | same 'Cycle 1' 'Cycle 2'
    cells cycles.xlsx 1 | grep '^F3|' | cut -d '|' -f 3 | same 'void big&lt;128&gt;(int)'
    usual | heatmap-xlsx --sheets one >one.xlsx
    sheets one.xlsx | same Comparison
}

@test "the total has no change where a repetition is not the same work on both sides" {
    comparison 'a|gemm|10|10|same|base_count=50|base_total_us=500|impact_us=500' \
        'a|gemm|10|NA|same|group=1|match_type=exact|base_count=50|base_total_us=500|impact_us=-500' |
        heatmap-xlsx >book.xlsx
    cells book.xlsx 2 | grep '^[K-N]2|' | cut -d '|' -f 1-3 | same 'N2|number|0'
}

@test "the summary has the answer, charts, a legend, and links to rows and sheets" {
    usual | heatmap-xlsx --base-name old --new-name fresh >book.xlsx
    cells book.xlsx 1 >summary
    has 'A1|text|fresh takes 14% more time than old: 1.97 ms a step against 1.73 ms.' <summary
    grep -oE 'Wall time|Kernel time|Largest [a-z]+|Cycles|Legend' summary |
        same 'Wall time' 'Kernel time' 'Largest regressions' 'Largest gains' Cycles Legend
    unzip -l book.xlsx | grep -c 'charts/chart' | same 2
    unzip -p book.xlsx xl/worksheets/sheet1.xml >links
    has "location=\"'Cycle 1'!A4\" display=\"add\"" <links
    has "location=\"'Cycle 2'!A3\" display=\"Cycle 2\"" <links
}

# column BOOK SHEET TITLE: the values under that title, from row 3 on.
column() {
    local letters
    cells "$1" "$2" >all-cells
    letters=$(grep -E '^[A-Z]+1\|' all-cells | grep -F "|text|$3|" | cut -d 1 -f 1)
    grep -E "^${letters:-none}([3-9]|[0-9]{2,})\|" all-cells | cut -d '|' -f 3
}

@test "a sheet has the name of its places' cycle, but the pair's number in the Go Uplifter's workbook" {
    explained_comparison "a|gemm|1|1|same|new_cycle=2|new_layer=it's [a/b]: layer" \
        'b|gemm|1|NA|removed|pair=2|base_cycle=7' 'c|gemm|1|1|same|pair=3|new_cycle=2' >table
    heatmap-xlsx table >book.xlsx
    sheets book.xlsx | same Summary 'Cycle 2' 'Base cycle 7' 'Pair 3'
    unzip -p book.xlsx xl/worksheets/sheet1.xml |
        has "location=\"'Cycle 2'!A3\" display=\"Cycle 2: it's [a/b]: layer\""
    heatmap-xlsx --sheets cycles table >go.xlsx
    sheets go.xlsx | same 'Cycle 1' 'Cycle 2' 'Cycle 3'
}

@test "a kernel that was fused away is not slower: its group's verdict and bar stand on one row" {
    local group='slower|group=1|match_type=fused|change_pct=50|typical_pct=50'
    comparison "gone|copy|10|NA|$group" "kept|norm|10|30|$group" >table
    heatmap-xlsx table >book.xlsx
    cells book.xlsx 2 | grep '^[K-N][34]|' | same 'L3|text|fused|E9E1F3' 'M3|text|in group|E9E1F3' \
        'K4|number|50|FF0000' 'L4|text|fused|E9E1F3' 'M4|text|slower|E9E1F3' 'N4|number|1000|E9E1F3'
    column book.xlsx 2 "Row's Own Impact (µs)" | same -1000 2000
    column book.xlsx 2 Kernels | same '1 copy and 1 norm became 1 kernel'
    unzip -p book.xlsx xl/worksheets/sheet1.xml | has "location=\"'Cycle 1'!A4\" display=\"kept\""
    heatmap-xlsx --sheets one table >go.xlsx
    cells go.xlsx 1 | grep '^[KN][34]|' |
        same 'K3|number|50|FF0000' 'K4|number|50|FF0000' 'N4|number|1000|E9E1F3'
}

@test "a verdict that goes against the average says why, in the workbook and on the page" {
    comparison 'k|gemm|10|12|faster|typical_pct=-30' 'plain|gemm|10|12|slower' >table
    heatmap-xlsx table >book.xlsx
    column book.xlsx 2 'On the Verdict' | same 'outliers turn the average the other way'
    cycreport --format html table | grep -o 'outliers turn the average' | wc -l | same 2
    sed '1s/^/judged_on\t/; 2,$s/^/own_time\t/' table | heatmap-xlsx >book.xlsx
    column book.xlsx 2 'On the Verdict' | same 'judged without its wait after an early start'
}

@test "roles, rates, limits and source lines get columns where the table has them" {
    local work='new_tflops=512.5|new_bound=compute|new_pct_of_limit=63'
    explained_comparison "k|gemm|2|1|faster|new_role=mlp.up|new_layer==1+1|new_source=a/m.py(3): f|$work" |
        heatmap-xlsx >book.xlsx
    local title
    for title in Role Layer Source 'New TFLOP/s' 'New Limit'; do column book.xlsx 2 "$title"; done |
        same 'MLP up projection' =1+1 'a/m.py(3): f' 512.5 '63% of the compute limit'
    cells book.xlsx 2 | lacks 'Base TFLOP/s'
    unzip -p book.xlsx xl/worksheets/sheet2.xml | lacks '<f>'
}

@test "the terms are in the summary, and on the heads of the columns that they explain" {
    usual | heatmap-xlsx >book.xlsx
    cells book.xlsx 1 | has 'within the threshold (5% by default)'
    unzip -p book.xlsx xl/comments1.xml | has '<comment ref="M1"'
    unzip -p book.xlsx xl/comments1.xml | has 'within the threshold (5% by default)'
}

@test "the summary has the gate's verdict in its colour, and a long warning in a row that is high enough" {
    printf 'trace2seq: a.json: warning: %s [left_out]\n' "$(printf 'word %.0s' {1..140})" >notes
    run -1 --separate-stderr heatmap-xlsx --notes notes --fail-on slower -o book.xlsx < <(usual)
    cells book.xlsx 1 | grep 'The gate fails' | has '|B42318'
    local row
    row=$(cells book.xlsx 1 | grep 'word word' | cut -d '|' -f 1 | tr -d A)
    unzip -p book.xlsx xl/worksheets/sheet1.xml | grep -o "<row r=\"$row\"[^>]*" | grep -E 'ht="[6-9][0-9]'
}

@test "one run's summary has hints, advice that leads to its row, and repetitions by the step" {
    layers 3 1 | sed 's/\tqkv$/\tcopy/; s/\tattention$/\tgemm/' |
        sed '1s/^/module\tsource\top\t/; 2,$s/^/NA\tNA\tmm\t/' | heatmap-xlsx >run.xlsx
    cells run.xlsx 1 >summary
    has 'In PyTorch, record with with_stack=True' <summary
    has 'kernels in a row that mostly move data' <summary
    has '|6 kernels × 12|' <summary
    unzip -p run.xlsx xl/worksheets/sheet1.xml | has "location=\"'Cycle 2'!A4\" display=\"Show the row\""
}

@test "a run of a few seconds is shown in milliseconds" {
    comparison 'long|gemm|150000|160000|slower' 'short|norm|30|60|slower' | heatmap-xlsx >book.xlsx
    cells book.xlsx 1 | has 'Kernel time, ms a step'
}

@test "one run's stats make a workbook, also by another key" {
    layers 2 1 | cyclestats | heatmap-xlsx >run.xlsx
    sheets run.xlsx | same Summary 'Cycle 2'
    cells run.xlsx 2 | grep '^[ABC]4|' | cut -d '|' -f 3 | same qkv 2:1 24
    layers 2 1 | cyclestats --by step | heatmap-xlsx >steps.xlsx
    sheets steps.xlsx | same Summary Rows
    cells steps.xlsx 2 | grep '^A[34]|' | cut -d '|' -f 3 | same 'step 1' 'step 2'
}

@test "names stay text" {
    comparison '=SUM(1,2)|a|1|1|same' '+1|a|1|1|same' '@x|a|1|1|same' $'\x01\e\xef\xbf\xbf|a|1|1|same' \
        'a_x0041_b|a|1|1|same' '<r>x</r>|a|1|1|same' | heatmap-xlsx --sheets one >book.xlsx
    cells book.xlsx 1 | grep '^A[3-8]|' | cut -d '|' -f 2,3 |
        same 'text|=SUM(1,2)' 'text|+1' 'text|@x' 'text|\x01\x1b�' 'text|a_x005F_x0041_b' \
            'text|&lt;r&gt;x&lt;/r&gt;'
}

@test "a name that is too long for a cell is cut" {
    comparison "$(printf '%040000d' 0)x|gemm|1|2|slower" | heatmap-xlsx >book.xlsx
    cells book.xlsx 2 | grep '^AA3|' | cut -d '|' -f 3 | same "$(printf '%032000d' 0)…"
}

@test "cycles past the 250th share a sheet" {
    seq 260 | sed 's/.*/k&|gemm|1|2|slower|pair=&|new_cycle=&/' | comparison - | heatmap-xlsx >book.xlsx
    sheets book.xlsx | tail -n 2 | same 'Cycle 250' 'Further cycles'
    cells book.xlsx 252 | grep '^A12|' | cut -d '|' -f 3 | same k260
}

@test "a table too large to hold as cells is written a row at a time" {
    awk 'BEGIN { print "cycle\tindex\tcount\tavg_duration_us\ttotal_us\tkernel_name"
        for (i = 0; i <= 50000; i++) print "1\t" i "\t1\t2\t2\t<k>" }' | heatmap-xlsx >book.xlsx
    unzip -p book.xlsx xl/worksheets/sheet2.xml | tail -c 3000 | has '<c r="A50003" s='
    unzip -p book.xlsx xl/worksheets/sheet1.xml | has '100 ms of kernel time'
}

@test "a pipe and a file get the same bytes, every time" {
    usual | heatmap-xlsx -o file.xlsx
    usual | heatmap-xlsx | cmp - file.xlsx
}

@test "a terminal gets no workbook" {
    needs script
    usual >table
    run -2 script -qec 'heatmap-xlsx table' /dev/null
    has 'name a file with -o' <<<"$output"
}

@test "bad input leaves an older file whole" {
    echo older >book.xlsx
    run -2 --separate-stderr heatmap-xlsx -o book.xlsx < <(layers 1 1 | cut -f 6-)
    said seqcycles
    run -2 --separate-stderr heatmap-xlsx -o book.xlsx absent.tsv
    said absent.tsv
    run -1 --separate-stderr heatmap-xlsx -o book.xlsx < <(usual | sed 1q)
    run -1 --separate-stderr heatmap-xlsx -o book.xlsx --sheets cycles < <(comparison 'k|a|1|1|same|pair=0')
    said 'no row is in a cycle'
    same older <book.xlsx
}

@test "a full disk is an error, also for the temporary files" {
    many_rows 300 >table
    run -2 --separate-stderr heatmap-xlsx -o /dev/full table
    said 'No space left'
    # The workbook packs into less than the limit, but its second sheet is larger.
    run -2 --separate-stderr bash -c 'ulimit -f 100 && heatmap-xlsx -o book.xlsx table'
    said TMPDIR
    [ ! -e book.xlsx ]
}
