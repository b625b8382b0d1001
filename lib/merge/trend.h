/* Stats tables in order of time in, their lasting changes out. */
#ifndef UPLIFTER_MERGE_TREND_H
#define UPLIFTER_MERGE_TREND_H

#include <stdio.h>

#include "kernel/kernel.h"

/* The names in the rows that are of no one place. */
#define TREND_WHOLE_STEP "(whole step)"
#define TREND_WALL_TIME "(wall time)"

/* Up to so many runs may be configurations, set side by side. */
enum { FEW_RUNS = 6 };

struct trend_options {
    double threshold_pct, alpha;
    bool all;    /* a row for each place in each run */
    bool strict; /* refuse a table that would be skipped */
};

#define TREND_DEFAULTS ((struct trend_options){.threshold_pct = 3, .alpha = 0.01})

/* Reads each path once ("-" is standard input), and leaves out open. On failure, fills err and
 * returns false. */
bool trend_write(const char *const *paths, size_t count, const struct kernel_rules *rules,
                 const struct trend_options *options, FILE *out, struct error *err);

#endif
