/* Aligning one cycle with another, and how good a match they are. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_CYCLES_CYCLE_MATCH_H
#define UPLIFTER_ALIGN_CYCLES_CYCLE_MATCH_H

#include "align/cycles/alignment.h"

/* A part of a cycle that has no partner yet: its unpaired places, which at first are all; or its
 * spare repetitions, as where 20 layers were paired with a cycle of 15. Those have every place. */
struct cycle_part {
    struct side_cycle *cycle;
    bool is_spare_reps;
    size_t length, landmarks;
    double reps, total_ns; /* at the base run's amount of work */
};

/* Its length is 0 if the cycle has no such part. */
struct cycle_part cycle_part_of(struct side_cycle *cycle, bool is_spare_reps);

static inline bool cycle_part_holds(const struct cycle_part *part, const struct item *item)
{
    return part->is_spare_reps || !item->is_paired;
}

struct cycle_match {
    struct cycle_part parts[SIDES];
    struct alignment alignment; /* the caller frees it */
    double likeness;            /* of the kernels, from 0 to about 1 */
    double score;               /* the likeness, with all else that speaks for the pair */
    bool is_whole;              /* the parts match throughout, and not just in stretches */
    bool is_convincing;         /* it is good enough to accept */
};

/* Aligns two parts, at the best number of repetitions of the shorter. `known` is the speed of the
 * pairs so far. If `is_chosen`, the match is whole however unlike they are. */
struct cycle_match cycle_match_find(const struct comparison *comparison,
                                    const struct cycle_part parts[SIDES], const struct speed *known,
                                    bool is_chosen);

/* Whether no other partner could be better. */
bool cycle_match_is_perfect(const struct cycle_match *match);

/* Makes groups of the items, and takes the repetitions that it uses from the cycles' spare ones. */
void cycle_match_accept(const struct cycle_match *match);

#endif
