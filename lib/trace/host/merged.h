/* Ranks that a script has merged into one scope, where their correlations may collide. */
#ifndef UPLIFTER_TRACE_HOST_MERGED_H
#define UPLIFTER_TRACE_HOST_MERGED_H

#include "trace/host/events.h"
#include "trace/trace.h"

/* Does nothing unless several processes of one scope made calls. Else it sets events->by_process,
 * and makes each launch's link that of link_of(its process, its old link), or NA where the process
 * cannot be told. Processes that name the same device get ranks, in the order of the file. */
void merged_separate(struct host_events *events, struct trace *trace);

#endif
