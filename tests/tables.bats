# What holds for the tables between the filters, whichever writes or reads them.
load common

launches() {
    tsv 'start_us|duration_us|kernel_name' '0|1.500|a' '2|2.500|b'
}

@test "--columns picks and orders the columns" {
    launches | cyclestats --columns 'kernel_name, Total_us,count' |
        same "$(tsv 'kernel_name|total_us|count' 'b|2.500|1' 'a|1.500|1')"
}

@test "every filter that writes a table takes --columns" {
    gentrace --steps 3 >run.json
    trace2seq --args run.json | tee launches.tsv | seqcycles | tee labelled.tsv | cyclestats >stats.tsv
    gentrace --steps 3 --change attention=2 | trace2seq --args | seqcycles | cyclestats >slow.tsv
    printf 'Index,KernelName,gpu-id,grd,wgr,FETCH_SIZE,WRITE_SIZE\n0,copy,0,1024,256,8,8\n' >recorded.csv
    tsv 'duration_us|flops|dram_bytes|roof_dram_gbs|roof_f64_gflops|lds_conflicts|kernel_name' \
        '10|1000|4000|100|500|0|triad' >counters.tsv
    for filter in 'trace2seq run.json' 'seqcycles launches.tsv' 'seqcycles --list launches.tsv' \
        'cyclestats labelled.tsv' 'cycroles stats.tsv' 'cyctrend stats.tsv stats.tsv slow.tsv slow.tsv' \
        'seqwork launches.tsv' 'cycmerge stats.tsv' 'cycalign stats.tsv stats.tsv' \
        'pmc2tsv recorded.csv' 'kerndiag counters.tsv' 'roofline-svg --tsv counters.tsv'; do
        echo "$filter"
        $filter | awk -F '\t' -v OFS='\t' '{ print $NF, $2 }' >wanted
        $filter --columns "$(sed 's/\t/,/; q' wanted)" | diff wanted -
    done
}

@test "a wrong name in --columns is an error, and nothing is written" {
    launches >in.tsv
    run -2 --separate-stderr cyclestats --columns count,totl_us in.tsv
    [ "$output" = "" ]
    said '--columns: the table has no column "totl_us"; the nearest is total_us'
    run -2 --separate-stderr seqcycles --columns 4 in.tsv
    said 'no column "4"; it has cycle,rep,index,parent,parent_rep,start_us,duration_us,kernel_name'
    run -2 --separate-stderr cyclestats --columns count,count in.tsv
    said 'count is named twice'
    run -2 --separate-stderr cyclestats --columns '' in.tsv
    said 'no column ""'
}

@test "text that looks like a number says nothing about the decimal mark" {
    tsv 'duration_us|rank|range|kernel_name' '1.500|0,8|32,64|a' '2.500|0,8|32,64|a' |
        seqcycles | cyclestats | pick total_us range | same '4.000|32,64'
}

@test "names with quotes and spaces pass through every filter unchanged" {
    names='["\"a\"", "a", " a", "a ", "\"a, \"\"b\"\"\"", "\"", "a\u00a0b", "a b", "\\x20", "null", "0,8"]'
    jq -n --argjson names "$names" '{traceEvents: [$names | to_entries[] |
        {ph: "X", cat: "kernel", name: .value, ts: (.key * 10), dur: 5, pid: 0, tid: 7}]}' >run.json
    trace2seq --args run.json | tee launches.tsv | seqwork | seqcycles | cyclestats | cycroles | cycmerge >stats.tsv
    pick kernel_name <launches.tsv | sort -u >wanted
    [ "$(wc -l <wanted)" = 11 ]
    cycalign stats.tsv stats.tsv | pick new_kernel_name | sort | diff wanted -
}

@test "a writer that is killed leaves a table that the next filter refuses" {
    gentrace --layers 32 --steps 40 >run.json
    mkfifo pipe
    trace2seq run.json >pipe &
    { head -c 100000 && kill -KILL $! && cat; } <pipe >cut.tsv
    [ "$(wc -c <cut.tsv)" -lt "$(trace2seq run.json | wc -c)" ]
    (($(wc -c <cut.tsv) % 4096 == 0))
    [ -n "$(tail -c 1 cut.tsv)" ] || skip "a write was interrupted just where a row ends"
    run -2 --separate-stderr seqcycles cut.tsv
    [ "$output" = "" ]
    said 'cut short'
}

@test "a table cut by head, or saved without its last line end, still opens" {
    gentrace --steps 3 | trace2seq >launches.tsv
    head -n 101 launches.tsv | seqcycles | wc -l | same 101
    head -c -1 launches.tsv >unended.tsv
    cyclestats unended.tsv 2>&1 | diff - <(cyclestats launches.tsv)
    run -0 --separate-stderr cyclestats < <(cat unended.tsv)
    said 'no line end, and may be cut short; see whether the program that wrote it failed [caveat]'
}

@test "control characters are escaped on a terminal, and only there" {
    needs script
    tsv 'duration_us|kernel_name' $'1|a\e[2J\xe2\x80\xaeb' >in.tsv
    script -qec 'cyclestats --columns count,kernel_name in.tsv' /dev/null </dev/null | tr -d '\r' |
        same "$(tsv 'count|kernel_name' '1|a\x1b[2J\u202eb')"
    cyclestats in.tsv | pick kernel_name | same $'a\e[2J\xe2\x80\xaeb'
}

@test "UTF-16 opens with a byte order mark, and without one the message says how to convert it" {
    launches | iconv -t UTF-16 | cyclestats | diff - <(launches | cyclestats)
    launches | iconv -t UTF-16BE >unmarked.tsv
    run -2 --separate-stderr cyclestats unmarked.tsv
    said 'UTF-16 without a byte order mark; pipe it through iconv -f UTF-16BE -t UTF-8'
}

@test "a lack of file descriptors is not blamed on TMPDIR" {
    gentrace --layers 32 --steps 40 | trace2seq | sort >header-last.tsv
    run -2 --separate-stderr bash -c 'exec 3>&-; ulimit -n 4; cyclestats header-last.tsv'
    said 'Too many open files; raise the limit with ulimit -n'
}
