/* Groups of several kernels on one side of an alignment. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_CYCLES_FUSION_H
#define UPLIFTER_ALIGN_CYCLES_FUSION_H

#include "align/cycles/alignment.h"

/* Gives a leader to the places whose work went into a neighbour's mate. */
void align_fusions(struct alignment *alignment);

/* The same for helpers alone. */
void align_helpers(struct alignment *alignment);

#endif
