/* Labelled launches as a Chrome trace, with their cycles drawn above them. */
#ifndef UPLIFTER_RENDER_PERFETTO_TIMELINE_H
#define UPLIFTER_RENDER_PERFETTO_TIMELINE_H

#include <stdio.h>

#include "base/error.h"

/* Reads labelled rows from path ("-" is standard input), writes the trace to out, and leaves out
 * open. On failure, fills err and returns false; a table without rows gives an empty trace, and
 * fails as STATUS_NEGATIVE. */
bool timeline_convert(const char *path, FILE *out, struct error *err);

#endif
