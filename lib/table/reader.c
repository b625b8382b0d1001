/* Opening a table, and stepping through its rows. */
#include <inttypes.h>

#include "io/channel.h"
#include "table/internal.h"

enum { MAX_RECORD_BYTES = 64 << 20 };

static struct table *start(struct source *source, struct error *err)
{
    struct table *table = NEW(struct table, 1);
    table->source = source;
    table->err = err;
    lines_start(&table->lines, source, err);
    intern_add(&table->cell_texts, STR(""));
    return table;
}

static struct table *unless_failed(struct table *table)
{
    if (table_ok(table))
        return table;
    table_close(table);
    return NULL;
}

struct table *table_from_source(struct source *source, unsigned kinds, struct error *err)
{
    struct table *table = start(source, err);
    table->wanted_kinds = kinds;
    header_find(table);
    return unless_failed(table);
}

struct table *table_open(const char *path, unsigned kinds, struct error *err)
{
    struct source *source = source_open(path, err);
    if (!source)
        return NULL;
    channel_accept_binary(source_descriptor(source));
    struct table *table = table_from_source(source, kinds, err);
    if (table)
        table->owns_source = true;
    else
        source_close(source);
    return table;
}

struct table *table_from_foreign(struct source *source, const char *const *marks, struct error *err)
{
    struct table *table = start(source, err);
    table->is_foreign = true;
    header_find_foreign(table, marks);
    return unless_failed(table);
}

bool table_close(struct table *table)
{
    if (!table)
        return false;
    bool ok = table_ok(table);
    if (ok && table->ended && table->row_count == 0 && !table->is_foreign)
        ok = error_negative(table->err,
                            "%s: the table has no rows, so nothing matched; loosen the filter "
                            "that came before",
                            table_name(table));
    if (table->owns_source)
        source_close(table->source);
    lines_free(&table->lines);
    binary_end(table);
    intern_free(&table->texts);
    intern_free(&table->cell_texts);
    strbuf_free(&table->preamble);
    strbuf_free(&table->record);
    strbuf_free(&table->number);
    free(table->names.items);
    free(table->row.items);
    free(table);
    return ok;
}

enum table_kind table_kind(const struct table *table)
{
    return table->kind;
}

const char *table_name(const struct table *table)
{
    return source_name(table->source);
}

int table_width(const struct table *table)
{
    return (int)table->names.count;
}

struct str table_column_name(const struct table *table, int column)
{
    return table->names.items[column];
}

struct str table_preamble(const struct table *table)
{
    return strbuf_str(&table->preamble);
}

static bool is_named(const struct table *table, struct str header, const char *name)
{
    for (size_t i = 0; i < header.len; i++)
        if (char_lower(header.ptr[i]) != char_lower(name[i]) &&
            !(header.ptr[i] == ' ' && name[i] == '_' && !table->is_foreign))
            return false;
    return name[header.len] == '\0';
}

int table_find(const struct table *table, const char *name)
{
    for (int i = 0; i < table_width(table); i++)
        if (is_named(table, table->names.items[i], name))
            return i;
    return -1;
}

int table_require(struct table *table, const char *name)
{
    int column = table_find(table, name);
    if (column >= 0)
        return column;
    struct strbuf way_out = {0};
    if (table->is_foreign)
        strbuf_add_cstr(&way_out, "export the file again, with all its columns");
    else
        kind_add_way_out(&way_out, table->kind, table->wanted_kinds);
    if (table->row_count == 0)
        table->row_line = MAX(table->header_line, 1);
    table_fail(table, "no column %s; %s", name, strbuf_str(&way_out).ptr);
    strbuf_free(&way_out);
    return -1;
}

/* Joins to a line that stops inside quotes those that follow, until the quotes close. */
static bool join_quoted_lines(struct table *table, struct input_line *line)
{
    struct strbuf *record = &table->record;
    strbuf_set_len(record, 0);
    strbuf_add(record, (struct str){line->ptr, line->len});
    bool inside = true;
    while (inside && record->len < MAX_RECORD_BYTES && lines_next(&table->lines, line)) {
        struct str more = {line->ptr, line->len};
        inside = cells_end_in_quotes(more, table->dialect.separator, true);
        strbuf_add_char(record, '\n');
        strbuf_add(record, more);
    }
    *line = (struct input_line){record->ptr, record->len, !inside && line->is_closed};
    table->row_ends_in_quotes = inside;
    if (inside && (!table->is_foreign || record->len >= MAX_RECORD_BYTES))
        return table_fail(table, "a quote is never closed; close it, or make the file again");
    return table_ok(table);
}

/* The fast path, for a row just as our writer makes it. Without it, a pipeline whose rows go as
 * text takes 30% more processor time on the SGLang trace. */
static bool read_verbatim(struct table *table)
{
    if (table->dialect.separator != '\t')
        return false;
    size_t len = cells_split_verbatim(&table->row, lines_ahead(&table->lines));
    if (len == 0)
        return false;
    lines_pass(&table->lines, len);
    table->row_line = table->lines.number;
    table->row_is_cut = false;
    return true;
}

static bool read_record(struct table *table)
{
    struct input_line line;
    if (!lines_next(&table->lines, &line))
        return false;
    table->row_line = table->lines.number;
    if (table->dialect.has_quoting &&
        cells_end_in_quotes((struct str){line.ptr, line.len}, table->dialect.separator, false) &&
        !join_quoted_lines(table, &line))
        return false;
    table->row_is_cut = !line.is_closed;
    cells_split(&table->row, line, table->dialect);
    return true;
}

static bool check_source(struct table *table)
{
    const char *fault = source_fault(table->source);
    return !fault || table_fail(table, "%s; copy or make the table again", fault);
}

static bool check_row(struct table *table)
{
    size_t width = table->names.count, count = table->row.count;
    if (table->row_is_cut && !check_source(table))
        return false;
    if (count < width && table->row_is_cut)
        return table_fail(table,
                          "the last row has %zu of %zu fields, so the table is cut short; see "
                          "whether the program that wrote it failed",
                          count, width);
    if (table->row_is_cut && table->lines.size % CUT_BLOCK_BYTES == 0)
        return table_fail(table, "the table stops inside its last row, at the end of a block, so "
                                 "it is cut short; see whether the program that wrote it was "
                                 "killed, or add a line end if the row is whole");
    if (count < width || (count > width && cells_used(&table->row) > width))
        return table_fail(table, "%zu field%s where the table has %zu; mend or drop this line",
                          count, count == 1 ? "" : "s", width);
    if (table->row_is_cut && source_stored_size(table->source) == 0)
        table_warn(table, "the last row has no line end, and may be cut short; see whether the "
                          "program that wrote it failed");
    return true;
}

bool table_next(struct table *table)
{
    table->typed_row = NULL;
    while (table_ok(table) && !table->ended) {
        if (binary_next(table)) {
            table->row_count++;
            return true;
        }
        if (!table_ok(table) || !(read_verbatim(table) || read_record(table)))
            break;
        if (cells_used(&table->row) == 0 || header_is_repeated(table))
            continue;
        table->row_count++;
        return table_ok(table) && (table->is_foreign || check_row(table));
    }
    if (table_ok(table) && !table->is_foreign)
        check_source(table);
    table->ended = true;
    table->row.count = 0; /* the cells of a row that failed must not be read */
    return false;
}

bool table_ok(const struct table *table)
{
    return !table->failed && !table->lines.failed;
}

uint64_t table_line(const struct table *table)
{
    return table->row_line;
}

int table_row_width(const struct table *table)
{
    return (int)table->row.count;
}

bool table_row_is_cut(const struct table *table)
{
    return table->row_is_cut;
}

bool table_row_ends_in_quotes(const struct table *table)
{
    return table->row_ends_in_quotes;
}

bool table_fail(struct table *table, const char *format, ...)
{
    struct strbuf cause = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&cause, format, args);
    va_end(args);
    if (table_ok(table))
        error_set(table->err, "%s:%" PRIu64 ": %s", table_name(table), table->row_line, cause.ptr);
    strbuf_free(&cause);
    table->failed = true;
    return false;
}

void table_warn(struct table *table, const char *format, ...)
{
    struct strbuf cause = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&cause, format, args);
    va_end(args);
    error_caveat(table->err, CAVEAT_OTHER, "%s:%" PRIu64 ": warning: %s", table_name(table),
                 table->row_line, cause.ptr);
    strbuf_free(&cause);
}
