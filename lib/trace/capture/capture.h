/* Operators for the kernels of replayed graphs, from a trace of the graphs' capture. */
#ifndef UPLIFTER_TRACE_CAPTURE_CAPTURE_H
#define UPLIFTER_TRACE_CAPTURE_CAPTURE_H

#include "trace/set.h"

/* Reads the trace or folder at `path` as captures, for the columns that `options` ask for. On
 * failure, fills err and returns false. Either way the caller frees the set. */
bool capture_read(struct trace_set *captures, const char *path, const struct trace_options *options,
                  struct error *err);

/* Gives each replayed launch in `set`, which was read with the option `replays`, the operator,
 * module and source of its captured call. A note counts the replays that no graph fits; `path`
 * names the captures in it. If they hold no graph, fills err and returns false. */
bool capture_apply(struct trace_set *set, const struct trace_set *captures, const char *path,
                   struct error *err);

#endif
