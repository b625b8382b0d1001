/* Joins each launch to the call that issued it. */
#ifndef UPLIFTER_TRACE_HOST_ISSUE_H
#define UPLIFTER_TRACE_HOST_ISSUE_H

#include "trace/host/events.h"
#include "trace/host/instants.h"
#include "trace/trace.h"

struct host_calls { /* those that launched something; its owner frees items */
    struct host_call *items;
    size_t count, capacity;
};

/* Replaces the link in each launch's `dispatch` by the index of its call in the result, or by NA.
 * A launch whose call was not recorded gets one that is CALL_INFERRED, if the correlations of other
 * kernels tell about when it was issued. Counts each thread's kernels. */
struct host_calls issue_find_calls(struct host_events *events, struct trace *trace);

/* The start of each call, with the call's index as its id. More may be added before sorting. */
struct instants issue_instants(const struct host_calls *calls);

#endif
