/* The evidence for the scale. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_SCALE_EVIDENCE_H
#define UPLIFTER_ALIGN_SCALE_EVIDENCE_H

#include "align/model.h"

/* A factor and basis to pair by: what most of the time agrees on, so far. */
struct scale evidence_guess(const struct model *model);

/* Goes by the kernels' names, and by the groups that the model has so far. Where the sides may hold
 * other amounts of work than the result says, err gets a caveat. */
struct scale evidence_of_scale(const struct model *model, struct error *err);

#endif
