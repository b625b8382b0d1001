#include "stats/history.h"

#include "base/sort.h"
#include "cycle/repetitions.h"
#include "kernel/kernel.h"
#include "stats/median.h"

void history_start(struct history *history, struct table *table)
{
    struct history_columns *at = &history->columns;
    at->cycle = table_require(table, "cycle");
    at->rep = table_require(table, "rep");
    at->index = table_require(table, "index");
    at->duration = table_require(table, "duration_us");
    at->name = table_find(table, "kernel_name");
    at->parent_rep = table_find(table, "parent_rep");
    at->dispatch = table_find(table, "dispatch");
    at->start = table_find(table, "start_us");
    at->device[0] = table_find(table, "trace");
    at->device[1] = table_find(table, "rank");
    at->device[2] = table_find(table, "device");
}

static uint32_t read_number(struct table *table, int column)
{
    int64_t number = table_int(table, column);
    return number >= 0 && number < NO_ID ? (uint32_t)number : NO_ID;
}

static uint32_t read_device(struct history *history, struct table *table)
{
    uint32_t key[COUNT_OF(history->columns.device)];
    for (size_t i = 0; i < COUNT_OF(key); i++)
        key[i] = table_text_id(table, history->columns.device[i]);
    return INTERN_VALUE(&history->devices, key);
}

static void add_place(struct history *history, uint32_t number, uint32_t index, struct str name)
{
    uint32_t cycle = idmap_number(&history->cycle_ids, number);
    if (cycle == history->cycles.count)
        ARRAY_PUSH(&history->cycles, (struct history_cycle){.number = number});
    ARRAY_PUSH(&history->cycles.items[cycle].places, (uint32_t)history->places.count);
    name = intern_keep(&history->texts, name);
    ARRAY_PUSH(&history->places,
               (struct history_place){.cycle = cycle, .index = index, .kernel_name = name});
}

static uint32_t read_place(struct history *history, struct table *table)
{
    const struct history_columns *at = &history->columns;
    uint32_t cycle = read_number(table, at->cycle), index = read_number(table, at->index);
    if (cycle == 0 || cycle == NO_ID || index == NO_ID)
        return NO_ID;
    uint32_t place = idmap_number(&history->place_ids, idmap_pair(cycle, index));
    if (place == history->places.count)
        add_place(history, cycle, index, table_text(table, at->name));
    return place;
}

void history_add(struct history *history, struct table *table)
{
    const struct history_columns *at = &history->columns;
    struct history_launch launch = {.next = NO_ID};
    launch.duration_ns = table_ns(table, at->duration);
    if (launch.duration_ns < 0) /* NA too */
        return;
    if (history->launches.count == NO_ID) {
        table_fail(table, "more than %u launches; keep fewer with trace2seq --step", NO_ID);
        return;
    }
    launch.start_ns = table_ns(table, at->start);
    launch.dispatch = read_number(table, at->dispatch);
    launch.rep = read_number(table, at->rep);
    launch.parent_rep = read_number(table, at->parent_rep);
    launch.device = read_device(history, table);
    launch.place = read_place(history, table);
    ARRAY_PUSH(&history->launches, launch);
}

bool history_read(struct history *history, const char *path, struct error *err)
{
    struct table *table = table_open(path, TABLE_LABELLED, err);
    if (!table)
        return false;
    history_start(history, table);
    while (table_next(table))
        history_add(history, table);
    return table_close(table);
}

void history_name_place(struct history *history, const struct stats_row *row)
{
    if (row->cycle <= 0 || row->index == NA)
        return;
    uint32_t id =
        idmap_get(&history->place_ids, idmap_pair((uint32_t)row->cycle, (uint32_t)row->index));
    if (id != NO_ID) {
        history->places.items[id].short_name = row->short_name;
        history->places.items[id].family = row->family;
    }
}

static void complete_names(struct history *history, struct history_place *place)
{
    if (place->short_name.len == 0) {
        struct strbuf name = {0};
        kernel_short_name(&name, BUILT_IN_RULES, place->kernel_name);
        place->short_name = intern_keep(&history->texts, strbuf_str(&name));
        strbuf_free(&name);
    }
    if (place->family.len == 0)
        place->family = str_of(kernel_family(BUILT_IN_RULES, place->kernel_name));
    place->is_collective = str_is(place->family, FAMILY_NAME_COMMUNICATION);
}

static int compare_launches(const void *left, const void *right)
{
    const struct history_launch *a = left, *b = right;
    if (a->device != b->device)
        return ORDER(a->device, b->device);
    if (a->start_ns != b->start_ns)
        return ORDER(a->start_ns, b->start_ns);
    return ORDER(a->dispatch, b->dispatch);
}

/* Rows come in order of time unless someone has sorted them, so this seldom has to. */
static void restore_order(struct history *history)
{
    struct history_launch *launches = history->launches.items;
    size_t *after_last = NEW(size_t, intern_count(&history->devices));
    bool in_order = true;
    for (size_t i = 0; in_order && i < history->launches.count; i++) {
        size_t after = after_last[launches[i].device];
        in_order = after == 0 || compare_launches(&launches[after - 1], &launches[i]) <= 0;
        after_last[launches[i].device] = i + 1;
    }
    free(after_last);
    if (!in_order)
        qsort(launches, history->launches.count, sizeof *launches, compare_launches);
}

static int compare_places(const void *left, const void *right, void *history)
{
    const struct history_place *places = ((const struct history *)history)->places.items;
    int64_t a = places[*(const uint32_t *)left].index, b = places[*(const uint32_t *)right].index;
    return ORDER(a, b);
}

static void number_positions(struct history *history, struct history_cycle *cycle)
{
    qsort_r(cycle->places.items, cycle->places.count, sizeof(uint32_t), compare_places, history);
    for (uint32_t position = 0; position < cycle->places.count; position++)
        history->places.items[cycle->places.items[position]].position = position;
}

static void measure_places(struct history *history)
{
    const struct history_launch *launches = history->launches.items;
    struct history_place *places = history->places.items;
    for (size_t i = 0; i < history->launches.count; i++) {
        history->total_ns += (double)launches[i].duration_ns;
        if (launches[i].place == NO_ID)
            continue;
        struct history_place *place = &places[launches[i].place];
        place->count++;
        history->cycles.items[place->cycle].total_ns += (double)launches[i].duration_ns;
    }
    size_t *ends = NEW(size_t, history->places.count);
    for (size_t i = 1; i < history->places.count; i++)
        ends[i] = ends[i - 1] + places[i - 1].count;
    double *durations = NEW(double, history->launches.count);
    for (size_t i = 0; i < history->launches.count; i++)
        if (launches[i].place != NO_ID)
            durations[ends[launches[i].place]++] = (double)launches[i].duration_ns;
    for (size_t i = 0; i < history->places.count; i++)
        places[i].median_ns =
            lower_median_of(durations + ends[i] - places[i].count, places[i].count);
    free(durations);
    free(ends);
}

/* Returns its index in the track. */
static uint32_t open_repetition(const struct history *history, struct history_track *track,
                                uint32_t first)
{
    const struct history_launch *launch = &history->launches.items[first];
    struct history_repetition repetition = {.first = first, .rep = launch->rep};
    if (track->repetitions.count) {
        const struct history_repetition *before =
            &track->repetitions.items[track->repetitions.count - 1];
        bool same_parent = history->launches.items[before->first].parent_rep == launch->parent_rep;
        repetition.pass = before->pass + !(same_parent && launch->rep > before->rep);
    }
    ARRAY_PUSH(&track->repetitions, repetition);
    return (uint32_t)track->repetitions.count - 1;
}

static void gather_repetitions(struct history *history)
{
    struct idmap track_ids = {0};
    struct repetitions found = {0};
    uint32_t *in_track = NEW(uint32_t, history->launches.count); /* by id in `found` */
    for (uint32_t i = 0; i < history->launches.count; i++) {
        const struct history_launch *launch = &history->launches.items[i];
        if (launch->place == NO_ID)
            continue;
        const struct history_place *place = &history->places.items[launch->place];
        uint32_t id = idmap_number(&track_ids, idmap_pair(launch->device, place->cycle));
        if (id == history->tracks.count)
            ARRAY_PUSH(&history->tracks, (struct history_track){.cycle = place->cycle});

        struct history_track *track = &history->tracks.items[id];
        size_t known = found.firsts.count;
        uint32_t own = repetitions_add(
            &found, (struct row_label){launch->device, launch->device, place->cycle, launch->rep,
                                       place->position, NO_ID, launch->parent_rep});
        if (own == known)
            in_track[own] = open_repetition(history, track, i);
        struct history_repetition *repetition = &track->repetitions.items[in_track[own]];
        if (own < known)
            history->launches.items[repetition->last].next = i;
        repetition->last = i;
        if (!place->is_collective) {
            repetition->spent_ns += (double)launch->duration_ns;
            repetition->usual_ns += place->median_ns;
        }
    }
    idmap_free(&track_ids);
    repetitions_free(&found);
    free(in_track);
}

static int compare_cycles(const void *left, const void *right, void *history)
{
    const struct history_cycle *cycles = ((const struct history *)history)->cycles.items;
    const struct history_cycle *a = &cycles[*(const uint32_t *)left],
                               *b = &cycles[*(const uint32_t *)right];
    return a->total_ns != b->total_ns ? ORDER(b->total_ns, a->total_ns) : ORDER(a, b);
}

void history_finish(struct history *history)
{
    for (size_t i = 0; i < history->places.count; i++)
        complete_names(history, &history->places.items[i]);
    restore_order(history);
    measure_places(history);
    for (uint32_t i = 0; i < history->cycles.count; i++) {
        number_positions(history, &history->cycles.items[i]);
        ARRAY_PUSH(&history->heaviest_cycles, i);
    }
    if (history->cycles.count)
        qsort_r(history->heaviest_cycles.items, history->cycles.count, sizeof(uint32_t),
                compare_cycles, history);
    gather_repetitions(history);
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->cycles.count; i++)
        free(history->cycles.items[i].places.items);
    for (size_t i = 0; i < history->tracks.count; i++)
        free(history->tracks.items[i].repetitions.items);
    free(history->launches.items);
    free(history->places.items);
    free(history->cycles.items);
    free(history->tracks.items);
    intern_free(&history->devices);
    intern_free(&history->texts);
    free(history->heaviest_cycles.items);
    idmap_free(&history->cycle_ids);
    idmap_free(&history->place_ids);
}
