/* The groups that pairing made, in the order in which they are shown. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_GROUPS_H
#define UPLIFTER_ALIGN_GROUPS_H

#include "align/model.h"
#include "stats/significance.h"

struct job_group {
    struct item **items[SIDES]; /* each side's, in order */
    size_t count[SIDES];
    const struct side_cycle *home; /* NULL is pair 0 */
    double position;
    size_t pair;

    const char *match_type, *verdict;
    enum doubt doubt;
    bool is_uneven;   /* at equal work, one side does its job more often */
    bool on_own_time; /* the verdict leaves out time spent waiting for the launch before */
    double change_pct;
    struct change typical;
};

struct groups {
    struct job_group *items;
    size_t count;
    struct item **members; /* owns the groups' lists */
};

/* The caller frees the result, which points into the model. */
struct groups groups_collect(struct model *model);
void groups_free(struct groups *groups);

#endif
