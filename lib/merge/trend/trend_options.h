/* The options and constants of a trend. */
#ifndef UPLIFTER_MERGE_TREND_TREND_OPTIONS_H
#define UPLIFTER_MERGE_TREND_TREND_OPTIONS_H

#include "base/cli.h"

/* The names in the rows that are of no one place. */
#define TREND_WHOLE_STEP "(whole step)"
#define TREND_WALL_TIME "(wall time)"

/* Up to so many runs may be configurations, set side by side. */
enum { FEW_RUNS = 6 };

struct trend_options {
    double threshold_pct, alpha;
    bool all;          /* a row for each place in each run */
    bool strict;       /* refuse a table that would be skipped */
    const char *names; /* the path of a file that names the runs, one a line; or NULL */
};

#define TREND_DEFAULTS ((struct trend_options){.threshold_pct = 3, .alpha = 0.01})

/* clang-format off */
#define TREND_OPTIONS(want) \
    CLI_FLAG("all", &(want)->all, "write a row for each place in each run"), \
    CLI_REAL("threshold", "PCT", &(want)->threshold_pct, 0, 1e6, \
             "a change up to this many percent is none (3)"), \
    CLI_REAL("alpha", "P", &(want)->alpha, 0, 1, \
             "the greatest corrected p-value of a real change (0.01)"), \
    CLI_FLAG("strict", &(want)->strict, "refuse a run that cannot be read, in place of skipping it")
/* clang-format on */

#endif
