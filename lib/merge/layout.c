#include "merge/layout.h"

void layout_keep(struct stats_layout *kept, const struct stats_layout *layout, struct intern *texts)
{
    struct str keys[STATS_MAX_KEYS];
    for (size_t i = 0; i < layout->key_count; i++)
        keys[i] = intern_keep(texts, layout->names[i]);
    stats_layout_init(kept, keys, layout->key_count);
    stats_layout_extend(kept, layout->extras);
}

static struct str keys_text(const struct stats_layout *layout, struct strbuf *out)
{
    for (size_t i = 0; i < layout->key_count; i++)
        strbuf_printf(out, "%s%s", i ? "," : "", layout->names[i].ptr);
    return strbuf_str(out);
}

bool layout_check_keys(const struct stats_table *table, const struct stats_layout *first,
                       const char *first_name, struct error *err)
{
    struct strbuf own = {0}, wanted = {0};
    bool ok = str_equal(keys_text(&table->layout, &own), keys_text(first, &wanted)) ||
              error_set(err,
                        "%s: its rows are by %s, but those of %s by %s; make all the tables with "
                        "the same cyclestats --by",
                        table->name.ptr, own.ptr, first_name, wanted.ptr);
    strbuf_free(&own);
    strbuf_free(&wanted);
    return ok;
}

uint32_t layout_keys_id(const struct stats_layout *layout, const struct stats_row *row,
                        struct intern *ids)
{
    uint32_t keys[STATS_MAX_KEYS] = {0};
    for (size_t i = 0; i < layout->key_count; i++)
        keys[i] = intern_add(ids, row->keys[i]);
    return intern_add(ids, (struct str){(const char *)keys, sizeof keys});
}

static void write_column(struct tsv *tsv, const struct stats_layout *layout,
                         const struct stats_row *row, size_t column)
{
    if (row)
        stats_write_cell(tsv, layout, row, column);
    else
        tsv_text(tsv, layout->names[column]);
}

void layout_write_keys(struct tsv *tsv, const struct stats_layout *layout,
                       const struct stats_row *row)
{
    for (size_t column = 0; column < layout->key_count; column++)
        write_column(tsv, layout, row, column);
}

void layout_write_names(struct tsv *tsv, const struct stats_layout *layout,
                        const struct stats_row *row)
{
    for (size_t column = layout->key_count; column < layout->width; column++) {
        const struct stats_field *field = &stats_fields[layout->fields[column]];
        if (field->type == STATS_TEXT &&
            (field->extra || field->offset >= offsetof(struct stats_row, family)))
            write_column(tsv, layout, row, column);
    }
}
