/* A cycle that was seen before with the same kernels in the same order has the same places, and so
 * has a known name outside cycles. That serves most runs, and finds the old places again after a
 * run that was cut into other cycles. Only if rows are left over on either side are the two runs
 * paired, as cycalign does. */
#include "merge/trend/tracking.h"

#include <math.h>

#include "align/pairing.h"
#include "base/random.h"
#include "merge/layout.h"

/* A known cycle is taken for another, or to start elsewhere, if over a quarter of its places take
 * this many times as long or as short. */
static const double unlike_time = 1.5;

/* A renamed kernel goes on as one place unless its launches differ by more than this factor. */
static const double unlike_launches = 1.25;

static uint32_t name_id(struct tracker *tracker, const struct stats_layout *layout,
                        const struct stats_row *row)
{
    return layout->by_place ? intern_add(&tracker->names, row->kernel_name)
                            : layout_keys_id(layout, row, &tracker->names);
}

/* The end of the cycle that starts at this row. A row outside cycles stands alone. */
static size_t cycle_end(const struct stats_table *table, size_t first)
{
    const struct stats_row *rows = table->rows.items;
    size_t end = first + 1;
    while (table->layout.by_place && rows[first].cycle && end < table->rows.count &&
           rows[end].cycle == rows[first].cycle)
        end++;
    return end;
}

/* For each row, a hash of its cycle's names, of how many such cycles came before, and its index. */
static uint64_t *identities_of(struct tracker *tracker, const struct stats_table *table)
{
    uint64_t *identities = NEW(uint64_t, table->rows.count);
    struct idmap seen = {0};
    for (size_t first = 0, end; first < table->rows.count; first = end) {
        end = cycle_end(table, first);
        uint64_t hash = random_mix(table->rows.items[first].cycle > 0 ? 1 : 2);
        for (size_t i = first; i < end; i++)
            hash = random_mix(hash + name_id(tracker, &table->layout, &table->rows.items[i]));
        uint32_t earlier = idmap_get(&seen, hash) == NO_ID ? 0 : idmap_get(&seen, hash);
        idmap_put(&seen, hash, earlier + 1);
        for (size_t i = first; i < end; i++)
            identities[i] = random_mix(hash + idmap_pair(earlier, (uint32_t)(i - first)));
    }
    idmap_free(&seen);
    return identities;
}

/* Whether a row of the next run has the place. */
static bool is_taken(const struct tracker *tracker, uint32_t place)
{
    return tracker->used_in.items[place] == tracker->record->runs.count + 1;
}

/* Gives the place to a row that has none, unless another row has it. */
static void take(struct tracker *tracker, uint32_t *place_of_row, uint32_t place)
{
    if (*place_of_row != NO_ID || place == NO_ID || is_taken(tracker, place))
        return;
    tracker->used_in.items[place] = (uint32_t)tracker->record->runs.count + 1;
    *place_of_row = place;
}

static bool times_fit(const struct tracker *tracker, const struct stats_row *rows,
                      const uint64_t *identities, size_t length)
{
    const struct run_record *record = tracker->record;
    size_t unlike = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t place = idmap_get(&tracker->known, identities[i]);
        if (place == NO_ID)
            return false;
        double ratio = stats_typical_ns(&rows[i]) /
                       record->cells.items[record->places.items[place].last_cell].typical_ns;
        unlike += ratio > unlike_time || ratio < 1 / unlike_time;
    }
    return unlike < 2 || 4 * unlike <= length;
}

static void take_known(struct tracker *tracker, struct placed_table *next,
                       const uint64_t *identities)
{
    for (size_t first = 0, end; first < next->table.rows.count; first = end) {
        end = cycle_end(&next->table, first);
        if (!times_fit(tracker, &next->table.rows.items[first], &identities[first], end - first))
            continue;
        for (size_t i = first; i < end; i++)
            take(tracker, &next->place_of[i], idmap_get(&tracker->known, identities[i]));
    }
}

static bool has_same_places(const struct tracker *tracker, const struct placed_table *last,
                            const struct placed_table *next)
{
    for (size_t i = 0; i < last->table.rows.count; i++)
        if (!is_taken(tracker, last->place_of[i]))
            return false;
    return last->table.rows.count == next->table.rows.count;
}

static void open_places(struct tracker *tracker, struct placed_table *next)
{
    struct run_record *record = tracker->record;
    for (size_t i = 0; i < next->table.rows.count; i++) {
        if (next->place_of[i] != NO_ID)
            continue;
        ARRAY_PUSH(&record->places, (struct tracked_place){.label = NO_ID, .last_cell = NO_ID});
        ARRAY_PUSH(&tracker->used_in, 0);
        take(tracker, &next->place_of[i], (uint32_t)record->places.count - 1);
    }
}

/* The place of an item of the last run, which is the base side, or of the next. */
static uint32_t *place_of(const struct placed_table *tables[SIDES], const struct item *item)
{
    const struct placed_table *own = tables[item->side];
    return &own->place_of[item->row - own->table.rows.items];
}

/* A row goes on with its mate's place if it has the same name, or simply took its job. */
static void take_paired(struct tracker *tracker, const struct placed_table *tables[SIDES],
                        const struct job_group *group)
{
    for (size_t i = 0; i < group->count[SIDE_NEW]; i++) {
        const struct item *item = group->items[SIDE_NEW][i], *mate = item->mate;
        if (!mate)
            continue;
        double launches =
            (double)item->row->count * tables[SIDE_NEW]->scale / (double)mate->row->count;
        if (str_equal(item->row->kernel_name, mate->row->kernel_name) ||
            (group->size == 2 && fabs(log(launches)) <= log(unlike_launches)))
            take(tracker, place_of(tables, item), *place_of(tables, mate));
    }
}

static bool is_in_both_runs(const struct tracker *tracker, uint32_t place)
{
    const struct run_record *record = tracker->record;
    uint32_t cell = record->places.items[place].last_cell;
    return is_taken(tracker, place) && cell != NO_ID &&
           record->cells.items[cell].run + 1 == record->runs.count;
}

/* A group is a handover if it has both sides, and a place that only one of the runs has. */
static void add_handover(struct tracker *tracker, const struct placed_table *tables[SIDES],
                         const struct job_group *group)
{
    struct run_record *record = tracker->record;
    bool differs = false;
    for (size_t i = 0; i < group->size; i++)
        differs |= !is_in_both_runs(tracker, *place_of(tables, group->all[i]));
    if (!differs || !group->count[SIDE_BASE] || !group->count[SIDE_NEW])
        return;
    size_t first = record->handed_places.count;
    ARRAY_PUSH(&record->handovers,
               (struct handover){(uint32_t)record->runs.count, first,
                                 first + group->count[SIDE_BASE], first + group->size});
    for (size_t i = 0; i < group->size; i++)
        ARRAY_PUSH(&record->handed_places, *place_of(tables, group->all[i]));
}

static void pair_runs(struct tracker *tracker, const struct placed_table *last,
                      struct placed_table *next)
{
    const struct placed_table *tables[SIDES] = {last, next};
    struct comparison comparison;
    comparison_init(&comparison, &last->table, &next->table, tracker->rules, &COMPARE_DEFAULTS);
    struct groups groups = pair_rows(&comparison, &(struct error){0});
    next->scale = comparison.scale.factor;
    for (size_t i = 0; i < groups.count; i++)
        take_paired(tracker, tables, &groups.items[i]);
    open_places(tracker, next);
    for (size_t i = 0; i < groups.count; i++)
        add_handover(tracker, tables, &groups.items[i]);
    groups_free(&groups);
    comparison_free(&comparison);
}

void track_places(struct tracker *tracker, const struct placed_table *last,
                  struct placed_table *next)
{
    size_t count = next->table.rows.count;
    uint64_t *identities = identities_of(tracker, &next->table);
    next->place_of = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        next->place_of[i] = NO_ID;
    next->scale = 1;
    take_known(tracker, next, identities);
    if (last->table.rows.count && next->table.layout.by_place &&
        !has_same_places(tracker, last, next))
        pair_runs(tracker, last, next);
    else
        open_places(tracker, next);
    for (size_t i = 0; i < count; i++)
        idmap_put(&tracker->known, identities[i], next->place_of[i]);
    free(identities);
}

void tracker_free(struct tracker *tracker)
{
    intern_free(&tracker->names);
    idmap_free(&tracker->known);
    free(tracker->used_in.items);
}
