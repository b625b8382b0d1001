/* The gate: whether the regressions that cycalign confirmed cost more than a step can bear. */
#ifndef UPLIFTER_ANALYSIS_GATE_H
#define UPLIFTER_ANALYSIS_GATE_H

#include "analysis/story.h"

struct gate_options {
    double min_impact_pct; /* of a step */
    bool count_collectives;
};

struct gate_regression {
    const struct result_group *group;
    double cost_ns;
    bool is_added; /* it has more launches, and none is slower */
};

struct gate { /* all zero is empty; times are those of one step */
    struct gate_options options;
    bool failed;
    double step_ns, cost_ns;
    ARRAY(struct gate_regression) regressions; /* the costliest first */
    const char *verdict, *note;                /* prose; the note may be empty */
    struct intern texts;
};

/* The story must outlive the gate, which the caller frees either way. If the comparison cannot
 * support an answer, fills err and returns false. */
bool gate_judge(struct gate *gate, const struct story *story, const struct gate_options *options,
                struct error *err);

/* Records a failed gate in err, with its costliest regressions. */
void gate_report_failure(const struct gate *gate, struct error *err);

void gate_free(struct gate *gate);

#endif
