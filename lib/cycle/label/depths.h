/* Which layer of its step a repetition is, so that the same layer can be found in the next step.
 *
 * A site is a place of a step's pattern at which a stack of some layer stands. A repetition's depth
 * is its number in that stack. */
#ifndef UPLIFTER_CYCLE_LABEL_DEPTHS_H
#define UPLIFTER_CYCLE_LABEL_DEPTHS_H

#include "cycle/label/group.h"

struct rep_depth {
    uint32_t site;  /* NO_ID unless its parent is in a group */
    uint32_t depth; /* at that site, from 0; it counts layers that the recording cut off */
};

struct stack_site {
    uint32_t usual_reps; /* in its stacks; 0 unless most steps agree */
};

struct depths {
    struct rep_depth *of_rep;
    struct stack_site *sites;
};

/* The caller frees the result's two arrays. */
struct depths depths_find(const struct grouping *grouping);

#endif
