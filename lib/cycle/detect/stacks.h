/* From a pattern's walks to its stacks: which repetitions count, and what they hold. */
#ifndef UPLIFTER_CYCLE_DETECT_STACKS_H
#define UPLIFTER_CYCLE_DETECT_STACKS_H

#include "cycle/detect/catalog.h"
#include "cycle/detect/constants.h"
#include "cycle/detect/walks.h"

struct stack { /* repetitions in a row */
    struct item_span items;
    uint32_t position; /* at which its first repetition opens */
    uint32_t reps;
    uint32_t matches, misses, edits;
};

struct stacks { /* all zero is empty; its owner frees all.items */
    ARRAY(struct stack) all;
    uint32_t first_place; /* of the ring: where a repetition starts */
};

/* Which edits a repetition may have. */
enum tolerance {
    TOLERATE_NOISE,
    TOLERATE_ANY, /* also those that come back regularly */
    TOLERATE_NONE,
};

/* The places that any repetition of a pattern may lack. */
static inline uint32_t free_misses(uint32_t length)
{
    return MAX(1, MIN(FREE_MISSES, length / SHORTFALL_SHARE));
}

/* Replaces the stacks, given their first place. Splits the walks. */
void stacks_cut(struct stacks *stacks, struct walks *walks, const struct catalog *catalog,
                enum tolerance tolerance);

#endif
