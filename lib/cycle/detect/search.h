/* One round of the search: the runs of the innermost patterns of a sequence. */
#ifndef UPLIFTER_CYCLE_DETECT_SEARCH_H
#define UPLIFTER_CYCLE_DETECT_SEARCH_H

#include "cycle/detect/catalog.h"

struct run {
    uint32_t pattern;
    uint32_t from, to; /* its items; the first and the last have a position */
};

struct layout {
    ARRAY(struct run) runs; /* in order; no two overlap */
    /* For each item of a run: repetition * length + place, both from 0, or NO_ID for a stray. */
    uint32_t *positions;
    uint64_t work;   /* comparisons made */
    bool is_partial; /* the search ran into its limit of work */
};

/* Adds the patterns that it finds to the catalog. The caller ends the result with layout_free. */
struct layout search_sequence(struct catalog *catalog, const struct rules *rules,
                              struct sequence sequence);

void layout_free(struct layout *layout);

#endif
