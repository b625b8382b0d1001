#include "trace/formats/trace_csv.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* A spreadsheet keeps 15 digits, so of 18 it loses all below the microsecond. */
    LONG_TIME_DIGITS = 18,
    COARSE_NS = 1000,
    MIN_LONG_TIMES = 4, /* so many are not all coarse by chance */
};

struct trace_csv trace_csv_of(struct csv *file, struct builder *builder)
{
    return (struct trace_csv){.file = file,
                              .table = file->table,
                              .builder = builder,
                              .device_column = -1,
                              .stream_column = -1};
}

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

void trace_csv_sizes(struct trace_csv *csv, const int columns[3], int64_t sizes[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = table_int_or_na(csv->table, columns[axis]);
        sizes[axis] = MAX(size, 0);
    }
}

static void report_damage(const struct trace_csv *csv, bool is_side_file)
{
    const struct csv *file = csv->file;
    struct strbuf place = {0};
    strbuf_printf(&place, "line %" PRIu64,
                  file->damaged_count > 0 ? file->first_damaged_line : file->cut_line);
    if (is_side_file) {
        strbuf_printf(&place, " of %s", table_name(csv->table));
        builder_skipped(csv->builder, place.ptr, "row of a side file that is not whole",
                        file->damaged_count + (file->cut_line > 0));
    } else {
        builder_skipped(csv->builder, place.ptr, "row whose fields do not fit the header",
                        file->damaged_count);
        if (file->cut_line > 0)
            builder_cut(csv->builder, place.ptr, "the file ends inside a row");
    }
    strbuf_free(&place);
}

void trace_csv_finish(const struct trace_csv *csv, bool is_side_file, struct error *err)
{
    report_damage(csv, is_side_file);
    if (!csv->fine_times && (csv->coarse_has_exponent || csv->coarse_times >= MIN_LONG_TIMES))
        error_set(err,
                  "%s:%" PRIu64 ": the times are rounded, as %s is, which a spreadsheet does "
                  "when it saves; use the file as the profiler wrote it",
                  table_name(csv->table), csv->coarse_line, csv->coarse_example);
}

bool trace_csv_read(struct source *source, const char *mark, struct builder *builder,
                    trace_csv_function *read_rows, void *context, struct error *err)
{
    struct csv file;
    if (!csv_open(&file, source, mark, err))
        return false;
    struct trace_csv csv = trace_csv_of(&file, builder);
    read_rows(&csv, context);
    trace_csv_finish(&csv, false, err);
    return csv_close(&file) && err->status == STATUS_OK;
}
