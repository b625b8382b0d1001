/* The patterns that would shorten the description of a text. */
#ifndef UPLIFTER_CYCLE_DETECT_CANDIDATES_H
#define UPLIFTER_CYCLE_DETECT_CANDIDATES_H

#include "cycle/detect/score.h"

struct candidates {
    ARRAY(struct candidate) all; /* in the order in which to take them */
    ARRAY(uint32_t *) owned;     /* their symbols */
};

/* Fills the scorer's `words`. With TOLERATE_ANY, the candidates are the stretches between the
 * user's anchors. The caller ends the result with candidates_free. */
struct candidates candidates_find(struct scorer *scorer);

void candidates_free(struct candidates *candidates);

#endif
