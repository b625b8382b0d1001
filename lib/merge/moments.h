/* A count, a mean and a sum of squared deviations. Those of two sets give those of their union, in
 * whatever order the sets are joined. */
#ifndef UPLIFTER_MERGE_MOMENTS_H
#define UPLIFTER_MERGE_MOMENTS_H

#include <math.h>

#include "base/number.h"

struct moments { /* all zero is empty; what is unknown is NAN, and stays so */
    double count, mean, squares;
};

static inline void moments_add(struct moments *sum, struct moments part)
{
    double count = sum->count + part.count, gap = part.mean - sum->mean;
    sum->squares += part.squares + gap * gap * (sum->count * part.count / count);
    sum->mean += gap * (part.count / count);
    sum->count = count;
}

/* The sample deviation, or NAN for one value. */
static inline double moments_deviation(struct moments of)
{
    return of.count > 1 ? sqrt(of.squares / (of.count - 1)) : NAN;
}

/* The mean's standard error, with an error of the clock that no number of values reduces. */
static inline double moments_error(struct moments of, double clock_error)
{
    return hypot(moments_deviation(of) / sqrt(of.count), clock_error);
}

/* The reverse of moments_error. */
static inline struct moments moments_from_error(double count, double mean, double error,
                                                double clock_error)
{
    double variance = error < clock_error ? 0 : error * error - clock_error * clock_error;
    return (struct moments){count, mean, variance * count * (count - 1)};
}

#endif
