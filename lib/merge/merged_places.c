#include "merge/merged_places.h"

#include "kernel/demangle.h"
#include "merge/layout.h"

/* The Go Uplifter's files hold names as recorded, and ours hold them demangled. */
uint32_t places_name(struct merged_places *places, struct str recorded)
{
    uint32_t id = intern_add(&places->recorded, recorded);
    if (id == places->name_of_recorded.count) {
        struct strbuf name = {0};
        kernel_demangle(&name, recorded);
        ARRAY_PUSH(&places->name_of_recorded, intern_add(&places->names, strbuf_str(&name)));
        strbuf_free(&name);
    }
    return places->name_of_recorded.items[id];
}

uint32_t places_make(struct merged_places *places, const struct stats_row *row, uint32_t cycle)
{
    struct merged_place place = {stats_row_empty(), places_name(places, row->kernel_name), cycle};
    place.row.count = place.row.total_ns = 0;
    place.row.cycle = places->layout.by_place ? 0 : row->cycle;
    place.row.range = intern_keep(&places->texts, row->range);
    place.row.family = intern_keep(&places->texts, row->family);
    place.row.short_name = intern_keep(&places->texts, row->short_name);
    place.row.kernel_name = intern_keep(&places->texts, row->kernel_name);
    for (size_t i = 0; i < places->layout.key_count; i++)
        place.row.keys[i] = intern_keep(&places->texts, row->keys[i]);
    ARRAY_PUSH(&places->all, place);
    return (uint32_t)places->all.count - 1;
}

static uint32_t loose_place(struct merged_places *places, const struct stats_row *row)
{
    uint64_t key = places->layout.by_place ? idmap_pair(places_name(places, row->kernel_name),
                                                        stats_collective_key(row))
                                           : layout_keys_id(&places->layout, row, &places->texts);
    uint32_t place = idmap_get(&places->loose, key);
    if (place == NO_ID) {
        place = places_make(places, row, NO_ID);
        idmap_put(&places->loose, key, place);
    }
    return place;
}

uint32_t places_outside(struct merged_places *places, uint32_t place)
{
    struct stats_row row = places->all.items[place].row; /* a copy, as the places may move */
    return loose_place(places, &row);
}

/* A place holds one kernel, which some tables may not describe. A key may hold several. */
static void join_name(struct merged_places *places, struct str *kept, struct str other)
{
    if (places->layout.by_place && kept->len == 0)
        *kept = intern_keep(&places->texts, other);
    else if (!places->layout.by_place && !str_equal(*kept, other))
        *kept = STR("");
}

uint32_t *places_add(struct merged_places *places, const struct stats_table *table)
{
    const struct stats_row *rows = table->rows.items;
    uint32_t *place_of = NEW(uint32_t, table->rows.count);
    size_t in_cycles = 0;
    while (places->layout.by_place && in_cycles < table->rows.count && rows[in_cycles].cycle > 0)
        in_cycles++;
    places_add_cycles(places, rows, in_cycles, place_of);
    for (size_t i = in_cycles; i < table->rows.count; i++)
        place_of[i] = loose_place(places, &rows[i]);

    for (size_t i = 0; i < table->rows.count; i++) {
        struct stats_row *sum = &places->all.items[place_of[i]].row;
        sum->count += rows[i].count;
        sum->total_ns += rows[i].total_ns;
        join_name(places, &sum->family, rows[i].family);
        join_name(places, &sum->short_name, rows[i].short_name);
        join_name(places, &sum->kernel_name, rows[i].kernel_name);
    }
    return place_of;
}

void places_number(struct merged_places *places)
{
    for (size_t c = 0; c < places->cycles.count; c++) {
        const struct merged_cycle *cycle = &places->cycles.items[c];
        for (size_t i = 0; i < cycle->members.count; i++) {
            struct stats_row *row = &places->all.items[cycle->members.items[i]].row;
            row->cycle = cycle->number;
            row->index = (int64_t)i;
            row->parent = cycle->parent == NO_ID ? NA : places->cycles.items[cycle->parent].number;
            row->reps = cycle->reps;
        }
    }
}

void places_free(struct merged_places *places)
{
    for (size_t c = 0; c < places->cycles.count; c++)
        free(places->cycles.items[c].members.items);
    free(places->cycles.items);
    free(places->all.items);
    free(places->name_of_recorded.items);
    intern_free(&places->texts);
    intern_free(&places->recorded);
    intern_free(&places->names);

    idmap_free(&places->loose);
    idmap_free(&places->cycle_of_pattern);
}
