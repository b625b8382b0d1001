#include "cycle/label/launches.h"

#include <zlib.h>

#include "base/idmap.h"
#include "base/sort.h"
#include "cycle/phase.h"

enum {
    MAX_LAUNCHES = 1000000000, /* so that positions in a pattern fit 32 bits */
    MAX_RANGE_BYTES = 4 << 20, /* of the ranges whose context is remembered */
    KEY_COLUMNS = 4,           /* the last is the stream; those before it tell the device */
};

struct launch_reader {
    struct launches *launches;
    struct table *table;
    const struct pattern *split_by;
    int name, start, duration, dispatch, step, range, kind, op, shapes, keys[KEY_COLUMNS];

    struct launch_row last;
    struct strbuf context;
    struct idmap name_ids; /* by the table's id of a text */
    struct intern stream_keys, device_keys, ranges;
    ARRAY(uint32_t) range_contexts;
    size_t range_bytes;
};

static uint32_t name_of_row(struct launch_reader *reading)
{
    uint32_t text = table_text_id(reading->table, reading->name);
    uint32_t name = idmap_get(&reading->name_ids, text);
    if (name == NO_ID) {
        name = intern_add(&reading->launches->names, table_text(reading->table, reading->name));
        idmap_put(&reading->name_ids, text, name);
    }
    return name;
}

static uint32_t stream_of_row(struct launch_reader *reading)
{
    struct launches *launches = reading->launches;
    uint32_t keys[KEY_COLUMNS];
    for (int i = 0; i < KEY_COLUMNS; i++)
        keys[i] = table_text_id(reading->table, reading->keys[i]);
    uint32_t stream = INTERN_VALUE(&reading->stream_keys, keys);
    if (stream == launches->streams.count) {
        struct str device_key = {(char *)keys, sizeof keys - sizeof *keys};
        struct str label = table_text(reading->table, reading->keys[KEY_COLUMNS - 1]);
        ARRAY_PUSH(&launches->streams,
                   (struct stream){table_int(reading->table, reading->keys[0]),
                                   intern_add(&reading->device_keys, device_key),
                                   intern_add(&launches->stream_labels, label)});
    }
    return stream;
}

static uint32_t context_of_range(struct launch_reader *reading, struct str range)
{
    const char *phase = phase_of_range(range);
    if (!phase && !reading->split_by)
        return NO_ID;
    struct strbuf *context = &reading->context;
    struct str match;
    strbuf_set_len(context, 0);
    strbuf_add_cstr(context, phase ? phase : "");
    if (reading->split_by && pattern_search(reading->split_by, range, &match) && match.len)
        strbuf_printf(context, "%s%.*s", phase ? " " : "", STR_ARG(match));
    return intern_add(&reading->launches->contexts, strbuf_str(context));
}

static uint32_t context_of_row(struct launch_reader *reading)
{
    struct str range = table_text(reading->table, reading->range);
    if (table_is_na(reading->table, reading->range))
        return NO_ID;
    uint32_t known = intern_find(&reading->ranges, range);
    if (known != NO_ID)
        return reading->range_contexts.items[known];
    uint32_t context = context_of_range(reading, range);
    reading->range_bytes += range.len + 64;
    if (reading->range_bytes <= MAX_RANGE_BYTES) {
        intern_add(&reading->ranges, range);
        ARRAY_PUSH(&reading->range_contexts, context);
    }
    return context;
}

static uint32_t step_of_row(struct launch_reader *reading)
{
    int64_t step = table_int(reading->table, reading->step);
    return step == NA ? NO_ID : (uint32_t)step;
}

static uint32_t shapes_of_row(const struct launch_reader *reading)
{
    if (table_is_na(reading->table, reading->shapes))
        return 0;
    struct str op = table_text(reading->table, reading->op);
    struct str shapes = table_text(reading->table, reading->shapes);
    uLong hash = crc32_z(0, (const Bytef *)op.ptr, op.len);
    return (uint32_t)crc32_z(hash, (const Bytef *)shapes.ptr, shapes.len) | 1;
}

static struct launch_row launch_of_row(struct launch_reader *reading)
{
    struct table *table = reading->table;
    struct launch_row *launch = &reading->last;
    int64_t start_ns = reading->start < 0 ? NA : table_ns(table, reading->start);
    if (start_ns != NA)
        launch->start_ns = start_ns;
    launch->name = name_of_row(reading);
    launch->stream = stream_of_row(reading);
    if (reading->step >= 0)
        launch->step = step_of_row(reading);
    if (reading->range >= 0)
        launch->context = context_of_row(reading);
    return *launch;
}

static struct launch_row left_out(struct launch_reader *reading)
{
    return (struct launch_row){0, name_of_row(reading), NO_ID, NO_ID, NO_ID};
}

static bool read_row(struct launch_reader *reading, struct error *err)
{
    struct launches *launches = reading->launches;
    struct table *table = reading->table;
    if (launches->all.count == MAX_LAUNCHES)
        return table_fail(table, "more than %d launches; keep fewer with trace2seq --dispatch",
                          MAX_LAUNCHES);
    bool is_copy = kind_cell_is_copy(table_text(table, reading->kind));
    ARRAY_PUSH(&launches->all, is_copy ? left_out(reading) : launch_of_row(reading));
    if (reading->shapes >= 0)
        ARRAY_PUSH(&launches->shapes, shapes_of_row(reading));
    if (launches->rows)
        return extension_hold_row(launches->rows, table, err);
    ARRAY_PUSH(&launches->details, (struct row_detail){table_int(table, reading->dispatch),
                                                       table_ns(table, reading->duration)});
    return true;
}

static void reading_free(struct launch_reader *reading)
{
    idmap_free(&reading->name_ids);
    strbuf_free(&reading->context);
    intern_free(&reading->stream_keys);
    intern_free(&reading->device_keys);
    intern_free(&reading->ranges);
    free(reading->range_contexts.items);
}

bool launches_read(struct launches *launches, const char *path, const struct pattern *split_by,
                   const struct cycles_options *options, struct error *err)
{
    static const char *const labels[] = {"cycle", "rep", "index", "parent", "parent_rep", NULL};
    struct table *table = table_open(path, TABLE_LAUNCHES | TABLE_LABELLED, err);
    if (!table)
        return false;
    struct launch_reader reading = {
        .launches = launches,
        .table = table,
        .split_by = split_by,
        .name = table_require(table, "kernel_name"),
        .start = table_find(table, "start_us"),
        .duration = table_find(table, "duration_us"),
        .dispatch = table_find(table, "dispatch"),
        .step = table_find(table, "step"),
        .range = split_by ? table_require(table, "range") : table_find(table, "range"),
        .kind = options->kernels_only ? table_find(table, "kind") : -1,
        .op = table_find(table, "op"),
        .shapes = table_find(table, "shapes"),
        .keys = {table_find(table, "trace"), table_find(table, "rank"), table_find(table, "device"),
                 table_find(table, "stream")},
        .last = {.step = NO_ID, .context = NO_ID},
    };
    launches->source_name = str_copy(str_of(table_name(table)));
    launches->rows = options->list ? NULL : extension_new(table, labels, EXTEND_AT_START);
    bool ok = true;
    while (ok && table_next(table))
        ok = read_row(&reading, err);
    launches->device_count = intern_count(&reading.device_keys);
    reading_free(&reading);
    if (launches->rows)
        extension_end_input(launches->rows, table);
    return table_close(table) && ok;
}

int launches_compare(const struct launches *launches, uint32_t row, uint32_t other)
{
    const struct launch_row *a = &launches->all.items[row], *b = &launches->all.items[other];
    const struct stream *streams = launches->streams.items;
    if (streams[a->stream].trace != streams[b->stream].trace)
        return ORDER(streams[a->stream].trace, streams[b->stream].trace);
    return a->start_ns != b->start_ns ? ORDER(a->start_ns, b->start_ns) : ORDER(row, other);
}

void launches_free(struct launches *launches)
{
    free(launches->all.items);
    free(launches->streams.items);
    free(launches->shapes.items);
    intern_free(&launches->names);
    intern_free(&launches->stream_labels);
    intern_free(&launches->contexts);
    free(launches->source_name);
    extension_free(launches->rows);
    free(launches->details.items);
}
