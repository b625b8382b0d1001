/* What the files of json/ share, and lend to the page's data. Each adds members to an open object.
 * cycreport(1) documents the keys, and scripts rely on them. */
#ifndef UPLIFTER_RENDER_JSON_EXPORT_H
#define UPLIFTER_RENDER_JSON_EXPORT_H

#include "analysis/report.h"
#include "json/output.h"

void export_results(struct jsonout *json, const struct analysis *analysis);

/* With `names`, a kernel's name is its id there. */
void export_group(struct jsonout *json, const struct analysis *analysis,
                  const struct result_group *group, struct intern *names);

/* `analysis` is NULL for a report that has no sides. */
void export_remarks(struct jsonout *json, const char *key, const struct remarks *remarks,
                    const struct analysis *analysis);

void export_headline(struct jsonout *json, const char *kind, const struct overview *overview);

static inline const char *export_side_key(const struct analysis *analysis, int side)
{
    return analysis->compared ? result_side_word(side) : "run";
}

static inline void jsonout_prose(struct jsonout *json, const char *key, const char *prose)
{
    jsonout_text(json, key, prose_plain(prose));
}

#endif
