/* Laying one cycle over another that holds nearly the same kernels, from whichever place. */
#ifndef UPLIFTER_MERGE_RING_H
#define UPLIFTER_MERGE_RING_H

#include "base/intern.h"

struct bead { /* a place */
    uint32_t name;
    double log_ns; /* of its mean time */
};

struct ring {
    struct bead *beads;
    size_t length; /* above 0 */
};

struct overlay {
    uint32_t *mates; /* for each bead of the guest, the host's of the same name, or NO_ID */
    size_t common;   /* beads with a mate */
    double misfit;   /* the mean gap between their times: 0 is none, and 0.69 a factor of two */
};

/* Pairs as many beads as it can in order, then those that changed places. If fewer than
 * `least_common` pair in order, which must be above 0, it pairs none and mates is NULL. The caller
 * frees mates. `tally` is all zero before and after, and has room for every name. */
struct overlay ring_overlay(struct ring host, struct ring guest, size_t least_common,
                            uint32_t *tally);

#endif
