/* The numbers that users see: cycles, their repetitions, and where each launch lies in them. */
#ifndef UPLIFTER_CYCLE_LABEL_LABELS_H
#define UPLIFTER_CYCLE_LABEL_LABELS_H

#include "cycle/label/launches.h"

struct labelled_cycle {
    uint32_t length;   /* its places */
    uint32_t launches; /* in a usual repetition, those of inner cycles too */
    uint32_t context;  /* or NO_ID */
};

struct labelled_rep {
    uint32_t cycle;  /* from 1; 0 if no label names this repetition */
    uint32_t number; /* from 1 */
    uint32_t parent; /* a repetition, or NO_ID */
};

struct launch_label { /* both NO_ID in cycle 0 */
    uint32_t rep, index;
};

struct labels {
    ARRAY(struct labelled_cycle) cycles; /* cycle 1 comes first */
    ARRAY(struct labelled_rep) reps;
    struct launch_label *of_row;
};

/* `is_anchor` is by name, or NULL. The caller ends the result with labels_free. */
struct labels labels_find(const struct launches *launches, const struct cycles_options *options,
                          const bool *is_anchor);

void labels_free(struct labels *labels);

#endif
