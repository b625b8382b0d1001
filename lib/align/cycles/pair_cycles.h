/* Pairing the places of cycles. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_CYCLES_PAIR_CYCLES_H
#define UPLIFTER_ALIGN_CYCLES_PAIR_CYCLES_H

#include "align/comparison.h"

void pair_cycles(struct comparison *comparison);

#endif
