/* What a report calls a row of a table that has a stats table's keys and names, but no stats. */
#ifndef UPLIFTER_ANALYSIS_MANY_RUNS_NAMING_H
#define UPLIFTER_ANALYSIS_MANY_RUNS_NAMING_H

#include "base/intern.h"
#include "table/reader.h"

struct place_naming { /* what is missing is NA or empty */
    int64_t cycle, index;
    struct str name; /* the short name, or the keys of a table made with --by */
    struct str role, family, kernel_name;
};

struct naming_columns {
    int cycle, index, role, family, short_name, kernel_name;
    int first_key, end_key; /* of a table made with --by */
};

/* The keys stand from `first_key` up to `end_key`. */
struct naming_columns naming_columns_find(const struct table *table, int first_key, int end_key);

struct place_naming naming_read(const struct naming_columns *columns, struct table *table,
                                struct intern *texts);

/* Prose: "2:7 · MLP up projection", which may be empty; and for a
 * sentence, "MLP up projection (gemm 128x128 at 2:7)". */
const char *naming_where(const struct place_naming *naming);
const char *naming_subject(const struct place_naming *naming);

#endif
