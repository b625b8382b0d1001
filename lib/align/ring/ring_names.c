/* Two rings of one program, as in two ranks or two runs: only equal names pair. */
#include <math.h>

#include "align/ring/ring.h"
#include "base/mem.h"
#include "base/sort.h"

struct leftover {
    struct ring_place place;
    uint32_t at;
};

/* One wild time, such as a collective's, must not outweigh all the others. */
static double gap_between(struct ring_place a, struct ring_place b)
{
    return fmin(fabsf(a.log_ns - b.log_ns), 3 * M_LN2);
}

/* Two pairs always earn more than one, and times decide between as many. */
static int score_names(void *context, size_t row, size_t column)
{
    const struct ring *rings = context;
    struct ring_place a = rings[0].places[row], b = rings[1].places[column];
    return a.name == b.name ? UINT8_MAX - (int)(UINT8_MAX / 2 * gap_between(a, b) / (3 * M_LN2))
                            : 0;
}

static int by_name_and_time(const void *left, const void *right)
{
    const struct leftover *a = left, *b = right;
    if (a->place.name != b->place.name)
        return ORDER(a->place.name, b->place.name);
    return a->place.log_ns != b->place.log_ns ? ORDER(a->place.log_ns, b->place.log_ns)
                                              : ORDER(a->at, b->at);
}

/* Fills `out` with the places that have no mate, sorted. Returns their end. */
static struct leftover *list_leftovers(struct leftover *out, struct ring ring,
                                       const uint32_t *mates)
{
    size_t count = 0;
    for (uint32_t at = 0; at < ring.length; at++)
        if (mates[at] == NO_ID)
            out[count++] = (struct leftover){ring.places[at], at};
    qsort(out, count, sizeof *out, by_name_and_time);
    return out + count;
}

static void pair_moved(struct ring_match *match, struct ring known, struct ring added)
{
    uint32_t *known_mates = NEW(uint32_t, known.length);
    for (size_t at = 0; at < known.length; at++)
        known_mates[at] = NO_ID;
    for (uint32_t at = 0; at < added.length; at++)
        if (match->mates[at] != NO_ID)
            known_mates[match->mates[at]] = at;

    struct leftover *all = NEW(struct leftover, known.length + added.length), *one = all;
    struct leftover *known_end = list_leftovers(all, known, known_mates), *other = known_end;
    struct leftover *added_end = list_leftovers(known_end, added, match->mates);
    while (one < known_end && other < added_end) {
        if (one->place.name == other->place.name && gap_between(one->place, other->place) < M_LN2) {
            match->mates[other++->at] = one++->at;
            match->common++;
        } else if (by_name_and_time(one, other) < 0) {
            one++;
        } else {
            other++;
        }
    }
    free(all);
    free(known_mates);
}

struct ring_match ring_match_names(struct ring known, struct ring added)
{
    uint8_t *no_costs = NEW(uint8_t, MAX(known.length, added.length));
    struct ring_problem problem = {
        .rings = {added, known},
        .periods = {added.length, known.length},
        .score = score_names,
        .context = problem.rings,
        .gap_costs = {no_costs, no_costs},
    };
    struct ring_match match = {.mates = NEW(uint32_t, added.length)};
    ring_align(&problem, match.mates);
    free(no_costs);
    for (size_t at = 0; at < added.length; at++) {
        if (match.mates[at] != NO_ID) {
            match.in_order++;
            match.misfit += gap_between(added.places[at], known.places[match.mates[at]]);
        }
    }
    match.misfit /= (double)MAX(match.in_order, 1);
    match.common = match.in_order;
    pair_moved(&match, known, added);
    return match;
}
