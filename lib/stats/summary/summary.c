/* Starting a summary, and the order of the steps that finish it. */
#include "base/sort.h"
#include "stats/summary/internal.h"

static const struct {
    const char *name;
    unsigned extra; /* the set of stats columns that needs it, or 0 for the default ones */
} context_columns[CONTEXT_COLUMNS] = {
    [CONTEXT_RANK] = {"rank", 0},
    [CONTEXT_GPU] = {"gpu", 0},
    [CONTEXT_NAME] = {"kernel_name", 0},
    [CONTEXT_OP] = {"op", 0},
    [CONTEXT_SHAPES] = {"shapes", 0},
    [CONTEXT_STREAM] = {"stream", STATS_FACTS},
    [CONTEXT_KIND] = {"kind", STATS_FACTS},
    [CONTEXT_MODULE] = {"module", STATS_WHERE},
    [CONTEXT_SOURCE] = {"source", STATS_WHERE},
    [CONTEXT_DTYPES] = {"dtypes", STATS_WORK},
    [CONTEXT_PRECISION] = {"precision", STATS_WORK},
    [CONTEXT_COLLECTIVE] = {"collective", STATS_WORK},
};

static bool refuse_key(struct summary *summary, const char *name)
{
    struct strbuf known = {0};
    for (int i = 0; i < table_width(summary->table); i++)
        strbuf_printf(&known, "%s ", table_column_name(summary->table, i).ptr);
    const char *hint = !strcmp(name, "op") || !strcmp(name, "shapes") ? "trace2seq --ops adds it; "
                       : !strcmp(name, "rep") || !strcmp(name, "index") ? "seqcycles adds it; "
                                                                        : "";
    error_set(summary->err, "%s:1: --by: no column \"%s\"; %sthere are %sfamily short_name",
              table_name(summary->table), name, hint, strbuf_str(&known).ptr);
    strbuf_free(&known);
    return false;
}

static bool find_key(struct summary *summary, struct str name, int *key)
{
    *key = table_find(summary->table, name.ptr);
    if (str_is(name, "family") || str_is(name, "short_name"))
        *key = str_is(name, "family") ? KEY_IS_FAMILY : KEY_IS_SHORT_NAME;
    else if (*key < 0 && str_is(name, "cycle"))
        *key = KEY_IS_NO_CYCLE;
    return *key != -1 || refuse_key(summary, name.ptr);
}

static bool find_keys(struct summary *summary, const char *by)
{
    struct str keys[STATS_MAX_KEYS], rest = {by, by ? strlen(by) : 0}, name;
    size_t count = 0;
    while (str_split(&rest, ',', &name)) {
        if (count == STATS_MAX_KEYS)
            return error_set(summary->err, "--by takes %d columns at most", STATS_MAX_KEYS);
        name = intern_keep(summary->texts, str_trim(name));
        int column = table_find(summary->table, name.ptr);
        keys[count++] = column < 0 ? name : table_column_name(summary->table, column);
    }
    stats_layout_init(&summary->layout, keys, count);
    for (size_t i = 0; !summary->layout.by_place && i < summary->layout.key_count; i++)
        if (!find_key(summary, summary->layout.names[i], &summary->keys[i]))
            return false;
    return true;
}

/* The input's columns ask for the sets of stats columns that they make possible. */
static unsigned find_extras(const struct table *table, const struct summary_options *options)
{
    unsigned extras = options->facts ? STATS_FACTS : 0;
    if (table_find(table, "gap_us") >= 0 && table_find(table, "wait") >= 0)
        extras |= STATS_WAITS;
    if (table_find(table, "module") >= 0 && table_find(table, "source") >= 0)
        extras |= STATS_WHERE;
    if (table_find(table, "flops") >= 0 && table_find(table, "bytes") >= 0)
        extras |= STATS_WORK;
    return extras;
}

static void find_columns(struct summary *summary, struct table *table)
{
    summary->duration = table_require(table, "duration_us");
    table_require(table, "kernel_name");
    summary->cycle = table_find(table, "cycle");
    summary->index = summary->cycle >= 0 && summary->layout.by_place ? table_require(table, "index")
                                                                     : table_find(table, "index");
    summary->rep = table_find(table, "rep");
    summary->parent = table_find(table, "parent");
    summary->parent_rep = table_find(table, "parent_rep");
    summary->dispatch = table_find(table, "dispatch");
    summary->start = table_find(table, "start_us");
    summary->trace = table_find(table, "trace");
    summary->device = table_find(table, "device");
    summary->step = table_find(table, "step");
    summary->range = table_find(table, "range");
    summary->gap = table_find(table, "gap_us");
    summary->wait = table_find(table, "wait");
    summary->kind = table_find(table, "kind");
    summary->op_id = table_find(table, "op_id");
    summary->flops = table_find(table, "flops");
    summary->bytes = table_find(table, "bytes");
    summary->group_size = table_find(table, "group_size");
    summary->host = table_find(table, "host");
    for (int i = 0; i < CONTEXT_COLUMNS; i++) {
        summary->context[i] = table_find(table, context_columns[i].name);
        if (context_columns[i].extra & ~summary->layout.extras)
            summary->context[i] = -1;
        summary->context_fields[i] = stats_field_named(str_of(context_columns[i].name));
        if (summary->context[i] >= 0)
            summary->context_end = i + 1;
    }
    if (summary->skip_reps && summary->rep < 0)
        table_fail(table, "--skip needs the column rep; pass the table through seqcycles first");
}

static void summary_free(struct summary *summary)
{
    kernel_rules_free(summary->rules);
    intern_free(&summary->devices);
    intern_free(&summary->contexts);
    repetitions_free(&summary->repetitions);
    intern_free(&summary->groups);
    intern_free(&summary->steps);
    idmap_free(&summary->place_ids);
    free(summary->last_at.items);
    idmap_free(&summary->cycles);
    free(summary->places.items);
    free(summary->facts.items);
    free(summary->samples.items);
    free(summary->waits.items);
    free(summary->works.items);
    idmap_free(&summary->call_ids);
    free(summary->call_times_ns.items);
    free(summary->timings);
    free(summary->activities);
    free(summary->is_minor_device);
    free(summary);
}

struct summary *summary_start(struct table *table, const struct summary_options *options,
                              struct error *err)
{
    struct summary *summary = NEW(struct summary, 1);
    *summary = (struct summary){.table = table,
                                .texts = table_texts(table),
                                .err = err,
                                .skip_reps = options->skip_reps,
                                .launches_path = options->launches_path};
    summary->has_given_limits = options->roofs;
    summary->rules = kernel_rules_load(options->rules, err);
    if (summary->rules && find_keys(summary, options->by) &&
        (!options->roofs ||
         gpu_limits_parse(&summary->given_limits, str_of(options->roofs), err))) {
        stats_layout_extend(&summary->layout, find_extras(table, options));
        find_columns(summary, table);
        if (table_ok(table))
            return summary;
    }
    summary_free(summary);
    return NULL;
}

static int by_time(const void *left, const void *right)
{
    const struct summary_sample *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return ORDER(a->start_ns, b->start_ns);
    return a->dispatch != b->dispatch ? ORDER(a->dispatch, b->dispatch) : ORDER(a->row, b->row);
}

/* Each device's samples must be in order of time, as they are unless a user has moved rows. */
static void put_in_order(struct summary *summary)
{
    struct summary_sample *samples = summary->samples.items;
    const struct summary_sample **latest =
        NEW(const struct summary_sample *, intern_count(&summary->devices));
    bool in_order = true;
    for (size_t i = 0; i < summary->samples.count && in_order; i++) {
        uint32_t device = summary_context(summary, &samples[i]).device;
        in_order = !latest[device] || by_time(latest[device], &samples[i]) < 0;
        latest[device] = &samples[i];
    }
    free(latest);
    if (!in_order)
        qsort(samples, summary->samples.count, sizeof *samples, by_time);
}

bool summary_finish(struct summary *summary, struct stats_table *stats)
{
    bool ok = table_ok(summary->table), had_rows = summary->samples.count > 0;
    struct str keys[STATS_MAX_KEYS];
    for (size_t i = 0; i < summary->layout.key_count; i++)
        keys[i] = intern_keep(&stats->texts, summary->layout.names[i]);
    stats_layout_init(&stats->layout, keys, summary->layout.key_count);
    stats_layout_extend(&stats->layout, summary->layout.extras);
    stats->name = intern_keep(&stats->texts, str_of(table_name(summary->table)));
    if (ok && had_rows) {
        summary_find_activities(summary);
        summary->is_minor_device = NEW(bool, intern_count(&summary->devices));
        if (!summary->lacks_starts)
            put_in_order(summary);
        if (summary->skip_reps)
            summary_skip(summary);
        if (summary->context[CONTEXT_COLLECTIVE] >= 0 && summary->layout.by_place)
            summary_part_collectives(summary);
        summary_make_rows(summary, stats);
        if (stats->rows.count == 0)
            ok = error_negative(summary->err, "%s: --skip %zu leaves no launch; skip fewer",
                                stats->name.ptr, summary->skip_reps);
        else if (summary->launches_path)
            ok = summary_save_launches(summary, summary->launches_path);
    }
    summary_free(summary);
    return ok;
}

bool summary_read(struct stats_table *stats, const char *path,
                  const struct summary_options *options, struct error *err)
{
    struct table *table = table_open(path, TABLE_LAUNCHES | TABLE_LABELLED, err);
    struct summary *summary = table ? summary_start(table, options, err) : NULL;
    while (summary && table_next(table))
        summary_add(summary);
    bool ok = summary && summary_finish(summary, stats);
    return table_close(table) && ok;
}
