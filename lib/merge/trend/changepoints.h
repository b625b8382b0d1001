/* Where a series of values moves to another level and stays there. */
#ifndef UPLIFTER_MERGE_TREND_CHANGEPOINTS_H
#define UPLIFTER_MERGE_TREND_CHANGEPOINTS_H

#include <stdbool.h>

#include "base/mem.h"

/* A level lasts if so many values hold it. Fewer do at either end of a series, where the level
 * may go on unseen. */
enum { LASTING = 3, LASTING_AT_END = 2 };

struct shift_rules {
    double least_size;
    double alpha;
    double tests;       /* how many series are searched; p-values are corrected for it */
    double least_noise; /* above 0 */
    double usual_noise; /* of series like this one, which steadies a short one's own; or 0 */
};

struct shift {
    size_t at;            /* the first value at the new level */
    double before, after; /* the levels */
    double p_value;       /* corrected */
};

struct shifts { /* all zero is empty; the owner frees `items` */
    struct shift *items;
    size_t count, capacity;
};

/* Replaces `shifts` with those of the values, in order. Sets each value's level in `levels`,
 * unless that is NULL. */
void shifts_find(struct shifts *shifts, const double *values, size_t count,
                 const struct shift_rules *rules, double *levels);

/* Tests the one shift whose `at` is given, and fills in the rest of it. */
bool shift_is_real(struct shift *shift, const double *values, size_t count,
                   const struct shift_rules *rules);

/* The standard deviation, from the median distance between neighbours, which shifts and outliers
 * hardly move. 0 for fewer than two values. */
double noise_of(const double *values, size_t count);

#endif
