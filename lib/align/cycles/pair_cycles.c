/* Greedy matching of the two sides' cycles.
 *
 * The objective is that of ring.c, over both runs at once: cover the launches of both sides with
 * the stretches of pairs that earn most, and use no launch twice. In each round, what is left of
 * each cycle is aligned with the likeliest parts of the other side, and the best matches are
 * accepted. So a cycle may gain several partners, and it does not matter how each run was cut into
 * cycles. */
#include "align/cycles/pair_cycles.h"

#include "align/cycles/cycle_match.h"
#include "align/ring/ring_index.h"
#include "align/tuning.h"
#include "base/idmap.h"
#include "base/sort.h"

/* Parts are looked up by their names, and by their families for sides that share no name. */
static const enum key lookups[] = {KEY_STABLE_NAME, KEY_FAMILY};
enum { LOOKUPS = COUNT_OF(lookups), MOST_TRIED = 3 * RING_INDEX_MOST_FOUND };

struct open_parts { /* of one side, in one round */
    ARRAY(struct cycle_part) all;
    bool has_spare_reps;
    struct ring_index *indexes[LOOKUPS];
};

struct matcher {
    struct comparison *comparison;
    uint32_t *versions; /* by cycle: a number that no other has, and that changes with its parts */
    uint32_t next_version;
    struct idmap failed; /* by versions: the pairs of parts that did not match */
    const struct side_cycle *heaviest[SIDES];

    /* Of the round: */
    struct speed speed;
    struct open_parts parts[SIDES];
    ARRAY(struct cycle_match) matches;
};

static size_t cycle_id(const struct matcher *matcher, const struct cycle_part *part)
{
    return (size_t)(part->cycle - matcher->comparison->cycles);
}

/* The range stands in it as one more place, to tell cycles apart that differ in nothing else. */
static struct ring ring_of(struct comparison *comparison, const struct cycle_part *part,
                           enum key key)
{
    const struct side_cycle *cycle = part->cycle;
    struct ring ring = {NEW(struct ring_place, part->length + 1), 0};
    for (const struct item *item = cycle->items; item < cycle->items + cycle->length; item++)
        if (cycle_part_holds(part, item))
            ring.places[ring.length++] = (struct ring_place){item->kernel->keys[key], item->log_ns};
    if (cycle->items->row->range.len)
        ring.places[ring.length++].name = intern_add(&comparison->texts, cycle->items->row->range);
    return ring;
}

static struct open_parts open_parts_of(struct comparison *comparison, enum side side)
{
    const struct side_rows *own = &comparison->sides[side];
    struct open_parts open = {0};
    for (size_t c = 0; c < own->cycle_count; c++) {
        for (int is_spare_reps = false; is_spare_reps <= true; is_spare_reps++) {
            struct cycle_part part = cycle_part_of(&own->cycles[c], is_spare_reps);
            if (part.length)
                ARRAY_PUSH(&open.all, part);
            open.has_spare_reps |= part.length && is_spare_reps;
        }
    }
    struct ring *rings = NEW(struct ring, open.all.count);
    for (size_t k = 0; k < LOOKUPS; k++) {
        for (size_t i = 0; i < open.all.count; i++)
            rings[i] = ring_of(comparison, &open.all.items[i], lookups[k]);
        open.indexes[k] = ring_index_new(rings, open.all.count);
        for (size_t i = 0; i < open.all.count; i++)
            free(rings[i].places);
    }
    free(rings);
    return open;
}

static void open_parts_free(struct open_parts *open)
{
    for (size_t k = 0; k < LOOKUPS; k++)
        ring_index_free(open->indexes[k]);
    free(open->all.items);
}

static bool are_heaviest(const struct matcher *matcher, const struct cycle_part parts[SIDES])
{
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        if (parts[side].cycle != matcher->heaviest[side] || parts[side].cycle->is_paired)
            return false;
    return true;
}

/* Keeps the match if it is convincing. Returns whether it is perfect. */
static bool try_pair(struct matcher *matcher, const struct cycle_part *own,
                     const struct cycle_part *other)
{
    struct cycle_part parts[SIDES];
    uint32_t ids[SIDES];
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        parts[side] = side == own->cycle->side ? *own : *other;
        ids[side] =
            2 * matcher->versions[cycle_id(matcher, &parts[side])] + parts[side].is_spare_reps;
    }
    uint64_t key = idmap_pair(ids[SIDE_BASE], ids[SIDE_NEW]);
    if (idmap_get(&matcher->failed, key) != NO_ID)
        return false;
    struct cycle_match match = cycle_match_find(matcher->comparison, parts, &matcher->speed, false);
    /* The heaviest cycles are what the user compares, so they need less likeness. */
    if (!match.is_convincing && match.likeness >= LEAST_LIKENESS_OF_HEAVIEST &&
        are_heaviest(matcher, parts)) {
        alignment_free(&match.alignment);
        match = cycle_match_find(matcher->comparison, parts, &matcher->speed, true);
    }
    if (!match.is_convincing) {
        idmap_put(&matcher->failed, key, 1);
        alignment_free(&match.alignment);
        return false;
    }
    ARRAY_PUSH(&matcher->matches, match);
    return cycle_match_is_perfect(&match);
}

/* Tries the parts that the indexes name, up to a perfect one; and all, if there are only a few. The
 * base side tries the new side's unpaired places, so the new side tries only spare repetitions. */
static void find_matches(struct matcher *matcher, const struct cycle_part *own)
{
    struct open_parts *open = &matcher->parts[other_side(own->cycle->side)];
    uint32_t ids[LOOKUPS * RING_INDEX_MOST_FOUND + MOST_TRIED];
    size_t count = 0;
    for (size_t k = 0; k < LOOKUPS; k++) {
        struct ring ring = ring_of(matcher->comparison, own, lookups[k]);
        count += ring_index_find(open->indexes[k], ring, NULL, ids + count);
        free(ring.places);
    }
    size_t named = count;
    for (uint32_t id = 0; open->all.count <= MOST_TRIED && id < open->all.count; id++)
        ids[count++] = id;
    for (size_t i = 0; i < count; i++) {
        const struct cycle_part *other = &open->all.items[ids[i]];
        size_t first = 0;
        while (ids[first] != ids[i])
            first++;
        if (first == i && (own->cycle->side == SIDE_BASE || other->is_spare_reps) &&
            try_pair(matcher, own, other) && i < named)
            return;
    }
}

static int by_score(const void *left, const void *right)
{
    const struct cycle_match *a = left, *b = right;
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        if (a->parts[side].cycle != b->parts[side].cycle)
            return ORDER(a->parts[side].cycle, b->parts[side].cycle);
    return ORDER(2 * a->parts[SIDE_BASE].is_spare_reps + a->parts[SIDE_NEW].is_spare_reps,
                 2 * b->parts[SIDE_BASE].is_spare_reps + b->parts[SIDE_NEW].is_spare_reps);
}

/* A cycle whose best partner was taken waits, as that may have a part left in the next round. */
static void accept_best(struct matcher *matcher)
{
    struct cycle_match *matches = matcher->matches.items;
    bool *waits = NEW(bool, matcher->comparison->cycle_count);
    qsort(matches, matcher->matches.count, sizeof *matches, by_score);
    for (struct cycle_match *match = matches; match < matches + matcher->matches.count; match++) {
        size_t base = cycle_id(matcher, &match->parts[SIDE_BASE]);
        size_t new = cycle_id(matcher, &match->parts[SIDE_NEW]);
        if (!waits[base] && !waits[new]) {
            cycle_match_accept(match);
            matcher->versions[base] = matcher->next_version++;
            matcher->versions[new] = matcher->next_version++;
        }
        waits[base] = waits[new] = true;
        alignment_free(&match->alignment);
    }
    free(waits);
}

/* Returns whether any pair was made. */
static bool run_round(struct matcher *matcher)
{
    struct open_parts *parts = matcher->parts;
    matcher->speed = speed_of_pairs(matcher->comparison);
    matcher->matches.count = 0;
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        parts[side] = open_parts_of(matcher->comparison, side);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        for (size_t i = 0; i < parts[side].all.count; i++)
            if (!parts[side].all.items[i].is_spare_reps &&
                (side == SIDE_BASE || parts[SIDE_BASE].has_spare_reps))
                find_matches(matcher, &parts[side].all.items[i]);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        open_parts_free(&parts[side]);
    if (matcher->matches.count)
        accept_best(matcher);
    return matcher->matches.count > 0;
}

static void pair_by_likeness(struct comparison *comparison)
{
    struct matcher matcher = {comparison, .versions = NEW(uint32_t, comparison->cycle_count)};
    double most_ns[SIDES] = {0};
    for (size_t c = 0; c < comparison->cycle_count; c++) {
        struct side_cycle *cycle = &comparison->cycles[c];
        double total_ns = cycle_part_of(cycle, false).total_ns;
        if (total_ns > most_ns[cycle->side]) {
            most_ns[cycle->side] = total_ns;
            matcher.heaviest[cycle->side] = cycle;
        }
        matcher.versions[c] = matcher.next_version++;
    }
    for (int round = 0; round < MOST_ROUNDS && run_round(&matcher); round++)
        continue;
    free(matcher.versions);
    free(matcher.matches.items);
    idmap_free(&matcher.failed);
}

static void pair_chosen(struct comparison *comparison, struct side_cycle *base,
                        struct side_cycle *new)
{
    struct cycle_part parts[SIDES] = {cycle_part_of(base, false), cycle_part_of(new, false)};
    struct cycle_match match = cycle_match_find(comparison, parts, &(struct speed){0}, true);
    cycle_match_accept(&match);
    alignment_free(&match.alignment);
}

static void pair_by_number(struct comparison *comparison)
{
    const struct side_rows *base = &comparison->sides[SIDE_BASE], *new = base + SIDE_NEW;
    for (size_t i = 0, j = 0; i < base->cycle_count && j < new->cycle_count;) {
        struct side_cycle *one = &base->cycles[i], *other = &new->cycles[j];
        int64_t one_number = one->items[0].row->cycle, other_number = other->items[0].row->cycle;
        if (one_number == other_number)
            pair_chosen(comparison, one, other);
        i += one_number <= other_number;
        j += other_number <= one_number;
    }
}

/* Whoever compares two such tables has chosen the pair already. */
static bool is_one_cycle(const struct side_rows *own)
{
    return own->cycle_count == 1 && own->cycles[0].length == own->count;
}

void pair_cycles(struct comparison *comparison)
{
    const struct side_rows *base = &comparison->sides[SIDE_BASE],
                           *new = &comparison->sides[SIDE_NEW];
    if (is_one_cycle(base) && is_one_cycle(new))
        pair_chosen(comparison, base->cycles, new->cycles);
    else if (comparison->options.pair_by == PAIR_BY_NUMBER)
        pair_by_number(comparison);
    else
        pair_by_likeness(comparison);
}
