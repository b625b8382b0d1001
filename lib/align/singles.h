/* Single rows that lie outside every stretch. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_SINGLES_H
#define UPLIFTER_ALIGN_SINGLES_H

#include "align/model.h"

/* Pairs the landmarks that are each other's only likely partner. */
void pair_singles(struct model *model);

/* Adds rows to the group of their like on their own side, where that is short of launches. */
void join_twins(struct model *model);

#endif
