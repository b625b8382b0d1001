/* The launch table. All that launches share is formatted once, so a row is a few numbers and ids.
 */
#include <inttypes.h>

#include "table/kind.h"
#include "table/writer.h"
#include "trace/set.h"

struct queue_texts {
    uint32_t rank, device, stream;
};

struct work_texts {
    uint32_t grid, block, kind;
};

struct trace_texts { /* the writer's ids for the entries of a trace's tables */
    uint32_t number, waits[3];
    uint32_t *texts, *names;
    struct queue_texts *queues;
    struct work_texts *works;
};

struct launch_cells {
    struct tsv *tsv;
    size_t count;
};

static uint32_t keep_number(struct tsv *tsv, int64_t value)
{
    char digits[NUMBER_MAX_LEN];
    return tsv_keep_text(tsv,
                         (struct str){digits, value == NA ? 0 : number_format(digits, value, 0)});
}

static uint32_t keep_sizes(struct tsv *tsv, const int64_t sizes[3])
{
    char text[3 * NUMBER_MAX_LEN] = "";
    if (sizes[0] > 0)
        snprintf(text, sizeof text, "%" PRId64 "x%" PRId64 "x%" PRId64, sizes[0], sizes[1],
                 sizes[2]);
    return tsv_keep_text(tsv, str_of(text));
}

static struct trace_texts keep_texts(struct tsv *tsv, const struct trace *trace, size_t number)
{
    static const char *const kinds[] = {"kernel", "copy", "memset"};
    struct trace_texts kept = {
        .number = keep_number(tsv, (int64_t)number),
        .waits = {tsv_keep_text(tsv, STR("")), [WAIT_HOST] = tsv_keep_text(tsv, STR("host")),
                  [WAIT_QUEUED] = tsv_keep_text(tsv, STR("queued"))},
        .texts = tsv_keep_texts(tsv, &trace->texts),
        .names = tsv_keep_texts(tsv, &trace->names),
        .queues = NEW(struct queue_texts, trace->queues.count),
        .works = NEW(struct work_texts, trace->works.count),
    };
    for (size_t i = 0; i < trace->queues.count; i++) {
        const struct launch_queue *queue = &trace->queues.items[i];
        kept.queues[i] =
            (struct queue_texts){keep_number(tsv, queue->rank), keep_number(tsv, queue->device),
                                 keep_number(tsv, queue->stream)};
    }
    for (size_t i = 0; i < trace->works.count; i++) {
        const struct launch_work *work = &trace->works.items[i];
        kept.works[i] =
            (struct work_texts){keep_sizes(tsv, work->grid), keep_sizes(tsv, work->block),
                                tsv_keep_text(tsv, str_of(kinds[work->kind]))};
    }
    return kept;
}

static inline void add(struct launch_cells *row, struct typed_cell cell)
{
    tsv_set(row->tsv, row->count++, cell);
}

static void add_origin(struct launch_cells *row, const uint32_t *texts,
                       const struct launch_context *context, const struct launch_extra *extra,
                       const struct trace_options *options)
{
    if (options->ops) {
        add(row, typed_text(texts[context->op]));
        add(row, typed_text(texts[context->shapes]));
    }
    if (options->args) {
        add(row, typed_int(extra->op_id == NO_ID ? NA : extra->op_id));
        add(row, typed_text(texts[context->dtypes]));
        add(row, typed_text(texts[context->args]));
    }
    if (options->where) {
        add(row, typed_text(texts[context->module]));
        add(row, typed_text(texts[context->source]));
    }
}

static void add_wait(struct launch_cells *row, const struct trace_texts *kept,
                     const struct launch_extra *extra, int64_t origin_ns)
{
    add(row, typed_time(extra->issued_ns == NA ? NA : extra->issued_ns - origin_ns));
    add(row, typed_time(extra->gap_ns));
    add(row, typed_text(kept->waits[extra->wait]));
    add(row, typed_text(kept->texts[extra->host]));
}

static void write_rows(struct tsv *tsv, const struct trace *trace, size_t number,
                       const struct trace_options *options, int64_t origin_ns)
{
    static const struct launch_extra no_extra;
    struct trace_texts kept = keep_texts(tsv, trace, number);
    for (size_t i = 0; i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        const struct launch_context *context = &trace->contexts.items[launch->context];
        const struct launch_extra *extra = trace->extras ? &trace->extras[i] : &no_extra;
        struct queue_texts queue = kept.queues[launch->queue];
        struct work_texts work = kept.works[launch->work];
        struct launch_cells row = {tsv, 0};
        add(&row, typed_int(launch->dispatch));
        add(&row, typed_text(kept.number));
        add(&row, typed_text(queue.rank));
        add(&row, typed_text(kept.texts[trace->queues.items[launch->queue].gpu]));
        add(&row, typed_text(queue.device));
        add(&row, typed_text(queue.stream));
        add(&row, typed_int(context->step));
        add(&row, typed_time(launch->start_ns - origin_ns));
        add(&row, typed_time(launch->duration_ns));
        add(&row, typed_text(work.grid));
        add(&row, typed_text(work.block));
        add(&row, typed_text(kept.texts[context->range]));
        add_origin(&row, kept.texts, context, extra, options);
        if (options->waits)
            add_wait(&row, &kept, extra, origin_ns);
        if (options->copies)
            add(&row, typed_text(work.kind));
        add(&row, typed_text(kept.names[launch->name]));
        tsv_end_typed_row(tsv, row.count);
    }
    free(kept.texts);
    free(kept.names);
    free(kept.queues);
    free(kept.works);
}

static void write_added_names(struct tsv *tsv, const struct trace_options *options)
{
    if (options->ops)
        tsv_names(tsv, "op shapes");
    if (options->args)
        tsv_names(tsv, "op_id dtypes args");
    if (options->where)
        tsv_names(tsv, "module source");
    if (options->waits)
        tsv_names(tsv, "issued_us gap_us wait host");
    if (options->copies)
        tsv_names(tsv, "kind");
}

static void write_header(struct tsv *tsv, const struct trace_options *options)
{
    struct str columns = str_of(kind_columns(TABLE_LAUNCHES)), column;
    while (str_split(&columns, ' ', &column)) {
        if (str_is(column, "kernel_name"))
            write_added_names(tsv, options);
        tsv_escaped(tsv, column);
    }
    tsv_end_row(tsv);
}

bool trace_set_write(const struct trace_set *set, const struct trace_options *options,
                     bool absolute, FILE *out, struct error *err)
{
    struct tsv tsv = tsv_start(out);
    write_header(&tsv, options);
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i])
            write_rows(&tsv, set->items[i], i, options, trace_set_origin_ns(set, i, absolute));
    return tsv_finish(&tsv, err);
}
