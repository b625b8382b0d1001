#include "trace/formats/trace_csv.h"
#include "trace/formats/conventions.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* A spreadsheet keeps 15 digits, so of 18 it loses all below the microsecond. */
    LONG_TIME_DIGITS = 18,
    COARSE_NS = 1000,
    MIN_LONG_TIMES = 4, /* so many are not all coarse by chance */
};

int trace_csv_require(struct trace_csv *csv, const char *names)
{
    int column = csv_require(csv->file, names);
    csv->last_needed = MAX(csv->last_needed, column);
    return column;
}

static bool lacks_queue(const struct trace_csv *csv)
{
    return csv->device_column >= 0 && csv->stream_column >= 0 &&
           table_is_na(csv->table, csv->device_column) &&
           table_is_na(csv->table, csv->stream_column);
}

/* A row may lack columns at its end, if one more follows the last that is needed. */
static int min_width(const struct trace_csv *csv)
{
    int width = table_width(csv->table);
    return table_row_is_cut(csv->table) ? width : MIN(width, csv->last_needed + 2);
}

bool trace_csv_next(struct trace_csv *csv)
{
    while (!builder_failed(csv->builder) && csv_next(csv->file)) {
        csv->report_has_ended |= csv->ends_report && csv->ends_report(csv);
        if (csv->report_has_ended && table_row_width(csv->table) != table_width(csv->table))
            continue;
        if (lacks_queue(csv))
            csv_skip_row(csv->file);
        else if (csv_row_is_whole(csv->file, min_width(csv)))
            return true;
    }
    return false;
}

struct str trace_csv_text(const struct trace_csv *csv, int column)
{
    return table_is_na(csv->table, column) ? STR("") : table_text(csv->table, column);
}

static void watch_rounding(struct trace_csv *csv, struct str text, int64_t ns)
{
    bool has_exponent = memchr(text.ptr, 'E', text.len) || memchr(text.ptr, 'e', text.len);
    if (!has_exponent && text.len < LONG_TIME_DIGITS)
        return;
    if (ns % COARSE_NS != 0) {
        csv->fine_times++;
        return;
    }
    if (csv->coarse_times++ == 0) {
        csv->coarse_line = table_line(csv->table);
        csv->coarse_has_exponent = has_exponent;
        snprintf(csv->coarse_example, sizeof csv->coarse_example, "%.*s", STR_ARG(text));
    }
}

int64_t trace_csv_ns(struct trace_csv *csv, int column, int decimals)
{
    struct str text;
    int64_t ns = csv_ns(csv->file, column, decimals, &text);
    if (ns != NA)
        watch_rounding(csv, text, ns);
    return ns;
}

struct launch_record trace_csv_launch(struct trace_csv *csv, int start, int end)
{
    int64_t start_ns = trace_csv_ns(csv, start, 0);
    return launch_between(start_ns, trace_csv_ns(csv, end, 0));
}

void trace_csv_sizes(struct trace_csv *csv, const int columns[3], int64_t sizes[3])
{
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = table_int_or_na(csv->table, columns[axis]);
}

static void read_file(struct csv *file, struct builder *builder, trace_csv_function *read_rows,
                      void *context, struct error *err)
{
    struct trace_csv csv = {file, file->table, builder, .device_column = -1, .stream_column = -1};
    read_rows(&csv, context);
    if (!csv.fine_times && (csv.coarse_has_exponent || csv.coarse_times >= MIN_LONG_TIMES))
        error_set(err,
                  "%s:%" PRIu64 ": the times are rounded, as %s is, which a spreadsheet does "
                  "when it saves; use the file as the profiler wrote it",
                  table_name(csv.table), csv.coarse_line, csv.coarse_example);
}

static uint64_t first_bad_line(const struct csv *file)
{
    return file->damaged_count > 0 ? file->first_damaged_line : file->cut_line;
}

void trace_csv_read(struct source *source, const char *mark, struct builder *builder,
                    trace_csv_function *read_rows, void *context)
{
    struct csv file;
    if (!csv_open(&file, source, mark, builder_error(builder)))
        return;
    read_file(&file, builder, read_rows, context, builder_error(builder));
    char place[32];
    snprintf(place, sizeof place, "line %" PRIu64, first_bad_line(&file));
    builder_skipped(builder, place, "row whose fields do not fit the header", file.damaged_count);
    if (file.cut_line > 0)
        builder_cut(builder, place, "the file ends inside a row");
    csv_close(&file);
}

void trace_csv_read_side(struct str prefix, const char *name, const char *mark,
                         struct builder *builder, trace_csv_function *read_rows, void *context)
{
    struct csv_side_file side;
    struct csv *file = &side.csv;
    if (csv_side_open(&side, prefix, name, mark)) {
        read_file(file, builder, read_rows, context, &side.problem);
        struct strbuf place = {0};
        strbuf_printf(&place, "line %" PRIu64 " of %s", first_bad_line(file),
                      table_name(file->table));
        builder_skipped(builder, place.ptr, "row of a side file that is not whole",
                        file->damaged_count + (file->cut_line > 0));
        strbuf_free(&place);
    }
    if (!csv_side_close(&side))
        builder_skipped(builder, name, "side file that cannot be read to its end", 1);
}
