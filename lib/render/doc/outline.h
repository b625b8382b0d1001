/* Lays an analysis out as a doc. */
#ifndef UPLIFTER_RENDER_DOC_OUTLINE_H
#define UPLIFTER_RENDER_DOC_OUTLINE_H

#include "analysis/model.h"
#include "render/doc/doc.h"

struct outline {
    struct doc *doc;
    const struct analysis *analysis;
    struct doc_limits limits;
};

/* Fills the empty doc, which points into the analysis. */
void outline_analysis(const struct outline *outline);

/* Its parts that list kernels, cycles and advice. */
void outline_regressions(const struct outline *outline);
void outline_changes(const struct outline *outline);
void outline_heaviest(const struct outline *outline);
void outline_cycles(const struct outline *outline);
void outline_advice(const struct outline *outline);

/* Leads to the group's heaviest row. The key, which lives as long as `store`, is that row's place
 * ("2:7", or "base2:7" if it is only in the base run), or else the group's number. */
struct doc_link outline_link(struct intern *store, const struct results *results,
                             const struct result_group *group);

/* What those parts share. */

/* "Wall time, ms a step". */
const char *outline_heading(const struct outline *outline, const char *what);

/* The title of a column of the new side's times. */
const char *outline_new_title(const struct outline *outline);

/* Fills five cells, with a time on each side, its change twice and a bar; or for one run three,
 * with the time, its share of `whole_ns` and a bar. */
void outline_times(const struct outline *outline, struct doc_cell *cells, const double ns[SIDES],
                   double whole_ns);

/* Adds a table with a column of labels, and the columns that outline_times fills. */
struct doc_block *outline_add_totals_table(const struct outline *outline, const char *what,
                                           const char *label);

#endif
