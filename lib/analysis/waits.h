/* What a run's host was doing while its GPU waited for a launch. */
#ifndef UPLIFTER_ANALYSIS_WAITS_H
#define UPLIFTER_ANALYSIS_WAITS_H

#include "analysis/model.h"

/* A row names only the commonest activity before its launches, and all its late time counts for
 * that one. */
struct host_activity {
    struct str name; /* empty where the trace does not show it */
    bool synchronises;
    bool is_one_gap; /* most of its time is one gap, or one in each step */
    double late_ns;
    const struct stats_row *worst; /* the row that waits longest for it */
};

struct host_activities { /* the costliest first */
    struct host_activity *items;
    size_t count, capacity;
};

/* The caller frees the items. */
struct host_activities host_activities_of(const struct analysis *analysis, int side);

#endif
