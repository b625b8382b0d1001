/* Where a pattern's repetitions begin. */
#ifndef UPLIFTER_CYCLE_DETECT_FIRST_PLACE_H
#define UPLIFTER_CYCLE_DETECT_FIRST_PLACE_H

#include "cycle/detect/catalog.h"
#include "cycle/detect/walks.h"

/* The place of the ring at which a repetition opens. There is at least one walk.
 * `is_anchor` is by name, or NULL. */
uint32_t first_place_choose(const struct walks *walks, const struct catalog *catalog,
                            const bool *is_anchor);

/* The place at which the profiler's steps begin, or NO_ID if the pattern is not such a step. */
uint32_t first_place_by_step_marks(const struct walks *walks);

#endif
