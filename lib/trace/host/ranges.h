/* The annotations around each call. */
#ifndef UPLIFTER_TRACE_HOST_RANGES_H
#define UPLIFTER_TRACE_HOST_RANGES_H

#include "trace/host/issue.h"
#include "trace/host/nests.h"

/* Returns each call's nest of ranges. The caller frees the result. */
uint32_t *ranges_find(struct host_events *events, const struct host_calls *calls,
                      struct nests *nests);

#endif
