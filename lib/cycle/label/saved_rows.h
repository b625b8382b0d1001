/* The text of a launch table, put aside until its labels are known. */
#ifndef UPLIFTER_CYCLE_LABEL_SAVED_ROWS_H
#define UPLIFTER_CYCLE_LABEL_SAVED_ROWS_H

#include "table/reader.h"
#include "table/writer.h"

struct rows;

/* Takes all the table's columns but earlier labels. The caller owns the result. */
struct rows *rows_new(const struct table *table);

/* Keeps the table's current row, all but its kernel name. On failure, fills err. */
bool rows_add(struct rows *rows, struct table *table, struct error *err);

/* Comes after the last row was added, and before any is written. On failure, fills err. */
bool rows_end(struct rows *rows, struct error *err);

void rows_write_header(const struct rows *rows, struct tsv *tsv);

/* Writes the cells of the next row, given its name as tsv_escape made it. On failure, fills err. */
bool rows_write_next(struct rows *rows, struct str name, struct tsv *tsv, struct error *err);

/* Accepts NULL. */
void rows_free(struct rows *rows);

#endif
