/* What a report says of a table of any kind. Every format is given one of these. */
#ifndef UPLIFTER_ANALYSIS_REPORT_H
#define UPLIFTER_ANALYSIS_REPORT_H

#include "analysis/analysis.h"
#include "analysis/counters/findings.h"
#include "analysis/many_runs/spread.h"
#include "analysis/many_runs/trend.h"

enum {
    REPORT_KINDS = ANALYSIS_KINDS | TABLE_TREND | TABLE_CHANGES | TABLE_SPREAD | TABLE_FINDINGS
};

enum report_topic { REPORT_ON_RESULTS, REPORT_ON_TREND, REPORT_ON_SPREAD, REPORT_ON_FINDINGS };

struct report { /* all zero is empty; the models of the other topics stay so */
    enum report_topic topic;
    struct analysis analysis;
    struct trend trend;
    struct rank_spread spread;
    struct findings findings;
};

/* Reads the table at path ("-" is standard input), which must be of one of `kinds`. The options
 * must outlive the report, which the caller frees either way. On failure, and when the gate has no
 * answer, fills err and returns false. */
bool report_read(struct report *report, const char *path, unsigned kinds,
                 const struct analysis_options *options, struct error *err);

/* For when the report is written: records a failed gate in err, as a negative answer. */
void report_tell_gate(const struct report *report, struct error *err);

void report_free(struct report *report);

#endif
