/* From a file to a trace. */
#ifndef UPLIFTER_TRACE_READ_H
#define UPLIFTER_TRACE_READ_H

#include "io/source.h"
#include "trace/trace.h"

/* Reads a trace of any format. The source stays the caller's, and the caller owns the result.
 * Damage leaves one caveat in err. On failure, fills err and returns NULL; a sound trace without a
 * launch fails as STATUS_NEGATIVE. Under may_be_lost, NULL may come with only a caveat. */
struct trace *trace_read(struct source *source, const struct trace_options *options,
                         struct error *err);

#endif
