/* Cutting a line into cells. Private to table/. */
#ifndef UPLIFTER_TABLE_CELLS_H
#define UPLIFTER_TABLE_CELLS_H

#include "base/mem.h"
#include "table/lines.h"

struct dialect {
    char separator;
    bool has_quoting; /* as in CSV: quotes may hide separators and line ends */
    bool has_escapes; /* those of utf8_add_escape */
};

struct cells {
    struct str *items; /* point into the line */
    size_t count, capacity;
    bool are_verbatim; /* cells_split_verbatim made them */
};

/* Whether a record that holds this text so far stops inside quotes. `inside` is the answer for
 * the lines before it. */
bool cells_end_in_quotes(struct str line, char separator, bool inside);

/* Cuts the line, and changes it in place: quotes, escapes and spaces around a cell go. */
void cells_split(struct cells *cells, struct input_line line, struct dialect dialect);

/* Cuts the first line of text if it is just as our writer makes one: ASCII cells between tabs,
 * none of them empty, spaced out, quoted or escaped, and a line feed. Returns its length with that,
 * or 0 for any other line. LANES_BLOCK zeros must follow the text. */
size_t cells_split_verbatim(struct cells *cells, const char *text);

/* The count of cells without the empty ones at the end. */
size_t cells_used(const struct cells *cells);

#endif
