/* The commonest of many ids, in one pass and constant memory (Boyer and Moore's majority vote).
 * The answer is sure only where one id has more than half the votes. */
#ifndef UPLIFTER_BASE_MAJORITY_H
#define UPLIFTER_BASE_MAJORITY_H

#include <stdint.h>

struct majority { /* all zero has no votes */
    uint32_t leader_plus_one, lead;
};

/* A tie leaves the earlier id in the lead. The lead stops growing at UINT32_MAX. */
static inline void majority_add(struct majority *majority, uint32_t id, uint32_t votes)
{
    if (majority->leader_plus_one == id + 1)
        majority->lead = votes > UINT32_MAX - majority->lead ? UINT32_MAX : majority->lead + votes;
    else if (majority->lead >= votes)
        majority->lead -= votes;
    else
        *majority = (struct majority){id + 1, votes - majority->lead};
}

/* NO_ID without votes. */
static inline uint32_t majority_leader(struct majority majority)
{
    return majority.leader_plus_one - 1;
}

#endif
