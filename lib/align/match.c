/* Pairing needs the scale, to know how many repetitions each side has to offer, and the scale needs
 * the pairs where the sides share few names. So the scale is first found from names alone. If the
 * pairs then show another, the runs are paired once more. */
#include "align/match.h"

#include "align/evidence.h"

static void pair_at(struct model *model, struct scale scale, struct error *err)
{
    model_start(model, scale);
    if (model->runs[SIDE_BASE].table->layout.by_place) {
        pair_cycles(model, err);
        pair_leftovers(model);
    } else {
        pair_keys(model);
    }
}

void match_runs(struct model *model, struct error *err)
{
    struct error first_notes = {0};
    pair_at(model, evidence_of_scale(model, &(struct error){0}), &first_notes);
    struct scale scale = evidence_of_scale(model, err);
    if (scale.factor == model->scale.factor)
        error_merge(err, &first_notes);
    else
        pair_at(model, scale, err);
    model->scale = scale;
}
