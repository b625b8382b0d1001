/* Places in a text where a pattern may repeat. */
#ifndef UPLIFTER_CYCLE_DETECT_SEEDS_H
#define UPLIFTER_CYCLE_DETECT_SEEDS_H

#include "base/idmap.h"
#include "cycle/detect/text.h"

struct seed { /* `length` symbols from `item` on come again `period` items later */
    uint32_t item, period, length;
    uint32_t support; /* the lengths of all the seeds with this period */
};

struct seeds { /* all zero is empty */
    ARRAY(struct seed) all;
    struct idmap by_content, supports;
};

/* Adds the repeats that start at a word and its next occurrence, if they are too long for
 * chance at `bits` a symbol. */
void seeds_add_repeats(struct seeds *seeds, const struct text *text, const struct word_index *words,
                       double bits);

/* Adds the stretches from each anchor to the next. `is_anchor` is by symbol. */
void seeds_add_anchored(struct seeds *seeds, const struct text *text, const bool *is_anchor);

/* Puts the best supported first. Nothing may be added afterwards. */
void seeds_sort(struct seeds *seeds);

void seeds_free(struct seeds *seeds);

#endif
