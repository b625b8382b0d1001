/* Seeds: places where a sequence repeats itself exactly, and so may hold a cycle. */
#ifndef UPLIFTER_CYCLE_DETECT_SEED_H
#define UPLIFTER_CYCLE_DETECT_SEED_H

#include "cycle/detect/sequence.h"

enum { SEED_UNITS_PER_BIT = 8 };

struct seed {
    uint32_t start;  /* the items from here on repeat those one period before */
    uint32_t period; /* so the pattern on offer is the stretch that ends at start */
    uint32_t length; /* how many items do, as far as they were compared */
};

struct seeds { /* the caller frees items */
    struct seed *items;
    size_t count, capacity;
};

/* Finds the repeats that chance does not explain: those whose items' `surprise` sums to
 * min_surprise or more. The surest come first, and among those the shortest periods. */
struct seeds seeds_find(struct symbols symbols, const uint8_t *surprise, uint32_t min_surprise);

/* The stretches between successive anchors, shortest first. */
struct seeds seeds_between_anchors(struct symbols symbols, const bool *is_anchor,
                                   uint32_t name_count);

#endif
