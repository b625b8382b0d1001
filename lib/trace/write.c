/* The launch table. All that launches share is formatted and escaped once, so a row is a few
 * numbers and a few copies. */
#include <inttypes.h>

#include "table/kind.h"
#include "table/writer.h"
#include "trace/set.h"

/* The cells of each entry of a table, laid end to end. */
struct entry_cells {
    struct strbuf text;
    size_t *starts; /* one more than there are entries */
};

struct trace_cells {
    struct entry_cells queues, works, texts, names;
};

static struct entry_cells new_cells(size_t count)
{
    return (struct entry_cells){.starts = NEW(size_t, count + 1)};
}

static void end_entry(struct entry_cells *cells, size_t id)
{
    cells->starts[id + 1] = cells->text.len;
}

static inline void write_entry(struct tsv *tsv, const struct entry_cells *cells, uint32_t id)
{
    size_t start = cells->starts[id];
    tsv_escaped(tsv, (struct str){cells->text.ptr + start, cells->starts[id + 1] - start});
}

static void free_cells(struct entry_cells *cells)
{
    strbuf_free(&cells->text);
    free(cells->starts);
}

static void add_number(struct strbuf *out, int64_t value, const char *after)
{
    if (value == NA)
        strbuf_printf(out, "NA%s", after);
    else
        strbuf_printf(out, "%" PRId64 "%s", value, after);
}

static void add_sizes(struct strbuf *out, const int64_t sizes[3], const char *after)
{
    if (sizes[0] > 0)
        strbuf_printf(out, "%" PRId64 "x%" PRId64 "x", sizes[0], sizes[1]);
    add_number(out, sizes[0] > 0 ? sizes[2] : NA, after);
}

static void add_texts(struct entry_cells *cells, const struct intern *texts)
{
    for (uint32_t id = 0; id < intern_count(texts); id++) {
        tsv_escape(&cells->text, intern_text(texts, id));
        end_entry(cells, id);
    }
}

static struct trace_cells format_tables(const struct trace *trace, size_t number)
{
    struct trace_cells cells = {new_cells(trace->queues.count), new_cells(trace->works.count),
                                new_cells(intern_count(&trace->texts)),
                                new_cells(intern_count(&trace->names))};
    for (size_t i = 0; i < trace->queues.count; i++) {
        const struct launch_queue *queue = &trace->queues.items[i];
        struct strbuf *out = &cells.queues.text;
        add_number(out, (int64_t)number, "\t");
        add_number(out, queue->rank, "\t");
        tsv_escape(out, intern_text(&trace->texts, queue->gpu));
        strbuf_add_char(out, '\t');
        add_number(out, queue->device, "\t");
        add_number(out, queue->stream, "");
        end_entry(&cells.queues, i);
    }
    for (size_t i = 0; i < trace->works.count; i++) {
        add_sizes(&cells.works.text, trace->works.items[i].grid, "\t");
        add_sizes(&cells.works.text, trace->works.items[i].block, "");
        end_entry(&cells.works, i);
    }
    add_texts(&cells.texts, &trace->texts);
    add_texts(&cells.names, &trace->names);
    return cells;
}

static void write_origin(struct tsv *tsv, const struct entry_cells *texts,
                         const struct launch_context *context, const struct launch_extra *extra,
                         const struct trace_options *options)
{
    if (options->ops) {
        write_entry(tsv, texts, context->op);
        write_entry(tsv, texts, context->shapes);
    }
    if (options->args) {
        tsv_int(tsv, extra->op_id == NO_ID ? NA : extra->op_id);
        write_entry(tsv, texts, context->dtypes);
        write_entry(tsv, texts, context->args);
    }
    if (options->where) {
        write_entry(tsv, texts, context->module);
        write_entry(tsv, texts, context->source);
    }
}

static void write_wait(struct tsv *tsv, const struct entry_cells *texts,
                       const struct launch_extra *extra, int64_t origin_ns)
{
    static const char *const waits[] = {"NA", "host", "queued"};
    tsv_ns(tsv, extra->issued_ns == NA ? NA : extra->issued_ns - origin_ns);
    tsv_ns(tsv, extra->gap_ns);
    tsv_escaped(tsv, str_of(waits[extra->wait]));
    write_entry(tsv, texts, extra->host);
}

static void write_rows(struct tsv *tsv, const struct trace *trace, size_t number,
                       const struct trace_options *options, int64_t origin_ns)
{
    static const char *const kinds[] = {"kernel", "copy", "memset"};
    static const struct launch_extra no_extra;
    struct trace_cells cells = format_tables(trace, number);
    for (size_t i = 0; i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        const struct launch_context *context = &trace->contexts.items[launch->context];
        const struct launch_extra *extra = trace->extras ? &trace->extras[i] : &no_extra;
        tsv_int(tsv, launch->dispatch);
        write_entry(tsv, &cells.queues, launch->queue);
        tsv_int(tsv, context->step);
        tsv_ns(tsv, launch->start_ns - origin_ns);
        tsv_ns(tsv, launch->duration_ns);
        write_entry(tsv, &cells.works, launch->work);
        write_entry(tsv, &cells.texts, context->range);
        write_origin(tsv, &cells.texts, context, extra, options);
        if (options->waits)
            write_wait(tsv, &cells.texts, extra, origin_ns);
        if (options->copies)
            tsv_escaped(tsv, str_of(kinds[trace->works.items[launch->work].kind]));
        write_entry(tsv, &cells.names, launch->name);
        tsv_end_row(tsv);
    }
    free_cells(&cells.queues);
    free_cells(&cells.works);
    free_cells(&cells.texts);
    free_cells(&cells.names);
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
