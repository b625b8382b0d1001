#include "stats/describe.h"

#include <math.h>

static int64_t rounded_mean(int64_t sum, size_t count)
{
    return (sum + (int64_t)(count / 2)) / (int64_t)count;
}

static int64_t sum_of(const int64_t *values, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* Between the two nearest values in a straight line, as NumPy and R do by default. */
static int64_t percentile(const int64_t *sorted, size_t count, size_t percent)
{
    size_t below = (count - 1) * percent / 100, hundredths = (count - 1) * percent % 100;
    if (hundredths == 0)
        return sorted[below];
    double gap = (double)(sorted[below + 1] - sorted[below]);
    return sorted[below] + llround(gap * (double)hundredths / 100);
}

/* The sum of squared deviations, once the `cut` values at each end are moved in to the next. */
static double winsorised_squares(const int64_t *sorted, size_t count, size_t cut)
{
    int64_t low = sorted[cut], high = sorted[count - 1 - cut];
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += (double)(MIN(MAX(sorted[i], low), high) - low);
    mean /= (double)count;
    for (size_t i = 0; i < count; i++) {
        double deviation = (double)(MIN(MAX(sorted[i], low), high) - low) - mean;
        squares += deviation * deviation;
    }
    return squares;
}

void describe_durations(struct stats_row *row, const int64_t *sorted_ns, size_t count,
                        int64_t tick_ns)
{
    size_t cut = describe_trimmed_at_each_end(count), kept = count - 2 * cut;
    row->count = (int64_t)count;
    row->total_ns = sum_of(sorted_ns, count);
    row->avg_ns = rounded_mean(row->total_ns, count);
    row->min_ns = sorted_ns[0];
    row->max_ns = sorted_ns[count - 1];
    row->median_ns = percentile(sorted_ns, count, 50);
    row->p95_ns = percentile(sorted_ns, count, 95);
    row->trimmed_ns = rounded_mean(sum_of(sorted_ns + cut, kept), kept);
    row->stddev_ns = row->trimmed_se_ns = NA;
    if (count > 1)
        row->stddev_ns =
            llround(sqrt(winsorised_squares(sorted_ns, count, 0) / (double)(count - 1)));
    if (count >= FEWEST_FOR_ERROR) {
        /* Launches that all read the same may be half a tick from the truth, however many. */
        double squares = winsorised_squares(sorted_ns, count, cut);
        int64_t yuen_ns = llround(sqrt(squares / ((double)kept * (double)(kept - 1))));
        row->trimmed_se_ns = MAX(yuen_ns, (tick_ns + 1) / 2);
    }
}

/* Profilers scale the GPU's clock to the host's, so durations lie near multiples of the tick,
 * not on them, and drift off as they grow. The gaps between neighbours still show it. */
static bool counts_in(int64_t tick_ns, const int64_t *sorted_ns, size_t count)
{
    enum { JITTER_NS = 2, WIDEST_TICKS = 8, LEAST_GAPS = 6 };
    size_t gaps = 0, fitting = 0;
    int64_t last_ns = sorted_ns[0];
    for (size_t i = 1; i < count; i++) {
        int64_t gap_ns = sorted_ns[i] - last_ns;
        if (gap_ns <= JITTER_NS)
            continue;
        last_ns = sorted_ns[i];
        if (gap_ns > WIDEST_TICKS * tick_ns)
            continue;
        gaps++;
        fitting += (gap_ns + JITTER_NS) % tick_ns <= JITTER_NS + JITTER_NS;
    }
    return gaps >= LEAST_GAPS && fitting * 5 >= gaps * 4;
}

int64_t describe_clock_tick_ns(const int64_t *sorted_ns, size_t count)
{
    /* NVIDIA's timer before and since Hopper, whole microseconds, and AMD's 25 MHz. */
    static const int64_t usual_ns[] = {1024, 1000, 40, 32};
    size_t whole = 0;
    while (whole < count && sorted_ns[whole] % 1000 == 0)
        whole++;
    if (whole == count)
        return 1000;
    for (size_t i = 0; i < COUNT_OF(usual_ns); i++)
        if (counts_in(usual_ns[i], sorted_ns, count))
            return usual_ns[i];
    return 1;
}
