/* What results_doc.c and kernel_tables.c share. */
#ifndef UPLIFTER_RENDER_DOC_RESULTS_DOC_H
#define UPLIFTER_RENDER_DOC_RESULTS_DOC_H

#include "render/doc/outline.h"

/* The tables that list kernels. */
void outline_regressions(struct doc *doc, const struct analysis *analysis);
void outline_changes(struct doc *doc, const struct analysis *analysis);
void outline_heaviest(struct doc *doc, const struct analysis *analysis);

/* Leads to the group's heaviest row. The key is that row's place
 * ("2:7", or "base2:7" if it is only in the base run), or else the group's number. */
struct doc_link outline_link(const struct analysis *analysis, const struct result_group *group);

/* The title of a column of the new side's times. */
const char *outline_new_title(const struct analysis *analysis);

/* Fills five cells, with a time on each side, its change twice and a bar; or for one run three,
 * with the time, its share of `whole_ns` and a bar. */
void outline_times(const struct doc *doc, const struct analysis *analysis, struct doc_cell *cells,
                   const double ns[SIDES], double whole_ns);

#endif
