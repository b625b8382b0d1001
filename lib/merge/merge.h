/* The stats tables of several ranks or runs, as one table or side by side. */
#ifndef UPLIFTER_MERGE_MERGE_H
#define UPLIFTER_MERGE_MERGE_H

#include "kernel/kernel.h"
#include "merge/merge_inputs.h"
#include "stats/table.h"

/* Fills `merged`, which must be empty, and which the caller frees either way. On failure, fills err
 * and returns false; after an input with no rows, `merged` still has its columns. */
bool merge_read(struct stats_table *merged, const struct merge_inputs *inputs, struct error *err);

/* Writes the spread table, which compares the ranks at each place, and leaves out open. The rules
 * serve rows that have no family. On failure, fills err and returns false; after an input with no
 * rows, it has written just the header. Unless `strict`, an unusable table fails the call only
 * after the others were compared and written. */
bool merge_write_spread(const struct merge_inputs *inputs, const struct kernel_rules *rules,
                        FILE *out, struct error *err);

#endif
