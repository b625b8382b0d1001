/* Reading a whole stats table, and checking that it is one. */
#include <inttypes.h>
#include <math.h>

#include "base/sort.h"
#include "stats/table.h"

static const int64_t most_ns = INT64_C(1) << 61; /* so that sums over two tables fit */

/* The number on a line such as "# Iterations,11" above a Go cycle file's header, or NA. */
static int64_t go_heading(const struct table *table, const char *label)
{
    struct str preamble = table_preamble(table);
    size_t start = str_find(preamble, label);
    if (start == STR_NOT_FOUND)
        return NA;
    start += strlen(label);
    start += strspn(preamble.ptr + start, "\",;\t ");
    size_t end = start + strspn(preamble.ptr + start, "0123456789");
    int64_t value;
    bool is_whole = !strchr(".,", preamble.ptr[end]) || !char_is_digit(preamble.ptr[end + 1]);
    return number_parse_int(str_slice(preamble, start, end), &value) && is_whole ? value : NA;
}

bool stats_opens_like_formula(struct str name)
{
    while (str_starts(name, "'"))
        name = str_slice(name, 1, name.len);
    return name.len && strchr("=+-@\t\r", name.ptr[0]);
}

/* Fills in what follows from the other cells, and refuses a row that cannot be used. */
static void complete(struct stats_row *row, struct table *table, bool by_place)
{
    if (row->count == NA || row->count == 0)
        table_fail(table, "count is %s; mend the cell, or drop the row", row->count ? "NA" : "0");
    else if (row->avg_ns == NA)
        table_fail(table, "avg_duration_us is NA; mend the cell, or drop the row");
    else if (by_place && (row->cycle == NA || (row->cycle > 0 && row->index == NA)))
        table_fail(table, "%s is NA; mend the cell, or drop the row",
                   row->cycle == NA ? "cycle" : "index");
    else if (row->total_ns == NA)
        row->total_ns = row->avg_ns > most_ns / row->count ? most_ns : row->avg_ns * row->count;
    if (by_place && row->kernel_name.len == 0)
        row->kernel_name = STR("NA");
}

/* Cycle 0 comes last, its heaviest kernel first. */
static int by_place(const void *left, const void *right)
{
    const struct stats_row *a = left, *b = right;
    if (a->cycle != b->cycle)
        return !a->cycle || (b->cycle && a->cycle > b->cycle) ? 1 : -1;
    if (a->cycle)
        return ORDER(a->index, b->index);
    if (a->total_ns != b->total_ns)
        return ORDER(b->total_ns, a->total_ns);
    int order = str_compare(a->kernel_name, b->kernel_name);
    return order ? order : ORDER(stats_collective_key(a), stats_collective_key(b));
}

/* Keys that are numbers come first, in their order. Rows that those leave equal stand by falling
 * time, so --by family reads as a profile and --by step as a history. */
static int by_keys(const void *left, const void *right)
{
    const struct stats_row *a = left, *b = right;
    for (size_t i = 0; i < STATS_MAX_KEYS; i++) {
        double x = INFINITY, y = INFINITY;
        number_parse_double(a->keys[i], &x);
        number_parse_double(b->keys[i], &y);
        if (x != y)
            return ORDER(x, y);
    }
    int order = ORDER(b->total_ns, a->total_ns);
    for (size_t i = 0; i < STATS_MAX_KEYS && !order; i++)
        order = str_compare(a->keys[i], b->keys[i]);
    return order;
}

void stats_table_sort(struct stats_table *stats)
{
    ARRAY_SORT(&stats->rows, stats->layout.by_place ? by_place : by_keys);
}

/* Two tables joined by cat would count as one run. Interned texts are told by their address. */
static void refuse_second(const struct stats_row *row, struct table *table,
                          const struct stats_layout *layout, struct intern *seen)
{
    int64_t key[STATS_MAX_KEYS] = {0};
    if (layout->by_place) {
        key[0] = row->cycle;
        key[1] = row->cycle ? row->index : (intptr_t)row->kernel_name.ptr;
        key[2] = row->cycle ? 0 : stats_collective_key(row);
    }
    for (size_t i = 0; !layout->by_place && i < layout->key_count; i++)
        key[i] = (intptr_t)row->keys[i].ptr;
    uint32_t known = intern_count(seen);
    if (intern_add(seen, (struct str){(const char *)key, sizeof key}) < known)
        table_fail(table,
                   "a second row for the same %s; to join the tables of several runs or "
                   "ranks, use cycmerge",
                   layout->by_place ? "place" : "key");
}

static int64_t plus_known(int64_t sum, int64_t ns)
{
    return ns == NA ? sum : MIN(sum + ns, most_ns);
}

void stats_table_load(struct stats_table *stats, struct table *table)
{
    bool is_go = table_kind(table) == TABLE_GO_CYCLE;
    int64_t go_reps = go_heading(table, "# Iterations"), all_ns = 0;
    struct intern *texts = &stats->texts, seen = {0};
    struct stats_columns columns;
    stats->name = intern_keep(texts, str_of(table_name(table)));
    table_require(table, "avg_duration_us");
    table_require(table, "count");
    stats_columns_find(&columns, table, "", texts);
    stats->layout = columns.layout;
    if (stats->layout.by_place)
        table_require(table, "kernel_name");

    while (table_next(table)) {
        struct stats_row row = stats_row_read(&columns, table, texts);
        if (is_go) {
            row.cycle = row.runs = 1;
            row.index = row.index == NA ? (int64_t)stats->rows.count : row.index;
            row.reps = go_reps == NA ? row.count : go_reps;
            if (str_starts(row.kernel_name, "'") && stats_opens_like_formula(row.kernel_name))
                row.kernel_name = intern_keep(texts, str_of(row.kernel_name.ptr + 1));
        }
        complete(&row, table, stats->layout.by_place);
        refuse_second(&row, table, &stats->layout, &seen);
        all_ns = plus_known(plus_known(all_ns, row.total_ns), row.idle_ns);
        if (all_ns == most_ns)
            table_fail(table, "the times add up to more than 70 years; check their unit");
        if (table_ok(table))
            ARRAY_PUSH(&stats->rows, row);
    }
    int64_t promised = go_heading(table, "# Kernels per cycle");
    if (table_ok(table) && promised > (int64_t)stats->rows.count)
        table_warn(table,
                   "the heading says %" PRId64 " kernels, and %zu follow; if none was "
                   "dropped on purpose, the file is cut short",
                   promised, stats->rows.count);
    intern_free(&seen);
    stats_table_sort(stats);
}

bool stats_table_read(struct stats_table *stats, const char *path, struct error *err)
{
    struct table *table = table_open(path, TABLE_STATS | TABLE_GO_CYCLE, err);
    if (table)
        stats_table_load(stats, table);
    return table_close(table);
}

void stats_table_free(struct stats_table *stats)
{
    free(stats->rows.items);
    intern_free(&stats->texts);
    *stats = (struct stats_table){0};
}
