/* Lays a trend or a spread out as a doc. */
#ifndef UPLIFTER_RENDER_DOC_MANY_RUNS_DOC_H
#define UPLIFTER_RENDER_DOC_MANY_RUNS_DOC_H

#include "analysis/many_runs/many_runs.h"
#include "render/doc/doc.h"

/* Fills the empty doc, which points into `many`. Where a format draws a history as a picture of its
 * own, `has_pictures` leaves out the small one in glyphs. */
void many_runs_outline(struct doc *doc, const struct many_runs *many,
                       const struct doc_limits *limits, bool has_pictures);

/* Its two kinds, after the headline and the remarks. */
void trend_outline(struct doc *doc, const struct trend *trend, const struct doc_limits *limits,
                   bool has_pictures);
void spread_outline(struct doc *doc, const struct rank_spread *spread,
                    const struct doc_limits *limits);

/* What both share: a row's first cell, and the line under a table that was cut short. */
struct doc_cell doc_place_label(struct doc *doc, const struct place_naming *naming);
void doc_add_left_out(struct doc *doc, size_t count, const char *one, const char *many);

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
