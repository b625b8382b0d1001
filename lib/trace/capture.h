/* Operators for the kernels of replayed graphs, from a trace of the graphs' capture. */
#ifndef UPLIFTER_TRACE_CAPTURE_H
#define UPLIFTER_TRACE_CAPTURE_H

#include "trace/set.h"

/* Reads the trace or folder at `path`, and gives each replayed launch in the set the operator,
 * module and source of its captured call. The set must have been read with `options`, in which
 * `replays` is set. A note counts the replays that no graph fits. If no capture was recorded, or
 * on any other failure, fills err and returns false. */
bool trace_set_apply_capture(struct trace_set *set, const char *path,
                             const struct trace_options *options, struct error *err);

#endif
