/* Marked steps that hold the same kernels in another order, which no walk can follow. */
#ifndef UPLIFTER_CYCLE_DETECT_UNORDERED_STEPS_H
#define UPLIFTER_CYCLE_DETECT_UNORDERED_STEPS_H

#include "cycle/detect/stacks.h"

/* The longest step that is about as long as the one before it, as a pattern within the text. Its
 * length is 0 if there is none. */
struct symbol_ring unordered_step_pattern(const struct text *text);

/* Replaces the stacks with the steps that hold nearly the kernels of the pattern in `walks`, and
 * writes their positions. Returns the bits that it takes to describe their order. */
double unordered_steps_match(struct stacks *stacks, struct walks *walks);

#endif
