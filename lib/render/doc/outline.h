/* Lays a story out as a doc. */
#ifndef UPLIFTER_RENDER_DOC_OUTLINE_H
#define UPLIFTER_RENDER_DOC_OUTLINE_H

#include "analysis/gate.h"
#include "analysis/story.h"
#include "render/doc/doc.h"

struct outline {
    struct doc *doc;
    const struct story *story;
    const struct gate *gate; /* or NULL */
    struct doc_limits limits;
};

/* Fills the empty doc, which points into the story and the gate. */
void outline_story(const struct outline *outline);

/* Its parts that list kernels and cycles. */
void outline_regressions(const struct outline *outline);
void outline_changes(const struct outline *outline);
void outline_heaviest(const struct outline *outline);
void outline_cycles(const struct outline *outline);

/* What those parts share. */

/* "Wall time, ms a step". */
const char *outline_heading(const struct outline *outline, const char *what);

/* Fills five cells, with a time on each side, its change twice and a bar; or for one run three,
 * with the time, its share of `whole_ns` and a bar. */
void outline_times(const struct outline *outline, struct doc_cell *cells, const double ns[SIDES],
                   double whole_ns);

/* Adds a table with a column of labels, and the columns that outline_times fills. */
struct doc_block *outline_add_totals_table(const struct outline *outline, const char *what,
                                           const char *label);

#endif
