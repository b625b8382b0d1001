#include "stats/table.h"

enum { CYCLE_FIELD, INDEX_FIELD, COUNT_FIELD };

static void add_column(struct stats_layout *layout, struct str name)
{
    for (size_t i = 0; i < layout->width; i++)
        if (str_equal(layout->names[i], name))
            return;
    layout->names[layout->width] = name;
    layout->fields[layout->width++] = stats_field_named(name);
}

void stats_layout_init(struct stats_layout *layout, const struct str *keys, size_t key_count)
{
    const struct str place[] = {STR("cycle"), STR("index")};
    *layout = (struct stats_layout){0};
    layout->by_place = key_count == 0 || (key_count == 2 && str_equal(keys[0], place[0]) &&
                                          str_equal(keys[1], place[1]));
    for (size_t i = 0; i < (layout->by_place ? COUNT_OF(place) : key_count); i++)
        add_column(layout, layout->by_place ? place[i] : keys[i]);
    layout->key_count = layout->width;
    stats_layout_extend(layout, 0);
}

void stats_layout_extend(struct stats_layout *layout, unsigned extras)
{
    layout->extras |= extras;
    layout->width = layout->key_count;
    for (int i = COUNT_FIELD; i < stats_field_count; i++)
        if ((stats_fields[i].extra & ~layout->extras) == 0)
            add_column(layout, str_of(stats_fields[i].name));
}

void stats_write_cell(struct tsv *tsv, const struct stats_layout *layout,
                      const struct stats_row *row, size_t column)
{
    if (!row) {
        tsv_na(tsv);
        return;
    }
    if (!layout->by_place && column < layout->key_count) {
        tsv_text(tsv, row->keys[column]);
        return;
    }
    static const int decimals[] = {[STATS_PERCENT] = 2, [STATS_RATE] = 3, [STATS_AMOUNT] = 0};
    enum stats_type type = stats_fields[layout->fields[column]].type;
    const void *value = stats_value(row, layout->fields[column]);
    if (type == STATS_INTEGER)
        tsv_int(tsv, *(const int64_t *)value);
    else if (type == STATS_TIME)
        tsv_ns(tsv, *(const int64_t *)value);
    else if (stats_is_double(type))
        tsv_double(tsv, *(const double *)value, decimals[type]);
    else
        tsv_text(tsv, *(const struct str *)value);
}

void stats_write_header(struct tsv *tsv, const struct stats_layout *layout)
{
    for (size_t i = 0; i < layout->width; i++)
        tsv_text(tsv, layout->names[i]);
    tsv_end_row(tsv);
}

void stats_write_row(struct tsv *tsv, const struct stats_layout *layout,
                     const struct stats_row *row)
{
    for (size_t i = 0; i < layout->width; i++)
        stats_write_cell(tsv, layout, row, i);
    tsv_end_row(tsv);
}

int64_t stats_table_steps(const struct stats_table *stats)
{
    int64_t steps = 0;
    for (size_t i = 0; i < stats->rows.count; i++)
        steps = MAX(steps, stats->rows.items[i].steps);
    return steps > 0 ? steps : NA;
}

bool stats_table_write(const struct stats_table *stats, FILE *out, struct error *err)
{
    struct tsv tsv = tsv_start(out);
    stats_write_header(&tsv, &stats->layout);
    for (size_t i = 0; i < stats->rows.count; i++)
        stats_write_row(&tsv, &stats->layout, &stats->rows.items[i]);
    return tsv_finish(&tsv, err);
}

/* A table with cycle and index is by place, in whatever order its columns stand, unless it opens
 * with more keys than those. In any other, the keys are the columns before `count`. */
static size_t find_keys(struct stats_columns *columns, struct table *table, const char *prefix,
                        struct intern *texts, struct str *keys)
{
    if (table_kind(table) == TABLE_GO_CYCLE)
        return 0;
    const int *at = columns->fields;
    bool has_place = at[CYCLE_FIELD] >= 0 && at[INDEX_FIELD] >= 0, reordered = false;
    size_t count = 0;
    for (int i = 0; i < at[COUNT_FIELD] && !reordered; i++) {
        struct str name = table_column_name(table, i);
        if (!str_starts(name, prefix))
            continue;
        name = str_slice(name, strlen(prefix), name.len);
        int field = stats_field_named(name);
        reordered =
            count == STATS_MAX_KEYS || (field >= 0 && (stats_fields[field].type == STATS_TIME ||
                                                       stats_is_double(stats_fields[field].type)));
        if (reordered || name.len == 0 || (has_place && field < 0 && !kind_knows_column(name)))
            continue;
        columns->keys[count] = i;
        keys[count++] = intern_keep(texts, name);
    }
    if (has_place && (reordered || MAX(at[CYCLE_FIELD], at[INDEX_FIELD]) > at[COUNT_FIELD]))
        return 0;
    if (!has_place && (reordered || count == 0))
        table_fail(table,
                   "no columns %scycle and %sindex, and no other keys before %scount; put "
                   "the columns back as cyclestats wrote them",
                   prefix, prefix, prefix);
    return reordered ? 0 : count;
}

void stats_columns_find(struct stats_columns *columns, struct table *table, const char *prefix,
                        struct intern *texts)
{
    for (int i = 0; i < stats_field_count; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", prefix, stats_fields[i].name);
        columns->fields[i] = table_find(table, name);
    }
    struct str keys[STATS_MAX_KEYS];
    stats_layout_init(&columns->layout, keys, find_keys(columns, table, prefix, texts, keys));

    /* A key, as in --by kind, is no sign of its set. */
    unsigned extras = 0;
    int first = columns->layout.by_place ? 0 : columns->fields[COUNT_FIELD];
    for (int i = 0; i < stats_field_count; i++)
        if (columns->fields[i] >= first)
            extras |= stats_fields[i].extra;
    stats_layout_extend(&columns->layout, extras);
}

struct stats_row stats_row_read(const struct stats_columns *columns, struct table *table,
                                struct intern *texts)
{
    const int64_t longest_ns = INT64_C(1) << 60;
    struct stats_row row = {0};
    for (int i = 0; i < stats_field_count; i++) {
        int column = columns->fields[i];
        if (stats_fields[i].type == STATS_TEXT) {
            *(struct str *)stats_member(&row, i) =
                intern_keep(texts, table_known_text(table, column));
        } else if (stats_is_double(stats_fields[i].type)) {
            *(double *)stats_member(&row, i) = table_double(table, column);
        } else {
            int64_t value =
                (stats_fields[i].type == STATS_TIME ? table_ns : table_int)(table, column);
            if (value != NA && (value < 0 || value > longest_ns)) {
                table_fail(table, "%s is %.*s, which is %s; mend the cell, or make the table again",
                           table_column_name(table, column).ptr,
                           STR_BRIEF(table_text(table, column)),
                           value < 0 ? "below zero" : "too large");
                value = NA;
            }
            *(int64_t *)stats_member(&row, i) = value;
        }
    }
    for (size_t i = 0; !columns->layout.by_place && i < columns->layout.key_count; i++)
        row.keys[i] = intern_keep(texts, table_known_text(table, columns->keys[i]));
    return row;
}
