/* The captured graphs of some traces, and the calls of theirs that a replay's launches stand for.
 */
#ifndef UPLIFTER_TRACE_CAPTURE_GRAPHS_H
#define UPLIFTER_TRACE_CAPTURE_GRAPHS_H

#include "trace/trace.h"

/* A captured graph, or one replay: some launches of a trace, in order. */
struct graph {
    const struct trace *trace;
    ARRAY(uint32_t) launches; /* its owner frees the items */
};

/* Pairs the replay's launches with the captured calls. Stores for each launch the position of its
 * call in captured->launches, or NO_ID. Returns how well they fit, from 0 to 1: the share of the
 * kernels that are paired, on the side that has more. */
double graph_match(const struct graph *replay, const struct graph *captured, uint32_t *call_of);

/* The batch size that the ranges around the graph name, or NA. */
int64_t graph_batch_size(const struct graph *graph);

#endif
