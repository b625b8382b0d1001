/* Replacing stacks in a text by single symbols, and recording in a forest where their items went.
 */
#ifndef UPLIFTER_CYCLE_DETECT_FOLDING_H
#define UPLIFTER_CYCLE_DETECT_FOLDING_H

#include "cycle/detect/forest.h"
#include "cycle/detect/stacks.h"

struct folding_claim {
    struct item_span items;
    uint32_t rep; /* its first */
};

struct folding {
    struct text *text;
    struct catalog *catalog;
    struct forest forest; /* until folding_end, its locations are by item of the first text */

    /* private */
    uint32_t first_count; /* of that text */
    uint32_t *origins;    /* by item: that in the first text or, from first_count up, the first
                           * repetition of a folded stack. NULL before the first fold. */
    ARRAY(struct folding_claim) claims; /* since the last fold */
};

/* A pattern with its own cycles found. */
struct pattern_body {
    uint32_t pattern;    /* as it is once they are folded */
    struct forest inner; /* by place before that; a `rep` of NO_ID is the pattern itself */
};

struct folding folding_start(struct text *text, struct catalog *catalog);

/* Locates the stack's items, every repetition as in the body, and marks them TEXT_CLAIMED. */
void folding_claim(struct folding *folding, const struct walks *walks, struct stack stack,
                   const struct pattern_body *body);

/* The same for items that match part of one repetition exactly, from `place` on. */
void folding_claim_part(struct folding *folding, struct item_span items, uint32_t pattern,
                        uint32_t place);

/* Shortens the text: each claimed stack becomes one symbol. */
void folding_fold(struct folding *folding);

/* Locates what is left of the text: outside cycles, or at a body's own places. The caller frees the
 * result's two arrays. */
struct forest folding_end(struct folding *folding);

#endif
