# examples/batch on one machine. tests/slurm has the rest.
load common
load batch

@test "a tree of experiments ends in one report and one workbook, also under -j" {
    experiment base 3
    experiment 'bs=8,tp=2' 3 --change attention=1.3
    experiment tuned 3 --change up_proj=0.8
    batch -j 4
    pick verdict new_experiment new_family new_runs new_rank <results/all.tsv | grep -v '^same' |
        same 'slower|bs=8,tp=2|attention|3|0-1' 'faster|tuned|gemm|3|0-1'
    pick base_experiment base_against new_experiment new_against <results/all.tsv | sort -u |
        same 'base|bs=8,tp=2|bs=8,tp=2|base' 'base|tuned|tuned|base'
    [ "$(grep -c '^### ' results/report.md)" = 2 ]
    unzip -p results/all.xlsx 'xl/*.xml' >sheets.xml
    grep -q 'bs=8,tp=2' sheets.xml
    grep -q tuned sheets.xml
}

@test "only what changed is made again" {
    experiment base 1
    experiment a 1
    experiment b 1
    batch
    [ "$(batch)" = "" ]
    touch traces/b/run1/rank1.json
    batch | sed 's/^made results.//' | sort | same all.tsv all.xlsx compared/b.md compared/b.tsv \
        merged/b.tsv report.md tables/b/run1/rank1.json.tsv
    experiment c 1
    batch | grep -v '/c[./]' | sed 's/^made results.//' | sort | same all.tsv all.xlsx report.md
}

@test "a trace or an experiment that is gone, and another flag, count as changes" {
    experiment base 1
    experiment a 1
    experiment b 1
    batch
    rm -r traces/a/run1/rank1.json traces/b
    batch
    pick new_experiment new_rank <results/all.tsv | sort -u | same 'a|0'
    batch CYCLESTATS_FLAGS='--skip 2'
    pick new_steps <results/all.tsv | sort -u | same 4
    batch CYCLESTATS_FLAGS='--skip 2' BASE=a
    pick new_experiment base_rank <results/all.tsv | sort -u | same 'base|0'
}

@test "with -k a bad trace costs its own experiment, and leaves no half-written file" {
    experiment base 1
    experiment bad 1
    experiment good 1
    echo 'Killed' >traces/bad/run1/rank0.json
    run -2 --separate-stderr batch -k -j 2
    said 'trace2seq: traces/bad/run1/rank0.json: '
    find results -type f ! -path '*/.state/*' | sed 's/^results.//' | sort |
        same compared/good.md compared/good.tsv merged/base.tsv merged/good.tsv \
            tables/bad/run1/rank1.json.tsv tables/{base,good}/run1/rank{0,1}.json.tsv
}

@test "GNU parallel gives what make gives" {
    needs parallel
    experiment base 1
    experiment new 1 --fuse
    batch OUT=local
    HOME=$PWD batch parallel PARALLEL_FLAGS='--joblog jobs'
    [ "$(grep -c trace2seq jobs)" = 4 ]
    cmp local/all.tsv results/all.tsv
}

@test "pending lists a command for each table that is out of date, with its flags still quoted" {
    experiment base 1
    experiment new 1
    flags="TRACE2SEQ_FLAGS=--kernel 'splitkv|nccl'"
    batch pending "$flags" | head -3 | bash
    batch pending "$flags" | grep -o 'traces/[^ ]*' | same traces/new/run1/rank1.json
    pick family <results/tables/base/run1/rank0.json.tsv | sort -u | same attention communication
}

@test "no base, nothing to compare, and a name that make cannot hold are each named" {
    experiment first 1
    run -2 --separate-stderr batch
    said 'no trace in traces/base; set TRACES, BASE or PATTERNS'
    run -2 --separate-stderr batch BASE=first
    said 'traces has no folder of traces beside first'
    touch 'traces/first/my run.json'
    run -2 --separate-stderr batch BASE=first
    said 'traces/first/my run.json: a path may hold only'
}
