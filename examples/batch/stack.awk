# Stacks comparison tables into one. Where a side had cycle and index, it gets its experiment, its
# place (cycle:index) and the experiment that it stands against, by which a removed kernel's row
# still names its comparison. Each row keeps its own comparison's verdict.
# usage: awk -v base=NAME -f stack.awk EXPERIMENT.tsv...
BEGIN { FS = OFS = "\t" }

FNR == 1 {
    experiment = FILENAME
    gsub(/^.*\/|\.tsv$/, "", experiment)
    earlier_groups = groups
    for (i = 1; i <= NF; i++) at[$i] = i
    if (!("base_cycle" in at && "base_index" in at)) {
        print FILENAME ": its rows are not by place; leave --by out" >"/dev/stderr"
        exit 2
    }
    gsub(/_cycle\tnew_cycle\tbase_index\tnew_index/, "_experiment\tnew_experiment\tbase_place\tnew_place\tbase_against\tnew_against")
    if (NR == 1) print
    next
}

function rekey(side, own,    cycle, place) {
    cycle = at[side "_cycle"]
    place = at[side "_index"]
    if ($cycle == "NA") return
    $place = $cycle ? $cycle ":" $place : "outside"
    $cycle = own
}

{
    $at["pair"] = 0
    $at["group"] += earlier_groups
    if ($at["group"] > groups) groups = $at["group"]
    against = ($at["base_cycle"] == "NA" ? "NA" : experiment) OFS ($at["new_cycle"] == "NA" ? "NA" : base)
    rekey("base", base)
    rekey("new", experiment)
    $at["new_index"] = $at["new_index"] OFS against
    print
}
