#include "counter/read/csv.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "base/human.h"
#include "base/mem.h"

int csv_find_any(const struct table *table, const char *const *names)
{
    int column = -1;
    for (; *names && column < 0; names++)
        column = table_find(table, *names);
    return column;
}

/* A last line may lack its end and be whole, but not in a cut stream or inside quotes. */
static bool is_cut(const struct csv *csv)
{
    struct str last_cell = table_text(csv->table, table_row_width(csv->table) - 1);
    return table_row_is_cut(csv->table) &&
           (source_fault(csv->source) || str_starts(last_cell, "\""));
}

bool csv_skip_row(struct csv *csv)
{
    if (csv->damaged_count++ == 0)
        csv->first_damaged_line = table_line(csv->table);
    return false;
}

bool csv_row_is_whole(struct csv *csv, int min_width)
{
    const struct table *table = csv->table;
    if (table_row_width(table) >= min_width && !table_row_is_too_wide(table) && !is_cut(csv)) {
        if (table_row_is_cut(table))
            table_warn(csv->table,
                       "the last row has no line end, so its last cell may be cut short");
        csv->whole_count++;
        return true;
    }
    return csv_skip_row(csv);
}

bool csv_next(struct csv *csv)
{
    struct table *table = csv->table;
    if (!table_next(table))
        return false;
    struct str first_name = table_column_name(table, 0);
    if (first_name.len > 0 && str_equal(table_text(table, 0), first_name) &&
        !table_row_is_cut(table))
        return table_fail(table, "a second header, with other columns; name the files one by one "
                                 "in place of joining them");
    return true;
}

bool csv_next_whole(struct csv *csv, int name_column)
{
    while (csv_next(csv)) {
        if (table_text(csv->table, name_column).len == 0) /* a spreadsheet's totals, or units */
            csv_skip_row(csv);
        else if (csv_row_is_whole(csv, table_width(csv->table)))
            return true;
    }
    return false;
}

double csv_number_or_missing(struct table *table, int column)
{
    double value;
    return number_parse_double(table_number_text(table, column), &value) ? value : NAN;
}

bool csv_report_damage(const struct csv *csv, struct error *err)
{
    const char *fault = source_fault(csv->source);
    if (!table_ok(csv->table) || (!fault && csv->damaged_count == 0))
        return table_ok(csv->table);

    bool fails = csv->strict || csv->whole_count == 0;
    struct strbuf text = {0};
    strbuf_printf(&text, "%s:%" PRIu64 ": %s", table_name(csv->table),
                  csv->damaged_count > 0 ? csv->first_damaged_line : table_line(csv->table),
                  fails ? "" : "warning: ");
    if (fault)
        strbuf_add_cstr(&text, fault);
    else
        strbuf_printf(
            &text, "%s cut short, too wide, or without a name",
            human_count((double)csv->damaged_count, "row is", "rows from here on are").text);
    if (fails)
        error_set(err, "%s; copy or export the file again", text.ptr);
    else
        error_note(err, "%s; kept %s; copy or export the file again", text.ptr,
                   human_count((double)csv->whole_count, "whole row", "whole rows").text);
    strbuf_free(&text);
    return !fails;
}

struct side_file *side_file_open(const char *path, const char *const *marks, struct error *err)
{
    struct strbuf name = {0};
    strbuf_printf(&name, "%s%s", path, access(path, F_OK) == 0 ? "" : ".gz");
    struct side_file *file = NULL;
    if (access(name.ptr, F_OK) == 0) {
        file = NEW(struct side_file, 1);
        file->source = source_open(name.ptr, &file->problem);
        file->table = file->source ? table_from_foreign(file->source, marks, &file->problem) : NULL;
        if (!file->table) {
            side_file_close(file, err);
            file = NULL;
        }
    }
    strbuf_free(&name);
    return file;
}

void side_file_close(struct side_file *file, struct error *err)
{
    if (!file)
        return;
    if (!table_close(file->table))
        error_note(err, "warning: some columns may be NA for want of %s", file->problem.text);
    source_close(file->source);
    free(file);
}
