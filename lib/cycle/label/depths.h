/* Which layer of its step a repetition is, so that it can be told again in the next step. */
#ifndef UPLIFTER_CYCLE_LABEL_DEPTHS_H
#define UPLIFTER_CYCLE_LABEL_DEPTHS_H

#include "cycle/label/group.h"

struct rep_depth {
    uint32_t site;  /* NO_ID unless its parent is in a group */
    uint32_t depth; /* at that site, from 0; it counts layers that the recording cut off */
};

struct stack_site { /* a place of a group's pattern, with the pattern of the stacks that stand there
                     */
    uint32_t usual_reps; /* of those stacks; 0 unless most repetitions of the group agree */
};

struct depths {
    struct rep_depth *of_rep;
    struct stack_site *sites;
};

/* The caller frees the result's two arrays. */
struct depths depths_find(const struct grouping *grouping);

#endif
