/* A weighted vote on the ratio of the base's work to the new run's. Private to lib/align.
 *
 * If one recording holds k times the work of the other, then whatever both run, it runs k times as
 * often. So each row votes with two pairs of counts: the launches of its name on each side, which
 * do not depend on how the runs were cut into cycles, and the jobs of its group, which do not
 * depend on names. Its vote weighs as much as its time. */
#ifndef UPLIFTER_ALIGN_SCALE_POLL_H
#define UPLIFTER_ALIGN_SCALE_POLL_H

#include <math.h>

#include "align/model.h"

struct count_pair {
    int64_t counts[SIDES];
    double total_ns[SIDES]; /* of a name */
    bool has_fusion;        /* of a group: a fused kernel that is not on both sides */
    bool in_layer[SIDES];   /* of a name: some layer launches it */
};

enum count_kind { BY_NAME, BY_GROUP, COUNT_KINDS };

struct voter { /* a row whose name or group is on both sides */
    const struct item *item;
    const struct count_pair *count_pairs[COUNT_KINDS]; /* NULL where the other side has none */
    double weight;                                     /* its share of its side's time, halved */
    bool in_layer;
};

struct poll {
    const struct model *model;
    struct count_pair *count_pairs[COUNT_KINDS];
    ARRAY(struct voter) voters;
    double total_weight; /* the sum of their weights */
    double paired;       /* the same, with the paired rows that have no vote */
};

struct vote {
    double value, weight;
    const struct count_pair *counted;
};

static inline double ratio_of(const struct count_pair *counted)
{
    return (double)counted->counts[SIDE_BASE] / (double)counted->counts[SIDE_NEW];
}

static inline bool is_near(double ratio, double other, double tolerance)
{
    return fabs(log(ratio / other)) <= tolerance;
}

/* Kernels that a model runs once a pass, and none of its layers does. */
bool kernel_is_model_end(const struct kernel *kernel);

/* A cycle with no cycles in it may be a layer, and so may one that mixes tokens itself. */
bool cycle_may_be_layer(const struct side_cycle *cycle);

/* Without copies; at least 1. */
double side_kernel_ns(const struct side_rows *run);

/* Goes by the groups that the model has so far. The caller frees the result. */
struct poll poll_of(const struct model *model);

void poll_free(struct poll *poll);

/* Whether enough of the time has a partner for its counts to be evidence. */
bool poll_has_enough_paired(const struct poll *poll);

bool voter_agrees(const struct voter *voter, double ratio);

/* The share of the voters' time whose counts show this ratio; NAN without voters. */
double poll_agreement(const struct poll *poll, double ratio);

/* The first vote of the weighted median's value; all zero if there is none. Sorts the votes. */
struct vote votes_median(struct vote *votes, size_t count);

/* The counts whose ratio most time agrees on, or NULL. Names win a tie, as they count the
 * launches that a cut left outside the groups. */
const struct count_pair *poll_majority(const struct poll *poll);

#endif
