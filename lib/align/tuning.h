/* The numbers that pairing and the scale depend on, each with its reason. Private to lib/align.
 *
 * A misfit (speed.h) is the logarithm of the factor by which two times miss their expected ratio. A
 * stretch (ring.c) is a local alignment: pairs in the order of both sides, with gaps. */
#ifndef UPLIFTER_ALIGN_TUNING_H
#define UPLIFTER_ALIGN_TUNING_H

/* The search (ring/). These trade time for thoroughness. */
enum {
    SEED_LENGTH = 3,      /* a third of the seeds survive where a quarter of the names changed */
    LONG_SEED_LENGTH = 8, /* for rings of few names, such as families */
    BAND_MARGIN = 3,      /* Q, K and V may shift against a seed */
    SMALL_GRID_CELLS = 500 * 500,   /* up to here, filling the whole grid is affordable */
    MOST_CELLS = 4000 * 4000,       /* two bytes each */
    LEAST_REACH = 64,               /* from the diagonal, in rings too long for MOST_CELLS */
    CUT_SEARCH_CELLS = 2000 * 1000, /* every rotation of 125 places */
    FEWEST_CUTS = 3,                /* rotations tried even where CUT_SEARCH_CELLS allows fewer */
    MOST_CUTS = 32,                 /* and at most, where not all can be tried */
    CUT_NEIGHBOURS = 24,            /* compared to rank a cut: about a layer */
    INDEX_WINDOW = 32, /* rings nearest in time that a name votes for; bounds the lookup */
};

/* The share of the places in seeds, from which the search keeps to their band. A small grid can be
 * searched whole, so it asks for more. */
#define SEEDED_IF_SMALL 0.75
#define SEEDED_IF_LARGE 0.25

/* What an alignment earns and pays (ring.c, alignment.c, affinity.c). A pair earns its affinity,
 * less as its times fit worse. An exact name is worth less than two kernels of like family, so that
 * one stray copy or fill that both sides share cannot pull two GEMMs out of line. */
enum {
    AFFINITY_EXACT = 160,
    AFFINITY_STABLE = 156, /* the same but for a hash: above all that follow can add up to */
    SAME_LANDMARK_FAMILY = 100,
    SAME_FAMILY = 80,
    SAME_JOB = 25, /* these three add to a family's */
    SAME_SIGNATURE = 10,
    SAME_WORDS = 20,
    SAME_EMPTY_NAME = 80, /* "triton_" twice says what a family does */
    SAME_HELPER = 40,     /* low, as helpers follow their kernels and must not lead them */
    NO_EVIDENCE = 36,     /* pays for a pair while the times are within a factor of four */
    OTHER_OPERATOR = 16,  /* an add and a multiplication: too little but for a gap of one */
    PER_FUSION_SIGN = 22, /* a possible piece just pays for its pair */

    SAME_OPERATOR = 20, /* these three add to any affinity, which stays below 256 */
    SAME_SHAPES = 40,
    SAME_ROLE = 20,
    OTHER_ROLE_PART = 4, /* roles are inferred, so another one takes only a quarter away */

    PAIR_COST = 20,         /* taken from each pair, so that a weak one earns nothing */
    ADJACENT_PART = 8,      /* of its score more for a pair that follows another: it breaks ties */
    GAP_COST = 2,           /* fusion removes dozens of light kernels from a layer */
    LANDMARK_GAP_COST = 20, /* and merges a few GEMMs */
    BREAK_COST = 75,        /* so a stretch needs more than one exact pair */
};

#define WORST_MISFIT 3.2F /* a factor of 25, at which a pair is worth nothing */
#define LEAST_KEPT 0.5F   /* of the same kernel's affinity, at any time */

/* Speeds (speed.c). */
#define LEAST_HEAVY_SHARE 0.25  /* of the time, for landmarks to set the overall ratio */
#define LIGHT_MISFIT_SHARE 0.2F /* within a light kernel's range, only to break ties */

/* How well two cycles match (alignment.c, cycle_match.c, pair_cycles.c). */
#define FUSION_QUALITY 0.5    /* a piece and what holds it: neither for nor against */
#define MOVED_QUALITY 0.8     /* the same cycle beats one with its kernels in another order */
#define MERGED_QUALITY 0.3    /* any GEMM too many can pass for merged, so it says little */
#define MISFIT_IN_QUALITY 0.4 /* the most that times take away: they are what changes */
#define LANDMARK_WEIGHT 4     /* in places: an eager layer has about that many light kernels each */
#define LEAST_LIKENESS 0.45   /* a layer that is all fusions and new GEMMs reaches 0.55 */
#define LEAST_LIKENESS_OF_HEAVIEST 0.15 /* the heaviest cycles are what the user compares */
#define PERFECT 0.95                    /* what two recordings of one program reach */

/* What adds to a likeness. Phase and repetitions tell prefill from decode, which are alike.
 * Time and range weigh less, as a change to the program may alter them. */
#define BONUS_FOR_REPS 0.3
#define BONUS_FOR_PHASE 0.3
#define BONUS_FOR_TIME 0.2
#define BONUS_FOR_RANGE 0.2
#define BONUS_FOR_ONE_TO_ONE 0.04 /* these two break ties */
#define BONUS_FOR_NUMBER 0.002

/* A stretch counts with this many pairs, of about the quality of one family, whose times fit within
 * a factor of 1.8. Fewer or worse pairs are found by chance. */
#define FEWEST_STRETCH_PAIRS 4
#define LEAST_STRETCH_QUALITY 0.6
#define MOST_STRETCH_MISFIT 0.6

/* Without order or likeness as evidence, both sides must launch rows about equally often:
 * within a factor of two, and a little more so that exactly twice passes. */
#define MOST_IMBALANCE 2.01
#define MOST_FUSED_IMBALANCE 16      /* a fused kernel holds a dozen operators */
#define MOST_IMBALANCE_BY_LAUNCH 1.5 /* beyond it, totals are compared and not launches */
#define MOST_FUSED 6                 /* times by which fusion may shorten a cycle */
#define MOST_ROUNDS 64               /* real pairs take under ten; the rest goes to pools */

/* Kernels that moved (reorder.c). As misfits: 0.2 is 22%. */
#define FARTHEST_MOVE 24 /* about a layer; a name that turns up farther away serves another job */
#define MOVED_MISFIT 0.2 /* a kernel that only moved keeps its time, but for noise */
#define SWAPPED_MISFIT 0.05  /* where only times show it, they must be unchanged */
#define UNORDERED_MISFIT 0.5 /* beyond it, two kernels of one name may be two jobs */

/* Fusions (fusion.c). */
enum {
    LONGEST_FUSION = 48, /* pieces on either side of a pair */
    FUSION_REACH = 4,    /* places from one that is out of order to its group */
};
#define HEAVIEST_PIECE_MISFIT 3.0 /* no piece takes twenty times as long as what holds it */
#define MERGED_ADJACENT 0.75      /* a merged GEMM may take as long as one of its two parts */
#define MERGED_ELSEWHERE 0.15     /* by which the times must fit better otherwise */

/* Rows outside any stretch (lone_rows.c). */
#define STEADY_SPREAD 1.5 /* longest launch over shortest, in a row that is taken to be one job */
#define LOOK_ALIKE_MISFIT 0.1 /* one job in two layers; another job of its name differs more */
#define SHORTFALL_FIT 0.75    /* a cut may lose one launch in four of a rare layer */
#define LONE_ROW_MARGIN 1.3   /* by which a partner must beat the next: twice the time, or shapes */
#define MOST_LONE_ROWS 256    /* on a side; among more, some would fit by chance */

/* Doubts (alignment.c, comparison_table.c). */
#define FEWEST_UNPAIRED 20   /* unpaired on both sides, for the order to count as different */
#define UNPAIRED_SHARE 0.125 /* and this share of the places, as a long step has some anyway */
#define NOTABLE_SHARE 0.1    /* of the time, for a caveat */

/* The scale (scale.c). Tolerances are logarithms of ratios. */

/* The share of the time that must have a partner before its counts are evidence. */
#define SCALE_LEAST_PAIRED 0.5
/* The share that must have a partner for a guess: more than a stray copy and fill. */
#define GUESS_LEAST_PAIRED 0.05
/* "Nearly all" of it. Batching a decoder that holds 85% of the time must not reach it. */
#define SCALE_AGREEMENT 0.9
/* "Most" of it: enough for a guess to pair by, and for a caveat. */
#define MAJORITY 0.5
/* Counts agree within this: a recording that is cut loses a launch or two in each place. */
#define SCALE_TOLERANCE 0.05
/* Ratios are the same within this, which tells 61 layers from 60. */
#define SAME_RATIO 0.01
/* The share of the rows around the layers that must contradict them. */
#define OUTSIDE_MAJORITY 0.66
/* Clocks and neighbours do not make a kernel this much longer; a larger batch does. */
#define LEAST_BATCH_GROWTH 1.25
/* Steps get a caveat where the counts differ from them by more than a cut step in ten explains. */
#define UNEQUAL_STEPS 0.1

/* Verdicts (verdict.c). */

/* Kernels for each job, from which a group is fused: a helper in one layer of eight is too few. */
#define FUSED_RATIO 1.2

/* The mean distance of a group's alternatives from their average, up to which they count as one
 * length: the default threshold, as a smaller error in the mixture's trimmed mean decides nothing.
 */
#define MOST_UNEVENNESS 0.05
/* The share of a kernel's time that overlap must hide, or leave, to matter. Rounded timestamps
 * make neighbours overlap by less. */
#define LEAST_OVERLAP 0.03

#endif
