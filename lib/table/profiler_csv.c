#include "table/profiler_csv.h"

#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

#include "base/human.h"
#include "base/mem.h"

enum { MAX_HEADER_LINES = 200 };

/* Moves the bytes before the next of these separators from *rest to the result. */
static struct str take_until(struct str *rest, const char *separators)
{
    size_t len = 0;
    while (len < rest->len && !(rest->ptr[len] && strchr(separators, rest->ptr[len])))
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
        struct str cell = str_trim(take_until(&line, ",;\t"));
        if (cell.len > 1 && str_starts(cell, "\"") && str_ends(cell, "\""))
            cell = str_trim(str_slice(cell, 1, cell.len - 1));
        if (equal_nocase(cell, name))
            return true;
    }
    return false;
}

bool csv_has_header(struct str head, const char *names)
{
    if (str_starts(str_trim(head), "{"))
        return false;
    for (int count = 0; head.len && count < MAX_HEADER_LINES; count++) {
        struct str line = take_until(&head, "\n\r"), rest = str_of(names), name;
        bool has_all = true;
        while (has_all && str_split(&rest, ',', &name))
            has_all = has_cell(line, name);
        if (has_all)
            return true;
    }
    return false;
}

bool csv_open(struct csv *csv, struct source *source, const char *marks, struct error *err)
{
    char *copy = str_copy(str_of(marks)), *rest = copy;
    ARRAY(const char *) list = {0};
    do
        ARRAY_PUSH(&list, strsep(&rest, ","));
    while (list.items[list.count - 1]);
    *csv = (struct csv){source, table_from_foreign(source, list.items, err), marks, 0, 0, 0, 0, 0};
    free(list.items);
    free(copy);
    return csv->table != NULL;
}

bool csv_close(struct csv *csv)
{
    return table_close(csv->table);
}

int csv_find(const struct csv *csv, const char *names)
{
    struct str rest = str_of(names), name;
    while (str_split(&rest, ',', &name))
        for (int column = 0; column < table_width(csv->table); column++)
            if (equal_nocase(table_column_name(csv->table, column), name))
                return column;
    return -1;
}

int csv_require(struct csv *csv, const char *names)
{
    int column = csv_find(csv, names);
    if (column < 0) {
        char *first = str_copy((struct str){names, strcspn(names, ",")});
        table_require(csv->table, first);
        free(first);
    }
    return column;
}

/* The table reader passes over a header that is repeated, so this one has other columns. */
static bool is_header(const struct csv *csv)
{
    struct str rest = str_of(csv->marks), mark;
    while (str_split(&rest, ',', &mark))
        for (int column = 0; column < table_row_width(csv->table); column++)
            if (str_equal(table_text(csv->table, column), mark))
                return !table_row_is_cut(csv->table);
    return false;
}

bool csv_next(struct csv *csv)
{
    return table_next(csv->table) &&
           (!is_header(csv) ||
            table_fail(csv->table, "a second header, with other columns than the first; give the "
                                   "files one by one, in place of joining them"));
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

bool csv_skip_row(struct csv *csv)
{
    if (table_row_is_cut(csv->table)) {
        csv->cut_line = table_line(csv->table);
        return false;
    }
    if (csv->damaged_count == 0)
        csv->first_damaged_line = table_line(csv->table);
    csv->damaged_count += lines_in_row(csv->table);
    return false;
}

/* A last row without its line end may be whole, as editors leave it. */
static bool is_cut(const struct csv *csv, int min_width)
{
    const struct table *table = csv->table;
    return table_row_is_cut(table) &&
           (table_text(table, min_width - 1).len == 0 || table_row_ends_in_quotes(table) ||
            source_fault(csv->source));
}

bool csv_row_is_whole(struct csv *csv, int min_width)
{
    const struct table *table = csv->table;
    if (table_row_width(table) < min_width || table_row_is_too_wide(table) ||
        is_cut(csv, min_width))
        return csv_skip_row(csv);
    if (table_row_is_cut(table))
        csv->unended_line = table_line(table);
    csv->whole_count++;
    return true;
}

bool csv_next_named(struct csv *csv, int name_column)
{
    while (csv_next(csv)) {
        if (table_text(csv->table, name_column).len == 0) /* a spreadsheet's totals, or units */
            csv_skip_row(csv);
        else if (csv_row_is_whole(csv, table_width(csv->table)))
            return true;
    }
    return false;
}

double csv_number_or_nan(struct csv *csv, int column)
{
    double value;
    return number_parse_double(table_number_text(csv->table, column), &value) ? value : NAN;
}

int64_t csv_ns(struct csv *csv, int column, int decimals, struct str *text)
{
    *text = table_number_text(csv->table, column);
    /* Nanoseconds are whole, so in "2.500" the point groups digits. */
    if (decimals == 0 && text->len >= strlen("2.500") && text->len <= strlen("222.500") &&
        text->ptr[text->len - strlen(".500")] == '.')
        decimals = 3;
    int64_t ns;
    return number_parse_fixed(*text, decimals, &ns) ? ns : NA;
}

void csv_warn_of_unended_row(const struct csv *csv, struct error *err)
{
    if (csv->unended_line > 0)
        error_caveat(err, CAVEAT_CUT,
                     "%s:%" PRIu64 ": warning: the last row has no line end, so its last cell may "
                     "be cut short",
                     table_name(csv->table), csv->unended_line);
}

bool csv_report_damage(const struct csv *csv, bool strict, struct error *err)
{
    const char *name = table_name(csv->table), *fault = source_fault(csv->source);
    size_t count = csv->damaged_count + (csv->cut_line > 0);
    csv_warn_of_unended_row(csv, err);
    if (!table_ok(csv->table) || (!fault && count == 0))
        return table_ok(csv->table);

    bool fails = strict || csv->whole_count == 0;
    struct strbuf text = {0};
    strbuf_printf(&text, "%s:%" PRIu64 ": %s", name,
                  csv->damaged_count > 0 ? csv->first_damaged_line : table_line(csv->table),
                  fails ? "" : "warning: ");
    if (fault)
        strbuf_add_cstr(&text, fault);
    else
        strbuf_printf(&text, "%s cut short, too wide, or without a name",
                      human_count((double)count, "row is", "rows from here on are").text);
    if (fails)
        error_set(err, "%s; copy or export the file again", text.ptr);
    else
        error_caveat(err, fault || csv->cut_line > 0 ? CAVEAT_CUT : CAVEAT_DAMAGED,
                     "%s; kept %s; copy or export the file again", text.ptr,
                     human_count((double)csv->whole_count, "whole row", "whole rows").text);
    strbuf_free(&text);
    return !fails;
}

struct str csv_side_prefix(const char *path, const char *word)
{
    const char *slash = strrchr(path, '/');
    struct str prefix = {0};
    for (const char *found = slash ? slash : path; (found = strstr(found, word)); found++)
        prefix = (struct str){path, (size_t)(found - path)};
    return prefix;
}

bool csv_side_open(struct csv_side_file *file, struct str prefix, const char *name,
                   const char *marks)
{
    static const char *const packings[] = {"", ".gz", ".zst"};
    *file = (struct csv_side_file){0};
    struct source *source = NULL;
    struct strbuf path = {0};
    struct stat status;
    for (size_t i = 0; !source && i < COUNT_OF(packings); i++) {
        strbuf_set_len(&path, 0);
        strbuf_printf(&path, "%.*s%s%s", STR_ARG(prefix), name, packings[i]);
        if (stat(path.ptr, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
            source = source_open(path.ptr, &file->problem);
    }
    strbuf_free(&path);
    return source && csv_open(&file->csv, source, marks, &file->problem);
}

bool csv_side_close(struct csv_side_file *file)
{
    struct source *source = file->csv.source;
    csv_close(&file->csv);
    if (source && source_fault(source))
        error_set(&file->problem, "%s: %s", source_name(source), source_fault(source));
    source_close(source);
    return file->problem.status == STATUS_OK;
}
