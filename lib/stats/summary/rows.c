/* From samples to the rows of a stats table. */
#include <math.h>

#include "base/sort.h"
#include "stats/describe.h"
#include "stats/summary/internal.h"

/* A row's texts: those of the context's columns, then these. */
enum { RANGE = CONTEXT_COLUMNS, FAMILY, SHORT_NAME, TEXT_FIELDS };

struct cycle_totals {
    int64_t total_ns, reps;
};

struct row_maker {
    struct summary *summary;
    struct stats_table *stats;
    uint32_t *members; /* the samples that are not skipped, group after group */
    size_t *first;     /* where each group starts in members, and where the last ends */
    int64_t total_ns, tick_ns;
    struct cycle_totals *cycles; /* by their number in summary->cycles */
    uint32_t *votes;             /* by text; all zero between counts */
};

static const struct summary_sample *member(const struct row_maker *maker, size_t position)
{
    return &maker->summary->samples.items[maker->members[position]];
}

static void sort_by_group(struct row_maker *maker, size_t group_count)
{
    const struct summary_sample *samples = maker->summary->samples.items;
    size_t count = maker->summary->samples.count;
    size_t *next = NEW(size_t, group_count + 2);
    for (size_t i = 0; i < count; i++)
        next[samples[i].group + 2] += !samples[i].skipped;
    for (size_t group = 2; group < group_count + 2; group++)
        next[group] += next[group - 1];
    maker->members = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        if (!samples[i].skipped)
            maker->members[next[samples[i].group + 1]++] = (uint32_t)i;
    maker->first = next;
}

static int64_t find_tick_ns(const struct summary *summary)
{
    enum { ENOUGH = 1 << 14 };
    size_t count = MIN(summary->samples.count, ENOUGH);
    int64_t *durations_ns = NEW(int64_t, count);
    for (size_t i = 0; i < count; i++)
        durations_ns[i] = summary->samples.items[i].duration_ns;
    sort_int64(durations_ns, count);
    int64_t tick_ns = describe_clock_tick_ns(durations_ns, count);
    free(durations_ns);
    return tick_ns;
}

static void count_cycles(struct row_maker *maker)
{
    struct summary *summary = maker->summary;
    uint32_t repetition_count = (uint32_t)summary->repetitions.firsts.count;
    int64_t *launches = NEW(int64_t, repetition_count), *spent_ns = NEW(int64_t, repetition_count);
    for (size_t i = 0; i < summary->samples.count; i++) {
        const struct summary_sample *sample = &summary->samples.items[i];
        if (sample->skipped)
            continue;
        launches[sample->repetition]++;
        spent_ns[sample->repetition] += sample->duration_ns;
    }
    maker->cycles = NEW(struct cycle_totals, summary->cycles.count + repetition_count);
    for (uint32_t id = 0; id < repetition_count; id++) {
        uint32_t cycle =
            idmap_number(&summary->cycles, (uint64_t)summary_repetition(summary, id).cycle);
        maker->total_ns += spent_ns[id];
        maker->cycles[cycle].total_ns += spent_ns[id];
        if (cycle < summary->places.count)
            maker->cycles[cycle].reps +=
                repetitions_counted(launches[id], summary->places.items[cycle]);
    }
    free(launches);
    free(spent_ns);
}

/* As with repetitions, a step at the edge of a device's recording counts if it holds half as many
 * launches as the one beside it. */
static int64_t count_steps(const struct summary *summary)
{
    uint32_t count = intern_count(&summary->steps);
    struct seen_step {
        int64_t launches;
        bool is_minor;
        struct seen_step *before, *after;
    } *steps = NEW(struct seen_step, count);
    struct idmap latest = {0}; /* each device's step */
    for (size_t i = 0; i < summary->samples.count; i++) {
        const struct summary_sample *sample = &summary->samples.items[i];
        if (sample->skipped || sample->step == NO_ID ||
            summary->activities[sample->context] == ACTIVITY_COPY || steps[sample->step].launches++)
            continue;
        struct summary_step step;
        INTERN_RECALL(&summary->steps, sample->step, &step);
        steps[sample->step].is_minor = summary->is_minor_device[step.device];
        uint32_t before = idmap_get(&latest, step.device);
        idmap_put(&latest, step.device, sample->step);
        if (before != NO_ID) {
            steps[sample->step].before = &steps[before];
            steps[before].after = &steps[sample->step];
        }
    }
    int64_t whole = 0;
    for (const struct seen_step *step = steps; step < steps + count; step++) {
        const struct seen_step *beside = !step->before  ? step->after
                                         : !step->after ? step->before
                                                        : NULL;
        whole +=
            step->launches && !step->is_minor && !(beside && 2 * step->launches < beside->launches);
    }
    free(steps);
    idmap_free(&latest);
    return whole ? whole : NA;
}

static void texts_of(struct summary *summary, const struct summary_sample *sample,
                     uint32_t texts[TEXT_FIELDS])
{
    struct summary_context context = summary_context(summary, sample);
    struct summary_kernel_facts facts = summary->facts.items[context.texts[CONTEXT_NAME]];
    memcpy(texts, context.texts, sizeof context.texts);
    texts[RANGE] = sample->range;
    texts[FAMILY] = facts.family;
    texts[SHORT_NAME] = facts.short_name;
}

/* The known value that most of a group's launches have; of equals, the first to get there. NCCL
 * gives a few long all-reduces the name of many short broadcasts, so a collective that is far
 * shorter than the row's mean has no vote. */
static uint32_t commonest(struct row_maker *maker, size_t group, int field, int64_t mean_ns)
{
    enum { FAR_SHORTER = 10 };
    uint32_t best = TEXT_NA, texts[TEXT_FIELDS];
    for (size_t i = maker->first[group]; i < maker->first[group + 1]; i++) {
        const struct summary_sample *sample = member(maker, i);
        if (maker->summary->activities[sample->context] == ACTIVITY_COMMUNICATION &&
            sample->duration_ns < mean_ns / FAR_SHORTER)
            continue;
        texts_of(maker->summary, sample, texts);
        if (texts[field] != TEXT_NA && ++maker->votes[texts[field]] > maker->votes[best])
            best = texts[field];
    }
    for (size_t i = maker->first[group]; i < maker->first[group + 1]; i++) {
        texts_of(maker->summary, member(maker, i), texts);
        maker->votes[texts[field]] = 0;
    }
    return best;
}

static struct str kept_text(struct row_maker *maker, uint32_t text)
{
    return intern_keep(&maker->stats->texts, intern_text(maker->summary->texts, text));
}

/* A row of several kernels is named after none of them. */
static void set_texts(struct row_maker *maker, size_t group, struct stats_row *row)
{
    struct str *fields[TEXT_FIELDS] = {
        [RANGE] = &row->range, [FAMILY] = &row->family, [SHORT_NAME] = &row->short_name};
    for (int i = 0; i < CONTEXT_COLUMNS; i++)
        if (maker->summary->context_fields[i] >= 0)
            fields[i] = stats_member(row, maker->summary->context_fields[i]);
    const struct summary_sample *first = member(maker, maker->first[group]);
    uint32_t texts[TEXT_FIELDS], others[TEXT_FIELDS];
    bool varies[TEXT_FIELDS] = {false};
    texts_of(maker->summary, first, texts);
    for (size_t i = maker->first[group]; i < maker->first[group + 1]; i++) {
        const struct summary_sample *sample = member(maker, i);
        varies[RANGE] |= sample->range != first->range;
        if (sample->context == first->context)
            continue;
        texts_of(maker->summary, sample, others);
        for (int field = 0; field < TEXT_FIELDS; field++)
            varies[field] |= others[field] != texts[field];
    }
    for (int field = 0; field < TEXT_FIELDS; field++) {
        if (!fields[field])
            continue;
        if (varies[field])
            texts[field] = field == CONTEXT_NAME || field >= FAMILY
                               ? TEXT_NA
                               : commonest(maker, group, field, row->avg_ns);
        *fields[field] = kept_text(maker, texts[field]);
    }
}

static void set_times(struct row_maker *maker, size_t group, struct stats_row *row)
{
    size_t first = maker->first[group], count = maker->first[group + 1] - first;
    int64_t *durations_ns = NEW(int64_t, count);
    const struct summary_sample *slowest = member(maker, first);
    for (size_t i = 0; i < count; i++) {
        const struct summary_sample *sample = member(maker, first + i);
        durations_ns[i] = sample->duration_ns;
        slowest = sample->duration_ns > slowest->duration_ns ? sample : slowest;
    }
    sort_int64(durations_ns, count);
    describe_durations(row, durations_ns, count, maker->tick_ns);
    row->max_dispatch = slowest->dispatch;
    row->pct_of_trace = 100 * (double)row->total_ns / (double)maker->total_ns;
    free(durations_ns);
}

/* What is known of a row's cycle, if all its launches are in one. A cycle that also runs outside
 * its parent is still that parent's. */
static void set_cycle(struct row_maker *maker, size_t group, struct stats_row *row)
{
    struct summary *summary = maker->summary;
    int64_t cycle = NA, parent = NA;
    for (size_t i = maker->first[group]; i < maker->first[group + 1]; i++) {
        struct summary_repetition in = summary_repetition(summary, member(maker, i)->repetition);
        if (cycle != NA && cycle != in.cycle)
            return;
        cycle = in.cycle;
        parent = parent == NA ? in.parent : parent;
    }
    const struct cycle_totals *totals =
        &maker->cycles[idmap_get(&summary->cycles, (uint64_t)cycle)];
    row->cycle = cycle;
    row->parent = parent;
    row->pct_of_cycle = 100 * (double)row->total_ns / (double)totals->total_ns;
    row->reps = cycle && summary->index >= 0 ? totals->reps : NA;
}

static void set_keys(struct row_maker *maker, uint32_t group, struct stats_row *row)
{
    const struct stats_layout *layout = &maker->stats->layout;
    struct summary_group keys;
    INTERN_RECALL(&maker->summary->groups, group, &keys);
    if (layout->by_place)
        row->index = row->cycle ? (int64_t)keys.keys[1] : NA;
    for (size_t i = 0; !layout->by_place && i < layout->key_count; i++)
        row->keys[i] = kept_text(maker, keys.keys[i]);
}

void summary_make_rows(struct summary *summary, struct stats_table *stats)
{
    uint32_t group_count = intern_count(&summary->groups);
    struct row_maker maker = {summary, stats, .tick_ns = find_tick_ns(summary)};
    maker.votes = NEW(uint32_t, intern_count(summary->texts));
    sort_by_group(&maker, group_count);
    count_cycles(&maker);

    struct stats_row blank = stats_row_empty(), *rows = ARRAY_RESERVE(&stats->rows, group_count);
    blank.exposed_ns = blank.idle_ns = summary->lacks_starts ? NA : 0;
    blank.runs = 1;
    for (uint32_t group = 0; group < group_count; group++)
        rows[group] = blank;
    if (summary->layout.extras & (STATS_FACTS | STATS_WAITS))
        summary->timings = NEW(struct summary_timing, summary->samples.count);
    if (!summary->lacks_starts)
        summary_share_wall_time(summary, rows);
    int64_t steps = count_steps(summary);
    for (uint32_t group = 0; group < group_count; group++) {
        if (maker.first[group] == maker.first[group + 1])
            continue;
        rows[group].steps = steps;
        set_times(&maker, group, &rows[group]);
        set_texts(&maker, group, &rows[group]);
        set_cycle(&maker, group, &rows[group]);
        set_keys(&maker, group, &rows[group]);
    }
    struct summary_grouping grouping = {maker.members, maker.first, group_count};
    if (summary->layout.extras & STATS_FACTS)
        summary_add_facts(summary, &grouping, maker.tick_ns, rows);
    if (summary->layout.extras & STATS_WAITS)
        summary_add_waits(summary, rows, &stats->texts);
    if (summary->layout.extras & STATS_WORK)
        summary_add_rates(summary, &grouping, rows, &stats->texts);
    for (uint32_t group = 0; group < group_count; group++)
        if (maker.first[group] < maker.first[group + 1])
            rows[stats->rows.count++] = rows[group];
    stats_table_sort(stats);
    free(maker.members);
    free(maker.first);
    free(maker.cycles);
    free(maker.votes);
}
