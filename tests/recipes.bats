load common
load render

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gentrace --layers 4 | trace2seq --ops | seqcycles | cyclestats >base.tsv
    gentrace --layers 4 --seed 2 --change attention=2 | gzip >new.json.gz
    recipe 'The recipes use these three tables'
}

# recipe WORDS: runs the block of examples/recipes.md that follows these words.
recipe() {
    cd "$BATS_FILE_TMPDIR" || return
    awk -v words="$1" 'index($0, words) { found = 1 }
        inside && /^```/ { exit }
        inside { sub(/^\$ /, ""); print }
        found && /^```/ { inside = 1 }' "$ROOT/examples/recipes.md" >recipe.sh
    [ -s recipe.sh ] && bash -eo pipefail recipe.sh
}

@test "each recipe of the page is run below" {
    [ "$(grep -c '^```console' "$ROOT/examples/recipes.md")" = "$(grep -c "^ *recipe '" "$BATS_TEST_FILENAME")" ]
}

@test "the recipes for one run agree with the table's named columns" {
    cd "$BATS_FILE_TMPDIR"
    recipe 'The five heaviest' | tr '\t' '|' |
        diff - <(pick total_us cycle index short_name <stats.tsv | sort -rn | sed 5q)
    recipe 'waits longest' | tr '\t' '|' |
        diff - <(pick idle_us max_dispatch short_name <stats.tsv | sort -rn | sed 3q)
    recipe 'The time of each layer' | cut -f 2 | same 2 2 2
}

@test "the recipe for unsteady places finds the one that was made so, and no other" {
    awk -F '\t' -v OFS='\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        /flash_fwd/ && $at["rep"] == 1 { $at["duration_us"] *= 2 } 1' \
        "$BATS_FILE_TMPDIR/launches.tsv" >launches.tsv
    BATS_FILE_TMPDIR=$PWD
    recipe 'Unsteady places' | pick short_name | same flash_fwd_splitkv
}

@test "the recipes for a comparison find the planted change" {
    recipe 'The real regressions' | cut -f 4 | same flash_fwd_splitkv
    recipe 'The whole difference' | awk '{ print int($1 / 1000 + 0.5) }' | same 2 # 32 launches of 58 µs
    recipe 'The same by family' | awk 'NR == 1 { print $2 }' | same attention
    recipe 'the attention kernels alone' | has flash_fwd_splitkv
    recipe 'wall time on each side' | awk 'NR == 2 { print ($1 > base) } { base = $1 }' | same 1
}

@test "so do Miller's" {
    needs mlr
    recipe 'What changed, as a table' | awk 'NR > 1 { print $1, $NF }' | same 'slower flash_fwd_splitkv'
    recipe 'The impact by operator' | awk 'NR == 2 { print $1 }' | same vllm::unified_attention
    recipe 'Percentiles of one' | awk 'NR == 2 { print $1 }' | same 32
}
