/* The objective: by how many bits a pattern shortens the description of a text. */
#ifndef UPLIFTER_CYCLE_DETECT_SCORE_H
#define UPLIFTER_CYCLE_DETECT_SCORE_H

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

struct scorer { /* of the candidates for one text, in one round */
    const struct catalog *catalog;
    const struct detect_rules *rules;
    enum tolerance tolerance;
    struct word_index words;
    struct symbol_tally tally;
    double text_bits; /* of a symbol */

    struct walks walks; /* these two hold the last candidate's */
    struct stacks stacks;
};

/* Keeps its arguments. The caller fills `words`, and ends the result with scorer_free. */
struct scorer scorer_start(const struct text *text, const struct catalog *catalog,
                           const struct detect_rules *rules, enum tolerance tolerance);

/* Whether a single stack with this many items and edits would save more than it and its pattern
 * cost. Most chance repeats fail here, and need not be scored. Without this test, two million
 * launches of two names at random take 40% more instructions. */
bool score_may_be_positive(const struct scorer *scorer, struct symbol_ring ring, uint32_t items,
                           uint32_t edits);

/* Finds the candidate's stacks among the open items, and keeps those that pay for themselves.
 * Returns the bits saved; it is worth taking if they are more than 0. */
double score_candidate(struct scorer *scorer, struct candidate candidate);

void scorer_free(struct scorer *scorer);

#endif
