/* The commonest of many values, in one pass and no memory (Boyer and Moore's vote). It is sure to
 * be right where one value has more than half the votes. */
#ifndef UPLIFTER_CYCLE_LABEL_TALLY_H
#define UPLIFTER_CYCLE_LABEL_TALLY_H

#include "base/intern.h"

struct tally { /* all zero has no votes */
    uint32_t leader_plus_one, lead;
};

/* A tie leaves the earlier value in the lead. */
static inline void tally_add(struct tally *tally, uint32_t value, uint32_t votes)
{
    if (tally->leader_plus_one == value + 1)
        tally->lead += votes;
    else if (tally->lead >= votes)
        tally->lead -= votes;
    else
        *tally = (struct tally){value + 1, votes - tally->lead};
}

/* NO_ID without votes. */
static inline uint32_t tally_leader(struct tally tally)
{
    return tally.leader_plus_one - 1;
}

#endif
