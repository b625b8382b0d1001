/* The innermost span at each instant: the one that started last, and of those, ended first. Spans
 * may come in any order, and memory depends only on the number of instants. */
#ifndef UPLIFTER_TRACE_HOST_INNERMOST_H
#define UPLIFTER_TRACE_HOST_INNERMOST_H

#include "trace/host/instants.h"

struct cover { /* all zero where no span covers the instant */
    int64_t start_ns, end_ns;
    uint32_t serial; /* counts the spans offered, from 1 */
    uint32_t value;
};

struct innermost {
    const struct instants *instants;
    struct cover *nodes;
    uint32_t offered;
};

/* The instants must be sorted. End with innermost_finish. */
struct innermost innermost_start(const struct instants *instants);

/* Offers the scan's span for the instants in scan->covered. Of equal spans, the last wins. */
void innermost_offer(struct innermost *tree, const struct span_scan *scan, uint32_t value);

/* Returns each instant's cover, by its id. The caller frees the result. */
struct cover *innermost_finish(struct innermost *tree);

/* All three for the spans of one kind. The value is the id of the span's text in `texts`. */
struct cover *innermost_texts(struct host_events *events, enum span_kind kind,
                              const struct instants *instants, struct intern *texts);

#endif
