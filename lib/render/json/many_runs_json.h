/* A trend or a spread as JSON. */
#ifndef UPLIFTER_RENDER_JSON_MANY_RUNS_JSON_H
#define UPLIFTER_RENDER_JSON_MANY_RUNS_JSON_H

#include "analysis/many_runs/many_runs.h"

void many_runs_export(struct strbuf *out, const struct many_runs *many);

#endif
