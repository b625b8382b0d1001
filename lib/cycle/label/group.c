/* Ranges play no part in the search, since many launches have none. They split the repetitions
 * afterwards: each takes the context that most of its launches show, and one that shows none goes
 * with its step, or else with its neighbours. */
#include "cycle/label/group.h"

#include "base/majority.h"
#include "base/random.h"

enum { VARIANT_SHARE = 4 }; /* other layers that fill 1/4 of a step make it another step */

static void count_rep_launches(struct grouping *grouping)
{
    const struct sequences *sequences = grouping->sequences;
    const struct location *locations = grouping->forest.locations;
    struct grouped_rep *reps = grouping->reps;
    for (uint32_t sequence = 0, i = 0; sequence < sequences->ends.count; sequence++) {
        for (uint32_t first = i, end = sequences->ends.items[sequence]; i < end; i++) {
            if (locations[i].rep == NO_ID)
                continue;
            reps[locations[i].rep].launches++;
            reps[locations[i].rep].is_first |= i == first;
            reps[locations[i].rep].is_last |= i + 1 == end;
        }
    }
    for (uint32_t rep = 0; rep < grouping->forest.reps.count; rep++) {
        uint32_t parent = grouping_parent(grouping, rep);
        if (parent == NO_ID)
            continue;
        reps[parent].launches += reps[rep].launches;
        reps[parent].is_first |= reps[rep].is_first;
        reps[parent].is_last |= reps[rep].is_last;
    }
}

static void vote_on_contexts(const struct grouping *grouping, uint32_t *contexts)
{
    const struct forest *forest = &grouping->forest;
    struct majority *votes = NEW(struct majority, forest->reps.count);
    for (size_t i = 0; i < grouping->sequences->count; i++) {
        uint32_t context = grouping->launches->all.items[grouping->sequences->rows[i]].context;
        if (context != NO_ID && forest->locations[i].rep != NO_ID)
            majority_add(&votes[forest->locations[i].rep], context, 1);
    }
    for (uint32_t rep = 0; rep < forest->reps.count; rep++) {
        uint32_t parent = grouping_parent(grouping, rep);
        contexts[rep] = majority_leader(votes[rep]);
        if (parent != NO_ID && contexts[rep] != NO_ID)
            majority_add(&votes[parent], contexts[rep], votes[rep].lead);
    }
    free(votes);
}

/* Going backwards meets a step before its layers, and a pattern's later repetitions first. */
static void fill_in_contexts(const struct grouping *grouping, uint32_t *contexts)
{
    const struct forest *forest = &grouping->forest;
    uint32_t *nearest = mem_alloc(grouping->catalog->patterns.count, sizeof *nearest);
    memset(nearest, 0xFF, grouping->catalog->patterns.count * sizeof *nearest);
    for (uint32_t rep = 0; rep < forest->reps.count; rep++)
        if (contexts[rep] != NO_ID)
            nearest[forest->reps.items[rep].pattern] = contexts[rep];
    for (uint32_t rep = (uint32_t)forest->reps.count; rep-- > 0;) {
        uint32_t pattern = forest->reps.items[rep].pattern, parent = grouping_parent(grouping, rep);
        if (contexts[rep] != NO_ID)
            nearest[pattern] = contexts[rep];
        else if (parent != NO_ID && nearest[pattern] != NO_ID && contexts[parent] != NO_ID)
            contexts[rep] = contexts[parent];
        else
            contexts[rep] = nearest[pattern];
    }
    free(nearest);
}

/* A hash for each repetition, of the large stacks in it that stand in for those of its pattern: the
 * layers of another batch size, say. The caller frees the result. */
static uint32_t *hash_variants(const struct grouping *grouping)
{
    const struct forest *forest = &grouping->forest;
    uint32_t *variants = NEW(uint32_t, forest->reps.count), launches = 0;
    for (uint32_t rep = (uint32_t)forest->reps.count; rep-- > 0;) {
        struct forest_rep first = forest->reps.items[rep];
        launches += grouping->reps[rep].launches;
        if (first.ordinal > 0)
            continue;
        struct location at = first.parent;
        if (at.rep != NO_ID && launches >= grouping->reps[at.rep].launches / VARIANT_SHARE &&
            grouping_pattern(grouping, at.rep).symbols[at.place] !=
                grouping->catalog->name_count + first.pattern)
            variants[at.rep] += (uint32_t)random_mix(first.pattern + 1);
        launches = 0;
    }
    return variants;
}

static void measure_groups(struct grouping *grouping)
{
    struct majority *sizes = NEW(struct majority, grouping->groups.count);
    for (uint32_t id = 0; id < grouping->forest.reps.count; id++) {
        struct grouped_rep rep = grouping->reps[id];
        if (rep.group == NO_ID)
            continue;
        struct rep_group *group = &grouping->groups.items[rep.group];
        group->launches = MAX(group->launches, rep.launches);
        if (!rep.is_first && !rep.is_last)
            majority_add(&sizes[rep.group], rep.launches, 1);
    }
    for (size_t group = 0; group < grouping->groups.count; group++)
        if (majority_leader(sizes[group]) != NO_ID)
            grouping->groups.items[group].launches = majority_leader(sizes[group]);
    free(sizes);
}

static void drop_small_groups(struct grouping *grouping, uint32_t min_reps)
{
    struct rep_group *groups = grouping->groups.items;
    struct grouped_rep *reps = grouping->reps;
    for (uint32_t rep = 0; rep < grouping->forest.reps.count; rep++)
        if (reps[rep].group != NO_ID)
            groups[reps[rep].group].reps +=
                2 * (uint64_t)reps[rep].launches >= groups[reps[rep].group].launches;
    for (uint32_t rep = 0; rep < grouping->forest.reps.count; rep++)
        if (reps[rep].group != NO_ID && groups[reps[rep].group].reps < MAX(2, min_reps))
            reps[rep].group = NO_ID;
}

void group_reps(struct grouping *grouping, uint32_t min_reps)
{
    size_t count = grouping->forest.reps.count;
    grouping->reps = NEW(struct grouped_rep, count);
    count_rep_launches(grouping);
    uint32_t *contexts = NEW(uint32_t, count), *variants = hash_variants(grouping);
    vote_on_contexts(grouping, contexts);
    fill_in_contexts(grouping, contexts);
    struct intern keys = {0};
    ARRAY_RESERVE(&grouping->groups, 1);
    for (uint32_t id = 0; id < count; id++) {
        struct grouped_rep *rep = &grouping->reps[id];
        uint32_t key[] = {grouping->forest.reps.items[id].pattern, contexts[id], variants[id]};
        rep->group =
            rep->launches ? intern_add(&keys, (struct str){(const char *)key, sizeof key}) : NO_ID;
        if (rep->group == grouping->groups.count)
            ARRAY_PUSH(&grouping->groups, (struct rep_group){key[0], key[1], 0, 0});
    }
    intern_free(&keys);
    free(variants);
    free(contexts);
    measure_groups(grouping);
    drop_small_groups(grouping, min_reps);
}

void grouping_free(struct grouping *grouping)
{
    free(grouping->groups.items);
    free(grouping->reps);
}
