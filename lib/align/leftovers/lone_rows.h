/* Rows that the alignment of cycles left on their own. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_LEFTOVERS_LONE_ROWS_H
#define UPLIFTER_ALIGN_LEFTOVERS_LONE_ROWS_H

#include "align/comparison.h"

/* Pairs the landmarks that are each other's only likely partner. */
void pair_lone_landmarks(struct comparison *comparison);

/* Adds rows to groups in which their side has fewer launches than the other: to the group of a row
 * that looks like them, or to the only one that they can stand in for. */
void join_short_groups(struct comparison *comparison);

#endif
