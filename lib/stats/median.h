/* Medians, in linear time. Both reorder the values, of which there must be one or more. */
#ifndef UPLIFTER_STATS_MEDIAN_H
#define UPLIFTER_STATS_MEDIAN_H

#include <stddef.h>

/* Of an even number of values, the mean of the middle two. */
double median_of(double *values, size_t count);

/* Of an even number of values, the lower of the middle two. */
double lower_median_of(double *values, size_t count);

#endif
