/* Yuen's test and Welch's are one computation: a difference of means over its standard error,
 * with Satterthwaite's degrees of freedom. They differ in the means and errors that go in. */
#include "stats/significance.h"

#include <math.h>

#include "base/sort.h"
#include "stats/describe.h"
#include "stats/student.h"

/* Tables hold whole nanoseconds, so an error of 0 is one that was rounded away. */
static const double least_error_ns = 0.5;

static const double interval_end = 0.975; /* the quantile at which a 95% interval ends */

static int64_t runs_of(const struct stats_row *row)
{
    return row->runs > 1 ? row->runs : 1;
}

static struct estimate trimmed_of(const struct stats_row *row, int64_t mean_ns, int64_t error_ns)
{
    /* Across runs it is the mean of the runs' trimmed means, and no run is trimmed away. */
    int64_t cut = (int64_t)describe_trimmed_at_each_end((size_t)row->count);
    int64_t kept = row->runs > 1 ? row->runs : row->count - 2 * cut;
    bool known = error_ns != NA && kept > 1;
    return (struct estimate){
        .mean_ns = (double)mean_ns,
        .error_ns = known ? fmax((double)error_ns, least_error_ns) : NAN,
        .freedom = (double)(kept - 1),
        .runs = runs_of(row),
    };
}

struct estimate estimate_trimmed(const struct stats_row *row)
{
    return trimmed_of(row, row->trimmed_ns, row->trimmed_se_ns);
}

struct estimate estimate_own(const struct stats_row *row)
{
    return trimmed_of(row, row->own_trimmed_ns, row->own_se_ns);
}

struct estimate estimate_plain(const struct stats_row *row, int64_t tick_ns)
{
    struct estimate plain = {(double)row->avg_ns, NAN, (double)(row->count - 1), runs_of(row)};
    if (row->runs > 1 && row->trimmed_ns > 0) {
        /* The deviation is that of launches. Only the trimmed mean knows how runs differ. */
        struct estimate across = estimate_trimmed(row);
        plain.error_ns = across.error_ns * plain.mean_ns / across.mean_ns;
        plain.freedom = across.freedom;
    } else if (row->runs <= 1 && row->stddev_ns != NA && row->count >= FEWEST_FOR_ERROR) {
        double error_ns = (double)row->stddev_ns / sqrt((double)row->count);
        plain.error_ns = fmax(error_ns, (double)tick_ns / 2);
    }
    return plain;
}

int64_t estimate_tick_ns(const struct stats_table *stats)
{
    if (stats->rows.count && stats->rows.items[0].tick_ns != NA)
        return stats->rows.items[0].tick_ns;
    int64_t *extremes_ns = NEW(int64_t, 2 * stats->rows.count);
    size_t count = 0;
    for (size_t i = 0; i < stats->rows.count; i++) {
        const struct stats_row *row = &stats->rows.items[i];
        if (row->min_ns != NA && row->max_ns != NA) {
            extremes_ns[count++] = row->min_ns;
            extremes_ns[count++] = row->max_ns;
        }
    }
    sort_int64(extremes_ns, count);
    int64_t tick_ns = count ? describe_clock_tick_ns(extremes_ns, count) : 1;
    free(extremes_ns);
    return tick_ns;
}

void estimate_sum_add(struct estimate_sum *sum, struct estimate part, double weight)
{
    sum->mean_ns += weight * part.mean_ns;
    sum->runs = MAX(sum->runs, part.runs);
    if (isnan(part.error_ns)) {
        sum->unknown_ns += weight * part.mean_ns;
        return;
    }
    sum->error_ns += weight * part.error_ns;
    sum->error_per_freedom += weight * part.error_ns / part.freedom;
}

struct estimate estimate_sum_result(const struct estimate_sum *sum)
{
    /* A part with too few samples may be off by all of its time. That matters little if it is a
     * stray launch beside hundreds. */
    bool known = sum->error_ns > 0 && sum->unknown_ns <= sum->mean_ns / 2;
    return (struct estimate){
        .mean_ns = sum->mean_ns,
        .error_ns = known ? sum->error_ns + sum->unknown_ns : NAN,
        .freedom = known ? sum->error_ns / sum->error_per_freedom : 0,
        .runs = sum->runs,
    };
}

static double square(double value)
{
    return value * value;
}

/* Widens the error of a single run to the spread of the other side's runs. That spread is then
 * all that is known of either, so its degrees of freedom are the test's. */
static double borrow_spread(struct estimate *single, const struct estimate *several)
{
    double spread = several->error_ns * sqrt((double)several->runs) / several->mean_ns;
    single->error_ns = fmax(single->error_ns, spread * single->mean_ns);
    return several->freedom;
}

/* Fieller's interval: each ratio r for which after - r * before would pass as 0. Unlike the
 * difference's interval over the base, it allows for noise in the base. It has no upper end where
 * the base itself would pass as 0. */
static void set_interval(struct change *change, struct estimate before, struct estimate after,
                         double t)
{
    double a = square(before.mean_ns) - square(t * before.error_ns);
    double b = before.mean_ns * after.mean_ns;
    double c = square(after.mean_ns) - square(t * after.error_ns);
    if (a <= 0)
        return;
    double reach = sqrt(fmax(b * b - a * c, 0));
    change->low_pct = 100 * (fmax((b - reach) / a, 0) - 1);
    change->high_pct = 100 * ((b + reach) / a - 1);
}

double change_pct(double before_ns, double after_ns)
{
    if (before_ns == after_ns)
        return 0;
    return before_ns > 0 ? 100 * (after_ns - before_ns) / before_ns : NAN;
}

struct change change_between(struct estimate before, struct estimate after)
{
    struct change change = {change_pct(before.mean_ns, after.mean_ns), NAN, NAN, NAN};
    if (isnan(change.pct) || isnan(before.error_ns) || isnan(after.error_ns))
        return change;

    double freedom;
    if (before.runs > 1 && after.runs == 1)
        freedom = borrow_spread(&after, &before);
    else if (after.runs > 1 && before.runs == 1)
        freedom = borrow_spread(&before, &after);
    else
        freedom = square(square(before.error_ns) + square(after.error_ns)) /
                  (square(square(before.error_ns)) / before.freedom +
                   square(square(after.error_ns)) / after.freedom);
    double t = (after.mean_ns - before.mean_ns) / hypot(before.error_ns, after.error_ns);
    change.p_value = student_two_sided_p(t, freedom);
    set_interval(&change, before, after, student_quantile(interval_end, freedom));
    return change;
}

double change_margin_pct(double before_se_pct, double after_se_pct, int64_t samples)
{
    double error_pct = hypot(before_se_pct, after_se_pct);
    if (samples < 2 || isnan(error_pct))
        return NAN;
    return student_quantile(interval_end, (double)samples - 1) * error_pct;
}

static int by_value(const void *left, const void *right)
{
    double a = **(double *const *)left, b = **(double *const *)right;
    return ORDER(a, b);
}

void significance_correct(double *p_values, size_t count)
{
    double **tested = NEW(double *, count);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(p_values[i]))
            tested[tests++] = &p_values[i];
    qsort(tested, tests, sizeof *tested, by_value);

    double least = 1;
    for (size_t rank = tests; rank > 0; rank--) {
        least = fmin(least, *tested[rank - 1] * (double)tests / (double)rank);
        *tested[rank - 1] = least;
    }
    free(tested);
}
