/* Binary rows: how launches cross a pipe from one of our filters to the next.
 *
 * A launch is a few numbers among texts that repeat, and a kernel's name can take kilobytes. So
 * where the reader has said that it takes them (io/channel.h), the writer sends each text once, and
 * of each row only the cells that differ from the row before. Files and other programs always get
 * text, and a row reads the same in both forms. With text alone, the pipeline takes 15 to 73% more
 * processor time, and a report up to twice as much.
 *
 * A table opens as text. After a line BINARY_START, each record is one of these:
 *
 *     BINARY_TEXT  cell \n           a text, escaped as in a table; they are numbered from 0
 *     BINARY_ROW   count change...   a row; the first has a change for every column
 *     BINARY_END                     the table is whole
 *     any other byte                 opens a row of text, as the tags are no UTF-8
 */
#ifndef UPLIFTER_TABLE_BINARY_H
#define UPLIFTER_TABLE_BINARY_H

#include <stdint.h>

#define BINARY_START "\377uplifter binary rows\n"

enum { BINARY_TEXT = 0xFC, BINARY_ROW = 0xFD, BINARY_END = 0xFE };
enum {
    BINARY_ROW_HEAD = 2,
    BINARY_MAX_COLUMNS = UINT8_MAX
}; /* the tag and the count are a byte each */

enum cell_type {
    TYPED_INT,  /* or NA */
    TYPED_TIME, /* nanoseconds, or NA */
    TYPED_TEXT, /* an id; whoever takes or gives the cell says among which texts */
};

struct typed_cell {
    enum cell_type type;
    int64_t value;
};

static inline struct typed_cell typed_int(int64_t value)
{
    return (struct typed_cell){TYPED_INT, value};
}

static inline struct typed_cell typed_time(int64_t ns)
{
    return (struct typed_cell){TYPED_TIME, ns};
}

static inline struct typed_cell typed_text(uint32_t id)
{
    return (struct typed_cell){TYPED_TEXT, id};
}

struct __attribute__((packed, may_alias)) cell_change { /* in the machine's byte order */
    uint8_t column, type;
    int64_t value;
};

#endif
