/* The findings table of kerndiag, in memory, as a doc and as JSON. */
#ifndef UPLIFTER_RENDER_FINDINGS_H
#define UPLIFTER_RENDER_FINDINGS_H

#include "render/doc/doc.h"
#include "table/reader.h"

enum finding_state { FINDING_CLEAR, FINDING_FLAGGED, FINDING_UNKNOWN };
enum { FINDINGS_MAX_FORMULAS = 5 };

struct finding { /* what is missing is NAN, NA or empty */
    uint32_t kernel, formula;
    enum finding_state state;
    struct str metric, advice;
    double value, threshold, before_value;
};

struct findings_kernel {
    struct str source, name, short_name;
    int64_t calls;
    double total_ns, before_total_ns, pct_of_time;
    bool flagged;
};

struct findings { /* all zero is empty */
    ARRAY(struct finding) rows;
    ARRAY(struct findings_kernel) kernels; /* in the table's order */
    struct intern formulas, texts;
    bool has_before, several_sources;
};

/* Reads a findings table, which stays open; a failure is the table's, whose `err` this is. */
void findings_load(struct findings *findings, struct table *table, struct error *err);

/* Prose that lives as long as `store`. */
const char *findings_headline(const struct findings *findings, struct intern *store);

/* Fills the empty doc, which points into the findings. */
void findings_outline(struct doc *doc, const struct findings *findings,
                      const struct doc_limits *limits);

void findings_export(struct strbuf *out, const struct findings *findings);

void findings_free(struct findings *findings);

#endif
