/* Ranks that a script has merged into one scope, where their correlations may collide. */
#ifndef UPLIFTER_TRACE_HOST_MERGED_H
#define UPLIFTER_TRACE_HOST_MERGED_H

#include "trace/host/events.h"
#include "trace/trace.h"

/* Does nothing unless several processes of one scope made calls. Else it sets events->by_process,
 * and gives ranks to processes that name the same device, in the order of the file. If their
 * correlations collide too, it returns true: each launch's link is then link_of(its process, its
 * old link), or NA where the process cannot be told. */
bool merged_separate(struct host_events *events, struct trace *trace);

#endif
