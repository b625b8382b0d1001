/* Where in the model, and in the user's code, each call was made. */
#ifndef UPLIFTER_TRACE_HOST_WHERE_H
#define UPLIFTER_TRACE_HOST_WHERE_H

#include "trace/host/issue.h"
#include "trace/host/nests.h"

struct call_site {
    uint32_t module, source; /* in nests->texts */
};

/* Returns each call's site. The caller frees the result. */
struct call_site *where_find(struct host_events *events, const struct host_calls *calls,
                             struct nests *nests);

#endif
