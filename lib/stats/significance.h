/* Whether two times differ by more than their noise. */
#ifndef UPLIFTER_STATS_SIGNIFICANCE_H
#define UPLIFTER_STATS_SIGNIFICANCE_H

#include "stats/table.h"

struct estimate {
    double mean_ns;
    double error_ns; /* the standard error; NAN for too few samples */
    double freedom;  /* the error's degrees of freedom */
    int64_t runs;    /* above 1, the error is that between runs */
};

/* A row's trimmed mean, for Yuen's test. The row must have one. */
struct estimate estimate_trimmed(const struct stats_row *row);

/* The same for its own time (row.h). */
struct estimate estimate_own(const struct stats_row *row);

/* A row's plain mean, for Welch's test. */
struct estimate estimate_plain(const struct stats_row *row, int64_t tick_ns);

/* The clock's tick: the table's tick_us, or else what its shortest and longest launches show. */
int64_t estimate_tick_ns(const struct stats_table *stats);

struct estimate_sum { /* all zero is empty; the fields are private */
    double mean_ns, error_ns, unknown_ns, error_per_freedom;
    int64_t runs;
};

/* Adds up kernels that are judged together. They share a clock and a layer, so their errors are
 * taken to move together. */
void estimate_sum_add(struct estimate_sum *sum, struct estimate part, double weight);
struct estimate estimate_sum_result(const struct estimate_sum *sum);

/* The change from one time to another, in percent; NAN from 0 to anything else. */
double change_pct(double before_ns, double after_ns);

struct change { /* what cannot be told is NAN */
    double pct;
    double low_pct, high_pct; /* the 95% interval */
    double p_value;           /* two-sided */
};

/* Where only one side has several runs, the other is taken to vary as much between runs. */
struct change change_between(struct estimate before, struct estimate after);

/* Half the 95% interval of a change, given each side's standard error in percent and the samples
 * on the side that has fewer. NAN for an unknown error, and for fewer than two samples. */
double change_margin_pct(double before_se_pct, double after_se_pct, int64_t samples);

/* Corrects p-values in place by Benjamini and Hochberg's method. NAN is no test, and stays. */
void significance_correct(double *p_values, size_t count);

#endif
