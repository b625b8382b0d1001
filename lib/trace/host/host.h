/* The host's side of a trace, and from it what was going on when each launch was issued. The
 * builder fills `events` and `steps`. Each file of this folder then answers one question:
 *
 *     issue.c   which call issued the launch (merged.c, if ranks share a file)
 *     steps.c   in which step
 *     ranges.c  inside which annotations
 *     where.c   from which module and line
 *     gaps.c    why the device was idle before it
 */
#ifndef UPLIFTER_TRACE_HOST_HOST_H
#define UPLIFTER_TRACE_HOST_HOST_H

#include "trace/host/innermost.h"
#include "trace/host/steps.h"
#include "trace/host/where.h"

struct host {
    struct host_events events;
    struct steps steps;

    /* After host_resolve. The last three go by call, and are NULL unless the options ask. */
    struct host_calls calls;
    uint32_t *ranges;
    struct call_site *sites;
    struct cover *ops;                  /* the value is an index in op_contexts */
    struct launch_context *op_contexts; /* only the operator's texts are set */
};

/* What the host says of one launch. */
struct host_facts {
    struct launch_context context;
    uint32_t op_call;  /* is the same for the launches of one operator call; 0 without one */
    uint32_t work;     /* the grid and block that the call gave, or NO_ID */
    bool counts_items; /* the call's grid counts work-items */
    bool replays_graph;
};

/* err must outlive the result, which the caller owns. */
struct host *host_new(struct error *err);
void host_free(struct host *host);

/* Call once, after all has been added. The launches must be in order of start. Each one's
 * `dispatch` holds its link, and is replaced by a number for host_facts, or by NA. */
void host_resolve(struct host *host, struct trace *trace, const struct trace_options *options);
struct host_facts host_facts(struct host *host, int64_t number);

#endif
