/* The columns of STATS_FACTS: own times, and the noise from pass to pass.
 *
 * The launches of one pass through the model share a clock speed, a temperature and an input, so
 * they are not independent samples; passes come closer. A pass is a marked step or, without marks,
 * an outermost repetition. Passes may hold different work, so each is measured by its pace: the
 * time that its launches took, over the typical time of their places. */
#include <math.h>

#include "base/sort.h"
#include "stats/describe.h"
#include "stats/summary/internal.h"

enum { FULL_PACE = 1000000 }; /* a pace is a whole number, as describe_durations wants */

struct pass_time {
    double spent_ns, typical_ns;
};

struct passes {
    uint32_t *of_sample;     /* NO_ID for a launch in none */
    struct pass_time *times; /* all zero between uses */
    ARRAY(uint32_t) used;    /* the passes whose time is not zero */
};

static void find_own_times(struct summary *summary)
{
    struct idmap stream_ids = {0};
    ARRAY(int64_t) ends_ns = {0}; /* by stream */
    for (size_t i = 0; i < summary->samples.count; i++) {
        const struct summary_sample *sample = &summary->samples.items[i];
        struct summary_context context = summary_context(summary, sample);
        summary->timings[i].own_ns = sample->duration_ns;
        if (summary->lacks_starts || context.texts[CONTEXT_STREAM] == TEXT_NA)
            continue;
        uint32_t stream =
            idmap_number(&stream_ids, idmap_pair(context.device, context.texts[CONTEXT_STREAM]));
        while (stream >= ends_ns.count)
            ARRAY_PUSH(&ends_ns, sample->start_ns);
        int64_t from_ns = MAX(sample->start_ns, ends_ns.items[stream]);
        ends_ns.items[stream] = MAX(from_ns, sample->start_ns + sample->duration_ns);
        summary->timings[i].own_ns = ends_ns.items[stream] - from_ns;
    }
    free(ends_ns.items);
    idmap_free(&stream_ids);
}

/* Numbers the repetition around the launch's own or, if there is none, its own. */
static uint32_t outer_pass_of(const struct summary *summary, const struct summary_sample *sample,
                              struct intern *outer)
{
    struct summary_repetition in = summary_repetition(summary, sample->repetition);
    bool is_nested = in.parent != NA;
    int64_t key[] = {in.device, is_nested ? in.parent : in.cycle,
                     is_nested ? in.parent_rep : in.rep};
    return in.cycle == 0 ? NO_ID : INTERN_VALUE(outer, key);
}

static struct passes find_passes(const struct summary *summary)
{
    struct passes passes = {.of_sample = NEW(uint32_t, summary->samples.count)};
    struct intern outer = {0};
    bool has_steps = intern_count(&summary->steps) > 0;
    for (size_t i = 0; i < summary->samples.count; i++) {
        const struct summary_sample *sample = &summary->samples.items[i];
        passes.of_sample[i] = has_steps ? sample->step : outer_pass_of(summary, sample, &outer);
    }
    passes.times = NEW(struct pass_time, intern_count(has_steps ? &summary->steps : &outer));
    intern_free(&outer);
    return passes;
}

static void add_to_pass(struct passes *passes, uint32_t sample, int64_t spent_ns, double typical_ns)
{
    uint32_t pass = passes->of_sample[sample];
    if (pass == NO_ID || !(typical_ns > 0))
        return;
    if (passes->times[pass].typical_ns == 0)
        ARRAY_PUSH(&passes->used, pass);
    passes->times[pass].spent_ns += (double)spent_ns;
    passes->times[pass].typical_ns += typical_ns;
}

/* Sums up the paces of the passes that were added to, and forgets them. */
static struct stats_row take_paces(struct passes *passes)
{
    const double highest_pace = 1000;
    struct stats_row paces = stats_row_empty();
    int64_t *values = NEW(int64_t, passes->used.count);
    for (size_t i = 0; i < passes->used.count; i++) {
        struct pass_time *time = &passes->times[passes->used.items[i]];
        values[i] = llround(FULL_PACE * fmin(time->spent_ns / time->typical_ns, highest_pace));
        *time = (struct pass_time){0};
    }
    sort_int64(values, passes->used.count);
    if (passes->used.count)
        describe_durations(&paces, values, passes->used.count, 0);
    passes->used.count = 0;
    free(values);
    return paces;
}

static double trimmed_error_pct(struct stats_row paces)
{
    return paces.trimmed_se_ns == NA ? NAN : 100.0 * (double)paces.trimmed_se_ns / FULL_PACE;
}

/* The wall time is a plain sum, pauses included, so its error is that of the plain mean. */
static double plain_error_pct(struct stats_row paces)
{
    if (paces.trimmed_se_ns == NA)
        return NAN;
    return 100.0 * (double)paces.stddev_ns / sqrt((double)paces.count) / FULL_PACE;
}

static void set_own_times(const struct summary *summary, const uint32_t *members, size_t count,
                          struct stats_row *row)
{
    int64_t *own_ns = NEW(int64_t, count);
    for (size_t i = 0; i < count; i++)
        own_ns[i] = summary->timings[members[i]].own_ns;
    sort_int64(own_ns, count);
    struct stats_row own;
    describe_durations(&own, own_ns, count, row->tick_ns);
    row->own_total_ns = own.total_ns;
    row->own_trimmed_ns = own.trimmed_ns;
    row->own_se_ns = own.trimmed_se_ns;
    free(own_ns);
}

static int64_t count_devices(const struct summary *summary)
{
    int64_t count = 0;
    for (uint32_t device = 0; device < intern_count(&summary->devices); device++)
        count += !summary->is_minor_device[device];
    return count;
}

/* Returns a row with the columns that are the same throughout the table. */
static struct stats_row find_totals(struct summary *summary, struct passes *passes,
                                    const struct stats_row *rows)
{
    const struct summary_sample *samples = summary->samples.items;
    struct stats_row totals = {.devices = count_devices(summary)};
    for (uint32_t i = 0; i < summary->samples.count; i++)
        if (!samples[i].skipped && summary->activities[samples[i].context] == ACTIVITY_COMPUTATION)
            add_to_pass(passes, i, summary->timings[i].own_ns,
                        (double)rows[samples[i].group].own_trimmed_ns);
    struct stats_row paces = take_paces(passes);
    totals.passes = paces.count;
    totals.total_se_pct = trimmed_error_pct(paces);

    for (uint32_t i = 0; i < summary->samples.count && !summary->lacks_starts; i++) {
        const struct stats_row *row = &rows[samples[i].group];
        if (!samples[i].skipped)
            add_to_pass(passes, i, summary->timings[i].exposed_ns + summary->timings[i].idle_ns,
                        (double)(row->exposed_ns + row->idle_ns) / (double)row->count);
    }
    totals.wall_se_pct = plain_error_pct(take_paces(passes));
    return totals;
}

void summary_add_facts(struct summary *summary, const struct summary_grouping *grouping,
                       int64_t tick_ns, struct stats_row *rows)
{
    find_own_times(summary);
    struct passes passes = find_passes(summary);
    for (size_t group = 0; group < grouping->group_count; group++) {
        const uint32_t *members = grouping->members + grouping->first[group];
        size_t count = grouping->first[group + 1] - grouping->first[group];
        struct stats_row *row = &rows[group];
        if (count == 0)
            continue;
        row->tick_ns = tick_ns;
        row->kind = row->kind.len ? row->kind : STR("kernel");
        set_own_times(summary, members, count, row);
        for (size_t i = 0; i < count; i++)
            add_to_pass(&passes, members[i], summary->timings[members[i]].own_ns,
                        (double)row->own_trimmed_ns);
        row->step_se_pct = trimmed_error_pct(take_paces(&passes));
    }
    struct stats_row totals = find_totals(summary, &passes, rows);
    for (size_t group = 0; group < grouping->group_count; group++) {
        rows[group].devices = totals.devices;
        rows[group].passes = totals.passes;
        rows[group].total_se_pct = totals.total_se_pct;
        rows[group].wall_se_pct = totals.wall_se_pct;
    }
    free(passes.of_sample);
    free(passes.times);
    free(passes.used.items);
}
