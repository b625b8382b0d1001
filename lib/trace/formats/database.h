/* A profiler's SQLite database, open for reading, and the schemas that we know.
 *
 * These files hold the profiled job's environment and command line, secrets and all. A reader
 * names each column that it takes, and no message quotes the file. */
#ifndef UPLIFTER_TRACE_FORMATS_DATABASE_H
#define UPLIFTER_TRACE_FORMATS_DATABASE_H

#include "trace/formats/conventions.h"

struct database;
struct sql_row;

struct database_schema {
    const char *name;
    bool (*detect)(const struct database *database);
    void (*read)(struct database *database, struct builder *builder);
};

extern const struct database_schema nsys_schema, rocpd_schema, rpd_schema;

/* The names of the tables, without the views. */
const struct intern *database_tables(const struct database *database);

/* To these two, a view is a table. */
bool database_has_table(const struct database *database, const char *table);
bool database_has_column(struct database *database, const char *table, const char *column);

/* For a query on a column that some versions lack: its name, or "NULL". */
const char *database_column(struct database *database, const char *table, const char *column);

typedef void row_function(void *context, const struct sql_row *row);

/* Calls `take` for each row of a query, whose text is made as sqlite3_mprintf makes it: "%w"
 * quotes a name. Returns false if it could not run to its end, which it reports as a loss. */
bool database_each(struct database *database, row_function *take, void *context, const char *sql,
                   ...);

bool row_is_null(const struct sql_row *row, int column);

/* NA for NULL, and for text that is no whole number. */
int64_t row_int(const struct sql_row *row, int column);

/* Empty for NULL; valid until the next row. */
struct str row_text(const struct sql_row *row, int column);

/* Reads three columns, from `first` on, into a grid or a block. */
void row_sizes(const struct sql_row *row, int first, int64_t sizes[3]);

#endif
