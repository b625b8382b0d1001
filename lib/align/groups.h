/* The groups that pairing made, in the order in which they are shown.  */
#ifndef UPLIFTER_ALIGN_GROUPS_H
#define UPLIFTER_ALIGN_GROUPS_H

#include "align/comparison.h"
#include "stats/significance.h"

struct job_group {
    struct item **all; /* the base side's items in order, then the new side's */
    size_t size;
    struct item **items[SIDES]; /* the same, by side */
    size_t count[SIDES];
    const struct side_cycle *home; /* NULL is pair 0 */
    double position;
    size_t pair;
    enum doubt doubt;
    bool is_uneven; /* at equal work, one side does its job more often */

    /* Set by groups_judge. */
    const char *match_type, *verdict;
    bool on_own_time; /* the verdict leaves out time spent waiting for the launch before */
    double change_pct;
    struct change typical;
};

struct groups {
    struct job_group *items;
    size_t count;
    struct item **members; /* owns the groups' lists */
};

/* The caller frees the result, which points into the comparison. */
struct groups groups_collect(struct comparison *comparison);
void groups_free(struct groups *groups);

#endif
