/* A cycle that was seen before with the same kernels in the same order has the same places, and so
 * has a known name outside cycles. That serves most runs, and mends the history after an odd one.
 * Only if rows are left over on either side are the two runs paired, as cycalign does. */
#include "merge/trend/tracking.h"

#include <math.h>

#include "align/pairing.h"
#include "base/random.h"

enum { LAST, NEXT };

/* A known cycle is taken for another, or to start elsewhere, if over a quarter of its places take
 * this many times as long or as short. */
static const double unlike_time = 1.5;

/* A renamed kernel goes on as one place unless its launches differ by more than this factor. */
static const double unlike_launches = 1.25;

static uint32_t name_id(struct follower *follower, const struct stats_layout *layout,
                        const struct stats_row *row)
{
    if (layout->by_place)
        return intern_add(&follower->names, row->kernel_name);
    uint32_t ids[STATS_MAX_KEYS] = {0};
    for (size_t i = 0; i < layout->key_count; i++)
        ids[i] = intern_add(&follower->names, row->keys[i]);
    return intern_add(&follower->names, (struct str){(const char *)ids, sizeof ids});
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
static uint64_t *identities_of(struct follower *follower, const struct stats_table *table)
{
    uint64_t *identities = NEW(uint64_t, table->rows.count);
    struct idmap seen = {0};
    for (size_t first = 0, end; first < table->rows.count; first = end) {
        end = cycle_end(table, first);
        uint64_t hash = random_mix(table->rows.items[first].cycle > 0 ? 1 : 2);
        for (size_t i = first; i < end; i++)
            hash = random_mix(hash + name_id(follower, &table->layout, &table->rows.items[i]));
        uint32_t twins = idmap_get(&seen, hash) == NO_ID ? 0 : idmap_get(&seen, hash);
        idmap_put(&seen, hash, twins + 1);
        for (size_t i = first; i < end; i++)
            identities[i] = random_mix(hash + idmap_pair(twins, (uint32_t)(i - first)));
    }
    idmap_free(&seen);
    return identities;
}

/* Gives a row the place, unless another row of its run has it. */
static void take(struct follower *follower, uint32_t *place_of_row, uint32_t place)
{
    uint32_t run = (uint32_t)follower->record->runs.count + 1;
    if (*place_of_row != NO_ID || place == NO_ID || follower->used_in.items[place] == run)
        return;
    follower->used_in.items[place] = run;
    *place_of_row = place;
}

static bool times_fit(const struct follower *follower, const struct stats_row *rows,
                      const uint64_t *identities, size_t length)
{
    const struct run_record *record = follower->record;
    size_t unlike = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t place = idmap_get(&follower->known, identities[i]);
        if (place == NO_ID)
            return false;
        double ratio = typical_ns_of(&rows[i]) /
                       record->cells.items[record->places.items[place].last_cell].typical_ns;
        unlike += ratio > unlike_time || ratio < 1 / unlike_time;
    }
    return unlike < 2 || 4 * unlike <= length;
}

static void take_known(struct follower *follower, struct placed_table *next,
                       const uint64_t *identities)
{
    for (size_t first = 0, end; first < next->table.rows.count; first = end) {
        end = cycle_end(&next->table, first);
        if (!times_fit(follower, &next->table.rows.items[first], &identities[first], end - first))
            continue;
        for (size_t i = first; i < end; i++)
            take(follower, &next->place_of[i], idmap_get(&follower->known, identities[i]));
    }
}

static bool has_same_places(const struct follower *follower, const struct placed_table *last,
                            const struct placed_table *next)
{
    for (size_t i = 0; i < last->table.rows.count; i++)
        if (follower->used_in.items[last->place_of[i]] != follower->record->runs.count + 1)
            return false;
    return last->table.rows.count == next->table.rows.count;
}

static void open_places(struct follower *follower, struct placed_table *next)
{
    struct run_record *record = follower->record;
    for (size_t i = 0; i < next->table.rows.count; i++) {
        if (next->place_of[i] != NO_ID)
            continue;
        ARRAY_PUSH(&record->places, (struct followed_place){.label = NO_ID, .last_cell = NO_ID});
        ARRAY_PUSH(&follower->used_in, 0);
        take(follower, &next->place_of[i], (uint32_t)record->places.count - 1);
    }
}

struct group_rows { /* each group's rows on one side, as linked lists */
    uint32_t *first, *next;
};

static struct group_rows rows_by_group(const struct pairing *pairing, int side, size_t count)
{
    struct group_rows rows = {NEW(uint32_t, pairing->group_count), NEW(uint32_t, count)};
    for (size_t group = 0; group < pairing->group_count; group++)
        rows.first[group] = NO_ID;
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        rows.next[i] = rows.first[pairing->rows[side][i].group];
        rows.first[pairing->rows[side][i].group] = i;
    }
    return rows;
}

static bool is_alone(const struct group_rows *rows, uint32_t group)
{
    return rows->next[rows->first[group]] == NO_ID;
}

/* A row goes on with its mate's place if it has the same name, or simply took its job. */
static void take_paired(struct follower *follower, const struct placed_table *last,
                        struct placed_table *next, const struct pairing *pairing,
                        const struct group_rows rows[2])
{
    for (size_t i = 0; i < next->table.rows.count; i++) {
        struct paired_row paired = pairing->rows[NEXT][i];
        if (paired.mate == NO_ID)
            continue;
        const struct stats_row *row = &next->table.rows.items[i];
        const struct stats_row *mate = &last->table.rows.items[paired.mate];
        double launches = (double)row->count * pairing->scale.factor / (double)mate->count;
        if (str_equal(row->kernel_name, mate->kernel_name) ||
            (is_alone(&rows[LAST], paired.group) && is_alone(&rows[NEXT], paired.group) &&
             fabs(log(launches)) <= log(unlike_launches)))
            take(follower, &next->place_of[i], last->place_of[paired.mate]);
    }
}

/* A group is a handover if it has both sides, and a place that only one of the runs has. */
static void add_handover(struct follower *follower, const struct placed_table *tables[2],
                         const struct group_rows rows[2], size_t group)
{
    struct run_record *record = follower->record;
    struct handover handover = {(uint32_t)record->runs.count,
                                .before = record->handed_places.count};
    bool differs = false;
    for (int side = LAST; side <= NEXT; side++) {
        handover.after = record->handed_places.count;
        for (uint32_t i = rows[side].first[group]; i != NO_ID; i = rows[side].next[i]) {
            uint32_t place = tables[side]->place_of[i],
                     cell = record->places.items[place].last_cell;
            differs |= follower->used_in.items[place] != handover.run + 1 || cell == NO_ID ||
                       record->cells.items[cell].run + 1 != handover.run;
            ARRAY_PUSH(&record->handed_places, place);
        }
    }
    handover.end = record->handed_places.count;
    if (differs && handover.before < handover.after && handover.after < handover.end)
        ARRAY_PUSH(&record->handovers, handover);
    else
        record->handed_places.count = handover.before;
}

static void pair_runs(struct follower *follower, const struct placed_table *last,
                      struct placed_table *next)
{
    struct pairing pairing = pairing_find(&last->table, &next->table, follower->rules);
    struct group_rows rows[2] = {rows_by_group(&pairing, LAST, last->table.rows.count),
                                 rows_by_group(&pairing, NEXT, next->table.rows.count)};
    next->scale = pairing.scale.factor;
    take_paired(follower, last, next, &pairing, rows);
    open_places(follower, next);
    for (size_t group = 0; group < pairing.group_count; group++)
        add_handover(follower, (const struct placed_table *[]){last, next}, rows, group);
    for (int side = LAST; side <= NEXT; side++) {
        free(rows[side].first);
        free(rows[side].next);
    }
    pairing_free(&pairing);
}

void follow_places(struct follower *follower, const struct placed_table *last,
                   struct placed_table *next)
{
    size_t count = next->table.rows.count;
    uint64_t *identities = identities_of(follower, &next->table);
    next->place_of = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        next->place_of[i] = NO_ID;
    next->scale = 1;
    take_known(follower, next, identities);
    if (last->table.rows.count && next->table.layout.by_place &&
        !has_same_places(follower, last, next))
        pair_runs(follower, last, next);
    else
        open_places(follower, next);
    for (size_t i = 0; i < count; i++)
        idmap_put(&follower->known, identities[i], next->place_of[i]);
    free(identities);
}

void follower_free(struct follower *follower)
{
    intern_free(&follower->names);
    idmap_free(&follower->known);
    free(follower->used_in.items);
}
