/* What a report concludes from the table of cycmerge --spread: which rank is late, and where. Sums
 * are over one rank's recording. What is not known is NAN. */
#ifndef UPLIFTER_ANALYSIS_MANY_RUNS_SPREAD_H
#define UPLIFTER_ANALYSIS_MANY_RUNS_SPREAD_H

#include "analysis/caveats.h"
#include "analysis/many_runs/naming.h"

struct spread_place {
    struct place_naming naming;
    bool is_collective;
    struct str straggler; /* empty if no rank stands out */
    int64_t ranks;
    double usual_ns;   /* a launch on the median rank; in a collective, the transfer alone */
    double excess_ns;  /* what it takes more on the slowest rank; in a collective, the waiting */
    double excess_pct; /* of the usual time; in a collective, of the whole */
    double impact_ns;  /* the sum of those */
    double base_ns;    /* the sum of the usual times, unknown where there is no excess */
};

struct spread_rank {
    struct str name;
    double lost_ns;   /* in computing, where it was the slowest */
    double waited_ns; /* by each of the others, in the collectives to which it came last */
    bool is_late;
};

struct rank_spread {                   /* all zero is empty */
    ARRAY(struct spread_place) places; /* those that compute, then collectives, by falling impact */
    ARRAY(struct spread_rank) ranks;   /* those that are a straggler somewhere, the worst first */
    size_t collectives;
    int64_t rank_count;
    double computing_ns, lost_ns, transfer_ns, waiting_ns;
    struct overview overview;
    struct intern texts;
};

/* Reads a spread table, which stays open; a failure is the table's. The caller frees the spread
 * either way. */
void spread_load(struct rank_spread *spread, struct table *table);

/* Sets the overview of a spread that was loaded. */
void spread_conclude(struct rank_spread *spread, const struct caveats *caveats);

void spread_free(struct rank_spread *spread);

#endif
