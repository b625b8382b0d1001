#include "trace/formats/csv.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_HEADER_LINES = 200,
    /* A spreadsheet keeps 15 digits, so of 18 it loses all below the microsecond. */
    LONG_TIME_DIGITS = 18,
    COARSE_NS = 1000,
    MIN_LONG_TIMES = 4, /* so many are not all coarse by chance */
};

static bool is_separator(char c)
{
    return c == ',' || c == ';' || c == '\t';
}

/* Moves the bytes up to the next that `ends` them from *rest to the result. */
static struct str take_until(struct str *rest, bool (*ends)(char))
{
    size_t len = 0;
    while (len < rest->len && !ends(rest->ptr[len]))
        len++;
    struct str piece = str_slice(*rest, 0, len);
    *rest = str_slice(*rest, len + 1, rest->len);
    return piece;
}

static bool equal_nocase(struct str a, struct str b)
{
    size_t same = 0;
    while (a.len == b.len && same < a.len && char_lower(a.ptr[same]) == char_lower(b.ptr[same]))
        same++;
    return a.len == b.len && same == a.len;
}

static bool has_cell(struct str line, struct str name)
{
    while (line.len) {
        struct str cell = str_trim(take_until(&line, is_separator));
        if (cell.len > 1 && str_starts(cell, "\"") && str_ends(cell, "\""))
            cell = str_trim(str_slice(cell, 1, cell.len - 1));
        if (equal_nocase(cell, name))
            return true;
    }
    return false;
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

bool trace_csv_has_header(struct str head, const char *names)
{
    if (str_starts(str_trim(head), "{"))
        return false;
    for (int count = 0; head.len && count < MAX_HEADER_LINES; count++) {
        struct str line = take_until(&head, is_line_end), rest = str_of(names), name;
        bool has_all = true;
        while (has_all && str_split(&rest, ',', &name))
            has_all = has_cell(line, name);
        if (has_all)
            return true;
    }
    return false;
}

bool trace_csv_open(struct trace_csv *csv, struct source *source, const char *mark,
                    struct builder *builder, struct error *err)
{
    *csv = (struct trace_csv){
        .source = source, .builder = builder, .err = err, .mark = mark, .device = -1, .stream = -1};
    csv->table = table_from_foreign(source, (const char *const[]){mark, NULL}, err);
    return csv->table != NULL;
}

int trace_csv_find(const struct trace_csv *csv, const char *names)
{
    struct str rest = str_of(names), name;
    while (str_split(&rest, ',', &name))
        for (int column = 0; column < table_width(csv->table); column++)
            if (equal_nocase(table_column_name(csv->table, column), name))
                return column;
    return -1;
}

int trace_csv_require(struct trace_csv *csv, const char *names)
{
    int column = trace_csv_find(csv, names);
    if (column < 0) {
        char *first = str_copy((struct str){names, strcspn(names, ",")});
        table_require(csv->table, first);
        free(first);
    }
    csv->last_needed = MAX(csv->last_needed, column);
    return column;
}

void trace_csv_expect_queue(struct trace_csv *csv, int device, int stream)
{
    csv->device = device;
    csv->stream = stream;
}

static bool lacks_queue(const struct trace_csv *csv)
{
    return csv->device >= 0 && csv->stream >= 0 && table_is_na(csv->table, csv->device) &&
           table_is_na(csv->table, csv->stream);
}

/* A last row without its line feed may be whole, as editors leave it. */
static bool row_is_whole(const struct trace_csv *csv)
{
    const struct table *table = csv->table;
    int width = table_width(table), row_width = table_row_width(table);
    if (table_row_is_cut(table) && (row_width < width || !table_text(table, width - 1).len ||
                                    table_row_ends_in_quotes(table) || source_fault(csv->source)))
        return false;
    if (lacks_queue(csv))
        return false;
    if (row_width < width)
        return row_width > csv->last_needed + 1;
    return !table_row_is_too_wide(table);
}

/* A quote that is left open takes in the lines that follow. */
static size_t lines_in_row(const struct table *table)
{
    size_t count = 1;
    for (int column = 0; column < table_row_width(table); column++) {
        struct str cell = table_text(table, column);
        for (size_t i = 0; i < cell.len; i++)
            count += cell.ptr[i] == '\n';
    }
    return count;
}

static void drop_row(struct trace_csv *csv)
{
    struct strbuf place = {0};
    strbuf_printf(&place, "line %" PRIu64, table_line(csv->table));
    if (csv->is_side_file) {
        strbuf_printf(&place, " of %s", table_name(csv->table));
        builder_skipped(csv->builder, place.ptr, "row of a side file that is not whole", 1);
    } else if (table_row_is_cut(csv->table)) {
        builder_cut(csv->builder, place.ptr, "the file ends inside a row");
    } else {
        builder_skipped(csv->builder, place.ptr, "row whose fields do not fit the header",
                        lines_in_row(csv->table));
    }
    strbuf_free(&place);
}

/* The table reader passes over a header that is repeated, so this one has other columns. */
static bool is_header(const struct trace_csv *csv)
{
    for (int column = 0; column < table_row_width(csv->table); column++)
        if (str_is(table_text(csv->table, column), csv->mark))
            return true;
    return false;
}

bool trace_csv_next(struct trace_csv *csv)
{
    while (!builder_failed(csv->builder) && table_next(csv->table)) {
        if (is_header(csv))
            return table_fail(csv->table, "a second header, with other columns than the first; "
                                          "give the files one by one, in place of joining them");
        csv->report_has_ended |= csv->ends_report && csv->ends_report(csv);
        if (csv->report_has_ended && table_row_width(csv->table) != table_width(csv->table))
            continue;
        if (row_is_whole(csv))
            return true;
        drop_row(csv);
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
    struct str text = table_number_text(csv->table, column);
    int64_t ns;
    /* Nanoseconds are whole, so in "2.500" the point groups digits. */
    if (decimals == 0 && text.len >= strlen("2.500") && text.len <= strlen("222.500") &&
        text.ptr[text.len - strlen(".500")] == '.')
        decimals = 3;
    if (!number_parse_fixed(text, decimals, &ns))
        return NA;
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

bool trace_csv_close(struct trace_csv *csv)
{
    bool is_rounded =
        !csv->fine_times && (csv->coarse_has_exponent || csv->coarse_times >= MIN_LONG_TIMES);
    if (is_rounded)
        error_set(csv->err,
                  "%s:%" PRIu64 ": the times are rounded, as %s is, which a spreadsheet does "
                  "when it saves; use the file as the profiler wrote it",
                  table_name(csv->table), csv->coarse_line, csv->coarse_example);
    return table_close(csv->table) && !is_rounded;
}
