/* Rows are paired in order where they lie in cycles (cycles/), and what is left without regard to
 * order (leftovers/).
 *
 * Pairing needs the scale, to know how many repetitions each side has, and the scale needs the
 * pairs where the sides share few names. So the scale is first guessed from names alone. If the
 * pairs then show another, or one where names showed none, the rows are paired once more. */
#include "align/pairing.h"

#include "align/cycles/pair_cycles.h"
#include "align/leftovers/pools.h"
#include "align/scale.h"

static void pair_at(struct comparison *comparison, struct scale scale)
{
    comparison_reset(comparison, scale);
    if (comparison->by_place) {
        pair_cycles(comparison);
        pair_leftovers(comparison);
    } else {
        pair_keys(comparison);
    }
}

/* Where the scale stays 1 for want of evidence, most pairs may still agree on that. */
static struct scale scale_to_pair_by(const struct comparison *comparison, struct scale found)
{
    struct scale guess = found.basis == SCALE_NONE ? scale_guess(comparison) : found;
    return guess.factor == found.factor ? guess : found;
}

struct groups pair_rows(struct comparison *comparison, struct error *err)
{
    struct scale first = scale_guess(comparison);
    pair_at(comparison, first);
    struct scale found = scale_find(comparison, err), second = scale_to_pair_by(comparison, found);
    if (second.factor != first.factor || (first.basis == SCALE_NONE && second.basis != SCALE_NONE))
        pair_at(comparison, second);
    comparison->scale = found;
    return groups_collect(comparison);
}
