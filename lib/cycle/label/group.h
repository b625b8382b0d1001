/* Repetitions sorted into groups, each of which becomes a cycle. A pattern makes several where its
 * repetitions differ in phase, in the layers that they hold, or in their shapes. */
#ifndef UPLIFTER_CYCLE_LABEL_GROUP_H
#define UPLIFTER_CYCLE_LABEL_GROUP_H

#include "cycle/detect/forest.h"
#include "cycle/label/sequences.h"

struct rep_group {
    uint32_t pattern;
    uint32_t context;  /* or NO_ID */
    uint32_t launches; /* in most of its repetitions, those of inner cycles too */
    uint32_t reps;
};

struct grouped_rep {
    uint32_t launches;      /* those of inner cycles too */
    uint32_t group;         /* NO_ID if it is empty, or its group too small to be a cycle */
    bool is_first, is_last; /* it holds that launch of a sequence */
};

struct grouping {
    const struct launches *launches;
    const struct sequences *sequences;
    const struct catalog *catalog;
    struct forest forest; /* its locations are in the sequences' order */

    ARRAY(struct rep_group) groups;
    struct grouped_rep *reps; /* as in the forest */
};

/* Fills the last two fields, given the others. The caller ends them with grouping_free. */
void group_reps(struct grouping *grouping, uint32_t min_reps);

static inline struct symbol_ring grouping_pattern(const struct grouping *grouping, uint32_t rep)
{
    return grouping->catalog->patterns.items[grouping->forest.reps.items[rep].pattern];
}

static inline uint32_t grouping_parent(const struct grouping *grouping, uint32_t rep)
{
    return grouping->forest.reps.items[rep].parent.rep;
}

void grouping_free(struct grouping *grouping);

#endif
