/* Finding a table's header and dialect.
 *
 * The header may be anywhere (after sort) or nowhere (after grep), so the lines before it are
 * kept, and read again once the columns are known. */
#include <inttypes.h>
#include <stdio.h>

#include "table/internal.h"

enum { MAX_PREAMBLE_BYTES = 1 << 20 };

static struct str text_of(struct input_line line)
{
    return (struct str){line.ptr, line.len};
}

/* Cuts a copy of the text into table->row. */
static void split_copy(struct table *table, struct str text, struct dialect dialect)
{
    strbuf_set_len(&table->record, 0);
    strbuf_add(&table->record, text);
    cells_split(&table->row, (struct input_line){.ptr = table->record.ptr, .len = text.len},
                dialect);
}

static struct dialect dialect_of(struct str header, char separator)
{
    return (struct dialect){separator, separator != '\t' || str_starts(header, "\""), false};
}

static bool has_number(const struct cells *cells)
{
    double number;
    for (size_t i = 0; i < cells->count; i++)
        if (number_parse_double(cells->items[i], &number))
            return true;
    return false;
}

/* "Kernel Name" is kernel_name. A name that is none of ours stays as it is. */
static struct str usual_spelling(struct table *table, struct str name)
{
    char spelled[32];
    if (name.len == 0 || name.len > sizeof spelled)
        return name;
    for (size_t i = 0; i < name.len; i++)
        spelled[i] = (char)(name.ptr[i] == ' ' ? '_' : char_lower(name.ptr[i]));
    struct str usual = {spelled, name.len};
    if (!kind_knows_column(usual))
        return name;
    return intern_keep(&table->texts, usual);
}

/* Respells the row in hand, and returns the kind of table that has it for a header. */
static enum table_kind read_as_header(struct table *table)
{
    struct cells *row = &table->row;
    if (has_number(row))
        return TABLE_FOREIGN;
    for (size_t i = 0; i < row->count; i++)
        row->items[i] = usual_spelling(table, row->items[i]);
    return kind_of_columns(row->items, row->count);
}

static void take_names(struct table *table)
{
    for (size_t i = 0, used = cells_used(&table->row); i < used; i++)
        ARRAY_PUSH(&table->names, intern_keep(&table->texts, table->row.items[i]));
}

static bool has_mark(const struct cells *row, const char *const *marks)
{
    for (; *marks; marks++)
        for (size_t i = 0; i < row->count; i++)
            if (str_is_nocase(row->items[i], *marks))
                return true;
    return false;
}

/* Takes the line as the header if it is one: ours, or with `marks` another program's. */
static bool try_header(struct table *table, struct str line, const char *const *marks)
{
    if (line.len == 0 || (!marks && char_is_digit(line.ptr[0])))
        return false;
    for (const char *separator = str_has(line, "\t") ? "\t" : ";,\t"; *separator; separator++) {
        if (*separator != '\t' && !memchr(line.ptr, *separator, line.len))
            continue;
        table->dialect = dialect_of(line, *separator);
        split_copy(table, line, table->dialect);
        if (marks ? has_mark(&table->row, marks) : (table->kind = read_as_header(table)) != 0) {
            table->header_line = table->lines.number;
            take_names(table);
            return true;
        }
    }
    return false;
}

static void add_to_preamble(struct table *table, struct str line)
{
    if (table->preamble.len + line.len < MAX_PREAMBLE_BYTES)
        strbuf_printf(&table->preamble, "%.*s\n", STR_ARG(line));
}

/* In our tables these are the times and percentages. Others may hold text that only looks like a
 * number, as the ranks "0,8" do. We cannot know another program's columns by name. */
static bool holds_fractions(const struct table *table, size_t column)
{
    if (table->is_foreign || column >= table->names.count)
        return table->is_foreign;
    struct str name = table->names.items[column];
    return str_ends(name, "_us") || str_ends(name, "_pct") || str_has(name, "pct_of_");
}

/* Learns the decimal mark from the numbers at the start of the file. */
static void observe_numbers(struct table *table, struct str sample)
{
    struct str line;
    while (lines_split(&sample, &line)) {
        split_copy(table, line, table->dialect);
        for (size_t i = 0; i < table->row.count; i++)
            if (holds_fractions(table, i))
                numerals_observe(&table->numerals, table->row.items[i]);
    }
    if (table->numerals.point_votes || table->numerals.comma_votes)
        return;
    table->numerals.comma_votes = table->dialect.separator == ';';
    table->numerals.point_votes = table->dialect.separator == ',' && table->is_foreign;
}

/* The whole lines at the start of the input. The caller frees them. */
static struct strbuf take_sample(struct table *table)
{
    struct str head = source_peek(table->source, SAMPLE_BYTES + 1);
    if (head.len > SAMPLE_BYTES) {
        head.len = SAMPLE_BYTES;
        while (head.len > 0 && !strchr("\r\n", head.ptr[head.len - 1]))
            head.len--;
        head.len = head.len ? head.len : SAMPLE_BYTES;
    }
    struct strbuf sample = {0};
    strbuf_add(&sample, head);
    return sample;
}

void header_find_foreign(struct table *table, const char *const *marks)
{
    struct strbuf sample = take_sample(table);
    struct input_line line;
    while (lines_next(&table->lines, &line) && !try_header(table, text_of(line), marks))
        add_to_preamble(table, text_of(line));
    if (table->header_line) {
        observe_numbers(table, strbuf_str(&sample));
    } else {
        table->failed = true;
        error_set(table->err, "%s: no header with a column %s; export the file again",
                  table_name(table), marks[0]);
    }
    strbuf_free(&sample);
}

static void refuse(struct table *table, const char *cause, enum table_kind have)
{
    struct strbuf way_out = {0};
    kind_add_way_out(&way_out, have, table->wanted_kinds);
    table_fail(table, "%s; %s", cause, strbuf_str(&way_out).ptr);
    strbuf_free(&way_out);
}

/* Says at once what a large trace or a workbook is, without a search for its header. */
static bool refuse_non_table(struct table *table)
{
    struct str head = str_trim(str_slice(source_peek(table->source, 512), 0, 512));
    size_t first_line = MIN(str_find(head, "\n"), head.len);
    bool is_json = (str_starts(head, "{") || str_starts(head, "[")) &&
                   !str_has(str_slice(head, 0, first_line), "\t");
    if (is_json || str_starts(head, "SQLite format 3"))
        table_fail(table, "this looks like a trace, not a table; start with trace2seq");
    else if (str_starts(head, "PK\3\4"))
        table_fail(table, "this is a workbook or a zip, not a table; save the sheet as CSV, or "
                          "give the table that it was made from");
    else if (memchr(head.ptr, '\0', first_line))
        table_fail(table, "this is binary, not a table; if it is a trace, start with trace2seq");
    return table->failed;
}

static void take_default_names(struct table *table)
{
    struct str rest = str_of(kind_columns(table->kind)), name;
    while (str_split(&rest, ' ', &name))
        ARRAY_PUSH(&table->names, intern_keep(&table->texts, name));
}

/* Without a header, only the count of columns can tell the kind. */
static void assume_header(struct table *table, struct str sample)
{
    struct str first = {0};
    while (lines_split(&sample, &first) && str_trim(first).len == 0)
        continue;
    table->dialect = dialect_of(STR(""), '\t');
    split_copy(table, first, table->dialect);
    table->kind = has_number(&table->row) ? kind_of_width(table->row.count) : TABLE_FOREIGN;
    if (table->kind) {
        take_default_names(table);
        return;
    }
    char cause[256];
    snprintf(cause, sizeof cause,
             "no header with a column kernel_name, and no table of ours has %zu column%s by "
             "default (after grep, keep the header line)",
             table->row.count, table->row.count == 1 ? "" : "s");
    refuse(table, source_fault(table->source) ? source_fault(table->source) : cause, TABLE_FOREIGN);
}

/* A title has fewer cells than the rows. A damaged row may too, but it holds a number. */
static bool is_title(const struct table *table)
{
    size_t used = cells_used(&table->row), width = table->names.count;
    return used * 2 <= width || (used < width && !has_number(&table->row));
}

/* Returns how many of the first lines are titles, and adds them to the preamble. */
static uint64_t count_titles(struct table *table, struct str sample)
{
    uint64_t count = 0;
    struct str line;
    while (count + 1 < table->header_line && lines_split(&sample, &line)) {
        split_copy(table, line, table->dialect);
        if (!is_title(table))
            break;
        add_to_preamble(table, str_trim(line));
        count++;
    }
    struct str titles = str_trim(strbuf_str(&table->preamble));
    if (titles.len && table->kind != TABLE_GO_CYCLE && !str_starts(titles, "sep="))
        error_note(table->err, "%s:1: warning: passed over %" PRIu64 " line%s above the header",
                   table_name(table), count, count == 1 ? "" : "s");
    return count;
}

static void check_names(struct table *table)
{
    table->row_line = MAX(table->header_line, 1);
    if (!(table->kind & table->wanted_kinds)) {
        char cause[128];
        snprintf(cause, sizeof cause, "this is %s", kind_description(table->kind));
        refuse(table, cause, table->kind);
    }
    for (int i = 0; i < table_width(table) && !table->failed; i++) {
        struct str name = table->names.items[i];
        if (kind_knows_column(name) && table_find(table, name.ptr) != i)
            table_fail(table, "two columns are named %s; drop or rename one", name.ptr);
    }
}

void header_find(struct table *table)
{
    table->row_line = 1;
    if (refuse_non_table(table))
        return;
    struct strbuf sample = take_sample(table);
    struct input_line line;
    while (lines_next_kept(&table->lines, &line) && !try_header(table, text_of(line), NULL))
        continue;
    table->failed = table->lines.failed;
    if (!table->failed && !table->header_line)
        assume_header(table, strbuf_str(&sample));
    if (!table->failed)
        check_names(table);
    if (!table->failed) {
        uint64_t titles = count_titles(table, strbuf_str(&sample));
        if (titles + 1 != table->header_line) {
            lines_rewind(&table->lines);
            while (titles--)
                lines_next(&table->lines, &line);
        }
        observe_numbers(table, strbuf_str(&sample));
        table->dialect.has_escapes = table->kind != TABLE_GO_CYCLE;
    }
    strbuf_free(&sample);
}

static bool is_column_name(struct table *table, struct str cell, struct str name)
{
    if (cell.len != name.len || (cell.len && char_lower(*cell.ptr) != char_lower(*name.ptr)))
        return false;
    return str_equal(cell, name) || str_equal(usual_spelling(table, cell), name);
}

bool header_is_repeated(struct table *table)
{
    const struct cells *row = &table->row;
    if (row->items[0].len && char_is_digit(row->items[0].ptr[0]))
        return false;
    bool is_same = cells_used(row) == table->names.count;
    for (size_t i = 0; is_same && i < table->names.count; i++)
        is_same = is_column_name(table, row->items[i], table->names.items[i]);
    if (is_same || table->is_foreign)
        return is_same;
    for (size_t i = 0; i < row->count; i++)
        if (str_is(row->items[i], "kernel_name") && !has_number(row))
            return table_fail(table, "a second header, with other columns than the first; join "
                                     "only tables that were made with the same options");
    return false;
}
