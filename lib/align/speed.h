/* How much longer the new side takes for the same job. Private to lib/align.
 *
 * One ratio does not serve: a change from fp32 to bf16 makes GEMMs ten times as fast, and the
 * kernels between them at most twice. So each family of landmarks has its own. */
#ifndef UPLIFTER_ALIGN_SPEED_H
#define UPLIFTER_ALIGN_SPEED_H

#include "align/comparison.h"

struct speed_sample { /* all zero is empty */
    double ns[SIDES][FAMILY_COUNT];
    double nameless_ns[SIDES]; /* in no family above */
};

struct speed {
    float log_ratios[FAMILY_COUNT]; /* of new times over base times */
};

/* The two sides of a sample should hold the same work. */
void speed_sample_add(struct speed_sample *sample, const struct item *item, double launches);
struct speed speed_of(struct speed_sample *sample); /* uses the sample up */

/* By the rows that have a mate so far. */
struct speed speed_of_pairs(const struct comparison *comparison);

/* How far a logarithm of new time over base time is from what is expected of these two kernels: 0
 * is a perfect fit, and 0.69 a factor of two. */
float speed_misfit(const struct speed *speed, const struct kernel *a, const struct kernel *b,
                   float log_ratio);

#endif
