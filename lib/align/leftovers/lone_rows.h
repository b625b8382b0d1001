/* Single rows that lie outside every stretch. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_LEFTOVERS_LONE_ROWS_H
#define UPLIFTER_ALIGN_LEFTOVERS_LONE_ROWS_H

#include "align/comparison.h"

/* Pairs the landmarks that are each other's only likely partner. */
void pair_singles(struct comparison *comparison);

/* Adds rows to groups that are short of their launches: to that of their like on their own side, or
 * to the only one that they can stand in for. */
void join_twins(struct comparison *comparison);

#endif
