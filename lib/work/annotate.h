/* seqwork: a launch table, with the work of each operator call added. */
#ifndef UPLIFTER_WORK_ANNOTATE_H
#define UPLIFTER_WORK_ANNOTATE_H

#include <stdio.h>

#include "base/error.h"

/* Reads launches from path ("-" is standard input), and writes them with the columns flops, bytes,
 * precision, collective and group_size before the last. Leaves out open. On failure, fills err
 * and returns false. */
bool work_annotate(const char *path, FILE *out, struct error *err);

#endif
