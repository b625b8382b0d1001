/* The places of each group: which name fills each, and how inner runs lie in a flattened cycle. */
#ifndef UPLIFTER_CYCLE_LABEL_PLACES_H
#define UPLIFTER_CYCLE_LABEL_PLACES_H

#include "cycle/label/group.h"

struct places;

/* With `flattens`, an inner run that has the same length in nearly every repetition of a cycle
 * becomes part of that cycle. Keeps its arguments; the caller owns the result. */
struct places *places_new(const struct findings *findings, const struct grouping *grouping,
                          bool flattens);

/* The repetition that a launch is labelled with, and its slot there, or NO_ID for both. */
struct seat places_locate(const struct places *places, struct seat seat, uint32_t name);

/* How many slots a group has. Some may never be filled. */
uint32_t places_width(const struct places *places, uint32_t group);

/* How many repetitions the start of the recording has cut off this run. */
uint32_t places_missed_reps(const struct places *places, const struct forest_run *run);

void places_free(struct places *places);

#endif
