/* The detector's constants, each with its reason. tests/seqcycles.bats and the sweeps in
 * tests/unit/cycle.c show what a change to one does. */
#ifndef UPLIFTER_CYCLE_DETECT_CONSTANTS_H
#define UPLIFTER_CYCLE_DETECT_CONSTANTS_H

/* Prices in the description, in bits. */
enum {
    /* A cycle is one more thing to read. Four layers of eight kernels save 72 bits and are one;
     * four like groups of four kernels inside a layer save 24 and are not. */
    CYCLE_BITS = 48,
    /* In a short text it costs at most 1/5 of the text, so that abcabcabc has a cycle. */
    CYCLE_SHARE = 5,
    /* Beside its place in the pattern. About the surprise of one fault in a hundred launches. */
    EDIT_BITS = 8,
    /* A folded stack says which pattern, and how often. Makes a step of one kernel and a stack. */
    STACK_BITS = 16,
};

/* A cycle never costs less than this many times log2 of the text's length. With the position of a
 * stack that makes 2.5, and n random launches save so much less than once in n tries. */
#define CHANCE_FACTOR 1.5

/* What engineers call a layer. The description length alone cannot tell. */
enum {
    /* Inside another pattern, a cycle repeats this often in a row. Three is the count of a layer's
     * projections, and of like layers in most hybrid stacks. */
    MIN_INNER_REPS = 4,
    /* In a step that the profiler marked, three layers are enough if they are half of it. */
    MIN_STEP_LAYERS = 3,
    /* A repetition may lack 2 places, or 1 for every 6 that it has. Damage of 3% stays below that,
     * and a global layer among windowed ones (SAM: 1 for 3) above. */
    FREE_MISSES = 2,
    MATCHES_PER_MISS = 6,
    /* Two repetitions count as two if together they lack at most 1/4 of the pattern. */
    SHORTFALL_SHARE = 4,
    /* Launches inserted within 1/4 of a pattern from its start lie between two stacks. A final
     * norm and head take up to 0.22 (Qwen); an insertion at 0.3 must stay inside. */
    BOUNDARY_SHARE = 4,
    /* A pattern that never repeats in a row needs this many launches and occurrences. */
    MIN_SCATTERED_LENGTH = 8,
    MIN_SCATTERED_REPS = 3,
    /* With --min-reps alone, shorter patterns are not reported. */
    DEFAULT_MIN_LENGTH = 4,
};

/* Limits of the search. They trade time against thoroughness, and do not define the result. */
enum {
    SHORT_WORD = 3,     /* symbols that must agree to start or resume a walk; survives noise */
    LONG_WORD = 16,     /* tells places apart where a pattern has few names */
    MAX_WORD_BITS = 16, /* the index of words stays in the processor's cache */
    MAX_SEED = 512,     /* symbols compared for one seed */
    /* The repeats at a period must add up to 1/8 of it; stray ones do not. Without this, 300 blocks
     * in random order take 2.4 times the instructions. */
    SUPPORT_SHARE = 8,
    MAX_JUMP = 64,   /* symbols that one edit skips, in text and pattern together */
    LOOK_AHEAD = 8,  /* matches that choose between jumps; 16 would skip a short layer whole */
    MAX_MOVE = 32,   /* how far from its place a launch is still given it */
    VOTING_REPS = 8, /* on either side of a seed, that vote on its pattern */
    MAX_VOTES = 4,   /* rounds of that vote */
    MAX_TRIES = 6,   /* candidates that may walk over a launch in one round */
    /* Comparisons in a round for each bit of the text, whatever else fails to bound them. Among few
     * names chance matches abound, and there is little to find. */
    MAX_WORK = 16,
    LEAST_WORK = 1 << 22, /* on top of those, so that a short text is searched in full */
    ROUND_SHARE = 4,      /* a round takes the candidates that save 1/4 as much as its best */
    MAX_ROUNDS = 32,
};

#endif
