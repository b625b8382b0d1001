/* Finding the scale. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_SCALE_H
#define UPLIFTER_ALIGN_SCALE_H

#include "align/comparison.h"

/* Both go by the kernels' names, and by the groups that the comparison has so far. */

/* A factor and basis that are good enough to pair by: what most of the time agrees on. */
struct scale scale_guess(const struct comparison *comparison);

/* Where the sides may hold other amounts of work than the result says, err gets a caveat. */
struct scale scale_find(const struct comparison *comparison, struct error *err);

#endif
