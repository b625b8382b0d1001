/* The conclusions from a table that holds many runs or ranks: a trend, or a spread. */
#ifndef UPLIFTER_ANALYSIS_MANY_RUNS_MANY_RUNS_H
#define UPLIFTER_ANALYSIS_MANY_RUNS_MANY_RUNS_H

#include "analysis/analysis.h"
#include "analysis/many_runs/spread.h"
#include "analysis/many_runs/trend.h"

enum { MANY_RUNS_KINDS = TABLE_TREND | TABLE_CHANGES | TABLE_SPREAD };

struct many_runs { /* all zero is neither */
    bool is_trend, is_spread;
    struct trend trend;
    struct rank_spread spread;
};

/* Reads and closes a table of one of MANY_RUNS_KINDS. The caller frees the result either way. On
 * failure, fills err and returns false. */
bool many_runs_make(struct many_runs *many, struct table *table,
                    const struct analysis_options *options, struct error *err);

void many_runs_free(struct many_runs *many);

#endif
