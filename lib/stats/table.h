/* The stats table in memory: what cyclestats writes, and what the later programs read. */
#ifndef UPLIFTER_STATS_TABLE_H
#define UPLIFTER_STATS_TABLE_H

#include "base/intern.h"
#include "stats/row.h"
#include "table/reader.h"
#include "table/writer.h"

enum { STATS_MAX_WIDTH = STATS_MAX_KEYS + STATS_MAX_FIELDS };

/* A table's columns: its keys, then each field after `index` that is no key. The keys of a table
 * by place are cycle and index. In any other, a row holds every key as text in `keys`, and again
 * in the field of that name if there is one. */
struct stats_layout {
    bool by_place;
    unsigned extras; /* of enum stats_extra */
    size_t key_count, width;
    struct str names[STATS_MAX_WIDTH]; /* each ends in NUL */
    int fields[STATS_MAX_WIDTH];       /* private */
};

/* Keeps the keys' texts, which must end in NUL. No keys means by place. */
void stats_layout_init(struct stats_layout *layout, const struct str *keys, size_t key_count);

/* Adds these sets of columns to the layout. */
void stats_layout_extend(struct stats_layout *layout, unsigned extras);

/* Writes one cell; a NULL row is an absent side, and gives NA. */
void stats_write_cell(struct tsv *tsv, const struct stats_layout *layout,
                      const struct stats_row *row, size_t column);
void stats_write_header(struct tsv *tsv, const struct stats_layout *layout);
void stats_write_row(struct tsv *tsv, const struct stats_layout *layout,
                     const struct stats_row *row);

/* Where a table has the stats columns: its own (prefix ""), or one side of a comparison
 * ("base_", "new_"). */
struct stats_columns {
    struct stats_layout layout;
    int fields[STATS_MAX_FIELDS], keys[STATS_MAX_KEYS]; /* private */
};

/* Both keep their texts in `texts`, and fail the table on bad input. */
void stats_columns_find(struct stats_columns *columns, struct table *table, const char *prefix,
                        struct intern *texts);
struct stats_row stats_row_read(const struct stats_columns *columns, struct table *table,
                                struct intern *texts);

struct stats_table { /* all zero is empty */
    struct str name; /* the file, for messages */
    struct stats_layout layout;
    ARRAY(struct stats_row) rows;
    struct intern texts; /* owns every text above */
};

/* Reads a stats table, or a cycle CSV of the Go Uplifter as cycle 1; path "-" is standard input.
 * Every row then has count, avg_ns and total_ns, and by place a cycle and a name. The rows
 * are sorted, in whatever order the file had them. The caller frees the table either way. On
 * failure, fills err and returns false. */
bool stats_table_read(struct stats_table *stats, const char *path, struct error *err);

/* Whether a spreadsheet would take the name, less any apostrophes before it, for a formula. In a
 * Go cycle file such a name has one apostrophe more. */
bool stats_opens_like_formula(struct str name);

/* stats_table_read from a table that is open, and stays open; a failure is the table's. */
void stats_table_load(struct stats_table *stats, struct table *table);

/* Puts rows in the order that cyclestats writes: by cycle and index, then cycle 0 by falling time;
 * or by their keys. */
void stats_table_sort(struct stats_table *stats);

/* The steps that the profiler marked, or NA. */
int64_t stats_table_steps(const struct stats_table *stats);

/* Leaves out open. On failure, fills err and returns false. */
bool stats_table_write(const struct stats_table *stats, FILE *out, struct error *err);

void stats_table_free(struct stats_table *stats);

#endif
