/* What a report concludes from either table of cyctrend. Times are those of a step, or of a
 * recording where no steps are marked. What is not known is NAN. */
#ifndef UPLIFTER_ANALYSIS_MANY_RUNS_TREND_H
#define UPLIFTER_ANALYSIS_MANY_RUNS_TREND_H

#include "analysis/caveats.h"
#include "analysis/many_runs/naming.h"

struct trend_run {
    int64_t number;
    struct str name, brief; /* the brief name lacks what all runs' names share */
    bool is_just_number;    /* and that says no more than `number` */
    double step_ns, wall_ns, pace_pct;
    size_t slower, faster; /* its changes that cost time, and that save some */
};

static inline double trend_run_ns(const struct trend_run *run, bool of_wall)
{
    return of_wall ? run->wall_ns : run->step_ns;
}

struct trend_cell { /* a job in one run */
    float ns;       /* NAN where it is absent */
    uint16_t places;
    bool changed;
};

struct trend_job {              /* a place, or places that took over each other's job */
    struct place_naming naming; /* of its heaviest place in its last run */
    size_t places, changes;
    struct trend_cell *cells; /* by run */
    double first_ns;          /* its usual time at first, with the runs' paces taken out */
    double latest_pct;        /* trend_drift_pct of the last few runs */
    double weight_ns;
    bool leads;    /* it changed, in a history */
    bool is_total; /* the kernel time as measured, which changes whenever anything does */
};

struct trend_change {
    size_t run; /* among trend.runs */
    struct str verdict;
    double pct, impact_ns, p_value;
    struct place_naming naming;
    bool is_total;
    uint32_t job;                       /* private */
    size_t places_before, places_after; /* of its job, in the run before and in this one; or 0 */
    size_t rank;                        /* by the size of its impact, from 0 */
};

struct trend {      /* all zero is empty */
    bool has_times; /* the table is from --all; any other has no jobs, and only runs that changed */
    bool per_step;
    bool is_side_by_side; /* so few runs that they may be configurations */
    bool is_history;      /* it has times, of more runs than that */
    ARRAY(struct trend_run) runs;
    ARRAY(struct trend_job) jobs;       /* those that lead first, each kind by falling weight */
    ARRAY(struct trend_change) changes; /* by run */
    const struct trend_change *largest; /* NULL without changes */
    struct trend_job total;
    struct overview overview;
    struct intern texts;
};

/* Reads a table of TABLE_TREND or TABLE_CHANGES, which stays open; a failure is the table's. The
 * caller frees the trend either way. */
void trend_load(struct trend *trend, struct table *table);

/* Sets the overview of a trend that was loaded. */
void trend_conclude(struct trend *trend, const struct caveats *caveats);

/* Sets first_ns, latest_pct and weight_ns of a job whose cells are filled. */
void trend_measure_job(const struct trend *trend, struct trend_job *job);

/* How much slower than at first a job was in these runs, in percent, with their paces taken out.
 * NAN if it was absent from most of them. */
double trend_drift_pct(const struct trend *trend, const struct trend_job *job, size_t first,
                       size_t end);

/* Whether the job has a lasting change in these runs. */
bool trend_changed_in(const struct trend_job *job, size_t first, size_t end);

void trend_free(struct trend *trend);

#endif
