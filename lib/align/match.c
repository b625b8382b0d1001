/* Pairing needs the scale, to know how many repetitions each side has to offer, and the scale needs
 * the pairs where the sides share few names. So the scale is first guessed from names alone. If the
 * pairs then show another, or one where names showed none, the runs are paired once more. */
#include "align/match.h"

#include "align/cycles/rounds.h"
#include "align/leftovers/pools.h"
#include "align/scale/evidence.h"

static void pair_at(struct model *model, struct scale scale)
{
    model_start(model, scale);
    if (model->runs[SIDE_BASE].table->layout.by_place) {
        pair_cycles(model);
        pair_leftovers(model);
    } else {
        pair_keys(model);
    }
}

/* Where the scale stays 1 for want of evidence, most pairs may still agree on that. */
static struct scale scale_to_pair_by(const struct model *model, struct scale found)
{
    struct scale guess = found.basis == SCALE_NONE ? evidence_guess(model) : found;
    return guess.factor == found.factor ? guess : found;
}

void match_runs(struct model *model, struct error *err)
{
    struct scale first = evidence_guess(model);
    pair_at(model, first);
    struct scale found = evidence_of_scale(model, err), second = scale_to_pair_by(model, found);
    if (second.factor != first.factor || (first.basis == SCALE_NONE && second.basis != SCALE_NONE))
        pair_at(model, second);
    model->scale = found;
}
