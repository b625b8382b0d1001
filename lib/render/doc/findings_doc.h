#ifndef UPLIFTER_RENDER_DOC_FINDINGS_DOC_H
#define UPLIFTER_RENDER_DOC_FINDINGS_DOC_H

#include "analysis/counters/findings.h"
#include "render/doc/doc.h"

/* Fills the empty doc, which points into the findings. */
void findings_outline(struct doc *doc, const struct findings *findings,
                      const struct doc_limits *limits);

#endif
