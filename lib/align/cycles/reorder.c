/* Pairing without order. The free places of both sides are sorted by some key and then by time, and
 * those of one key are paired from the shortest to the longest. */
#include "align/cycles/reorder.h"

#include "align/affinity.h"
#include "align/tuning.h"
#include "base/sort.h"

struct free_place {
    struct unrolled_place *place;
    uint32_t key;
};

struct bucket { /* the candidates of one key */
    struct free_place *first[SIDES];
    size_t count[SIDES];
};

typedef void bucket_action(const struct alignment *alignment, struct bucket bucket);

static int by_key(const void *left, const void *right)
{
    const struct free_place *a = left, *b = right;
    const struct item *one = a->place->item, *other = b->place->item;
    if (a->key != b->key)
        return ORDER(a->key, b->key);
    if (one->side != other->side)
        return ORDER(one->side, other->side);
    if (one->typical_ns != other->typical_ns)
        return ORDER(one->typical_ns, other->typical_ns);
    return ORDER(a->place, b->place);
}

static bool has_namesake(const struct unrolled_place *place)
{
    return place->mate &&
           kernels_share(place->mate->item->kernel, place->item->kernel, KEY_STABLE_NAME);
}

/* By name, a place is a candidate until it has a mate of that name. */
static void for_each_bucket(struct alignment *alignment, enum key key, bucket_action *act)
{
    ARRAY(struct free_place) all = {0};
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        const struct unrolled *ring = &alignment->sides[side];
        for (struct unrolled_place *place = ring->places; place < ring->places + ring->length;
             place++)
            if (key <= KEY_STABLE_NAME ? !has_namesake(place)
                                       : !place->mate && !place->item->kernel->is_copy)
                ARRAY_PUSH(&all, (struct free_place){place, place->item->kernel->keys[key]});
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_key);
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        struct bucket bucket = {.first[SIDE_BASE] = &all.items[start]};
        for (; end < all.count && all.items[end].key == all.items[start].key; end++)
            bucket.count[all.items[end].place->item->side]++;
        bucket.first[SIDE_NEW] = &all.items[start + bucket.count[SIDE_BASE]];
        if (bucket.count[SIDE_BASE] && bucket.count[SIDE_NEW])
            act(alignment, bucket);
    }
    free(all.items);
}

static void mate_out_of_order(struct unrolled_place *one, struct unrolled_place *other)
{
    place_release(one);
    place_release(other);
    places_mate(one, other);
    one->out_of_order = other->out_of_order = true;
}

/* A library may choose one kernel for one GEMM before and for another after. So a name takes a
 * place from a mate in its own place only where the times speak for it. */
static bool is_better_off(const struct alignment *alignment, const struct unrolled_place *place,
                          double misfit)
{
    return !place->mate ||
           (misfit < MOVED_MISFIT && misfit <= place_misfit(alignment, place, place->mate));
}

/* Whether a base place and a new one lie near the same pair. */
static bool are_near(const struct alignment *alignment, struct unrolled_place *base,
                     const struct unrolled_place *new)
{
    size_t length = alignment->sides[SIDE_NEW].length;
    for (size_t back = 0; back < FARTHEST_MOVE; back++) {
        if (base->mate && !base->out_of_order) {
            size_t apart = (size_t)llabs(new - base->mate);
            return MIN(apart, length - apart) <= FARTHEST_MOVE;
        }
        base = place_step(&alignment->sides[SIDE_BASE], base, BACK);
    }
    return true;
}

static void mate_if_moved(const struct alignment *alignment, struct bucket bucket)
{
    if (bucket.count[SIDE_BASE] != bucket.count[SIDE_NEW] ||
        bucket.first[SIDE_BASE]->place->item->kernel->part != PART_WHOLE)
        return;
    for (size_t i = 0; i < bucket.count[SIDE_BASE]; i++) {
        struct unrolled_place *base = bucket.first[SIDE_BASE][i].place,
                              *new = bucket.first[SIDE_NEW][i].place;
        double misfit = place_misfit(alignment, base, new);
        if (are_near(alignment, base, new) &&
            affinity_with_context(base->item, new->item, AFFINITY_EXACT) &&
            (!base->item->kernel->is_nameless || misfit < MOVED_MISFIT) &&
            is_better_off(alignment, base, misfit) && is_better_off(alignment, new, misfit))
            mate_out_of_order(base, new);
    }
}

/* Whether two pairs both changed their times, and neither would have with the other's mate. */
static bool are_crossed(const struct alignment *alignment, const struct unrolled_place *a,
                        const struct unrolled_place *b)
{
    return a->mate && b->mate && a->item != b->item &&
           place_misfit(alignment, a, a->mate) > 2 * MOVED_MISFIT &&
           place_misfit(alignment, a, b->mate) < SWAPPED_MISFIT &&
           place_misfit(alignment, b, a->mate) < SWAPPED_MISFIT &&
           kernels_share(a->item->kernel, b->mate->item->kernel, KEY_JOB) &&
           kernels_share(b->item->kernel, a->mate->item->kernel, KEY_JOB) &&
           affinity_with_context(a->item, b->mate->item, AFFINITY_EXACT) &&
           affinity_with_context(b->item, a->mate->item, AFFINITY_EXACT);
}

/* Names cannot show that two neighbours of one kind changed places, but their times can. */
static void uncross_neighbours(const struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    for (struct unrolled_place *place = base->places; place < base->places + base->length;
         place++) {
        struct unrolled_place *next = place_step(base, place, FORWARD), *mate = place->mate,
                              *next_mate = next->mate;
        if (are_crossed(alignment, place, next)) {
            mate_out_of_order(place, next_mate);
            places_mate(next, mate);
        }
    }
}

void align_moved(struct alignment *alignment)
{
    for_each_bucket(alignment, KEY_STABLE_NAME, mate_if_moved);
    uncross_neighbours(alignment);
}

/* The side that has more passes over a place where its next one fits better. */
static void mate_by_time(const struct alignment *alignment, struct bucket bucket)
{
    enum side more = bucket.count[SIDE_BASE] > bucket.count[SIDE_NEW] ? SIDE_BASE : SIDE_NEW;
    enum side fewer = other_side(more);
    const struct free_place *next = bucket.first[more];
    size_t surplus = bucket.count[more] - bucket.count[fewer];
    for (size_t i = 0; i < bucket.count[fewer]; i++, next++) {
        struct unrolled_place *place = bucket.first[fewer][i].place;
        for (; surplus && place_misfit(alignment, place, next[1].place) <=
                              place_misfit(alignment, place, next[0].place);
             surplus--)
            next++;
        mate_out_of_order(place, next->place);
    }
}

/* With no place to go by, a family pairs only two kernels that are the last of it. */
static void mate_if_alone(const struct alignment *alignment, struct bucket bucket)
{
    if (bucket.count[SIDE_BASE] == 1 && bucket.count[SIDE_NEW] == 1 &&
        bucket.first[SIDE_BASE]->place->item->kernel->is_known)
        mate_by_time(alignment, bucket);
}

void align_unordered(struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    for (struct unrolled_place *place = base->places; place < base->places + base->length; place++)
        if (place->mate && (!has_namesake(place) ||
                            place_misfit(alignment, place, place->mate) > UNORDERED_MISFIT))
            place_release(place);
    for (enum key key = KEY_NAME; key < KEY_FAMILY; key++)
        for_each_bucket(alignment, key, mate_by_time);
    for_each_bucket(alignment, KEY_FAMILY, mate_if_alone);
}
