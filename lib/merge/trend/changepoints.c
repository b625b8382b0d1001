/* Penalised change points in the mean, by seeded binary segmentation (Kovacs and others, 2023).
 *
 * 1. A value far from the median of its neighbours is replaced by that median (Hampel's filter).
 * 2. The series is split where that lowers the squared error most, for as long as the gain is above
 *    the Schwarz penalty. Splits are sought in overlapping intervals of all sizes, so that a short
 *    stay at another level shows in a long series. One search takes O(n log n).
 * 3. Each split must then be large enough, last, and pass a t-test that is corrected for every
 *    position and series searched (Bonferroni). The weakest go, and the rest are tested again. */
#include "merge/trend/changepoints.h"

#include <math.h>
#include <string.h>

#include "stats/median.h"
#include "stats/student.h"

enum {
    OUTLIER_SIGMAS = 3,
    LONE_SIGMAS = 4,
    NOISE_REACH = 64,  /* a shift is tested against the noise of so many values on either side */
    USUAL_FREEDOM = 4, /* the weight of rules.usual_noise, in values */
};

struct filtered_series {
    const double *values;
    size_t count;
    const struct shift_rules *rules;
    double noise;
    double *sums;        /* of the first 0, 1, ... values, after step 1 */
    ARRAY(size_t) edges; /* 0, each split, and count */
};

double noise_of(const double *values, size_t count)
{
    const double normal_median_distance = 0.9539; /* between two values, in deviations */
    if (count < 2)
        return 0;
    double *distances = NEW(double, count - 1);
    for (size_t i = 1; i < count; i++)
        distances[i - 1] = fabs(values[i] - values[i - 1]);
    double noise = median_of(distances, count - 1) / normal_median_distance;
    free(distances);
    return noise;
}

/* The window narrows near the ends, so that a shorter stay there is no outlier. */
static double without_outlier(const struct filtered_series *series, size_t at)
{
    size_t to_end = MIN(at, series->count - 1 - at);
    size_t reach = (to_end < LASTING - 1 ? LASTING_AT_END : LASTING) - 1, width = 2 * reach + 1;
    double value = series->values[at], window[2 * LASTING - 1];
    if (series->count < width)
        return value;
    size_t first = MIN(at - MIN(at, reach), series->count - width);
    memcpy(window, series->values + first, width * sizeof *window);
    double median = median_of(window, width);
    return fabs(value - median) > OUTLIER_SIGMAS * series->noise ? median : value;
}

static struct filtered_series series_of(const double *values, size_t count,
                                        const struct shift_rules *rules)
{
    struct filtered_series series = {values, count, rules,
                                     fmax(noise_of(values, count), rules->least_noise),
                                     .sums = NEW(double, count + 1)};
    for (size_t i = 0; i < count; i++)
        series.sums[i + 1] = series.sums[i] + without_outlier(&series, i);
    ARRAY_PUSH(&series.edges, 0);
    return series;
}

static void series_free(struct filtered_series *series)
{
    free(series->sums);
    free(series->edges.items);
}

static double mean_of(const struct filtered_series *series, size_t first, size_t end)
{
    return (series->sums[end] - series->sums[first]) / (double)(end - first);
}

struct split {
    size_t at;
    double gain; /* in squared error */
};

static void find_better_split(const struct filtered_series *series, size_t first, size_t end,
                              struct split *best)
{
    double mean = mean_of(series, first, end), length = (double)(end - first);
    for (size_t at = first + LASTING_AT_END; at + LASTING_AT_END <= end; at++) {
        double left = (double)(at - first);
        double excess = series->sums[at] - series->sums[first] - left * mean;
        double gain = excess * excess * length, weight = left * (length - left);
        if (gain > best->gain * weight)
            *best = (struct split){at, gain / weight};
    }
}

/* Splits until no split pays, from left to right. */
static void segment(struct filtered_series *series)
{
    double penalty = 2 * log((double)series->count) * series->noise * series->noise;
    ARRAY(size_t) ends = {0};
    ARRAY_PUSH(&ends, series->count);
    while (ends.count) {
        size_t first = series->edges.items[series->edges.count - 1];
        size_t end = ends.items[ends.count - 1];
        struct split best = {0, penalty};
        for (size_t width = end - first; width >= (size_t)2 * LASTING_AT_END; width /= 2)
            for (size_t from = first; from + width / 2 < end; from += width / 2)
                find_better_split(series, from, MIN(from + width, end), &best);
        if (best.at) {
            ARRAY_PUSH(&ends, best.at);
        } else {
            ARRAY_PUSH(&series->edges, end);
            ends.count--;
        }
    }
    free(ends.items);
}

/* Whether a value, as it was measured, is plainly at the old level. */
static bool is_still_old(const struct filtered_series *series, size_t at, double before,
                         double after)
{
    double distance = fabs(series->values[at] - after);
    return distance > OUTLIER_SIGMAS * series->noise &&
           distance > fabs(series->values[at] - before);
}

/* Moves each split to the best position between its neighbours. In "old, outlier, old, new" the
 * filter takes the second old value for the outlier, so the split is moved past such values. */
static void refine_splits(struct filtered_series *series)
{
    size_t *edges = series->edges.items;
    for (size_t i = 1; i + 1 < series->edges.count; i++) {
        struct split best = {edges[i], 0};
        find_better_split(series, edges[i - 1], edges[i + 1], &best);
        double before = mean_of(series, edges[i - 1], best.at);
        double after = mean_of(series, best.at, edges[i + 1]);
        edges[i] = best.at;
        for (size_t at = best.at; at < best.at + 2 && at + LASTING_AT_END < edges[i + 1]; at++)
            if (is_still_old(series, at, before, after))
                edges[i] = at + 1;
    }
}

/* Whether enough values, as they were measured, are nearer to their own level than to the other. */
static bool lasts(const struct filtered_series *series, size_t first, size_t end, double own,
                  double other)
{
    size_t needed = first == 0 || end == series->count ? LASTING_AT_END : LASTING, found = 0;
    for (size_t i = first; i < end && found < needed; i++)
        found += fabs(series->values[i] - own) < fabs(series->values[i] - other);
    return found == needed;
}

/* The mean of values as they were measured, but brought to within the noise of the two levels. The
 * filter would make a stretch with many outliers look like a clean stay at their level. */
static double clipped_mean(const struct filtered_series *series, size_t first, size_t end,
                           const struct shift *shift)
{
    double margin = OUTLIER_SIGMAS * series->noise, sum = 0;
    double low = fmin(shift->before, shift->after) - margin;
    double high = fmax(shift->before, shift->after) + margin;
    for (size_t i = first; i < end; i++)
        sum += MAX(low, MIN(series->values[i], high));
    return sum / (double)(end - first);
}

struct variance {
    double value, freedom;
};

/* Outliers count here, up to the size of the shift: a place that often jumps so far for one run
 * will also do so three times in a row. A single outlier is left out. */
static struct variance variance_near(const struct filtered_series *series, size_t edge, double size)
{
    const size_t *edges = series->edges.items;
    size_t first = edges[edge] - MIN(edges[edge], NOISE_REACH);
    size_t end = MIN(edges[edge] + NOISE_REACH, series->count);
    double most = fmax(size, OUTLIER_SIGMAS * series->noise), freedom = (double)(end - first);
    double squares = 0, worst = 0;
    while (edges[edge] > first)
        edge--;
    for (; edges[edge] < end; edge++) {
        freedom--;
        double level = mean_of(series, edges[edge], edges[edge + 1]);
        for (size_t i = MAX(first, edges[edge]); i < MIN(end, edges[edge + 1]); i++) {
            double square = pow(fmin(fabs(series->values[i] - level), most), 2);
            squares += square;
            worst = fmax(worst, square);
        }
    }
    if (freedom > USUAL_FREEDOM &&
        worst > LONE_SIGMAS * LONE_SIGMAS * (squares - worst) / (freedom - 1)) {
        squares -= worst;
        freedom--;
    }
    const struct shift_rules *rules = series->rules;
    double own = fmax(squares / freedom, pow(rules->least_noise, 2));
    if (rules->usual_noise == 0)
        return (struct variance){own, freedom};
    freedom += USUAL_FREEDOM;
    return (struct variance){
        fmax(own, (squares + USUAL_FREEDOM * pow(rules->usual_noise, 2)) / freedom), freedom};
}

struct shift_test {
    struct shift shift;
    double t;
    bool is_real;
};

static struct shift_test test(const struct filtered_series *series, size_t edge, double positions)
{
    const struct shift_rules *rules = series->rules;
    size_t first = series->edges.items[edge - 1], at = series->edges.items[edge];
    size_t end = series->edges.items[edge + 1];
    struct shift shift = {at, mean_of(series, first, at), mean_of(series, at, end), 1};
    double size = fabs(shift.after - shift.before);
    struct variance variance = variance_near(series, edge, size);
    double clipped =
        clipped_mean(series, at, end, &shift) - clipped_mean(series, first, at, &shift);
    double t = fmin(size, fabs(clipped)) /
               sqrt(variance.value / (double)(at - first) + variance.value / (double)(end - at));
    /* Both ends of a short stay inside the series were free to choose. */
    if (at - first < end - at ? first > 0 : end < series->count)
        positions *= positions / 2;
    if (size >= rules->least_size && lasts(series, first, at, shift.before, shift.after) &&
        lasts(series, at, end, shift.after, shift.before))
        shift.p_value =
            fmin(student_two_sided_p(t, variance.freedom) * positions * rules->tests, 1);
    return (struct shift_test){shift, t, shift.p_value < rules->alpha};
}

/* Of two failing neighbours only the weaker goes, as the other may then pass. Returns whether all
 * were real. */
static bool keep_real(struct filtered_series *series, struct shifts *shifts)
{
    size_t count = series->edges.count - 2;
    struct shift_test *tests = NEW(struct shift_test, count);
    for (size_t i = 0; i < count; i++)
        tests[i] = test(series, i + 1, (double)(series->count - 2 * LASTING_AT_END + 1));
    shifts->count = 0;
    for (size_t i = 0; i < count; i++) {
        bool waits = (i > 0 && !tests[i - 1].is_real && tests[i - 1].t <= tests[i].t) ||
                     (i + 1 < count && !tests[i + 1].is_real && tests[i + 1].t < tests[i].t);
        if (tests[i].is_real || waits)
            ARRAY_PUSH(shifts, tests[i].shift);
    }
    free(tests);
    for (size_t i = 0; i < shifts->count; i++)
        series->edges.items[i + 1] = shifts->items[i].at;
    series->edges.items[shifts->count + 1] = series->count;
    series->edges.count = shifts->count + 2;
    return shifts->count == count;
}

void shifts_find(struct shifts *shifts, const double *values, size_t count,
                 const struct shift_rules *rules, double *levels)
{
    shifts->count = 0;
    if (count == 0)
        return;
    struct filtered_series series = series_of(values, count, rules);
    segment(&series);
    do
        refine_splits(&series);
    while (!keep_real(&series, shifts));
    const size_t *edges = series.edges.items;
    for (size_t edge = 0; levels && edge + 1 < series.edges.count; edge++)
        for (size_t i = edges[edge]; i < edges[edge + 1]; i++)
            levels[i] = mean_of(&series, edges[edge], edges[edge + 1]);
    series_free(&series);
}

bool shift_is_real(struct shift *shift, const double *values, size_t count,
                   const struct shift_rules *rules)
{
    if (shift->at < LASTING_AT_END || shift->at + LASTING_AT_END > count)
        return false;
    struct filtered_series series = series_of(values, count, rules);
    ARRAY_PUSH(&series.edges, shift->at);
    ARRAY_PUSH(&series.edges, count);
    struct shift_test result = test(&series, 1, 1);
    *shift = result.shift;
    series_free(&series);
    return result.is_real;
}
