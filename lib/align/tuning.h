/* The numbers that pairing and the scale depend on, each with what pins it. Private to lib/align.
 */
#ifndef UPLIFTER_ALIGN_TUNING_H
#define UPLIFTER_ALIGN_TUNING_H

/* The search (ring.c, band.c, shortlist.c). These trade time for thoroughness. */
enum {
    SEED_LENGTH = 3, /* a third of the seeds survive where a quarter of the names changed */
    BAND_MARGIN = 3, /* Q, K and V may shift against a seed */
    CHEAP_CELLS = 500 * 500,
    MOST_CELLS = 4000 * 4000,       /* two bytes each */
    LEAST_REACH = 64,               /* from the diagonal, in rings too long for MOST_CELLS */
    CUT_SEARCH_CELLS = 2000 * 1000, /* every rotation of 125 places */
    FEWEST_CUTS = 3,
    MOST_CUTS = 32,
    CUT_NEIGHBOURS = 24, /* that vouch for a cut: about a layer */
    SHORTLIST_WINDOW = 32,
};

/* The share of the places in seeds, from which the search keeps to their band. */
#define SEEDED_IF_CHEAP 0.75
#define SEEDED_IF_DEAR 0.25

/* What an alignment earns and pays (ring.c, affinity.c). */
enum {
    ADJACENT_BONUS = 12, /* only decides between pairs that are about as good */
};

/* The scale (evidence.c). Tolerances are logarithms of ratios. */

/* The share of the time that must have a partner before its counts are evidence. */
#define SCALE_TURNOUT 0.5
/* "Nearly all" of it. Batching a decoder that holds 85% of the time must not reach it. */
#define SCALE_AGREEMENT 0.9
/* Counts agree within this: a recording that is cut loses a launch or two in each place. */
#define SCALE_TOLERANCE 0.05
/* Ratios are the same within this, which tells 61 layers from 60. */
#define SAME_RATIO 0.01
/* The share of the rows around the layers that must contradict them. */
#define FRAME_MAJORITY 0.66
/* Clocks and neighbours do not make a kernel this much longer; a larger batch does. */
#define LEAST_BATCH_GROWTH 1.25
/* Steps get a caveat where the counts differ from them by more than a cut step in ten explains. */
#define UNEQUAL_STEPS 0.1

/* Verdicts (verdict.c). */

/* The mean distance of a group's alternatives from their average, up to which they count as one
 * length: the default threshold, as a smaller error in the mixture's trimmed mean decides nothing.
 */
#define MOST_UNEVENNESS 0.05
/* The share of a kernel's time that overlap must hide, or leave, to matter. Rounded timestamps
 * make neighbours overlap by less. */
#define LEAST_OVERLAP 0.03

#endif
