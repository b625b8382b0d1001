/* Judging groups. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_VERDICT_H
#define UPLIFTER_ALIGN_VERDICT_H

#include "align/groups.h"

/* Fills in each group's match type, changes and verdict. */
void groups_judge(struct groups *groups, const struct comparison *comparison);

#endif
