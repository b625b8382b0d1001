/* Each run that a round finds is folded into one symbol, whatever its number of repetitions, and
 * the shorter sequence is searched again. So layers come first, then the steps that hold them. */
#include "cycle/detect/forest.h"

#include "cycle/detect/search.h"

enum { MAX_ROUNDS = 12 };

struct level {
    struct sequence sequence;
    uint32_t *symbols; /* this and the next two are owned, and NULL at the first level */
    bool *opens_step;
    uint32_t *origins; /* each item's launch or, for a fold, its run */
};

static void level_free(struct level *level)
{
    free(level->symbols);
    free(level->opens_step);
    free(level->origins);
}

static uint32_t origin_of(const struct level *level, uint32_t item)
{
    return level->origins ? level->origins[item] : item;
}

/* Records the run and its repetitions, and seats its items. */
static void plant(struct forest *forest, const struct level *level, struct run found,
                  const uint32_t *positions, struct seat *seats)
{
    struct symbols symbols = level->sequence.symbols;
    struct entry *entry = &forest->catalog.entries.items[found.pattern];
    struct forest_run run = {
        .pattern = found.pattern,
        .first_rep = (uint32_t)forest->reps.count,
        .seat = {NO_ID, NO_ID},
        .opens_recording = found.from == 0,
        .closes_recording = found.to == symbols.count,
    };
    struct seat seat = {run.first_rep, NO_ID};
    for (uint32_t i = found.from; i < found.to; i++) {
        seat.place = NO_ID;
        if (positions[i] != NO_ID)
            seat = (struct seat){run.first_rep + positions[i] / entry->length,
                                 positions[i] % entry->length};
        while (forest->reps.count <= seat.rep)
            ARRAY_PUSH(&forest->reps, (struct forest_rep){(uint32_t)forest->runs.count, 0});
        uint32_t launches = 1;
        if (catalog_is_fold(&forest->catalog, symbols.items[i])) {
            struct forest_run *inner = &forest->runs.items[origin_of(level, i)];
            inner->seat = seat;
            launches = inner->launches;
        } else {
            seats[origin_of(level, i)] = seat;
        }
        forest->reps.items[seat.rep].launches += launches;
        run.launches += launches;
    }
    run.rep_count = (uint32_t)forest->reps.count - run.first_rep;
    entry->run_launches = MAX(entry->run_launches, run.launches);
    ARRAY_PUSH(&forest->runs, run);
}

static struct level fold(struct forest *forest, const struct level *level,
                         const struct layout *layout, struct seat *seats)
{
    struct sequence sequence = level->sequence;
    uint32_t count = sequence.symbols.count;
    for (size_t i = 0; i < layout->runs.count; i++)
        count -= layout->runs.items[i].to - layout->runs.items[i].from - 1;
    struct level next = {
        .symbols = NEW(uint32_t, count),
        .opens_step = sequence.opens_step ? NEW(bool, count) : NULL,
        .origins = NEW(uint32_t, count),
    };
    next.sequence = (struct sequence){{next.symbols, count}, next.opens_step};

    size_t next_run = 0;
    for (uint32_t item = 0, i = 0; i < count; i++) {
        if (next.opens_step)
            next.opens_step[i] = sequence.opens_step[item];
        if (next_run < layout->runs.count && layout->runs.items[next_run].from == item) {
            struct run run = layout->runs.items[next_run++];
            next.symbols[i] = forest->catalog.name_count + run.pattern;
            next.origins[i] = (uint32_t)forest->runs.count;
            plant(forest, level, run, layout->positions, seats);
            item = run.to;
        } else {
            next.symbols[i] = sequence.symbols.items[item];
            next.origins[i] = origin_of(level, item++);
        }
    }
    return next;
}

void forest_grow(struct forest *forest, const struct rules *rules, struct sequence sequence,
                 struct seat *seats)
{
    for (uint32_t i = 0; i < sequence.symbols.count; i++)
        seats[i] = (struct seat){NO_ID, NO_ID};
    struct level level = {.sequence = sequence};
    bool is_done = false;
    for (int round = 0; round < MAX_ROUNDS && !is_done && level.sequence.symbols.count > 1;
         round++) {
        struct layout layout = search_sequence(&forest->catalog, rules, level.sequence);
        is_done = layout.runs.count == 0;
        if (!is_done) {
            struct level next = fold(forest, &level, &layout, seats);
            /* A hostile sequence gets no further round for a few scraps. */
            is_done =
                layout.is_partial && next.sequence.symbols.count > level.sequence.symbols.count / 2;
            level_free(&level);
            level = next;
        }
        layout_free(&layout);
    }
    level_free(&level);
}

uint32_t forest_symbol(const struct forest *forest, uint32_t pattern, uint32_t place)
{
    const struct entry *entry = &forest->catalog.entries.items[pattern];
    return entry->symbols[(place + entry->first_place) % entry->length];
}

void forest_free(struct forest *forest)
{
    catalog_free(&forest->catalog);
    free(forest->runs.items);
    free(forest->reps.items);
}
