/* What the parts of the table reader share: header.c, reader.c and values.c. */
#ifndef UPLIFTER_TABLE_INTERNAL_H
#define UPLIFTER_TABLE_INTERNAL_H

#include "base/intern.h"
#include "table/cells.h"
#include "table/numerals.h"
#include "table/reader.h"

struct table {
    struct source *source;
    bool owns_source, is_foreign, failed, ended;
    struct error *err;
    struct lines lines;

    unsigned wanted_kinds;
    enum table_kind kind;
    struct dialect dialect;
    struct numerals numerals;
    ARRAY(struct str) names; /* point into `texts` */
    struct intern texts;
    uint64_t header_line; /* 0 if there is none */
    struct strbuf preamble;

    struct cells row;
    uint64_t row_line, row_count;
    bool row_is_cut, row_ends_in_quotes;
    struct strbuf record; /* a row of several lines, or a line that may be the header */
    struct strbuf number;
};

/* Each finds the header and the dialect, and leaves the lines at the first row. On failure, fails
 * the table. */
void header_find(struct table *table);
void header_find_foreign(struct table *table, const char *const *marks);

/* Whether the row in hand is the header once more. Fails the table at a header that differs. */
bool header_is_repeated(struct table *table);

#endif
