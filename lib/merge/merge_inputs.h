/* Reading the tables of a merge, with only one in memory at a time. */
#ifndef UPLIFTER_MERGE_MERGE_INPUTS_H
#define UPLIFTER_MERGE_MERGE_INPUTS_H

#include "merge/merged_places.h"
#include "merge/rankset.h"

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

struct merge_input { /* one table, as a sink gets it */
    struct stats_table table;
    uint32_t *place_of;              /* by row */
    struct rankset ranks;            /* of all rows */
    int64_t runs;                    /* 1 unless the table was merged before */
    int64_t steps, devices, tick_ns; /* or NA */
};

/* Refuses "-" more than once. */
bool merge_check_stdin(const char *const *paths, size_t count, struct error *err);

struct merge_sink {
    void *context;
    void (*take)(void *context, const struct merge_input *input); /* keeps none of it */

    /* Gets a table that has no rows or cannot be read. If NULL, such a table fails the reading. */
    void (*lose)(void *context, const char *path, const struct error *why);
};

/* Adds each table to `places`, which must be empty, then hands it to the sink. A sum over the
 * tables of any one column fits its type. On failure, fills err and returns false; after a table
 * with no rows, the places have their layout. */
bool merge_inputs_read(const struct merge_inputs *inputs, struct merged_places *places,
                       const struct merge_sink *sink, struct error *err);

#endif
