/* The findings table of kerndiag in memory, and what a report concludes from it. */
#ifndef UPLIFTER_ANALYSIS_COUNTERS_FINDINGS_H
#define UPLIFTER_ANALYSIS_COUNTERS_FINDINGS_H

#include "analysis/caveats.h"
#include "counter/diagnose.h"
#include "table/reader.h"

enum { FINDINGS_MAX_FORMULAS = 5 };

struct findings_row { /* what is missing is NAN, NA or empty */
    uint32_t kernel, formula;
    bool is_roof;
    enum flag flag;
    struct str metric, advice, warning, command;
    double value, threshold, before_value;
};

struct findings_kernel {
    struct str source, name, short_name;
    int64_t calls;
    double total_ns, before_total_ns, pct_of_time;
    bool flagged, has_warning;
};

enum findings_topic {
    FINDINGS_WARNINGS, /* why a change should not be trusted */
    FINDINGS_CURES,    /* for what is flagged */
    FINDINGS_MISSING,  /* how to collect the counters that are missing */
    FINDINGS_NOTES,    /* on what is clear */
    FINDINGS_TOPICS,
};

struct findings_advice {
    const char *text; /* prose */
    bool is_command;
};

struct findings { /* all zero is empty */
    ARRAY(struct findings_row) rows;
    ARRAY(struct findings_kernel) kernels; /* in the table's order */
    struct intern formulas, texts;
    bool has_before, several_sources;

    struct overview overview; /* a headline, and the caveats as its warnings */
    ARRAY(struct findings_advice) advice[FINDINGS_TOPICS]; /* each piece once */
};

/* Reads a findings table, which stays open; a failure is the table's. */
void findings_load(struct findings *findings, struct table *table);

/* Sets the overview and the advice of findings that were loaded. */
void findings_conclude(struct findings *findings, const struct caveats *caveats);

/* A value or a threshold, to about three digits. */
struct human findings_number(double value);

void findings_free(struct findings *findings);

#endif
