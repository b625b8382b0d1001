/* The evidence for the scale. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_EVIDENCE_H
#define UPLIFTER_ALIGN_EVIDENCE_H

#include "align/model.h"

/* A factor to pair by before there are pairs, from the names alone. */
double evidence_first_guess(const struct model *model);

/* Goes by the kernels' names, and by the groups that the model has so far. Where the sides may hold
 * other amounts of work than the result says, err gets a caveat. */
struct scale evidence_of_scale(const struct model *model, struct error *err);

#endif
