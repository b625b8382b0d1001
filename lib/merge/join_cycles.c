/* Joins each cycle of a table to a merged cycle, one to one.
 *
 * The tables are of one program, and a merged place holds one kernel. So unlike in a comparison,
 * only equal names pair, and a cycle has one partner. ring_index.h finds the likely partners, and
 * ring_match_names aligns them. A pair needs over half its kernels in the same order, and the most
 * alike are taken first. Prefill and decode may run the same kernels, so phase, range and times
 * count too. A kernel that the merged cycle lacks gets a new place between the same neighbours; a
 * cycle with no partner takes the next number. */
#include <math.h>

#include "align/ring/ring_index.h"
#include "base/random.h"
#include "base/sort.h"
#include "cycle/phase.h"
#include "merge/merged_places.h"

/* Cycles that differ in some kernels are one only if the others take within a factor of two. */
static const double most_misfit = M_LN2;

/* Ranges and times decide between pairs that share about as many kernels. */
static const double tie_weight = 0.1;

/* Of the kernels of a cycle that has a twin, this share must be in the same range as their mates.
 */
static const double least_in_range = 0.5;

struct added_cycle { /* a cycle of the table that is being added */
    int64_t number, parent, reps, launches;
    const struct stats_row *rows;
    struct ring ring; /* empty for a parent that has no rows */
    const char *phase;
    uint64_t pattern;        /* the same for the same kernels in the same order, from any start */
    uint64_t ranged_pattern; /* and in the same ranges */
    bool has_twin;           /* see find_twins */
    uint32_t merged;         /* in places.cycles, or NO_ID */
    const uint32_t *mates;   /* among its members, or NULL */
};

struct join_candidate {
    uint32_t added, merged;
    double likeness;
    uint32_t *mates;
};

struct joining {
    struct merged_places *places;
    ARRAY(struct added_cycle) added; /* by number, once all are known */
    struct idmap added_by_number;
    struct ring *rings;      /* by merged cycle */
    bool *taken;             /* the same */
    struct idmap last_tried; /* by ranged_pattern */
    ARRAY(struct join_candidate) candidates;
};

static struct ring_place ring_place_of(uint32_t name, const struct stats_row *row)
{
    return (struct ring_place){name, (float)log1p((double)row->total_ns / (double)row->count)};
}

static struct added_cycle describe(struct merged_places *places, const struct stats_row *rows,
                                   size_t length)
{
    struct ring_place *ring = NEW(struct ring_place, length);
    struct added_cycle cycle = {rows->cycle, NA, NA, 0, rows, {ring, length}, .merged = NO_ID};
    for (size_t i = 0; i < length; i++) {
        ring[i] = ring_place_of(places_name(places, rows[i].kernel_name), &rows[i]);
        cycle.parent = MAX(cycle.parent, rows[i].parent);
        cycle.reps = MAX(cycle.reps, rows[i].reps);
        cycle.launches += rows[i].count;
        cycle.phase = cycle.phase ? cycle.phase : phase_of_range(rows[i].range);
    }
    for (size_t i = 0; i < length; i++) {
        uint64_t hash = random_mix(1 + idmap_pair(ring[i].name, ring[(i + 1) % length].name));
        cycle.pattern += hash;
        cycle.ranged_pattern += random_mix(hash + intern_add(&places->texts, rows[i].range));
    }
    return cycle;
}

static struct added_cycle *added_numbered(struct joining *join, int64_t number)
{
    uint32_t at = idmap_get(&join->added_by_number, (uint64_t)number);
    return at == NO_ID ? NULL : &join->added.items[at];
}

static int by_number(const void *left, const void *right)
{
    const struct added_cycle *a = left, *b = right;
    return ORDER(a->number, b->number);
}

static bool phases_differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

/* Twins have the same kernels, and no phase tells them apart. Comparing each cycle with the last
 * few of its pattern is enough, as there are only a few phases. */
static void find_twins(struct joining *join)
{
    enum { LOOK_BACK = 8 };
    struct added_cycle *cycles = join->added.items;
    struct idmap last = {0};
    uint32_t *before = NEW(uint32_t, join->added.count);
    for (uint32_t i = 0; i < join->added.count; i++) {
        before[i] = idmap_get(&last, cycles[i].pattern);
        idmap_put(&last, cycles[i].pattern, i);
        for (uint32_t other = before[i], n = 0; other != NO_ID && n < LOOK_BACK;
             other = before[other], n++)
            if (!phases_differ(cycles[other].phase, cycles[i].phase))
                cycles[other].has_twin = cycles[i].has_twin = true;
    }
    free(before);
    idmap_free(&last);
}

static void list_added(struct joining *join, const struct stats_row *rows, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].cycle == rows[first].cycle)
            end++;
        ARRAY_PUSH(&join->added, describe(join->places, &rows[first], end - first));
        idmap_number(&join->added_by_number, (uint64_t)rows[first].cycle);
    }
    find_twins(join);
    for (size_t i = 0, with_rows = join->added.count; i < with_rows; i++) {
        int64_t parent = join->added.items[i].parent;
        if (parent > 0 &&
            idmap_number(&join->added_by_number, (uint64_t)parent) == join->added.count)
            ARRAY_PUSH(&join->added, (struct added_cycle){parent, NA, NA, .merged = NO_ID});
    }
    qsort(join->added.items, join->added.count, sizeof *join->added.items, by_number);
    for (uint32_t i = 0; i < join->added.count; i++)
        idmap_put(&join->added_by_number, (uint64_t)join->added.items[i].number, i);
}

static struct ring *merged_rings(const struct merged_places *places)
{
    struct ring *rings = NEW(struct ring, places->cycles.count);
    for (size_t c = 0; c < places->cycles.count; c++) {
        const struct merged_cycle *cycle = &places->cycles.items[c];
        rings[c] =
            (struct ring){NEW(struct ring_place, cycle->members.count), cycle->members.count};
        for (size_t i = 0; i < cycle->members.count; i++) {
            const struct merged_place *place = &places->all.items[cycle->members.items[i]];
            rings[c].places[i] = ring_place_of(place->name, &place->row);
        }
    }
    return rings;
}

/* The kernels of one repetition. A merged cycle has more places, where its tables differed. */
static double usual_length(size_t places, int64_t launches, int64_t reps)
{
    return reps > 0 ? fmin((double)places, (double)launches / (double)reps) : (double)places;
}

static double share_in_same_range(const struct merged_places *places,
                                  const struct merged_cycle *merged,
                                  const struct added_cycle *added, const struct ring_match *match)
{
    size_t same = 0;
    for (size_t i = 0; i < added->ring.length; i++)
        if (match->mates[i] != NO_ID)
            same += str_equal(places->all.items[merged->members.items[match->mates[i]]].row.range,
                              added->rows[i].range);
    return (double)same / (double)MAX(match->common, 1);
}

static void consider(struct joining *join, uint32_t added_id, uint32_t merged_id)
{
    const struct added_cycle *added = &join->added.items[added_id];
    const struct merged_cycle *merged = &join->places->cycles.items[merged_id];
    struct ring ring = join->rings[merged_id];
    double length = fmax(usual_length(added->ring.length, added->launches, added->reps),
                         usual_length(ring.length, merged->launches, merged->reps));
    size_t half = (size_t)lround(length) / 2;
    if (MIN(ring.length, added->ring.length) <= half || phases_differ(added->phase, merged->phase))
        return;

    /* Twins were parted on purpose, by seqcycles --split-by, and only their ranges say how. */
    struct ring_match match = ring_match_names(ring, added->ring);
    double in_range = share_in_same_range(join->places, merged, added, &match);
    double shared = fmin((double)match.common / length, 1);
    if (match.in_order <= half || (shared < 1 && match.misfit > most_misfit) ||
        ((added->has_twin || merged->has_twin) && in_range < least_in_range))
        free(match.mates);
    else
        ARRAY_PUSH(&join->candidates,
                   (struct join_candidate){added_id, merged_id,
                                           shared + tie_weight * (in_range - match.misfit),
                                           match.mates});
}

/* A merged cycle that is not taken and began with the same kernels in the same ranges, or NO_ID. */
static uint32_t untaken_copy(struct joining *join, uint64_t pattern)
{
    uint32_t cycle = idmap_get(&join->last_tried, pattern);
    cycle = cycle == NO_ID ? idmap_get(&join->places->cycle_of_pattern, pattern) : cycle;
    for (; cycle != NO_ID; cycle = join->places->cycles.items[cycle].earlier_copy) {
        idmap_put(&join->last_tried, pattern, cycle);
        if (!join->taken[cycle])
            break;
    }
    return cycle;
}

/* The index knows no ranges, and sees only a few of a cycle's many twins. */
static void find_candidates(struct joining *join, struct ring_index *index, uint32_t added_id)
{
    const struct added_cycle *added = &join->added.items[added_id];
    if (added->ring.length == 0 || added->merged != NO_ID)
        return;
    uint32_t found[RING_INDEX_MOST_FOUND];
    uint32_t same = untaken_copy(join, added->ranged_pattern);
    size_t count = ring_index_find(index, added->ring, join->taken, found);
    if (same != NO_ID)
        consider(join, added_id, same);
    for (size_t i = 0; i < count; i++)
        if (found[i] != same)
            consider(join, added_id, found[i]);
}

static int by_likeness(const void *left, const void *right)
{
    const struct join_candidate *a = left, *b = right;
    if (a->likeness != b->likeness)
        return ORDER(b->likeness, a->likeness);
    return ORDER(idmap_pair(a->added, a->merged), idmap_pair(b->added, b->merged));
}

static void take_most_alike(struct joining *join, size_t first)
{
    struct join_candidate *candidates = join->candidates.items;
    if (first == join->candidates.count)
        return;
    qsort(candidates + first, join->candidates.count - first, sizeof *candidates, by_likeness);
    for (size_t i = first; i < join->candidates.count; i++) {
        struct added_cycle *added = &join->added.items[candidates[i].added];
        if (added->merged == NO_ID && !join->taken[candidates[i].merged]) {
            added->merged = candidates[i].merged;
            added->mates = candidates[i].mates;
            join->taken[added->merged] = true;
        }
    }
}

/* A step with no kernels of its own is known by the cycles in it. */
static void pair_empty_parent(struct joining *join, const struct added_cycle *child)
{
    struct added_cycle *parent = added_numbered(join, child->parent);
    if (child->merged == NO_ID || !parent || parent->merged != NO_ID)
        return;
    uint32_t merged = join->places->cycles.items[child->merged].parent;
    if (merged != NO_ID && !join->taken[merged] &&
        (!parent->ring.length || !join->rings[merged].length)) {
        parent->merged = merged;
        join->taken[merged] = true;
    }
}

/* A cycle whose candidates all went to others then looks among those that are left. */
static void pair_cycles_of(struct joining *join)
{
    size_t count = join->places->cycles.count;
    join->rings = merged_rings(join->places);
    join->taken = NEW(bool, count);
    struct ring_index *index = ring_index_new(join->rings, count);
    for (uint32_t i = 0; i < join->added.count; i++)
        find_candidates(join, index, i);
    take_most_alike(join, 0);
    for (uint32_t i = 0; i < join->added.count; i++) {
        size_t first = join->candidates.count;
        find_candidates(join, index, i);
        take_most_alike(join, first);
    }
    for (size_t i = 0; i < join->added.count; i++)
        pair_empty_parent(join, &join->added.items[i]);
    ring_index_free(index);
    for (size_t i = 0; i < count; i++)
        free(join->rings[i].places);
    free(join->rings);
    free(join->taken);
    idmap_free(&join->last_tried);
}

/* The first table's cycles keep their numbers. */
static void open_cycle(struct merged_places *places, struct added_cycle *added)
{
    size_t count = places->cycles.count;
    int64_t next = count ? places->cycles.items[count - 1].number + 1 : 1;
    added->merged = (uint32_t)count;
    ARRAY_PUSH(&places->cycles,
               (struct merged_cycle){
                   .number = places->all.count ? next : added->number,
                   .parent = NO_ID,
                   .earlier_copy = idmap_get(&places->cycle_of_pattern, added->ranged_pattern),
               });
    idmap_put(&places->cycle_of_pattern, added->ranged_pattern, added->merged);
}

static bool has_mate(const struct added_cycle *added, size_t at)
{
    return added->mates && added->mates[at] != NO_ID;
}

/* A new place stands just before that of the added cycle's next kernel that has a mate, around the
 * ring. Only the merged cycle's first place gets none from around the ring: those go last. */
static void add_places(struct merged_places *places, const struct added_cycle *added,
                       uint32_t *place_of)
{
    struct merged_cycle *merged = &places->cycles.items[added->merged];
    size_t length = added->ring.length, old_count = merged->members.count, count = 0;
    size_t *rows = NEW(size_t, old_count + 1); /* by member, and for the end: the row, from 1 */
    for (size_t i = 0; i < length; i++) {
        place_of[i] = has_mate(added, i) ? merged->members.items[added->mates[i]]
                                         : places_make(places, &added->rows[i], added->merged);
        if (has_mate(added, i))
            rows[added->mates[i]] = i + 1;
    }
    size_t first_mated = 0;
    while (first_mated < length && !has_mate(added, first_mated))
        first_mated++;
    bool wraps = first_mated < length && added->mates[first_mated] > 0;
    rows[old_count] = wraps ? 0 : length + 1;

    uint32_t *members = NEW(uint32_t, old_count + length);
    for (size_t at = 0; at <= old_count; at++) {
        size_t end = rows[at] ? rows[at] - 1 + length : 0, first = end;
        while (first > (wraps ? 0 : length) && !has_mate(added, (first - 1) % length))
            first--;
        while (first < end)
            members[count++] = place_of[first++ % length];
        if (at < old_count)
            members[count++] = merged->members.items[at];
    }
    free(rows);
    free(merged->members.items);
    merged->members.items = members;
    merged->members.count = count;
}

static void add_counts(struct joining *join, const struct added_cycle *added)
{
    struct merged_cycle *all = join->places->cycles.items, *merged = &all[added->merged];
    const struct added_cycle *parent = added_numbered(join, added->parent);
    if (merged->parent == NO_ID && parent && all[parent->merged].parent != added->merged)
        merged->parent = parent->merged;
    if (added->ring.length)
        merged->reps = merged->reps == NA || added->reps == NA ? NA : merged->reps + added->reps;
    merged->launches += added->launches;
    merged->phase = merged->phase ? merged->phase : added->phase;
    merged->has_twin |= added->has_twin;
}

void places_add_cycles(struct merged_places *places, const struct stats_row *rows, size_t count,
                       uint32_t *place_of)
{
    if (count == 0)
        return;
    struct joining join = {.places = places};
    list_added(&join, rows, count);
    pair_cycles_of(&join);

    struct added_cycle *added = join.added.items;
    for (size_t i = 0; i < join.added.count; i++)
        if (added[i].merged == NO_ID)
            open_cycle(places, &added[i]);
    for (size_t i = 0; i < join.added.count; i++) {
        if (added[i].ring.length)
            add_places(places, &added[i], &place_of[added[i].rows - rows]);
        add_counts(&join, &added[i]);
        free(added[i].ring.places);
    }
    for (size_t i = 0; i < join.candidates.count; i++)
        free(join.candidates.items[i].mates);
    free(join.candidates.items);
    free(added);
    idmap_free(&join.added_by_number);
}
