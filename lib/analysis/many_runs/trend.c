#include "analysis/many_runs/trend.h"

#include "merge/trend/changepoints.h"
#include "stats/median.h"

enum { FIRST_RUNS = 5 }; /* whose median is a usual time at first */

/* A job's time with the run's pace taken out, which among configurations is part of the result. */
static double steady_ns(const struct trend *trend, const struct trend_job *job, size_t run)
{
    double pace_pct = trend->is_side_by_side ? NAN : trend->runs.items[run].pace_pct;
    return !job ? trend->runs.items[run].step_ns
                : job->ns[run] / (pace_pct > -100 ? 1 + pace_pct / 100 : 1);
}

double trend_first_ns(const struct trend *trend, const struct trend_job *job)
{
    double values[FIRST_RUNS];
    size_t count = 0, wanted = trend->is_side_by_side ? 1 : FIRST_RUNS;
    for (size_t run = 0; run < trend->runs.count && count < wanted; run++)
        if (!isnan(values[count] = steady_ns(trend, job, run)))
            count++;
    return count ? median_of(values, count) : NAN;
}

double trend_drift_pct(const struct trend *trend, const struct trend_job *job, size_t first,
                       size_t end)
{
    double *values = NEW(double, end - first);
    size_t count = 0;
    for (size_t run = first; run < end; run++)
        if (!isnan(values[count] = steady_ns(trend, job, run)))
            count++;
    double ns = count && 2 * count >= end - first ? median_of(values, count) : NAN;
    free(values);
    return 100 * (ns / (job ? job->first_ns : trend->first_step_ns) - 1);
}

double trend_latest_pct(const struct trend *trend, const struct trend_job *job)
{
    return trend_drift_pct(trend, job, trend->runs.count - MIN(trend->runs.count, LASTING),
                           trend->runs.count);
}

bool trend_changed_in(const struct trend *trend, const struct trend_job *job, size_t first,
                      size_t end)
{
    for (size_t run = first; run < end; run++)
        if (job ? job->changes && job->changed[run]
                : trend->runs.items[run].slower + trend->runs.items[run].faster > 0)
            return true;
    return false;
}

void trend_free(struct trend *trend)
{
    for (size_t i = 0; i < trend->jobs.count; i++) {
        free(trend->jobs.items[i].ns);
        free(trend->jobs.items[i].changed);
    }
    free(trend->runs.items);
    free(trend->jobs.items);
    free(trend->changes.items);
    free(trend->overview.warnings.items);
    free(trend->overview.notes.items);
    intern_free(&trend->texts);
}
