/* Edits that come back at a fixed distance, as where every second layer has another kernel. */
#ifndef UPLIFTER_CYCLE_DETECT_PERIODIC_EDITS_H
#define UPLIFTER_CYCLE_DETECT_PERIODIC_EDITS_H

#include "cycle/detect/follow.h"

/* Sets the `interval` of every edit within the walks. */
void mark_periodic_edits(struct walks *walks);

#endif
