/* The stats tables of several ranks or runs, as one table or side by side. */
#ifndef UPLIFTER_MERGE_MERGE_H
#define UPLIFTER_MERGE_MERGE_H

#include "kernel/kernel.h"
#include "stats/table.h"

enum merge_mode {
    MERGE_BY_RANK, /* a table belongs to the first run that lacks its ranks */
    MERGE_RANKS,   /* all are ranks of one run */
    MERGE_RUNS,    /* each is a run of its own */
};

struct merge_inputs {
    const char *const *paths; /* "-" is standard input; each is read once, so a pipe will do */
    size_t count;
    enum merge_mode mode;
    bool strict; /* a spread refuses a table that it cannot read, as a merge always does */
};

/* Fills `merged`, which must be empty, and which the caller frees either way. On failure, fills err
 * and returns false; after an input with no rows, `merged` still has its columns. */
bool merge_read(struct stats_table *merged, const struct merge_inputs *inputs, struct error *err);

/* Writes the spread table, which compares the ranks at each place, and leaves out open. The rules
 * serve rows that have no family. On failure, fills err and returns false; after an input with no
 * rows, it has written just the header. */
bool merge_write_spread(const struct merge_inputs *inputs, const struct kernel_rules *rules,
                        FILE *out, struct error *err);

#endif
