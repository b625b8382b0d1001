/* Stats tables in order of time in, their lasting changes out. */
#ifndef UPLIFTER_MERGE_TREND_TREND_TABLE_H
#define UPLIFTER_MERGE_TREND_TREND_TABLE_H

#include <stdio.h>

#include "kernel/kernel.h"
#include "merge/trend/trend_options.h"

/* Reads each path once ("-" is standard input), and leaves out open. On failure, fills err and
 * returns false. */
bool trend_write(const char *const *paths, size_t count, const struct kernel_rules *rules,
                 const struct trend_options *options, FILE *out, struct error *err);

#endif
