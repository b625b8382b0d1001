/* Reading any profiler's counters, told by content. */
#ifndef UPLIFTER_COUNTER_READ_DETECT_H
#define UPLIFTER_COUNTER_READ_DETECT_H

#include "counter/recording.h"
#include "io/source.h"

/* Both fill an empty recording, which the caller frees either way. On failure they fill err and
 * return false; input that is sound but holds no dispatch fails as STATUS_NEGATIVE. */

/* Reads one file from a source, which stays the caller's. `path` says where to look for the files
 * that a profiler writes beside it; with NULL, nothing else is opened. */
bool counter_read_source(struct recording *recording, struct source *source, const char *path,
                         struct error *err);

/* Reads a file, standard input ("-"), or a profiler's output folder. */
bool counter_read_path(struct recording *recording, const char *path, struct error *err);

#endif
