/* The one writer of TSV: cells in order, then tsv_end_row. Errors wait for tsv_finish.
 *
 * The first row is the header. The writer obeys --columns, and shows control characters as escapes
 * on a terminal. */
#ifndef UPLIFTER_TABLE_WRITER_H
#define UPLIFTER_TABLE_WRITER_H

#include <stdio.h>

#include "base/error.h"
#include "base/number.h"
#include "base/strbuf.h"
#include "io/pipe.h"

struct selection;

struct tsv { /* the fields are private */
    FILE *out;
    struct pipe_feed feed;
    struct strbuf pending;
    size_t row_start;           /* in pending */
    struct selection *selected; /* NULL without --columns */
    bool is_terminal;
    int write_errno;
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

/* For text that is written often: escape it once, then write it as it is. `cells` may be several,
 * joined by tabs. */
void tsv_escape(struct strbuf *out, struct str text);
void tsv_escaped(struct tsv *tsv, struct str cells);

/* NA, and a double that is not finite, are written NA. Zero has no sign. */
void tsv_na(struct tsv *tsv);
void tsv_int(struct tsv *tsv, int64_t value);
void tsv_ns(struct tsv *tsv, int64_t ns); /* as microseconds, with three decimals */
void tsv_double(struct tsv *tsv, double value, int decimals);
void tsv_significant(struct tsv *tsv, double value, int digits);

void tsv_end_row(struct tsv *tsv);

/* Flushes, frees the buffer and leaves the stream open. On failure, fills err and returns false. */
bool tsv_finish(struct tsv *tsv, struct error *err);

#endif
