/* Trying one cycle against another. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_CYCLES_CYCLE_MATCH_H
#define UPLIFTER_ALIGN_CYCLES_CYCLE_MATCH_H

#include "align/cycles/alignment.h"

/* What a cycle still has to give: its places that have no partner; or, once it has one, all its
 * places again, for the repetitions that the partner did not answer. */
struct offer {
    struct side_cycle *cycle;
    bool is_again;
    size_t length, landmarks;
    double reps, total_ns; /* at the base run's amount of work */
};

/* Its length is 0 if there is nothing to give. */
struct offer offer_of(struct side_cycle *cycle, bool is_again);

static inline bool offer_holds(const struct offer *offer, const struct item *item)
{
    return offer->is_again || !item->is_paired;
}

struct trial {
    struct offer offers[SIDES];
    struct alignment alignment; /* the caller frees it */
    double likeness;            /* of the kernels, from 0 to about 1 */
    double merit;               /* with all else that speaks for the pair */
    bool is_whole;              /* the offers answer each other, and not just in stretches */
    bool is_convincing;
};

/* Aligns two offers, at the best number of repetitions of the shorter. `known` is the speed of the
 * pairs so far. If `is_chosen`, they are whole however unlike. */
struct trial trial_run(const struct comparison *comparison, const struct offer offers[SIDES],
                       const struct speed *known, bool is_chosen);

/* Whether no other partner could be better. */
bool trial_is_perfect(const struct trial *trial);

void trial_accept(const struct trial *trial);

#endif
