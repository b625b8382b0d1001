/* Edits that come back at a fixed distance, as where every second layer has another kernel. */
#ifndef UPLIFTER_CYCLE_DETECT_BEATS_H
#define UPLIFTER_CYCLE_DETECT_BEATS_H

#include "cycle/detect/follow.h"

/* Sets the `beat` of every edit within the walks. */
void beats_mark(struct walks *walks);

#endif
