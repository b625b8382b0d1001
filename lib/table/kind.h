/* The kinds of table that pass between the programs: their columns, and how to tell them. */
#ifndef UPLIFTER_TABLE_KIND_H
#define UPLIFTER_TABLE_KIND_H

#include "base/strbuf.h"

/* Bits, so that a reader can name several. */
enum table_kind {
    TABLE_FOREIGN = 0,
    TABLE_LAUNCHES = 1 << 0,
    TABLE_LABELLED = 1 << 1,
    TABLE_CYCLE_LIST = 1 << 2,
    TABLE_STATS = 1 << 3,
    TABLE_COMPARISON = 1 << 4,
    TABLE_COUNTERS = 1 << 5,
    TABLE_RAW_COUNTERS = 1 << 6,
    TABLE_FINDINGS = 1 << 7,
    TABLE_GO_CYCLE = 1 << 8, /* the Go Uplifter's CSV files */
    TABLE_GO_COMPARISON = 1 << 9,
    TABLE_SPREAD = 1 << 10, /* its columns stand between a stats table's keys and names */
    TABLE_CHANGES = 1 << 11,
    TABLE_TREND = 1 << 12,
};

/* A kind's default columns, in order, with a space between them. */
const char *kind_columns(enum table_kind kind);

/* For messages: "a launch table". */
const char *kind_description(enum table_kind kind);

/* Whether some kind has a column of this name. Those of a trend do not count: `run` and `name`
 * are what users call the columns that they add to a stats table. */
bool kind_knows_column(struct str name);

/* The kind that these columns show, or TABLE_FOREIGN. */
enum table_kind kind_of_columns(const struct str *names, size_t count);

/* The kind that has this many columns by default, for a table whose header is gone. */
enum table_kind kind_of_width(size_t count);

/* Appends what a user should do who has one kind and needs one of the `wanted` kinds. */
void kind_add_way_out(struct strbuf *out, enum table_kind have, unsigned wanted);

/* Whether a row's `kind` cell says that it is a copy or a memset. Any other row is a kernel. */
static inline bool kind_cell_is_copy(struct str cell)
{
    return !str_is(cell, "kernel") &&
           (str_is_nocase(cell, "copy") || str_is_nocase(cell, "memcpy") ||
            str_is_nocase(cell, "memset"));
}

#endif
