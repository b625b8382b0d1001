/* The lines of a source, as valid UTF-8 without their endings. Any of LF, CR LF and CR ends a
 * line. Private to table/. */
#ifndef UPLIFTER_TABLE_LINES_H
#define UPLIFTER_TABLE_LINES_H

#include "base/strbuf.h"
#include "io/source.h"
#include "io/spool.h"

/* Our writer and stdio write whole blocks of this size, and the system interrupts a write between
 * two. So input that ends with a block, inside a line, was cut short. */
enum { CUT_BLOCK_BYTES = 4096 };

/* The reader learns a table's dialect from so many of its first bytes, which are always text. */
enum { SAMPLE_BYTES = 1 << 16 };

struct input_line { /* lives until the next line is read, and may be changed in place */
    char *ptr;
    size_t len;
    bool is_closed; /* a line ending followed it */
};

struct lines {
    uint64_t number; /* of the last line read, from 1 */
    uint64_t size;   /* the bytes that the source has given so far */
    bool failed;

    /* private */
    struct source *source;
    struct error *err;
    struct strbuf buffer, cleaned;
    size_t taken; /* the buffer's bytes before this were read */
    struct spool *kept;
    bool replaying, ended;
};

void lines_start(struct lines *lines, struct source *source, struct error *err);
void lines_free(struct lines *lines);

/* Returns false at the end, and on a failure, which fills err and sets `failed`. */
bool lines_next(struct lines *lines, struct input_line *line);

/* Takes the first line, as it is stored, from text in memory, which a NUL must follow. */
bool lines_split(struct str *rest, struct str *line);

/* For a caller that finds the end of a line by itself: the unread bytes that are at hand, as they
 * are stored. LANES_BLOCK zeros follow them. */
static inline const char *lines_ahead(const struct lines *lines)
{
    return lines->buffer.ptr + lines->taken;
}

/* The same bytes: `wanted` or more, fewer only at the end or on a failure. */
struct str lines_peek(struct lines *lines, size_t wanted);

/* Passes over some of them, which are no line. */
static inline void lines_skip(struct lines *lines, size_t len)
{
    lines->taken += len;
}

/* Passes over a line, given its length with its ending. */
static inline void lines_pass(struct lines *lines, size_t len)
{
    lines->taken += len;
    lines->number++;
}

/* As lines_next, but keeps the line: after lines_rewind, which serves once, it is read again. */
bool lines_next_kept(struct lines *lines, struct input_line *line);
void lines_rewind(struct lines *lines);

#endif
