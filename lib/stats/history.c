#include "stats/history.h"

#include "base/sort.h"
#include "cycle/repetitions.h"
#include "kernel/kernel.h"

struct history_reading {
    int cycle, rep, index, parent_rep, dispatch, start, duration, name;
    int device[3]; /* the columns that together name one */
    struct idmap cycle_ids, place_ids;
    struct strbuf scratch;
};

void history_start(struct history *history, struct table *table)
{
    struct history_reading *reading = history->reading = NEW(struct history_reading, 1);
    reading->cycle = table_require(table, "cycle");
    reading->rep = table_require(table, "rep");
    reading->index = table_require(table, "index");
    reading->duration = table_require(table, "duration_us");
    reading->name = table_find(table, "kernel_name");
    reading->parent_rep = table_find(table, "parent_rep");
    reading->dispatch = table_find(table, "dispatch");
    reading->start = table_find(table, "start_us");
    reading->device[0] = table_find(table, "trace");
    reading->device[1] = table_find(table, "rank");
    reading->device[2] = table_find(table, "device");
}

static uint32_t read_number(struct table *table, int column)
{
    int64_t number = table_int(table, column);
    return number >= 0 && number < NO_ID ? (uint32_t)number : NO_ID;
}

static uint32_t read_device(struct history *history, const struct table *table)
{
    struct history_reading *reading = history->reading;
    strbuf_set_len(&reading->scratch, 0);
    for (size_t i = 0; i < COUNT_OF(reading->device); i++) {
        strbuf_add(&reading->scratch, table_text(table, reading->device[i]));
        strbuf_add_char(&reading->scratch, '\t');
    }
    return intern_add(&history->devices, strbuf_str(&reading->scratch));
}

static struct history_kernel describe_kernel(struct history *history, struct str family,
                                             struct str short_name)
{
    return (struct history_kernel){intern_keep(&history->texts, short_name),
                                   str_is(family, FAMILY_COMMUNICATION)};
}

void history_learn_kernel(struct history *history, const struct stats_row *row)
{
    if (row->short_name.len == 0 || row->cycle <= 0 || row->index == NA)
        return;
    uint64_t place = idmap_pair((uint32_t)row->cycle, (uint32_t)row->index);
    if (idmap_number(&history->kernel_ids, place) == history->kernels.count)
        ARRAY_PUSH(&history->kernels, describe_kernel(history, row->family, row->short_name));
}

static struct history_kernel find_kernel(struct history *history, uint64_t place, struct str name)
{
    struct history_reading *reading = history->reading;
    uint32_t id = idmap_get(&history->kernel_ids, place);
    if (id != NO_ID)
        return history->kernels.items[id];
    strbuf_set_len(&reading->scratch, 0);
    kernel_short_name(&reading->scratch, BUILT_IN_RULES, name);
    return describe_kernel(history, str_of(kernel_family(BUILT_IN_RULES, name)),
                           strbuf_str(&reading->scratch));
}

static void add_place(struct history *history, uint32_t number, uint32_t index, struct str name)
{
    struct history_reading *reading = history->reading;
    uint32_t cycle = idmap_number(&reading->cycle_ids, number);
    if (cycle == history->cycles.count)
        ARRAY_PUSH(&history->cycles, (struct history_cycle){.number = number});
    ARRAY_PUSH(&history->cycles.items[cycle].places, (uint32_t)history->places.count);

    struct history_kernel kernel = find_kernel(history, idmap_pair(number, index), name);
    struct history_place place = {.cycle = cycle,
                                  .index = index,
                                  .short_name = kernel.short_name,
                                  .is_collective = kernel.is_collective};
    ARRAY_PUSH(&history->places, place);
}

static uint32_t read_place(struct history *history, struct table *table)
{
    struct history_reading *reading = history->reading;
    uint32_t cycle = read_number(table, reading->cycle), index = read_number(table, reading->index);
    if (cycle == 0 || cycle == NO_ID || index == NO_ID)
        return NO_ID;
    uint32_t place = idmap_number(&reading->place_ids, idmap_pair(cycle, index));
    if (place == history->places.count)
        add_place(history, cycle, index, table_text(table, reading->name));
    return place;
}

void history_add(struct history *history, struct table *table)
{
    const struct history_reading *reading = history->reading;
    struct history_launch launch = {.next = NO_ID};
    launch.duration_ns = table_ns(table, reading->duration);
    if (launch.duration_ns < 0) /* NA too */
        return;
    if (history->launches.count == NO_ID) {
        table_fail(table, "more than %u launches; keep fewer with trace2seq --step", NO_ID);
        return;
    }
    launch.start_ns = table_ns(table, reading->start);
    launch.dispatch = read_number(table, reading->dispatch);
    launch.rep = read_number(table, reading->rep);
    launch.parent_rep = read_number(table, reading->parent_rep);
    launch.device = read_device(history, table);
    launch.place = read_place(history, table);
    ARRAY_PUSH(&history->launches, launch);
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
    int64_t *durations = NEW(int64_t, history->launches.count);
    for (size_t i = 0; i < history->launches.count; i++)
        if (launches[i].place != NO_ID)
            durations[ends[launches[i].place]++] = launches[i].duration_ns;
    for (size_t i = 0; i < history->places.count; i++) {
        int64_t *own = durations + ends[i] - places[i].count;
        size_t middle = (places[i].count - 1) / 2;
        sort_int64(own, places[i].count);
        places[i].median_ns = (double)own[middle];
    }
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

void history_finish(struct history *history)
{
    struct history_reading *reading = history->reading;
    idmap_free(&reading->cycle_ids);
    idmap_free(&reading->place_ids);
    strbuf_free(&reading->scratch);
    free(reading);
    history->reading = NULL;

    restore_order(history);
    for (size_t i = 0; i < history->cycles.count; i++)
        number_positions(history, &history->cycles.items[i]);
    measure_places(history);
    gather_repetitions(history);
}

bool history_read(struct history *history, const char *path, struct error *err)
{
    struct table *table = table_open(path, TABLE_LABELLED, err);
    if (!table)
        return false;
    history_start(history, table);
    while (table_next(table))
        history_add(history, table);
    history_finish(history);
    return table_close(table);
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
    idmap_free(&history->kernel_ids);
    free(history->kernels.items);
    *history = (struct history){0};
}
