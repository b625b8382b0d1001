/* The detector's result: each launch lies in a repetition of a pattern, and a repetition may lie in
 * one of a longer pattern. */
#ifndef UPLIFTER_CYCLE_DETECT_FOREST_H
#define UPLIFTER_CYCLE_DETECT_FOREST_H

#include "cycle/detect/catalog.h"

struct location { /* both NO_ID outside cycles; a launch that was inserted has no place */
    uint32_t rep, place;
};

struct forest_rep { /* it holds no launch if the recording cut it off */
    uint32_t pattern;
    uint32_t ordinal; /* in its stack, from 0; the repetitions of a stack have successive ids */
    struct location parent;
};

struct forest {
    ARRAY(struct forest_rep) reps; /* each comes before its parent */
    struct location *locations;    /* by launch, in the text's order */
};

struct detect_rules { /* what a user may overrule; all zero is the default */
    uint32_t min_reps, min_length;
    const bool *is_anchor; /* by name, or NULL */
};

#endif
