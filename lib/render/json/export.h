/* A story as JSON: for scripts, and for the page's own script. Both append to `out`. */
#ifndef UPLIFTER_RENDER_JSON_EXPORT_H
#define UPLIFTER_RENDER_JSON_EXPORT_H

#include "analysis/gate.h"
#include "render/doc/doc.h"
#include "render/json/jsonout.h"

/* gate may be NULL. */
void export_story(struct strbuf *out, const struct story *story, const struct gate *gate);

/* Every row, and grids of the single launches. Times are shown in the doc's unit. */
void export_page_data(struct strbuf *out, const struct story *story, const struct doc *doc);

/* Adds a group's members to an open object. With `names`, a kernel's name is its id there. */
void export_group(struct jsonout *json, const struct story *story, const struct result_group *group,
                  struct intern *names);

#endif
