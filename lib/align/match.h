/* The steps of pairing two runs, in order. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_MATCH_H
#define UPLIFTER_ALIGN_MATCH_H

#include "align/model.h"

/* Sets the model's scale, and joins its items into groups. Caveats go to err. */
void match_runs(struct model *model, struct error *err);

#endif
