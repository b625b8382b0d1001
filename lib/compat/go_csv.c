#include "compat/go_csv.h"

#include <inttypes.h>

static const char *const match_names[] = {"exact", "similar", "new_only", "removed"};

/* A spreadsheet would run a cell that opens like a formula, so such a name gets an apostrophe,
 * which stats_table_read takes off again. */
static void write_name(FILE *out, struct str name)
{
    bool is_quoted = name.len && (name.ptr[0] == ' ' || name.ptr[0] == '\t');
    for (size_t i = 0; i < name.len; i++)
        is_quoted |= strchr(",\"\r\n", name.ptr[i]) != NULL;
    if (is_quoted)
        putc('"', out);
    if (stats_opens_like_formula(name))
        putc('\'', out);
    for (size_t i = 0; i < name.len; i++) {
        if (name.ptr[i] == '"')
            putc('"', out);
        putc(name.ptr[i], out);
    }
    if (is_quoted)
        putc('"', out);
}

/* Its files have no word for a missing number: one launch has a deviation of 0. */
static void write_time(FILE *out, const char *before, int64_t ns)
{
    char text[NUMBER_MAX_LEN];
    fprintf(out, "%s%.*s", before, (int)number_format(text, ns == NA ? 0 : ns, 3), text);
}

void go_write_cycle(FILE *out, const struct stats_row *rows, size_t count)
{
    int64_t cycle_ns = 0, total_ns = 0;
    for (size_t i = 0; i < count; i++) {
        cycle_ns += rows[i].avg_ns;
        total_ns += rows[i].total_ns;
    }
    fprintf(out, "# Cycle Statistics\n# Iterations,%" PRId64 "\n# Kernels per cycle,%zu\n",
            rows->reps, count);
    write_time(out, "# Avg cycle time (us),", cycle_ns);
    write_time(out, "\n# Total time (us),", total_ns);
    fputs("\n\nindex,kernel_name,avg_duration_us,min_duration_us,max_duration_us,stddev_us,count,"
          "pct_of_cycle\n",
          out);
    for (const struct stats_row *row = rows; row < rows + count; row++) {
        fprintf(out, "%td,", row - rows);
        write_name(out, row->kernel_name);
        write_time(out, ",", row->avg_ns);
        write_time(out, ",", row->min_ns);
        write_time(out, ",", row->max_ns);
        write_time(out, ",", row->stddev_ns);
        fprintf(out, ",%" PRId64 ",%.4f\n", row->count,
                cycle_ns ? 100 * (double)row->avg_ns / (double)cycle_ns : 0);
    }
}

static void add_line(struct go_comparison *comparison, struct go_line line)
{
    ARRAY_PUSH(&comparison->lines, line);
    comparison->counts[line.match]++;
}

/* A pair of any other type than exact and similar becomes two lines. */
static void add_row(struct go_comparison *comparison, struct str match,
                    const struct stats_row *base, const struct stats_row *new)
{
    bool has_base = base->count != NA, has_new = new->count != NA;
    comparison->base_ns += has_base ? base->avg_ns : 0;
    comparison->new_ns += has_new ? new->avg_ns : 0;
    if (has_base && has_new && (str_is(match, "exact") || str_is(match, "similar"))) {
        enum go_match type = str_is(match, "exact") ? GO_EXACT : GO_SIMILAR;
        add_line(comparison,
                 (struct go_line){type, base->kernel_name, new->kernel_name, new->avg_ns});
        return;
    }
    if (has_base)
        add_line(comparison, (struct go_line){GO_REMOVED, base->kernel_name, STR("."), NA});
    if (has_new)
        add_line(comparison, (struct go_line){GO_NEW_ONLY, STR(""), new->kernel_name, new->avg_ns});
}

bool go_comparison_read(struct go_comparison *comparison, const char *path, struct error *err)
{
    struct table *table = table_open(path, TABLE_COMPARISON, err);
    if (!table)
        return false;
    struct stats_columns base_columns, new_columns;
    stats_columns_find(&base_columns, table, "base_", &comparison->texts);
    stats_columns_find(&new_columns, table, "new_", &comparison->texts);
    int match = table_require(table, "match_type");
    while (table_next(table)) {
        struct stats_row base = stats_row_read(&base_columns, table, &comparison->texts);
        struct stats_row new = stats_row_read(&new_columns, table, &comparison->texts);
        add_row(comparison, table_text(table, match), &base, &new);
    }
    return table_close(table);
}

static void write_line(FILE *out, const struct go_line *line)
{
    write_name(out, line->base_name);
    putc(',', out);
    write_name(out, line->new_name);
    putc(',', out);
    if (line->match != GO_REMOVED)
        write_time(out, "", line->new_ns);
    fprintf(out, ",%s\n", match_names[line->match]);
}

void go_write_comparison(FILE *out, const struct go_comparison *comparison, bool removed_last)
{
    const size_t *counts = comparison->counts;
    size_t paired = counts[GO_EXACT] + counts[GO_SIMILAR];
    fprintf(out,
            "eager_kernel,compiled_kernel,duration_us,match_type\n"
            "Total (%zu eager kernels),(%zu compiled kernels)",
            paired + counts[GO_REMOVED], paired + counts[GO_NEW_ONLY]);
    write_time(out, ",", comparison->new_ns);
    fputs(",\n", out);
    for (int late = 0; late <= 1; late++)
        for (size_t i = 0; i < comparison->lines.count; i++)
            if ((removed_last && comparison->lines.items[i].match == GO_REMOVED) == late)
                write_line(out, &comparison->lines.items[i]);
}

void go_comparison_free(struct go_comparison *comparison)
{
    free(comparison->lines.items);
    intern_free(&comparison->texts);
    *comparison = (struct go_comparison){0};
}
