/* From a table's row to a sample. */
#include <inttypes.h>
#include <math.h>

#include "stats/summary/internal.h"

static const int64_t most_ns = INT64_C(1) << 60; /* 36 years */

struct summary_kernel_facts summary_facts(struct summary *summary, uint32_t name)
{
    while (summary->facts.count <= name)
        ARRAY_PUSH(&summary->facts, (struct summary_kernel_facts){NO_ID, NO_ID});
    struct summary_kernel_facts *facts = &summary->facts.items[name];
    if (facts->family == NO_ID) {
        struct str text = intern_text(summary->texts, name);
        struct strbuf short_name = {0};
        kernel_short_name(&short_name, summary->rules, text);
        facts->family = intern_add(summary->texts, str_of(kernel_family(summary->rules, text)));
        facts->short_name = intern_add(summary->texts, strbuf_str(&short_name));
        strbuf_free(&short_name);
    }
    return *facts;
}

void summary_find_activities(struct summary *summary)
{
    uint32_t communication = intern_add(summary->texts, STR(FAMILY_NAME_COMMUNICATION));
    unsigned char *activities = NEW(unsigned char, intern_count(&summary->contexts));
    for (uint32_t id = 0; id < intern_count(&summary->contexts); id++) {
        struct summary_context context;
        INTERN_RECALL(&summary->contexts, id, &context);
        uint32_t family = summary_facts(summary, context.texts[CONTEXT_NAME]).family;
        if (kind_cell_is_copy(intern_text(summary->texts, context.texts[CONTEXT_KIND])))
            activities[id] = ACTIVITY_COPY;
        else if (family == communication)
            activities[id] = ACTIVITY_COMMUNICATION;
    }
    summary->activities = activities;
}

static uint32_t refuse_label(struct summary *summary, int column)
{
    table_fail(summary->table, "%s is \"%.*s\"; label the launches again with seqcycles",
               table_column_name(summary->table, column).ptr,
               STR_BRIEF(table_text(summary->table, column)));
    return 0;
}

/* A cycle's number, an index or a repetition; NO_ID if it is missing. */
static inline uint32_t read_label(struct summary *summary, int column, bool is_required)
{
    int64_t value = table_int(summary->table, column);
    bool is_sound = value == NA ? !is_required : value >= 0 && value < INT32_MAX;
    return !is_sound ? refuse_label(summary, column) : value == NA ? NO_ID : (uint32_t)value;
}

static struct row_label read_labels(struct summary *summary)
{
    struct row_label in = summary_outside_cycles(0);
    if (summary->cycle >= 0 && (in.cycle = read_label(summary, summary->cycle, true)) != 0) {
        in.rep = read_label(summary, summary->rep, false);
        in.index = read_label(summary, summary->index, summary->index >= 0);
        in.parent = read_label(summary, summary->parent, false);
        in.parent_rep = read_label(summary, summary->parent_rep, false);
    }
    return in;
}

/* The last launch at a place, or outside cycles. */
static struct summary_recent *last_at(struct summary *summary, uint32_t cycle, uint32_t index)
{
    uint32_t id = idmap_number(&summary->place_ids, idmap_pair(cycle, index));
    if (id < summary->last_at.count)
        return &summary->last_at.items[id];
    if (index != NO_ID) {
        uint32_t number = idmap_number(&summary->cycles, cycle);
        if (number == summary->places.count)
            ARRAY_PUSH(&summary->places, 0);
        summary->places.items[number]++;
    }
    ARRAY_PUSH(&summary->last_at, (struct summary_recent){.context_id = NO_ID, .group = NO_ID});
    return &summary->last_at.items[id];
}

/* The trace, rank, GPU, device and step. */
static void read_origin(struct summary *summary)
{
    struct summary_origin *origin = &summary->origin;
    struct summary_device device = {table_text_id(summary->table, summary->trace),
                                    table_text_id(summary->table, summary->context[CONTEXT_RANK]),
                                    table_text_id(summary->table, summary->device)};
    struct summary_step step = {INTERN_VALUE(&summary->devices, device),
                                table_text_id(summary->table, summary->step)};
    *origin = (struct summary_origin){
        .trace = device.trace,
        .rank = device.rank,
        .gpu = table_text_id(summary->table, summary->context[CONTEXT_GPU]),
        .device = step.device,
        .step = step.number == TEXT_NA ? NO_ID : INTERN_VALUE(&summary->steps, step)};
}

/* Returns whether the context differs from that of the place's last launch. */
static bool read_context(struct summary *summary, struct summary_recent *last)
{
    const struct summary_origin *origin = &summary->origin;
    struct summary_context *context = &last->context;
    bool differs = last->context_id == NO_ID || context->device != origin->device ||
                   context->texts[CONTEXT_GPU] != origin->gpu;
    for (int i = CONTEXT_NAME; i < summary->context_end; i++) {
        uint32_t text = table_text_id(summary->table, summary->context[i]);
        differs |= text != context->texts[i];
        context->texts[i] = text;
    }
    if (differs) {
        context->device = origin->device;
        context->texts[CONTEXT_RANK] = origin->rank;
        context->texts[CONTEXT_GPU] = origin->gpu;
        last->context_id = INTERN_VALUE(&summary->contexts, *context);
    }
    return differs;
}

static uint32_t read_key(struct summary *summary, int column, uint32_t name)
{
    switch (column) {
    case KEY_IS_FAMILY:
        return summary_facts(summary, name).family;
    case KEY_IS_SHORT_NAME:
        return summary_facts(summary, name).short_name;
    case KEY_IS_NO_CYCLE:
        return intern_add(summary->texts, STR("0"));
    default:
        return table_text_id(summary->table, column);
    }
}

/* Labelled tables joined by cat give one number to different cycles, which shows as a place with
 * two groups. */
static void read_group(struct summary *summary, uint32_t cycle, uint32_t index,
                       struct summary_recent *last)
{
    uint32_t name = last->context.texts[CONTEXT_NAME], before = last->group;
    struct summary_group group = {{0}};
    if (summary->layout.by_place)
        group = (struct summary_group){{cycle, index, name}};
    for (size_t i = 0; !summary->layout.by_place && i < summary->layout.key_count; i++)
        group.keys[i] = read_key(summary, summary->keys[i], name);
    last->group = INTERN_VALUE(&summary->groups, group);
    if (summary->layout.by_place && cycle && before != NO_ID && last->group != before)
        table_fail(summary->table,
                   "cycle %" PRIu32 " has a second kernel at index %" PRIu32
                   "; join launch tables before seqcycles, not after it",
                   cycle, index);
}

static void read_wait(struct summary *summary)
{
    struct summary_wait wait = {table_ns(summary->table, summary->gap), TEXT_NA, CAUSE_UNKNOWN};
    struct str cause = table_text(summary->table, summary->wait);
    if (wait.gap_ns != NA && (wait.gap_ns < 0 || wait.gap_ns > most_ns))
        table_fail(summary->table,
                   "gap_us is \"%.*s\", which is no duration; mend or drop this row",
                   STR_BRIEF(table_text(summary->table, summary->gap)));
    if (str_is(cause, "host"))
        wait = (struct summary_wait){wait.gap_ns, table_text_id(summary->table, summary->host),
                                     CAUSE_HOST};
    else if (str_is(cause, "queued"))
        wait.cause = CAUSE_QUEUED;
    ARRAY_PUSH(&summary->waits, wait);
}

static double read_amount(struct summary *summary, int column)
{
    double amount = table_double(summary->table, column);
    return amount >= 0 && amount < 0x1p63 ? amount : NAN;
}

/* As in seqwork, a copy is a call of its own, and so is a launch without an op_id. */
static void read_work(struct summary *summary, const struct summary_sample *sample, uint32_t trace)
{
    bool is_copy = kind_cell_is_copy(table_text(summary->table, summary->kind));
    int64_t op_id = is_copy ? NA : table_int(summary->table, summary->op_id);
    uint32_t next = (uint32_t)summary->call_times_ns.count, call = next;
    if (op_id >= 0 && op_id <= UINT32_MAX) {
        uint64_t key = idmap_pair(trace, (uint32_t)op_id);
        if ((call = idmap_get(&summary->call_ids, key)) == NO_ID)
            idmap_put(&summary->call_ids, key, call = next);
    }
    if (call == next)
        ARRAY_PUSH(&summary->call_times_ns, 0);
    summary->call_times_ns.items[call] += table_ok(summary->table) ? sample->duration_ns : 0;
    int64_t group_size = table_int(summary->table, summary->group_size);
    ARRAY_PUSH(&summary->works,
               (struct summary_work){
                   read_amount(summary, summary->flops), read_amount(summary, summary->bytes), call,
                   group_size > 0 && group_size < INT32_MAX ? (uint32_t)group_size : 0});
}

static void read_times(struct summary *summary, struct summary_sample *sample)
{
    struct table *table = summary->table;
    sample->duration_ns = table_ns(table, summary->duration);
    sample->start_ns = table_ns(table, summary->start);
    if (summary->samples.count && !summary->has_warned_of_starts &&
        summary->lacks_starts != (sample->start_ns == NA)) {
        table_warn(table, "only some rows have a start_us, so exposed_us and idle_us are NA");
        summary->has_warned_of_starts = true;
    }
    summary->lacks_starts |= sample->start_ns == NA;
    if (sample->duration_ns < 0)
        table_fail(table, "duration_us is \"%.*s\", which is no duration; mend or drop this row",
                   STR_BRIEF(table_text(table, summary->duration)));
    else if (sample->duration_ns > most_ns - summary->total_ns)
        table_fail(table, "the durations add up to more than 36 years; give them in microseconds");
    else if (sample->start_ns != NA &&
             (sample->start_ns < -most_ns || sample->start_ns > 4 * most_ns))
        table_fail(table, "start_us is past what a clock reads; give it in microseconds");
    else
        summary->total_ns += sample->duration_ns;
}

void summary_add(struct summary *summary)
{
    if (summary->samples.count == INT32_MAX) {
        table_fail(summary->table, "more than 2^31 launches; summarise parts, and use cycmerge");
        return;
    }
    size_t count = summary->samples.count;
    struct summary_sample sample =
        count ? summary->samples.items[count - 1] : (struct summary_sample){0};
    sample.row = count & INT32_MAX;
    read_times(summary, &sample);
    sample.dispatch = table_int(summary->table, summary->dispatch);
    sample.range = table_text_id(summary->table, summary->range);

    read_origin(summary);
    struct row_label in = read_labels(summary);
    struct summary_recent *last = last_at(summary, in.cycle, in.index);
    if (read_context(summary, last) || !summary->layout.by_place)
        read_group(summary, in.cycle, in.index, last);
    sample.context = last->context_id;
    sample.group = last->group;
    in.device = in.stream = last->context.device;
    sample.repetition = repetitions_add(&summary->repetitions, in);
    sample.step = summary->origin.step;

    if (summary->layout.extras & STATS_WAITS)
        read_wait(summary);
    if (summary->layout.extras & STATS_WORK)
        read_work(summary, &sample, summary->origin.trace);
    ARRAY_PUSH(&summary->samples, sample);
}
