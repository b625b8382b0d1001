#include "cycle/label/depths.h"

#include "base/majority.h"

struct filling { /* of a site in one repetition: a stack, or the pieces that noise left of it */
    uint32_t site, parent, reps;
    bool is_first, is_last;
};

struct site_votes {
    struct majority reps, cut_reps; /* of the whole fillings, and of those that the recording cut */
    uint32_t fillings, dissenters, group;
};

struct census {
    ARRAY(struct filling) fillings;
    ARRAY(struct site_votes) sites;
    struct idmap site_ids, filling_ids;
};

static uint32_t filling_of(struct census *census, const struct grouping *grouping, uint32_t id)
{
    struct forest_rep rep = grouping->forest.reps.items[id];
    uint32_t group = rep.parent.rep == NO_ID ? NO_ID : grouping->reps[rep.parent.rep].group;
    if (group == NO_ID)
        return NO_ID;
    uint32_t key[] = {group, rep.parent.place, rep.pattern};
    uint32_t site = idmap_number(&census->site_ids, ring_hash((struct symbol_ring){key, 3}, 0, 3));
    if (site == census->sites.count)
        ARRAY_PUSH(&census->sites, (struct site_votes){.group = group});
    uint32_t filling = idmap_number(&census->filling_ids, idmap_pair(site, rep.parent.rep));
    if (filling == census->fillings.count)
        ARRAY_PUSH(&census->fillings, (struct filling){site, rep.parent.rep, 0, false, false});
    return filling;
}

static uint32_t usual_reps(struct site_votes votes)
{
    uint32_t whole = majority_leader(votes.reps);
    return whole != NO_ID ? whole : majority_leader(votes.cut_reps);
}

/* A site is regular if half its group's repetitions fill it, and two in three of those alike. */
static struct stack_site *vote(struct census *census, const struct grouping *grouping)
{
    struct site_votes *votes = census->sites.items;
    for (size_t i = 0; i < census->fillings.count; i++) {
        struct filling filling = census->fillings.items[i];
        bool is_cut = filling.is_first || filling.is_last;
        majority_add(is_cut ? &votes[filling.site].cut_reps : &votes[filling.site].reps,
                     filling.reps, 1);
        votes[filling.site].fillings++;
    }
    for (size_t i = 0; i < census->fillings.count; i++) {
        struct filling filling = census->fillings.items[i];
        votes[filling.site].dissenters += !filling.is_first && !filling.is_last &&
                                          filling.reps != usual_reps(votes[filling.site]);
    }
    struct stack_site *sites = NEW(struct stack_site, census->sites.count);
    for (size_t i = 0; i < census->sites.count; i++)
        if (3 * votes[i].dissenters <= votes[i].fillings &&
            2 * votes[i].fillings >= grouping->groups.items[votes[i].group].reps)
            sites[i].usual_reps = usual_reps(votes[i]);
    return sites;
}

struct depths depths_find(const struct grouping *grouping)
{
    size_t count = grouping->forest.reps.count;
    struct rep_depth *of_rep = mem_alloc(count, sizeof *of_rep); /* a filling in place of a site */
    struct census census = {0};
    ARRAY_RESERVE(&census.fillings, 1);
    ARRAY_RESERVE(&census.sites, 1);
    for (uint32_t rep = 0, id = NO_ID; rep < count; rep++) {
        uint32_t ordinal = grouping->forest.reps.items[rep].ordinal;
        id = ordinal == 0 ? filling_of(&census, grouping, rep) : id;
        of_rep[rep] = (struct rep_depth){id, ordinal};
        if (id == NO_ID)
            continue;
        struct filling *filling = &census.fillings.items[id];
        of_rep[rep].depth = filling->reps++;
        filling->is_first |= grouping->reps[rep].is_first;
        filling->is_last |= grouping->reps[rep].is_last;
    }
    struct stack_site *sites = vote(&census, grouping);
    for (uint32_t rep = 0; rep < count; rep++) {
        if (of_rep[rep].site == NO_ID)
            continue;
        struct filling filling = census.fillings.items[of_rep[rep].site];
        of_rep[rep].site = filling.site;
        if (filling.is_first && sites[filling.site].usual_reps > filling.reps)
            of_rep[rep].depth += sites[filling.site].usual_reps - filling.reps;
    }
    free(census.fillings.items);
    free(census.sites.items);
    idmap_free(&census.site_ids);
    idmap_free(&census.filling_ids);
    return (struct depths){of_rep, sites};
}
