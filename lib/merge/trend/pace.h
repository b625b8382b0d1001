/* Telling a run that is slow throughout from places that are slow by themselves. A run's pace is
 * the factor by which most of its places take longer than they usually do, as on a hot GPU. */
#ifndef UPLIFTER_MERGE_TREND_PACE_H
#define UPLIFTER_MERGE_TREND_PACE_H

#include "merge/trend/changepoints.h"
#include "merge/trend/record.h"

struct pace_fit {              /* times are logarithms */
    double *paces;             /* by run; their median is 0 */
    double *pace_levels;       /* by run: the part of the pace that lasts */
    struct shifts pace_shifts; /* at runs */
    struct shifts *shifts;     /* by place, at its own runs, with the paces taken out */
    struct shift_rules rules;  /* by which those were found */
    size_t place_count;
};

/* Of the rules, usual_noise and tests are worked out. The caller frees the result. */
struct pace_fit pace_fit_of(const struct run_record *record, struct shift_rules rules);

void pace_fit_free(struct pace_fit *fit);

#endif
