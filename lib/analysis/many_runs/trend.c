#include "analysis/many_runs/trend.h"

#include "merge/trend/changepoints.h"
#include "stats/median.h"

enum { FIRST_RUNS = 5 }; /* whose median is a usual time at first */

/* A job's time with the run's pace taken out, which among configurations is part of the result. */
static double steady_ns(const struct trend *trend, const struct trend_job *job, size_t run)
{
    if (job->is_total)
        return trend->runs.items[run].step_ns; /* exact, which its cell is not */
    double pace_pct = trend->is_side_by_side ? NAN : trend->runs.items[run].pace_pct;
    return job->cells[run].ns / (pace_pct > -100 ? 1 + pace_pct / 100 : 1);
}

static double first_ns(const struct trend *trend, const struct trend_job *job)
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
    return 100 * (ns / job->first_ns - 1);
}

/* In a history, a job's mean time. Among configurations, how far its time differs, a job that is
 * absent taking none. */
static double weight_of(const struct trend *trend, const struct trend_job *job)
{
    double sum = 0, least = INFINITY, most = 0;
    for (size_t run = 0; run < trend->runs.count; run++) {
        double ns = isnan(job->cells[run].ns) ? 0 : job->cells[run].ns;
        sum += ns;
        least = fmin(least, ns);
        most = fmax(most, ns);
    }
    return trend->is_side_by_side && trend->runs.count > 1 ? most - least
                                                           : sum / (double)trend->runs.count;
}

void trend_measure_job(const struct trend *trend, struct trend_job *job)
{
    size_t runs = trend->runs.count;
    job->first_ns = first_ns(trend, job);
    job->latest_pct = trend_drift_pct(trend, job, runs - MIN(runs, LASTING), runs);
    job->weight_ns = weight_of(trend, job);
}

bool trend_changed_in(const struct trend_job *job, size_t first, size_t end)
{
    for (size_t run = first; run < end; run++)
        if (job->cells[run].changed)
            return true;
    return false;
}

void trend_free(struct trend *trend)
{
    for (size_t i = 0; i < trend->jobs.count; i++)
        free(trend->jobs.items[i].cells);
    free(trend->total.cells);
    free(trend->runs.items);
    free(trend->jobs.items);
    free(trend->changes.items);
    free(trend->overview.warnings.items);
    free(trend->overview.notes.items);
    intern_free(&trend->texts);
}
