/* An analysis as JSON: for scripts, and for the page's own script. Both append to `out`. */
#ifndef UPLIFTER_RENDER_JSON_EXPORT_H
#define UPLIFTER_RENDER_JSON_EXPORT_H

#include "analysis/model.h"
#include "render/doc/doc.h"
#include "render/json/jsonout.h"

void export_analysis(struct strbuf *out, const struct analysis *analysis);

/* Every row, and grids of the single launches. Times are shown in the doc's unit. */
void export_page_data(struct strbuf *out, const struct analysis *analysis, const struct doc *doc);

/* Adds a group's members to an open object. With `names`, a kernel's name is its id there.
 * `texts` keeps the prose that is made on the way. */
void export_group(struct jsonout *json, const struct analysis *analysis,
                  const struct result_group *group, struct intern *names, struct intern *texts);

#endif
