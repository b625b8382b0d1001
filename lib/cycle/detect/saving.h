/* The objective: by how many bits a pattern shortens the description of a text. */
#ifndef UPLIFTER_CYCLE_DETECT_SAVING_H
#define UPLIFTER_CYCLE_DETECT_SAVING_H

#include "cycle/detect/forest.h"
#include "cycle/detect/stacks.h"

enum candidate_kind {
    CANDIDATE_IN_A_ROW,  /* repeats in a row somewhere */
    CANDIDATE_SCATTERED, /* may stand alone wherever it occurs */
    CANDIDATE_STEP,      /* a marked step, whose order may vary */
};

struct candidate {
    struct symbol_ring ring;
    enum candidate_kind kind;
    bool is_known; /* the ring is the catalog's, and opens at its first place */
    double saving_bits;
    uint32_t reps; /* in a stack, on average */
};

struct appraiser { /* of the candidates for one text, in one round */
    const struct catalog *catalog;
    const struct detect_rules *rules;
    enum tolerance tolerance;
    struct word_index words;
    struct symbol_tally tally;
    double text_bits; /* of a symbol */

    struct walks walks; /* these two hold the last candidate's */
    struct stacks stacks;
};

/* Keeps its arguments. The caller fills `words`, and ends the result with appraiser_free. */
struct appraiser appraiser_start(const struct text *text, const struct catalog *catalog,
                                 const struct detect_rules *rules, enum tolerance tolerance);

/* A first look: whether one stack of so many items and edits pays for itself and its pattern. */
bool saving_is_likely(const struct appraiser *appraiser, struct symbol_ring ring, uint32_t items,
                      uint32_t edits);

/* Finds the candidate's stacks among the open items, and keeps those that pay for themselves.
 * Returns the bits saved; it is worth taking if they are more than 0. */
double saving_of(struct appraiser *appraiser, struct candidate candidate);

void appraiser_free(struct appraiser *appraiser);

#endif
