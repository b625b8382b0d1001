/* The detector's result: cycles, their repetitions, and where each launch lies in them. */
#ifndef UPLIFTER_CYCLE_LABEL_LABELS_H
#define UPLIFTER_CYCLE_LABEL_LABELS_H

#include "cycle/label/group.h"

struct cycle {
    uint32_t length;   /* its places */
    uint32_t launches; /* in a usual repetition, those of inner cycles too */
    uint32_t reps;
    uint32_t context; /* or NO_ID */
};

struct repetition {
    uint32_t cycle;  /* from 1; 0 if no label names this repetition */
    uint32_t number; /* from 1 */
    uint32_t parent; /* a repetition, or NO_ID */
};

struct label { /* both NO_ID in cycle 0 */
    uint32_t rep, index;
};

struct labels {
    ARRAY(struct cycle) cycles; /* cycle 1 comes first */
    ARRAY(struct repetition) reps;
    struct label *of_row;
};

/* With `outermost`, inner cycles dissolve in those that hold them. The caller ends the result with
 * labels_free. */
struct labels labels_assign(const struct findings *findings, uint32_t min_reps, bool outermost);

void labels_free(struct labels *labels);

#endif
