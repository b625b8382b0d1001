load common

setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    gentrace --layers 6 | gzip >base.json.gz
    gentrace --layers 6 --seed 2 --change attention=1.3 | gzip >new.json.gz
}

setup() {
    set -o pipefail
    cp "$BATS_FILE_TMPDIR"/*.gz "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

stats_of() {
    trace2seq --args "$1" | seqwork | seqcycles | cyclestats
}

# layers NAME...: a trace in which these kernels repeat twelve times, lasting 1, 2, 3... µs.
layers() {
    local time=0 name duration
    for _ in {1..12}; do
        duration=0
        for name; do
            printf '{"ph":"X","cat":"kernel","name":"%s","pid":0,"tid":7,"ts":%d,"dur":%d}\n' \
                "$name" $((time += 10)) $((++duration))
        done
    done
}

# cycle_file NAME=MICROSECONDS...: a cycle file as the older Go Uplifter wrote it.
cycle_file() {
    local index=0 kernel
    echo index,kernel_name,avg_duration_us,min_duration_us,max_duration_us,stddev_us,count,pct_of_cycle
    for kernel; do
        echo "$((index++)),${kernel%=*},${kernel#*=},${kernel#*=},${kernel#*=},0.100,10,25.0000"
    done
}

sheets_of() {
    unzip -p "$1" xl/workbook.xml | grep -o '<sheet name="[^"]*' | cut -d '"' -f 2
}

@test "diff gives what the filters give" {
    cycalign <(stats_of base.json.gz) <(stats_of new.json.gz) >all.tsv
    run -0 uplifter diff base.json.gz new.json.gz -o got.tsv
    [ "$output" = "" ]
    cycalign <(trace2seq base.json.gz | cyclestats) <(trace2seq new.json.gz | cyclestats) >plain.tsv
    diff <(head -1 plain.tsv) <(head -1 got.tsv)
    columns=$(head -1 got.tsv)
    diff <(pick "$columns" <all.tsv) <(pick "$columns" <got.tsv)
}

@test "diff takes a side from any step, from a pipe too" {
    uplifter diff base.json.gz new.json.gz -o wanted.tsv
    trace2seq --args base.json.gz | tee launches.tsv | seqwork | seqcycles | tee labelled.tsv | cyclestats >stats.tsv
    for side in launches.tsv labelled.tsv stats.tsv; do
        uplifter diff --format tsv "$side" - <new.json.gz | diff wanted.tsv -
    done
    uplifter diff --format tsv <(cat stats.tsv) <(gzip -dc new.json.gz) | diff wanted.tsv -
}

@test "a table has further columns only when they are asked for" {
    uplifter diff base.json.gz new.json.gz --format tsv --all-columns | pick verdict new_role |
        grep slower | sort -u | same 'slower|attn.core'
    uplifter diff base.json.gz new.json.gz --format tsv --columns new_role,verdict | sed -n 1p |
        same $'new_role\tverdict'
    run -2 --separate-stderr uplifter diff base.json.gz new.json.gz --all-columns
    said 'add --format tsv'
}

@test "diff speaks in the model's words" {
    uplifter diff base.json.gz new.json.gz --format json | jq -r '.explanation, .rows[0].role_name' >said
    [[ $(<said) == 'It loses '*' in attention.'$'\n''attention core' ]]
}

@test "diff goes on without a rank that cannot be read, and says so in the report" {
    mkdir ranks
    for n in 0 1 2; do
        gentrace --layers 4 --rank $n >ranks/rank$n.json
    done
    cp -r ranks cut
    truncate -s 300 cut/rank1.json
    run -0 --separate-stderr uplifter diff ranks cut --format json
    jq -r '.warnings[].kind' <<<"$output" | sort -u | same file_lost ranks_differ
    run -2 uplifter diff cut cut --fail-on slower
    [[ $output == *'the gate cannot judge'*rank1.json* ]]
}

@test "diff holds the files of one side at a time" {
    mkdir ranks
    for n in {1..70}; do
        printf '[{"ph":"X","cat":"kernel","name":"k","pid":0,"tid":7,"ts":1,"dur":%d}]' "$n" >"ranks/$n.json"
    done
    (ulimit -n 110 && uplifter diff ranks ranks --format tsv) | pick new_count | same 70
}

@test "diff picks the format by the extension, and prints a report without one" {
    for extension in xlsx html md json; do
        uplifter diff base.json.gz new.json.gz -o "diff.$extension"
    done
    sheets_of diff.xlsx | grep -q .
    grep -qi '^<!doctype html>' diff.html
    grep -q '^|' diff.md
    [ "$(head -c 1 diff.json)" = '{' ]
    run -0 uplifter diff base.json.gz new.json.gz
    [[ $output == *'more time than base'*slower*flash_fwd_splitkv* ]]
}

@test "diff refuses an output that it cannot make before it reads anything" {
    run -2 --separate-stderr uplifter diff absent absent -o diff.pdf
    said 'diff.pdf: the extension names no format'
    run -2 --separate-stderr uplifter diff absent absent -o no/folder.xlsx
    said 'no/folder.xlsx: cannot write'
    gzip -dk base.json.gz
    run -2 --separate-stderr uplifter diff base.json new.json.gz -o base.json
    said 'this is one of the inputs'
}

@test "diff gives the first cause of a failure alone, and leaves an older file whole" {
    echo 'no trace' >broken.json
    echo older >diff.xlsx
    run -2 uplifter diff base.json.gz broken.json -o diff.xlsx
    [ "${#lines[@]}" = 1 ]
    [[ $output == *'trace2seq: broken.json'* ]]
    same older <diff.xlsx
}

@test "diff names the user's files in messages, not its own" {
    run -2 uplifter diff base.json.gz <(tsv 'duration_us|kernel_name' 'slow|a')
    [[ $output == *'/dev/fd/6'?':2: duration_us is "slow"'* ]]
    run -2 uplifter diff base.json.gz - <<<'no trace'
    [[ $output == *'trace2seq: stdin: '* ]]
}

@test "diff leaves out the launches in no step, and says so" {
    gzip -dc new.json.gz | sed 's/ProfilerStep#1"/warm-up"/' >tail.json
    run -0 --separate-stderr uplifter diff base.json.gz tail.json --format tsv
    said '94 launches'
    pick new_count <<<"$output" | sort -un | same 7 42
    uplifter diff --all-launches base.json.gz tail.json --format tsv | pick new_count | sort -un |
        same 8 48
}

@test "a trace of copies alone is empty, and passes no gate" {
    echo '[{"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy HtoD", "pid": 0, "tid": 7, "ts": 1, "dur": 2}]' >copy.json
    run -1 --separate-stderr uplifter diff base.json.gz copy.json
    said 'no kernel ran'
    run -1 uplifter report copy.json
    trace2seq --copies copy.json >copy.tsv
    run -2 uplifter diff copy.tsv copy.tsv --fail-on wall
}

@test "diff gates with any format" {
    run -1 uplifter diff base.json.gz new.json.gz --fail-on slower -o diff.xlsx
    [[ $output == *flash* ]]
    [ -s diff.xlsx ]
    run -0 uplifter diff new.json.gz base.json.gz --fail-on slower
    run -0 uplifter diff base.json.gz new.json.gz --fail-on slower --min-impact 20
}

@test "diff takes a folder of ranks, of runs or of their tables" {
    mkdir ranks runs tables
    for n in 1 2 3; do
        gentrace --layers 6 --rank $n >ranks/rank$n.json
        gentrace --layers 6 --seed $n >runs/run$n.json
        stats_of runs/run$n.json >tables/run$n.tsv
    done
    uplifter diff ranks runs -o traces.tsv
    pick base_runs base_steps new_runs <traces.tsv | sort -u | same '1|24|3'
    uplifter diff ranks tables --format tsv | diff traces.tsv -
    mkdir empty
    run -2 --separate-stderr uplifter diff ranks empty
    said 'empty: '
}

@test "diff finds its filters beside itself" {
    PATH=/nowhere "$UPLIFTER_BUILD/bin/uplifter" diff base.json.gz new.json.gz -o diff.tsv
    cp "$UPLIFTER_BUILD/bin/uplifter" alone
    run -2 env PATH=/nowhere ./alone diff base.json.gz new.json.gz
    [[ $output == *'cannot run trace2seq'* ]]
}

@test "-input writes the Go Uplifter's cycle file, with names as recorded" {
    layers _Z4normv 'gemm<a, \"b\">' =attn add >trace.json
    run -0 uplifter --input=trace.json -output run -summary=false
    [ "$output" = "" ]
    same '# Cycle Statistics' '# Iterations,12' '# Kernels per cycle,4' \
        '# Avg cycle time (us),10.000' '# Total time (us),120.000' '' \
        'index,kernel_name,avg_duration_us,min_duration_us,max_duration_us,stddev_us,count,pct_of_cycle' \
        '0,_Z4normv,1.000,1.000,1.000,0.000,12,10.0000' \
        '1,"gemm<a, ""b"">",2.000,2.000,2.000,0.000,12,20.0000' \
        "2,'=attn,3.000,3.000,3.000,0.000,12,30.0000" \
        '3,add,4.000,4.000,4.000,0.000,12,40.0000' <run_cycle_1.csv
    uplifter -input trace.json 2>/dev/null | diff run_cycle_1.csv -
    trace2seq trace.json | seqcycles | cyclestats | cycalign run_cycle_1.csv | pick match_type |
        sort -u | same exact
}

@test "-input warns of a file left from an earlier run" {
    layers a b c d >trace.json
    touch run_cycle_2.csv
    run -0 --separate-stderr uplifter -input trace.json -output run
    said 'run_cycle_2.csv: warning: left from an earlier run'
}

@test "the layer is the first file, and the step around it the next" {
    uplifter -input base.json.gz -output run
    grep -h 'Kernels per cycle' run_cycle_?.csv | cut -d , -f 2 | same 15 4
}

@test "-mode llm takes the layer, not the step around it" {
    uplifter -input base.json.gz -output run -mode llm
    grep -qx '# Kernels per cycle,15' run_prefill.csv
    diff run_prefill.csv run_decode.csv
}

@test "-mode llm takes the first and the last cycle" {
    { layers a b c d && layers e f g h i | sed 's/"ts":/&9000/'; } >trace.json
    uplifter -input trace.json -output run -mode llm
    grep -q '^0,a,' run_prefill.csv
    uplifter -input trace.json -mode llm | grep -q '^0,e,'
}

@test "kmer names its files after the input" {
    uplifter kmer -input base.json.gz
    [ -s base_cycle_1.csv ]
}

@test "the Go command lines exit with 2 on a bad flag, and with 1 on any other failure" {
    run -2 uplifter -inptu base.json.gz
    run -2 uplifter compare-csv -baseline
    run -2 uplifter -summary=maybe
    run -1 uplifter
    run -1 uplifter -input absent.json
    run -1 uplifter -input base.json.gz -mode fast
    run -1 uplifter compare-all -baseline absent -new absent -output all.xlsx
    layers a | sed -n 1,3p >short.json
    run -1 uplifter -input short.json -output run
    [[ $output == *'no cycle, so no file'* ]]
}

@test "compare-csv writes the four match types that the Go Uplifter knows" {
    cycle_file rms_norm=1.000 'gemm<1>=2.000' flash_fwd=3.000 fill=4.000 >a.csv
    cycle_file rms_norm=1.500 'gemm<2>=2.500' paged_attention=3.500 >b.csv
    uplifter compare-csv -baseline a.csv -new b.csv -summary=false |
        same eager_kernel,compiled_kernel,duration_us,match_type \
            'Total (4 eager kernels),(3 compiled kernels),7.500,' \
            rms_norm,rms_norm,1.500,exact 'gemm<1>,gemm<2>,2.500,similar' \
            flash_fwd,.,,removed ,paged_attention,3.500,new_only fill,.,,removed
    uplifter compare-csv -baseline a.csv -new b.csv -mode match -output out.csv
    tail -2 out.csv | sort | same fill,.,,removed flash_fwd,.,,removed
}

@test "compare-csv and compare-all name their sheets as the Go Uplifter does" {
    cycle_file rms_norm=1 gemm=2 | tee a_cycle_1.csv >b_cycle_2.csv
    cycle_file conv_fprop=1 max_pool=2 | tee a_cycle_2.csv >b_cycle_1.csv
    cycle_file unread=1 >a_cycle_4.csv
    uplifter compare-csv -baseline a_cycle_1.csv -new b_cycle_2.csv -output one.xlsx
    sheets_of one.xlsx | same Comparison
    uplifter compare-all -baseline a -new b -output all.xlsx
    sheets_of all.xlsx | same 'Cycle 1' 'Cycle 2'
    [ "$(unzip -p all.xlsx xl/sharedStrings.xml | grep -c '>exact<')" = 0 ]
    uplifter compare-all -baseline a -new b -output smart.xlsx -smart
    unzip -p smart.xlsx xl/sharedStrings.xml | grep -c '>exact<'
}

@test "a saved table with launches in no step gets the way out" {
    gentrace --layers 6 --steps 2 | sed 's/ProfilerStep#1"/warm-up"/' >tail.json
    trace2seq tail.json >tail.tsv
    uplifter diff tail.tsv tail.json | grep -F -- --all-launches
    uplifter diff tail.tsv tail.json --all-launches --fail-on slower
}

@test "further columns count wherever they stand, and a scale must be one" {
    uplifter report base.json.gz --format tsv >run.tsv
    awk -F '\t' '{ for (i = NF; i > 0; i--) printf "%s%s", $i, (i > 1 ? FS : RS) }' run.tsv >reversed.tsv
    diff <(cycreport <run.tsv) <(cycreport <reversed.tsv)
    cycalign --facts run.tsv run.tsv | sed 's/\t1\tsteps\t/\t1e300\tsteps\t/' >huge.tsv
    run -2 --separate-stderr cycreport huge.tsv
    said 'scale is too large'
}
