/* Ranges play no part in the search, since many launches have none. They part the repetitions
 * afterwards: each takes the context that most of its launches show, and one that shows none goes
 * with its step, or else with its neighbours. */
#include "cycle/label/group.h"

#include "base/random.h"
#include "cycle/detect/tally.h"

static const struct forest_run *run_of(const struct forest *forest, uint32_t rep)
{
    return &forest->runs.items[forest->reps.items[rep].run];
}

static void vote_on_contexts(const struct findings *findings, uint32_t *contexts)
{
    const struct forest *forest = findings->forest;
    struct tally *tallies = NEW(struct tally, forest->reps.count);
    for (size_t i = 0; i < findings->schedule->count; i++) {
        uint32_t context = findings->launches->all.items[findings->schedule->rows[i]].context;
        if (context != NO_ID && findings->seats[i].rep != NO_ID)
            tally_add(&tallies[findings->seats[i].rep], context, 1);
    }
    for (uint32_t rep = 0; rep < forest->reps.count; rep++) {
        uint32_t parent = run_of(forest, rep)->seat.rep;
        contexts[rep] = tally_leader(tallies[rep]);
        if (parent != NO_ID && contexts[rep] != NO_ID)
            tally_add(&tallies[parent], contexts[rep], tallies[rep].lead);
    }
    free(tallies);
}

/* Going backwards meets a step before its layers, and a pattern's later repetitions first. */
static void fill_in_contexts(const struct forest *forest, uint32_t *contexts)
{
    uint32_t *nearest = mem_alloc(forest->catalog.entries.count, sizeof *nearest);
    memset(nearest, 0xFF, forest->catalog.entries.count * sizeof *nearest);
    for (uint32_t rep = 0; rep < forest->reps.count; rep++)
        if (contexts[rep] != NO_ID)
            nearest[run_of(forest, rep)->pattern] = contexts[rep];
    for (uint32_t rep = (uint32_t)forest->reps.count; rep-- > 0;) {
        const struct forest_run *run = run_of(forest, rep);
        if (contexts[rep] != NO_ID)
            nearest[run->pattern] = contexts[rep];
        else if (run->seat.rep != NO_ID && nearest[run->pattern] != NO_ID &&
                 contexts[run->seat.rep] != NO_ID)
            contexts[rep] = contexts[run->seat.rep];
        else
            contexts[rep] = nearest[run->pattern];
    }
    free(nearest);
}

/* A hash for each repetition, of the large runs in it that stand in for those of its pattern: the
 * layers of another batch size, say. The caller frees the result. */
static uint32_t *hash_variants(const struct forest *forest)
{
    uint32_t *variants = NEW(uint32_t, forest->reps.count);
    for (size_t i = 0; i < forest->runs.count; i++) {
        const struct forest_run *run = &forest->runs.items[i];
        struct seat seat = run->seat;
        if (seat.place == NO_ID || run->launches < forest->reps.items[seat.rep].launches / 4)
            continue;
        uint32_t usual = forest_symbol(forest, run_of(forest, seat.rep)->pattern, seat.place);
        if (usual != forest->catalog.name_count + run->pattern)
            variants[seat.rep] += (uint32_t)random_mix(idmap_pair(seat.place + 1, run->pattern));
    }
    return variants;
}

static bool is_at_edge(const struct forest *forest, uint32_t rep)
{
    const struct forest_run *run = run_of(forest, rep);
    return (run->opens_recording && rep == run->first_rep) ||
           (run->closes_recording && rep == run->first_rep + run->rep_count - 1);
}

static void measure_groups(struct grouping *grouping, const struct forest *forest)
{
    struct tally *sizes = NEW(struct tally, grouping->groups.count);
    for (uint32_t rep = 0; rep < forest->reps.count; rep++) {
        struct group *group = &grouping->groups.items[grouping->group_of[rep]];
        uint32_t launches = forest->reps.items[rep].launches;
        if (is_at_edge(forest, rep))
            group->launches = MAX(group->launches, launches);
        else
            tally_add(&sizes[grouping->group_of[rep]], launches, 1);
    }
    for (size_t group = 0; group < grouping->groups.count; group++)
        if (tally_leader(sizes[group]) != NO_ID)
            grouping->groups.items[group].launches = tally_leader(sizes[group]);
    free(sizes);
}

bool grouping_counts(const struct grouping *grouping, const struct forest *forest, uint32_t rep)
{
    uint32_t whole = grouping->groups.items[grouping->group_of[rep]].launches;
    return !is_at_edge(forest, rep) || 2 * (uint64_t)forest->reps.items[rep].launches >= whole;
}

static void drop_small_groups(struct grouping *grouping, const struct forest *forest,
                              uint32_t min_reps)
{
    uint32_t *counts = NEW(uint32_t, grouping->groups.count);
    for (uint32_t rep = 0; rep < forest->reps.count; rep++)
        counts[grouping->group_of[rep]] += grouping_counts(grouping, forest, rep);
    for (uint32_t rep = 0; rep < forest->reps.count; rep++)
        if (counts[grouping->group_of[rep]] < MAX(2, min_reps))
            grouping->group_of[rep] = NO_ID;
    free(counts);
}

struct grouping group_reps(const struct findings *findings, uint32_t min_reps)
{
    const struct forest *forest = findings->forest;
    struct grouping grouping = {.group_of = NEW(uint32_t, forest->reps.count)};
    uint32_t *contexts = NEW(uint32_t, forest->reps.count), *variants = hash_variants(forest);
    vote_on_contexts(findings, contexts);
    fill_in_contexts(forest, contexts);
    struct intern keys = {0};
    ARRAY_RESERVE(&grouping.groups, forest->catalog.entries.count);
    for (uint32_t rep = 0; rep < forest->reps.count; rep++) {
        uint32_t key[] = {run_of(forest, rep)->pattern, contexts[rep], variants[rep]};
        grouping.group_of[rep] = intern_add(&keys, (struct str){(const char *)key, sizeof key});
        if (grouping.group_of[rep] == grouping.groups.count)
            ARRAY_PUSH(&grouping.groups, (struct group){key[0], key[1], 0});
    }
    intern_free(&keys);
    free(variants);
    free(contexts);
    measure_groups(&grouping, forest);
    drop_small_groups(&grouping, forest, min_reps);
    return grouping;
}

void grouping_free(struct grouping *grouping)
{
    free(grouping->groups.items);
    free(grouping->group_of);
}
