/* A launch table with added columns, whose values are known only once all rows are read. The rows
 * wait in a spool meanwhile:
 *
 *     while (table_next(table))
 *         extension_hold_row(extension, table, err);
 *     extension_end_input(extension, table);
 *     ...
 *     extension_write_header(extension, &tsv);
 *     for (each row)
 *         extension_write_row(extension, &tsv, its_added_cells, err);
 */
#ifndef UPLIFTER_TABLE_EXTENSION_H
#define UPLIFTER_TABLE_EXTENSION_H

#include "table/reader.h"
#include "table/writer.h"

struct extension;

enum extension_side {
    EXTEND_AT_START,
    EXTEND_BEFORE_NAME, /* and kernel_name becomes the last column */
};

/* The table must have a kernel_name. `added` names the new columns, and ends in NULL; any columns
 * of those names that the table has are dropped. The caller owns the result. */
struct extension *extension_new(const struct table *table, const char *const *added,
                                enum extension_side side);

/* On failure, fills err and returns false. */
bool extension_hold_row(struct extension *extension, struct table *table, struct error *err);

/* Follows the last row. The table can then only be closed. */
void extension_end_input(struct extension *extension, struct table *table);

void extension_write_header(struct extension *extension, struct tsv *tsv);

/* Writes the next row, with a cell for each added column, whose texts are the writer's. On failure,
 * fills err and returns false. */
bool extension_write_row(struct extension *extension, struct tsv *tsv,
                         const struct typed_cell *added, struct error *err);

/* Accepts NULL. */
void extension_free(struct extension *extension);

#endif
