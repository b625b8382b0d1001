/* Lays a report out as a doc. */
#ifndef UPLIFTER_RENDER_DOC_OUTLINE_H
#define UPLIFTER_RENDER_DOC_OUTLINE_H

#include "analysis/report.h"
#include "render/doc/doc.h"

/* The result points into the report. The caller frees it. */
struct doc outline_report(const struct report *report, struct doc_limits limits);

/* Its four topics, each in a file of its own. */
void outline_results(struct doc *doc, const struct analysis *analysis);
void outline_trend(struct doc *doc, const struct trend *trend);
void outline_spread(struct doc *doc, const struct rank_spread *spread);
void outline_findings(struct doc *doc, const struct findings *findings);

/* What those share: the headline with its explanation, a list of remarks, and the first cell of a
 * place's row. */
void outline_headline(struct doc *doc, const struct overview *overview);
void outline_remarks(struct doc *doc, const struct remarks *remarks, enum tone tone, size_t most);
struct doc_cell outline_place(const struct place_naming *naming);

/* How many of a history's runs make one of at most `columns` columns. */
static inline size_t runs_in_column(const struct trend *trend, size_t columns)
{
    return (trend->runs.count + columns - 1) / columns;
}

/* A heat map's shade for a change: 0 for a small one, up to HEAT_STEPS for slower and down to
 * -HEAT_STEPS for faster. heat_least_pct has where each step from 1 begins. */
enum { HEAT_STEPS = 4 };
extern const int heat_least_pct[HEAT_STEPS];
int heat_shade(double pct);

#endif
