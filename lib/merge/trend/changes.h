/* The lasting changes in a series of runs. */
#ifndef UPLIFTER_MERGE_TREND_CHANGES_H
#define UPLIFTER_MERGE_TREND_CHANGES_H

#include "merge/trend/record.h"
#include "merge/trend/trend_options.h"

/* What a change is of, if of no one place. */
#define OF_WHOLE_STEP (NO_ID - 1)
#define OF_WALL_TIME NO_ID

struct lasting_change {
    uint32_t run, place;
    const char *verdict;
    double pct, p_value; /* NAN for a place that is new or removed */
    double impact_ns;    /* on a step */
};

struct lasting_changes {              /* all zero is empty */
    ARRAY(struct lasting_change) all; /* by run, then by falling size of impact */
    double *paces;    /* by run: the logarithm of how slow it was throughout; their median is 0 */
    uint32_t *groups; /* by place: the first place among those that took over each other's job */
};

/* The record must have a run. The caller frees the result. */
struct lasting_changes changes_find(const struct run_record *record,
                                    const struct trend_options *options);

void changes_free(struct lasting_changes *changes);

#endif
