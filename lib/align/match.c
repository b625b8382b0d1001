/* Pairing needs the scale, to know how many repetitions each side has to offer, and the scale needs
 * the pairs where the sides share few names. So the scale is first guessed from names alone. If the
 * pairs then show another, or one where names showed none, the runs are paired once more. */
#include "align/match.h"

#include "align/evidence.h"
#include "align/pools.h"
#include "align/rounds.h"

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

void match_runs(struct model *model, struct error *err)
{
    struct scale first = evidence_guess(model);
    pair_at(model, first);
    struct scale scale = evidence_of_scale(model, err);
    if (scale.factor != first.factor || first.basis == SCALE_NONE) {
        struct scale second = scale.basis == SCALE_NONE ? evidence_guess(model) : scale;
        if (second.factor != scale.factor)
            second = scale;
        if (second.factor != first.factor || second.basis != SCALE_NONE)
            pair_at(model, second);
    }
    model->scale = scale;
}
