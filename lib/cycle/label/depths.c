#include "cycle/label/depths.h"

#include "base/majority.h"

struct site_stack { /* the stack at a site in one step, even if noise broke it into pieces */
    uint32_t site, parent, reps;
    bool is_first, is_last;
};

struct site_votes {
    struct majority reps, cut_reps; /* of the whole stacks, and of those that the recording cut */
    uint32_t stacks, unusual, group;
};

struct site_survey {
    ARRAY(struct site_stack) stacks;
    ARRAY(struct site_votes) sites;
    struct idmap site_ids, stack_ids;
};

static uint32_t stack_of(struct site_survey *survey, const struct grouping *grouping, uint32_t id)
{
    struct forest_rep rep = grouping->forest.reps.items[id];
    uint32_t group = rep.parent.rep == NO_ID ? NO_ID : grouping->reps[rep.parent.rep].group;
    if (group == NO_ID)
        return NO_ID;
    uint32_t key[] = {group, rep.parent.place, rep.pattern};
    uint32_t site = idmap_number(&survey->site_ids, ring_hash((struct symbol_ring){key, 3}, 0, 3));
    if (site == survey->sites.count)
        ARRAY_PUSH(&survey->sites, (struct site_votes){.group = group});
    uint32_t stack = idmap_number(&survey->stack_ids, idmap_pair(site, rep.parent.rep));
    if (stack == survey->stacks.count)
        ARRAY_PUSH(&survey->stacks, (struct site_stack){site, rep.parent.rep, 0, false, false});
    return stack;
}

static uint32_t usual_reps(struct site_votes votes)
{
    uint32_t whole = majority_leader(votes.reps);
    return whole != NO_ID ? whole : majority_leader(votes.cut_reps);
}

/* A site is regular if half of the steps have its stack, and two in three of those are equally
 * long. */
static struct stack_site *vote(struct site_survey *survey, const struct grouping *grouping)
{
    struct site_votes *votes = survey->sites.items;
    for (size_t i = 0; i < survey->stacks.count; i++) {
        struct site_stack stack = survey->stacks.items[i];
        bool is_cut = stack.is_first || stack.is_last;
        majority_add(is_cut ? &votes[stack.site].cut_reps : &votes[stack.site].reps, stack.reps, 1);
        votes[stack.site].stacks++;
    }
    for (size_t i = 0; i < survey->stacks.count; i++) {
        struct site_stack stack = survey->stacks.items[i];
        votes[stack.site].unusual +=
            !stack.is_first && !stack.is_last && stack.reps != usual_reps(votes[stack.site]);
    }
    struct stack_site *sites = NEW(struct stack_site, survey->sites.count);
    for (size_t i = 0; i < survey->sites.count; i++)
        if (3 * votes[i].unusual <= votes[i].stacks &&
            2 * votes[i].stacks >= grouping->groups.items[votes[i].group].reps)
            sites[i].usual_reps = usual_reps(votes[i]);
    return sites;
}

struct depths depths_find(const struct grouping *grouping)
{
    size_t count = grouping->forest.reps.count;
    struct rep_depth *of_rep = mem_alloc(count, sizeof *of_rep);
    struct site_survey survey = {0};
    ARRAY_RESERVE(&survey.stacks, 1);
    ARRAY_RESERVE(&survey.sites, 1);
    for (uint32_t rep = 0, id = NO_ID; rep < count; rep++) {
        uint32_t ordinal = grouping->forest.reps.items[rep].ordinal;
        id = ordinal == 0 ? stack_of(&survey, grouping, rep) : id;
        of_rep[rep] =
            (struct rep_depth){id, ordinal}; /* the stack stands for its site until below */
        if (id == NO_ID)
            continue;
        struct site_stack *stack = &survey.stacks.items[id];
        of_rep[rep].depth = stack->reps++;
        stack->is_first |= grouping->reps[rep].is_first;
        stack->is_last |= grouping->reps[rep].is_last;
    }
    struct stack_site *sites = vote(&survey, grouping);
    for (uint32_t rep = 0; rep < count; rep++) {
        if (of_rep[rep].site == NO_ID)
            continue;
        struct site_stack stack = survey.stacks.items[of_rep[rep].site];
        of_rep[rep].site = stack.site;
        if (stack.is_first && sites[stack.site].usual_reps > stack.reps)
            of_rep[rep].depth += sites[stack.site].usual_reps - stack.reps;
    }
    free(survey.stacks.items);
    free(survey.sites.items);
    idmap_free(&survey.site_ids);
    idmap_free(&survey.stack_ids);
    return (struct depths){of_rep, sites};
}
