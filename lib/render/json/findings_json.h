#ifndef UPLIFTER_RENDER_JSON_FINDINGS_JSON_H
#define UPLIFTER_RENDER_JSON_FINDINGS_JSON_H

#include "analysis/counters/findings.h"
#include "base/strbuf.h"

/* Appends the findings as one JSON object. */
void findings_export(struct strbuf *out, const struct findings *findings);

#endif
