/* The statistics of one set of durations. */
#ifndef UPLIFTER_STATS_DESCRIBE_H
#define UPLIFTER_STATS_DESCRIBE_H

#include "stats/table.h"

enum { FEWEST_FOR_ERROR = 3 }; /* launches, to give a standard error */

/* How many launches the trimmed mean leaves out at each end: a fifth. */
static inline size_t describe_trimmed_at_each_end(size_t count)
{
    return count / 5;
}

/* Sets the row's count and its columns from avg_ns to total_ns, given one or more durations in
 * ascending order, none negative, whose sum fits. */
void describe_durations(struct stats_row *row, const int64_t *sorted_ns, size_t count,
                        int64_t tick_ns);

/* The step in which the clock counted these durations, or 1 if it does not show. */
int64_t describe_clock_tick_ns(const int64_t *sorted_ns, size_t count);

#endif
