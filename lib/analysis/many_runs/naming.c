#include "analysis/many_runs/naming.h"

#include "analysis/prose.h"
#include "analysis/wording.h"

struct naming_columns naming_columns_find(const struct table *table, int first_key, int end_key)
{
    struct naming_columns columns = {
        .cycle = table_find(table, "cycle"),
        .index = table_find(table, "index"),
        .role = table_find(table, "role"),
        .family = table_find(table, "family"),
        .short_name = table_find(table, "short_name"),
        .kernel_name = table_find(table, "kernel_name"),
    };
    if (columns.cycle < 0 || columns.index < 0) {
        columns.cycle = columns.index = -1;
        columns.first_key = first_key;
        columns.end_key = end_key;
    }
    return columns;
}

static struct str read_name(const struct table *table, int column, struct intern *texts)
{
    return intern_keep(texts, table_known_text(table, column));
}

struct place_naming naming_read(const struct naming_columns *columns, struct table *table,
                                struct intern *texts)
{
    struct place_naming naming = {
        .cycle = table_int(table, columns->cycle),
        .index = table_int(table, columns->index),
        .name = read_name(table, columns->short_name, texts),
        .role = read_name(table, columns->role, texts),
        .family = read_name(table, columns->family, texts),
        .kernel_name = read_name(table, columns->kernel_name, texts),
    };
    struct strbuf keys = {0};
    for (int i = columns->first_key; i < columns->end_key; i++)
        if (!table_is_na(table, i))
            strbuf_printf(&keys, "%s%.*s", keys.len ? ", " : "", STR_ARG(table_text(table, i)));
    if (keys.len)
        naming.name = intern_keep(texts, strbuf_str(&keys));
    else if (naming.name.len == 0)
        naming.name = naming.kernel_name.len ? naming.kernel_name : STR("NA");
    strbuf_free(&keys);
    return naming;
}

const char *naming_where(const struct place_naming *naming)
{
    const char *place =
        naming->cycle == 0 ? "outside cycles" : wording_place(naming->cycle, naming->index);
    return prose_join(place, " · ", wording_role(naming->role));
}

const char *naming_subject(const struct place_naming *naming)
{
    return wording_kernel(naming->role, naming->name, naming->cycle, naming->index);
}
