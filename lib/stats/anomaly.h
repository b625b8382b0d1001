/* What a run's averages hide: names that slip, warm-up, drift, one slow layer, a long pause. */
#ifndef UPLIFTER_STATS_ANOMALY_H
#define UPLIFTER_STATS_ANOMALY_H

#include "stats/history.h"

enum { ANOMALY_MAX_SLIPS = 3 };

/* Each finding is the costliest of its kind. One whose cost_ns is 0 was not found. A dispatch is
 * NO_ID where the rows have none. */

struct anomaly_slip { /* from some launch on, each duration fits a neighbour's name */
    double cost_ns;   /* all of the cycle's time */
    int64_t cycle;
    size_t count;
    uint32_t dispatches[ANOMALY_MAX_SLIPS]; /* of the first few */
};

struct anomaly_stretch { /* over the passes through a cycle, or else over its repetitions */
    double cost_ns;
    int64_t cycle;
    bool over_passes;
    size_t count, of;   /* how many warm up, or are compared at each end */
    size_t repetitions; /* the cycle's own, in those `count` */
    double change_pct;
};

struct anomaly_layer {
    double cost_ns;
    int64_t cycle;
    uint32_t rep;
    size_t of, passes; /* how many layers there are, and how often this one ran */
    size_t others;     /* further slow layers */
    double change_pct;
    uint32_t dispatch; /* the launch that loses most, in a usual pass */
    struct str short_name;
};

struct anomaly_pause {
    double cost_ns, pct_of_wall;
    uint32_t dispatch; /* the launch that ends it */
};

struct anomalies { /* points into the history */
    struct anomaly_slip slip;
    struct anomaly_stretch warm_up, drift;
    struct anomaly_layer slow_layer;
    struct anomaly_pause pause;
};

struct anomalies anomalies_find(const struct history *history);

/* The part of it that looks for a slip in one track. */
struct anomaly_slip anomaly_find_slip(const struct history *history,
                                      const struct history_track *track);

#endif
