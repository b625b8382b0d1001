/* A walk is lenient, and may run on into its neighbours. These tell which part is really its own.
 */
#ifndef UPLIFTER_CYCLE_DETECT_EXTENT_H
#define UPLIFTER_CYCLE_DETECT_EXTENT_H

#include "cycle/detect/follow.h"

struct extent { /* items */
    uint32_t from, to;
};

/* The part around `item` that ends where a stack of related but different layers begins. It is
 * the whole walk if there is none. */
struct extent extent_of_kind(const struct walk *walk, uint32_t length, uint32_t item);

/* The whole repetitions in the middle: what lies outside them may better suit another pattern. */
struct extent extent_of_core(const struct walk *walk, uint32_t length);

/* Which edits are the few launches between one step and the next. The caller frees the result,
 * which has a flag for each edit. */
bool *extent_find_heads(const struct walk *walk, uint32_t length, struct sequence sequence);

#endif
