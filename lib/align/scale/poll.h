/* How many times as often the base runs what both sides run. Private to lib/align.
 *
 * If one recording holds k times the work of the other, then whatever both run, it runs k times as
 * often. So each row has two witnesses: the launches of its name on each side, which do not depend
 * on how the runs were cut into cycles, and the jobs of its group, which do not depend on names. */
#ifndef UPLIFTER_ALIGN_SCALE_POLL_H
#define UPLIFTER_ALIGN_SCALE_POLL_H

#include <math.h>

#include "align/model.h"

struct witness {
    int64_t counts[SIDES];
    double total_ns[SIDES]; /* of a name */
    bool has_fusion;        /* of a group: a fused kernel that is not on both sides */
    bool in_layer[SIDES];   /* of a name: some layer launches it */
};

enum witness_kind { BY_NAME, BY_GROUP, WITNESS_KINDS };

struct voter { /* a row that has a witness */
    const struct item *item;
    const struct witness *witnesses[WITNESS_KINDS]; /* NULL where the other side has none */
    double weight;                                  /* its share of its side's time, halved */
    bool in_layer;
};

struct poll {
    const struct model *model;
    struct witness *witnesses[WITNESS_KINDS];
    ARRAY(struct voter) voters;
    double turnout; /* the sum of their weights */
    double paired;  /* and of those that abstain */
};

struct vote {
    double value, weight;
    const struct witness *witness;
};

static inline double ratio_of(const struct witness *witness)
{
    return (double)witness->counts[SIDE_BASE] / (double)witness->counts[SIDE_NEW];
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
bool poll_has_quorum(const struct poll *poll);

bool voter_agrees(const struct voter *voter, double ratio);

/* The share of the voters' time that has a witness for this ratio; NAN without voters. */
double poll_agreement(const struct poll *poll, double ratio);

/* The first vote of the weighted median's value; all zero if there is none. Sorts the votes. */
struct vote votes_median(struct vote *votes, size_t count);

/* The witness for the ratio that most time agrees on, or NULL. Names win a tie, as they count
 * the launches that a cut left outside the groups. */
const struct witness *poll_majority(const struct poll *poll);

#endif
