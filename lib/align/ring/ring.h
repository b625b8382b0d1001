/* Aligning two rings. */
#ifndef UPLIFTER_ALIGN_RING_RING_H
#define UPLIFTER_ALIGN_RING_RING_H

#include "align/ring/ring_places.h"

/* The first ring's places are called rows, and the second's columns. */
struct ring_problem {
    struct ring rings[2]; /* equal names in a row guide the search, and earn nothing themselves */
    size_t periods[2];    /* a ring may be several copies of one of this length */

    /* What a pair earns, up to 255; 0 forbids it. */
    int (*score)(void *context, size_t row, size_t column);
    void *context;
    const uint8_t *gap_costs[2]; /* for each place that a stretch passes over */
    int break_cost;              /* for each end of a stretch */
};

/* Finds the stretches of pairs, in the order of both rings, that earn most. Sets each row's column
 * or NO_ID in `mates`, and returns the sum. */
int64_t ring_align(const struct ring_problem *problem, uint32_t *mates);

struct ring_match {
    uint32_t *mates; /* for each place of `added`, its place in `known`, or NO_ID */
    size_t in_order; /* places whose mates keep their order */
    size_t common;   /* those, and the places that moved */
    double misfit;   /* the mean gap between mates' log_ns: 0.69 is a factor of two */
};

/* Pairs equal names only: as many as it can in order, then those that moved and kept their time.
 * The caller frees mates. */
struct ring_match ring_match_names(struct ring known, struct ring added);

#endif
