/* Repetitions sorted into groups, each of which becomes a cycle. A pattern makes several where its
 * repetitions differ in phase, or in the layers that they hold. */
#ifndef UPLIFTER_CYCLE_LABEL_GROUP_H
#define UPLIFTER_CYCLE_LABEL_GROUP_H

#include "cycle/detect/forest.h"
#include "cycle/label/schedule.h"

struct findings { /* owns nothing */
    const struct launches *launches;
    const struct schedule *schedule;
    const struct forest *forest;
    const struct seat *seats; /* in the schedule's order */
};

struct group {
    uint32_t pattern;
    uint32_t context;  /* or NO_ID */
    uint32_t launches; /* in most of its repetitions, those of inner cycles too */
};

struct grouping {
    ARRAY(struct group) groups;
    uint32_t *group_of; /* by repetition; NO_ID if its group is too small to be a cycle */
};

/* The caller ends the result with grouping_free. */
struct grouping group_reps(const struct findings *findings, uint32_t min_reps);

/* Whether a repetition counts as one: the recording's ends leave some with less than half. */
bool grouping_counts(const struct grouping *grouping, const struct forest *forest, uint32_t rep);

void grouping_free(struct grouping *grouping);

#endif
