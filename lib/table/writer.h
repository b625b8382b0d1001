/* The one writer of TSV: cells in order, then tsv_end_row. Errors wait for tsv_finish.
 *
 * The first row is the header. The writer obeys --columns, and shows control characters as escapes
 * on a terminal. */
#ifndef UPLIFTER_TABLE_WRITER_H
#define UPLIFTER_TABLE_WRITER_H

#include <stdio.h>

#include "base/error.h"
#include "base/intern.h"
#include "base/number.h"
#include "base/strbuf.h"
#include "table/binary.h"

struct selection;

struct tsv { /* the fields are private */
    FILE *out;
    struct strbuf pending;
    size_t row_start;           /* in pending */
    struct selection *selected; /* NULL without --columns */
    bool is_terminal;
    int write_errno;

    struct intern texts; /* those of tsv_keep_text, escaped */
    size_t text_bytes;
    struct typed_cell row[BINARY_MAX_COLUMNS];
    struct cell_change changes[BINARY_MAX_COLUMNS]; /* to `row`, since it was last written */
    uint8_t change_count;
    uint64_t written, asked_at; /* bytes: so far, and when the reader was last asked for binary */
    bool is_binary;
    uint32_t texts_sent;
};

/* Starts a table on out, which stays the caller's. End it with tsv_finish. */
struct tsv tsv_start(FILE *out);

/* The same for a second table of a program, to which --columns does not apply. */
struct tsv tsv_start_whole(FILE *out);

/* A cell for each word of names, as kind_columns gives them. */
void tsv_names(struct tsv *tsv, const char *names);

/* Text is made valid UTF-8, and escaped so that the reader gives it back as it was. Empty text is
 * NA. */
void tsv_text(struct tsv *tsv, struct str text);
void tsv_cstr(struct tsv *tsv, const char *text); /* NULL is NA */

/* The same in two steps. `cells` may be several, joined by tabs. */
void tsv_escape(struct strbuf *out, struct str text);
void tsv_escaped(struct tsv *tsv, struct str cells);

/* NA, and a double that is not finite, are written NA. Zero has no sign. */
void tsv_na(struct tsv *tsv);
void tsv_int(struct tsv *tsv, int64_t value);
void tsv_ns(struct tsv *tsv, int64_t ns); /* as microseconds, with three decimals */
void tsv_double(struct tsv *tsv, double value, int decimals);
void tsv_significant(struct tsv *tsv, double value, int digits);

void tsv_end_row(struct tsv *tsv);

/* For text that is written often: the writer keeps a copy, and returns its id for typed_text. The
 * second returns the id for each of a set's texts; the caller frees that array. */
uint32_t tsv_keep_text(struct tsv *tsv, struct str text);
uint32_t *tsv_keep_texts(struct tsv *tsv, const struct intern *texts);

void tsv_cell(struct tsv *tsv, struct typed_cell cell);

/* The other way to write a row, which is sent in binary where it can be (binary.h). The writer
 * keeps the cells from one such row to the next, so only those that change need to be set, each
 * once at most. There are BINARY_MAX_COLUMNS at most. */
static inline void tsv_set(struct tsv *tsv, size_t column, struct typed_cell cell)
{
    if (cell.value == tsv->row[column].value && cell.type == tsv->row[column].type)
        return;
    tsv->row[column] = cell;
    tsv->changes[tsv->change_count++] =
        (struct cell_change){(uint8_t)column, (uint8_t)cell.type, cell.value};
}

void tsv_end_typed_row(struct tsv *tsv, size_t width);

/* Flushes, frees the buffer and leaves the stream open. On failure, fills err and returns false. */
bool tsv_finish(struct tsv *tsv, struct error *err);

#endif
