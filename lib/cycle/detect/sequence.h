/* What the search works on: launches as small integers. */
#ifndef UPLIFTER_CYCLE_DETECT_SEQUENCE_H
#define UPLIFTER_CYCLE_DETECT_SEQUENCE_H

#include "base/intern.h"

/* A symbol is a kernel name's id or, from `name_count` up, a whole run of one pattern, folded. */
struct symbols { /* owns nothing */
    const uint32_t *items;
    uint32_t count;
};

struct sequence {
    struct symbols symbols;
    const bool *opens_step; /* by item; NULL where steps are unknown */
};

/* What a user may overrule. All zero is the default. */
struct rules {
    uint32_t min_reps, min_length;
    const bool *is_anchor; /* by name, or NULL */
};

#endif
