/* Reading the tables of a merge, with only one in memory at a time. */
#ifndef UPLIFTER_MERGE_OPERANDS_H
#define UPLIFTER_MERGE_OPERANDS_H

#include "merge/merge_inputs.h"
#include "merge/merged_places.h"
#include "merge/rankset.h"

struct merge_input {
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
