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

struct trend_job {              /* a place, or places that took over each other's job */
    struct place_naming naming; /* of its heaviest place in its last run */
    size_t places, changes;
    float *ns;       /* by run; NAN where it is absent */
    bool *changed;   /* by run; NULL if it never did */
    double first_ns; /* its usual time at first, with the runs' paces taken out */
    double weight_ns;
    bool leads; /* it changed, in a history */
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
    double first_step_ns;               /* the step's usual time at first */
    struct overview overview;
    struct intern texts;
};

/* Reads a table of TABLE_TREND or TABLE_CHANGES, which stays open; a failure is the table's. The
 * caller frees the trend either way. */
void trend_load(struct trend *trend, struct table *table);

/* Sets the overview of a trend that was loaded. */
void trend_conclude(struct trend *trend, const struct caveats *caveats);

/* A job's usual time in the first runs, or for a NULL job the step's. */
double trend_first_ns(const struct trend *trend, const struct trend_job *job);

/* How much slower than at first a job was in these runs, in percent, with their paces taken out;
 * or for a NULL job, the step as measured. NAN if it was absent from most of them. */
double trend_drift_pct(const struct trend *trend, const struct trend_job *job, size_t first,
                       size_t end);

/* The same for the last few runs. */
double trend_latest_pct(const struct trend *trend, const struct trend_job *job);

/* Whether the job, or for NULL anything, has a lasting change in these runs. */
bool trend_changed_in(const struct trend *trend, const struct trend_job *job, size_t first,
                      size_t end);

void trend_free(struct trend *trend);

#endif
