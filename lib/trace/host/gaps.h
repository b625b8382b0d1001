/* Why a device stood idle before each launch. */
#ifndef UPLIFTER_TRACE_HOST_GAPS_H
#define UPLIFTER_TRACE_HOST_GAPS_H

#include "trace/host/issue.h"

/* Sets issued_ns, gap_ns, wait and host in the trace's extras. The launches must be in order of
 * start, with the copies among them, and joined to `calls`. */
void gaps_explain(struct host_events *events, const struct host_calls *calls, struct trace *trace);

#endif
