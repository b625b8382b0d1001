#include "align/pairing.h"

#include "align/groups.h"
#include "align/match.h"

struct pairing pairing_find(const struct stats_table *base, const struct stats_table *new,
                            const struct kernel_rules *rules)
{
    struct model model;
    struct error notes = {0};
    model_init(&model, base, new, rules, &COMPARE_DEFAULTS);
    match_runs(&model, &notes);
    struct groups groups = groups_collect(&model);
    struct pairing pairing = {
        .rows = {NEW(struct paired_row, base->rows.count), NEW(struct paired_row, new->rows.count)},
        .group_count = groups.count,
        .scale = model.scale,
    };
    for (uint32_t number = 0; number < groups.count; number++) {
        const struct job_group *group = &groups.items[number];
        for (enum side side = SIDE_BASE; side < SIDES; side++) {
            const struct item *first = model.runs[side].items;
            const struct item *first_other = model.runs[other_side(side)].items;
            for (size_t i = 0; i < group->count[side]; i++) {
                const struct item *item = group->items[side][i];
                pairing.rows[side][item - first] = (struct paired_row){
                    number, item->mate ? (uint32_t)(item->mate - first_other) : NO_ID};
            }
        }
    }
    groups_free(&groups);
    model_free(&model);
    return pairing;
}

void pairing_free(struct pairing *pairing)
{
    free(pairing->rows[SIDE_BASE]);
    free(pairing->rows[SIDE_NEW]);
    *pairing = (struct pairing){0};
}
