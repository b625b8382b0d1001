/* Walking along a text and round a pattern at once, across small differences. */
#ifndef UPLIFTER_CYCLE_DETECT_WALKS_H
#define UPLIFTER_CYCLE_DETECT_WALKS_H

#include "cycle/detect/text.h"

/* A position counts places on from one repetition to the next: place = position % length. */

struct edit { /* at `item`, the text has `extra` symbols in place of the pattern's `missing` */
    uint32_t item, position;
    uint32_t extra, missing;
    uint32_t inserted, lost; /* those of them that did not merely change places */
    uint32_t interval;       /* it comes back every so many repetitions, or 0; set by stacks_cut */
};

struct walk { /* its first and last items match */
    uint32_t from, to;
    uint32_t first_edit, end_edit;
};

struct walks { /* of one pattern with a text */
    const struct text *text;
    struct symbol_ring ring;
    uint32_t *positions; /* by item, within the walks; NO_ID for an item without a place */
    ARRAY(struct walk) all;
    ARRAY(struct edit) edits;
    uint64_t work; /* about the symbols compared, for all patterns so far */
};

/* Forgets the walks, and takes another pattern. */
void walks_reset(struct walks *walks, struct symbol_ring ring);

/* Walks both ways, within `bounds`, from an item that matches `place`. Adds the walk if it passes
 * `min_places`, and returns its items either way. */
struct item_span walk_from(struct walks *walks, uint32_t item, uint32_t place,
                           struct item_span bounds, uint32_t min_places);

/* Adds every walk that passes `min_places`, in the text's order. */
void walk_everywhere(struct walks *walks, const struct word_index *words, uint32_t min_places);

static inline uint32_t walk_start_place(const struct walks *walks, struct walk walk)
{
    return walks->positions[walk.from] % walks->ring.length;
}

/* The place after its last. */
static inline uint32_t walk_end_place(const struct walks *walks, struct walk walk)
{
    return (walks->positions[walk.to - 1] + 1) % walks->ring.length;
}

/* How many of the last extra items match the places before that at which the walk resumes. */
uint32_t edit_overlap(const struct walks *walks, struct edit edit);

/* Equal for the same change at the same place. */
uint64_t edit_hash(const struct walks *walks, struct edit edit);

void walks_free(struct walks *walks);

#endif
