/* Intel Advisor's survey, with a row a loop or function, and the roofs exported beside it. */
#include <math.h>

#include "counter/read/readers.h"

bool is_advisor_survey(const struct csv *csv)
{
    return csv_find(csv, ADVISOR_NAME_COLUMN) >= 0;
}

/* Times end in "s", and "< 0.001" is too little to show. Returns false for a cell of words. */
static bool read_value(struct csv *csv, int column, double *value)
{
    const struct table *table = csv->table;
    struct str text = str_trim(table_text(table, column));
    *value = str_starts(text, "<") ? 0 : csv_number_or_nan(csv, column);
    if (!isnan(*value) || table_is_na(table, column))
        return true;
    if (!str_ends(text, "s"))
        return false;

    /* Times have three decimals, after a point or a comma; any earlier one groups digits. */
    struct strbuf digits = {0};
    text = str_trim(str_slice(text, 0, text.len - 1));
    const char *last_comma = memrchr(text.ptr, ',', text.len);
    bool has_point = str_has(text, ".");
    for (const char *at = text.ptr; at < text.ptr + text.len; at++)
        if (*at != ',')
            strbuf_add_char(&digits, *at);
        else if (at == last_comma && !has_point)
            strbuf_add_char(&digits, '.');
    bool ok = number_parse_double(strbuf_str(&digits), value);
    strbuf_free(&digits);
    return ok;
}

static void read_row(struct recording *recording, struct csv *csv, int name_column)
{
    struct table *table = csv->table;
    uint32_t dispatch = recording_add_dispatch(recording, table_text(table, name_column), NA);
    recording_set_arch(recording, dispatch, STR("cpu"));
    for (int column = 0; column < table_width(table); column++) {
        struct str name = table_column_name(table, column);
        uint32_t counter = recording_counter(recording, name);
        double value;
        if (!recording_wants(recording, counter) || column == name_column || str_is(name, "ID") ||
            table_is_na(table, column))
            continue;
        if (read_value(csv, column, &value))
            recording_add_reading(recording, dispatch, counter, value);
        else if (recording_find_input(recording, name) != NO_ID)
            table_double(table, column); /* fails the table */
    }
}

/* NAME.roofs.csv lies beside NAME.survey.csv or NAME.functions.csv. */
static void add_roofs(struct recording *recording, const char *path, struct error *err)
{
    struct str prefix = csv_side_prefix(path, "survey.csv");
    if (!prefix.ptr)
        prefix = csv_side_prefix(path, "functions.csv");
    if (!prefix.ptr)
        return;
    struct csv_side_file file;
    bool is_open = csv_side_open(&file, prefix, "roofs.csv", "Bandwidth");
    while (is_open && table_next(file.csv.table)) {
        struct table *table = file.csv.table;
        int device = table_find(table, "TargetDevice");
        uint32_t input =
            recording_find_input(recording, table_text(table, table_require(table, "Name")));
        if (input == NO_ID || (device >= 0 && !str_is_nocase(table_text(table, device), "CPU")))
            continue;
        double rate = table_double(table, table_find(table, "Bandwidth"));
        for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++)
            recording_set_input(recording, dispatch, input, rate);
    }
    side_file_close(&file, err);
}

bool read_advisor(struct recording *recording, struct csv *csv, const char *path, struct error *err)
{
    struct table *table = csv->table;
    int name = table_find(table, ADVISOR_NAME_COLUMN);
    recording_start(recording, &intel_vendor);
    while (csv_next_named(csv, name))
        if (!str_starts(table_text(table, name), "[child]")) /* part of the row above it */
            read_row(recording, csv, name);
    if (!csv_report_damage(csv, recording->strict, err))
        return false;
    if (recording->dispatches.count == 0)
        return error_negative(err,
                              "%s: the survey holds no loop or function; let the program run "
                              "for a second or more, and collect again",
                              table_name(table));
    if (path)
        add_roofs(recording, path, err);
    return true;
}
