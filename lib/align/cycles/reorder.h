/* Mates that are out of order. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_CYCLES_REORDER_H
#define UPLIFTER_ALIGN_CYCLES_REORDER_H

#include "align/cycles/alignment.h"

/* Gives mates to kernels that changed places. */
void align_moved(struct alignment *alignment);

/* Keeps only mates of one name, and finds the other places theirs without regard to order. */
void align_unordered(struct alignment *alignment);

#endif
