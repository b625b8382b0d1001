/* Reading a series of runs into a record. */
#ifndef UPLIFTER_MERGE_TREND_READ_RUNS_H
#define UPLIFTER_MERGE_TREND_READ_RUNS_H

#include "merge/trend/record.h"
#include "merge/trend/trend_options.h"

/* Reads the tables, two in memory at a time, into `record`, which the caller frees either way.
 * One that cannot be used is skipped with a caveat, unless options->strict. If all have own times,
 * typical_ns is that. On failure, fills err and returns false. */
bool record_read(struct run_record *record, const char *const *paths, size_t count,
                 const struct kernel_rules *rules, const struct trend_options *options,
                 struct error *err);

#endif
