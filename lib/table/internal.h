/* What the parts of the table reader share: header.c, reader.c, binary.c and values.c. */
#ifndef UPLIFTER_TABLE_INTERNAL_H
#define UPLIFTER_TABLE_INTERNAL_H

#include "base/intern.h"
#include "table/cells.h"
#include "table/numerals.h"
#include "table/reader.h"

struct binary_input {
    ARRAY(uint32_t) text_ids; /* by the writer's number for a text: its id in `cell_texts` */
    struct typed_cell cells[BINARY_MAX_COLUMNS];
    struct cell_change changes[BINARY_MAX_COLUMNS]; /* from the row before */
    size_t change_count;
    uint64_t changed_after[BINARY_MAX_COLUMNS]; /* a line; a row may change a cell only once */
    char digits[BINARY_MAX_COLUMNS]
               [NUMBER_MAX_LEN]; /* of the numbers that were asked for as text */
};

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

    struct cells row;                   /* the row in hand, */
    const struct typed_cell *typed_row; /* unless this is set */
    struct binary_input *binary;        /* from BINARY_START to BINARY_END */
    struct intern cell_texts;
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

/* Returns true if a binary row came next, which is then in hand. On failure, fails the table. */
bool binary_next(struct table *table);
void binary_end(struct table *table);

/* The id of a cell's text. */
static inline uint32_t table_intern(struct table *table, struct str text)
{
    return str_is(text, "NA") ? TEXT_NA : intern_add(&table->cell_texts, text);
}

#endif
