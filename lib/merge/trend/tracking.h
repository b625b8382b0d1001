/* Which place each row of the next run is. */
#ifndef UPLIFTER_MERGE_TREND_TRACKING_H
#define UPLIFTER_MERGE_TREND_TRACKING_H

#include "base/idmap.h"
#include "merge/trend/record.h"

struct placed_table {
    struct stats_table table;
    uint32_t *place_of; /* by row */
    double scale;       /* to the last run's amount of work, if the two were paired; else 1 */
};

struct tracker { /* all zero but for the first two is the start */
    struct run_record *record;
    const struct kernel_rules *rules;
    struct intern names;     /* of kernels, and the keys of tables made with --by */
    struct idmap known;      /* places by the rows' identities */
    ARRAY(uint32_t) used_in; /* by place: the last run that has it, from 1 */
};

/* Sets next->place_of, which the caller frees, and its scale, and adds new places and handovers to
 * the record. The record ends with the run of `last`, whose table is empty before the first. */
void track_places(struct tracker *tracker, const struct placed_table *last,
                  struct placed_table *next);

void tracker_free(struct tracker *tracker);

#endif
