/* Every check works on pace: the time that some launches took, over the sum of their places'
 * medians. Pace is 1 for usual work, whichever kernels a repetition holds or lacks.
 *
 * A pass is one run through a cycle's repetitions, such as the layers of one step. A slow layer has
 * a high median pace over the passes, so a single stall does not make one. Warm-up is a high pace
 * in the first passes, and drift a pace that differs between the first third and the last.
 *
 * A finding has to be large, to exceed the scatter of the other samples, and to cost at least
 * MIN_COST of the run. */
#include "stats/anomaly.h"

#include <math.h>

#include "base/sort.h"
#include "stats/median.h"

static const double MIN_CHANGE = 0.05;
static const double MIN_WARM_UP = 0.10;
static const double MIN_SCATTERS = 8;    /* in median absolute deviations: over five sigma */
static const double MIN_COST = 0.002;    /* of the run's kernel time */
static const double MIN_CYCLE = 0.05;    /* likewise */
static const double MIN_PAUSE = 0.10;    /* of the wall time */
static const double PAUSE_OVER_NEXT = 3; /* times the second longest */

enum { MIN_LAYERS = 4, MIN_PASSES = 3, MIN_FOR_DRIFT = 6 };

struct sample { /* a repetition, a pass or a layer */
    double pace, usual_ns;
    const struct history_repetition *repetition; /* itself, a pass's first, a layer's median */
    size_t repetitions;
};

struct series {
    struct sample *items;
    size_t count, capacity;
};

struct level {
    double median, scatter;
};

static struct level level_of(const struct sample *samples, size_t count)
{
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = samples[i].pace;
    struct level level = {.median = lower_median_of(values, count)};
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - level.median);
    level.scatter = lower_median_of(values, count);
    free(values);
    return level;
}

static bool stands_out(double pace, struct level level, double min_change)
{
    double excess = pace - level.median;
    return level.median > 0 && excess >= min_change * level.median &&
           excess > MIN_SCATTERS * level.scatter;
}

/* The repetitions that hold at least half of the cycle's usual time. */
static struct series whole_repetitions(const struct history_track *track)
{
    double longest_ns = 0;
    for (size_t i = 0; i < track->repetitions.count; i++)
        longest_ns = fmax(longest_ns, track->repetitions.items[i].usual_ns);
    struct series series = {0};
    for (size_t i = 0; i < track->repetitions.count; i++) {
        const struct history_repetition *one = &track->repetitions.items[i];
        if (one->usual_ns > longest_ns / 2)
            ARRAY_PUSH(&series,
                       (struct sample){one->spent_ns / one->usual_ns, one->usual_ns, one, 1});
    }
    return series;
}

static struct series passes_of(const struct series *repetitions)
{
    struct series passes = {0};
    for (size_t i = 0; i < repetitions->count; i++) {
        const struct sample *one = &repetitions->items[i];
        if (i == 0 || one->repetition->pass != one[-1].repetition->pass)
            ARRAY_PUSH(&passes, (struct sample){.repetition = one->repetition});
        struct sample *pass = &passes.items[passes.count - 1];
        pass->usual_ns += one->usual_ns;
        pass->pace += (one->pace - pass->pace) * one->usual_ns / pass->usual_ns;
        pass->repetitions++;
    }
    return passes;
}

/* Takes out what all the layers of a pass share, such as drift. */
static void remove_pass_paces(struct series *repetitions, const struct series *passes)
{
    struct sample *next = repetitions->items;
    for (size_t i = 0; i < passes->count; i++) {
        size_t count = passes->items[i].repetitions;
        double median = level_of(next, count).median;
        for (; count > 0; count--, next++)
            next->pace /= median > 0 ? median : 1;
    }
}

static int compare_by_layer(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    if (a->repetition->rep != b->repetition->rep)
        return ORDER(a->repetition->rep, b->repetition->rep);
    if (a->pace != b->pace)
        return ORDER(a->pace, b->pace);
    return ORDER(a->repetition, b->repetition);
}

/* Reorders the repetitions, and returns each layer's median one. */
static struct series layers_of(struct sample *repetitions, size_t count)
{
    qsort(repetitions, count, sizeof *repetitions, compare_by_layer);
    struct series layers = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               repetitions[end].repetition->rep == repetitions[first].repetition->rep)
            end++;
        struct sample layer = repetitions[first + (end - first - 1) / 2];
        layer.repetitions = end - first;
        ARRAY_PUSH(&layers, layer);
    }
    return layers;
}

static void blame_launch(struct anomaly_layer *found, const struct history *history,
                         const struct history_repetition *repetition)
{
    double most_ns = -INFINITY;
    for (uint32_t at = repetition->first; at != NO_ID; at = history->launches.items[at].next) {
        const struct history_launch *launch = &history->launches.items[at];
        const struct history_place *place = &history->places.items[launch->place];
        double excess_ns = (double)launch->duration_ns - place->median_ns;
        if (excess_ns > most_ns && !place->is_collective) {
            most_ns = excess_ns;
            found->dispatch = launch->dispatch;
            found->short_name = place->short_name;
        }
    }
}

static struct anomaly_layer find_slow_layer(const struct history *history,
                                            struct sample *repetitions, size_t count, size_t passes)
{
    struct series layers = layers_of(repetitions, count);
    struct level level = level_of(layers.items, layers.count);
    struct anomaly_layer found = {.of = layers.count};
    size_t slow = 0;
    for (size_t i = 0; i < layers.count; i++) {
        const struct sample *layer = &layers.items[i];
        if (2 * layer->repetitions < passes || !stands_out(layer->pace, level, MIN_CHANGE))
            continue;
        slow++;
        double cost_ns =
            (layer->pace - level.median) * layer->usual_ns * (double)layer->repetitions;
        if (cost_ns > found.cost_ns) {
            found.cost_ns = cost_ns;
            found.rep = layer->repetition->rep;
            found.passes = layer->repetitions;
            found.change_pct = 100 * (layer->pace / level.median - 1);
            blame_launch(&found, history, layer->repetition);
        }
    }
    free(layers.items);
    if (slow == 0 || MIN_LAYERS * slow > found.of) /* so many slow layers are by design */
        return (struct anomaly_layer){0};
    found.others = slow - 1;
    return found;
}

static struct anomaly_stretch find_warm_up(const struct series *series)
{
    struct anomaly_stretch found = {.of = series->count};
    if (series->count < MIN_PASSES)
        return found;
    size_t most = series->count / 3;
    struct level level = level_of(series->items + most, series->count - most);
    double usual_ns = 0;
    while (stands_out(series->items[found.count].pace, level, MIN_WARM_UP)) {
        if (found.count == most) /* too long for warm-up: this is drift */
            return (struct anomaly_stretch){0};
        const struct sample *slow = &series->items[found.count++];
        found.cost_ns += (slow->pace - level.median) * slow->usual_ns;
        found.repetitions += slow->repetitions;
        usual_ns += level.median * slow->usual_ns;
        found.change_pct = 100 * found.cost_ns / usual_ns;
    }
    return found;
}

/* The scatter about a smooth course, from each sample's distance to the mean of its neighbours. */
static double roughness(const struct sample *samples, size_t count)
{
    double *distances = NEW(double, count - 2);
    for (size_t i = 0; i + 2 < count; i++)
        distances[i] = fabs(samples[i + 1].pace - (samples[i].pace + samples[i + 2].pace) / 2);
    double median = lower_median_of(distances, count - 2);
    free(distances);
    return median;
}

static struct anomaly_stretch find_drift(const struct sample *samples, size_t count)
{
    if (count < MIN_FOR_DRIFT)
        return (struct anomaly_stretch){0};
    size_t third = count / 3;
    double first = level_of(samples, third).median;
    double last = level_of(samples + count - third, third).median;
    struct level lower = {fmin(first, last), roughness(samples, count) / sqrt((double)third)};
    if (!stands_out(fmax(first, last), lower, MIN_CHANGE))
        return (struct anomaly_stretch){0};
    struct anomaly_stretch found = {
        .count = third, .of = count, .change_pct = 100 * (last / first - 1)};
    for (size_t i = count - third; i < count; i++) {
        found.cost_ns += fabs(last - first) * samples[i].usual_ns;
        found.repetitions += samples[i].repetitions;
    }
    return found;
}

static bool outweighs(const struct history *history, double cost_ns, double so_far_ns)
{
    return cost_ns > so_far_ns && cost_ns >= MIN_COST * history->total_ns;
}

static void check_paces(struct anomalies *all, const struct history *history,
                        const struct history_track *track)
{
    int64_t cycle = history->cycles.items[track->cycle].number;
    struct series repetitions = whole_repetitions(track), passes = passes_of(&repetitions);
    const struct series *course = passes.count >= MIN_PASSES ? &passes : &repetitions;

    struct anomaly_stretch warm_up = find_warm_up(course), drift = {0};
    if (course->count)
        drift = find_drift(course->items + warm_up.count, course->count - warm_up.count);
    warm_up.cycle = drift.cycle = cycle;
    warm_up.over_passes = drift.over_passes = course == &passes;
    if (outweighs(history, warm_up.cost_ns, all->warm_up.cost_ns))
        all->warm_up = warm_up;
    if (outweighs(history, drift.cost_ns, all->drift.cost_ns))
        all->drift = drift;

    /* A pass that the start of the recording cut numbers its layers wrongly. */
    bool first_is_cut =
        passes.count > 1 && passes.items[0].repetitions < passes.items[1].repetitions;
    size_t skipped = MAX(first_is_cut ? passes.items[0].repetitions : 0, warm_up.repetitions);
    size_t passes_skipped = MAX(first_is_cut, warm_up.over_passes ? warm_up.count : 0);
    if (repetitions.count - skipped >= MIN_LAYERS) {
        remove_pass_paces(&repetitions, &passes);
        struct anomaly_layer layer =
            find_slow_layer(history, repetitions.items + skipped, repetitions.count - skipped,
                            passes.count - passes_skipped);
        layer.cycle = cycle;
        layer.of += passes.count == 1 ? skipped : 0;
        if (outweighs(history, layer.cost_ns, all->slow_layer.cost_ns))
            all->slow_layer = layer;
    }
    free(repetitions.items);
    free(passes.items);
}

struct device_gaps {
    bool has_kernels;
    double first_ns, last_ns; /* its wall time, from its first kernel to its last */
    double busy_until_ns, longest_ns, second_ns;
    uint32_t dispatch;
};

/* A launch without a dispatch is a copy, unless none has one. */
static void find_wall_times(struct device_gaps *devices, const struct history *history)
{
    const struct history_launch *launches = history->launches.items;
    bool has_dispatches = false;
    for (size_t i = 0; i < history->launches.count; i++)
        has_dispatches |= launches[i].dispatch != NO_ID;
    for (size_t i = 0; i < history->launches.count; i++) {
        if (launches[i].start_ns == NA || (has_dispatches && launches[i].dispatch == NO_ID))
            continue;
        struct device_gaps *gaps = &devices[launches[i].device];
        double start_ns = (double)launches[i].start_ns;
        if (!gaps->has_kernels)
            *gaps = (struct device_gaps){.has_kernels = true,
                                         .first_ns = start_ns,
                                         .last_ns = start_ns,
                                         .busy_until_ns = start_ns,
                                         .dispatch = NO_ID};
        gaps->last_ns = fmax(gaps->last_ns, start_ns + (double)launches[i].duration_ns);
    }
}

static void add_gap(struct device_gaps *gaps, const struct history_launch *launch)
{
    double start_ns = (double)launch->start_ns;
    if (!gaps->has_kernels || start_ns > gaps->last_ns)
        return;
    double gap_ns = start_ns - gaps->busy_until_ns;
    gaps->second_ns = fmax(gaps->second_ns, fmin(gap_ns, gaps->longest_ns));
    if (gap_ns > gaps->longest_ns) {
        gaps->longest_ns = gap_ns;
        gaps->dispatch = launch->dispatch;
    }
    gaps->busy_until_ns = fmax(gaps->busy_until_ns, start_ns + (double)launch->duration_ns);
}

static struct anomaly_pause find_pause(const struct history *history)
{
    struct device_gaps *devices = NEW(struct device_gaps, intern_count(&history->devices));
    find_wall_times(devices, history);
    for (size_t i = 0; i < history->launches.count; i++)
        if (history->launches.items[i].start_ns != NA)
            add_gap(&devices[history->launches.items[i].device], &history->launches.items[i]);

    struct anomaly_pause found = {0};
    for (uint32_t i = 0; i < intern_count(&history->devices); i++) {
        const struct device_gaps *gaps = &devices[i];
        double wall_ns = gaps->last_ns - gaps->first_ns;
        if (gaps->longest_ns > found.cost_ns && gaps->longest_ns >= MIN_PAUSE * wall_ns &&
            gaps->longest_ns >= PAUSE_OVER_NEXT * gaps->second_ns)
            found = (struct anomaly_pause){gaps->longest_ns, 100 * gaps->longest_ns / wall_ns,
                                           gaps->dispatch};
    }
    free(devices);
    return found;
}

struct anomalies anomalies_find(const struct history *history)
{
    struct anomalies all = {.pause = find_pause(history)};
    for (size_t i = 0; i < history->tracks.count; i++) {
        const struct history_track *track = &history->tracks.items[i];
        if (history->cycles.items[track->cycle].total_ns < MIN_CYCLE * history->total_ns)
            continue;
        struct anomaly_slip slip = anomaly_find_slip(history, track);
        if (slip.count == 0)
            check_paces(&all, history, track);
        else if (slip.cost_ns > all.slip.cost_ns)
            all.slip = slip;
    }
    return all;
}
