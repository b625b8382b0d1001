/* Pairing the places of cycles. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_CYCLES_ROUNDS_H
#define UPLIFTER_ALIGN_CYCLES_ROUNDS_H

#include "align/model.h"

void pair_cycles(struct model *model);

#endif
