/* The caveats of earlier filters, taken from their saved messages. */
#ifndef UPLIFTER_ANALYSIS_CAVEATS_H
#define UPLIFTER_ANALYSIS_CAVEATS_H

#include "analysis/model.h"
#include "base/cli.h"

/* Adds a warning for each caveat in these files; its prose lives in `texts`. With an analysis, a
 * warning also has its side, and says whether it stops the gate. A report on many runs has neither,
 * and passes NULL. On failure, fills err and returns false. */
bool caveats_add(struct remarks *warnings, struct intern *texts, const struct analysis *analysis,
                 const struct cli_list *paths, struct error *err);

#endif
