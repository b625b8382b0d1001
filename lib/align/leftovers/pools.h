/* Pairing rows without regard to order. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_LEFTOVERS_POOLS_H
#define UPLIFTER_ALIGN_LEFTOVERS_POOLS_H

#include "align/comparison.h"

/* Pairs the rows that alignment left. */
void pair_leftovers(struct comparison *comparison);

/* Pairs the rows of two tables that were made with --by. */
void pair_keys(struct comparison *comparison);

#endif
