#include "table/lines.h"

#include <inttypes.h>

#include "base/lanes.h"
#include "base/mem.h"
#include "base/utf8.h"

enum { READ_BYTES = 1 << 19, MAX_LINE_MIB = 64 };

/* A quoted cell may hold a line feed even where lines end in carriage returns alone. */
static char usual_ending(struct str head)
{
    size_t feeds = 0, lone_returns = 0;
    for (size_t i = 0; i < head.len; i++) {
        feeds += head.ptr[i] == '\n';
        lone_returns +=
            head.ptr[i] == '\r' && (i + 1 == head.len || !strchr("\r\n", head.ptr[i + 1]));
    }
    return lone_returns > feeds ? '\r' : '\n';
}

void lines_start(struct lines *lines, struct source *source, struct error *err)
{
    enum { SAMPLE_BYTES = 1 << 16 };
    struct str head = str_slice(source_peek(source, SAMPLE_BYTES), 0, SAMPLE_BYTES);
    *lines = (struct lines){.source = source, .err = err};
    lines->ending = usual_ending(head);
    strbuf_pad(&lines->buffer, LANES_BLOCK);
}

void lines_free(struct lines *lines)
{
    strbuf_free(&lines->buffer);
    strbuf_free(&lines->recoded);
    spool_free(lines->kept);
}

static size_t read_more(struct lines *lines, char *out)
{
    if (lines->replaying) {
        struct error failure = {0};
        size_t count = spool_read(lines->kept, out, READ_BYTES, &failure);
        lines->failed = failure.status != STATUS_OK;
        error_merge(lines->err, &failure);
        if (count || lines->failed)
            return count;
        lines->replaying = false;
    }
    size_t count = source_read(lines->source, out, READ_BYTES);
    lines->size += count;
    return count;
}

/* Drops what was read, and appends more. */
static void refill(struct lines *lines)
{
    struct strbuf *buffer = &lines->buffer;
    if (lines->taken)
        memmove(buffer->ptr, buffer->ptr + lines->taken, buffer->len - lines->taken);
    strbuf_set_len(buffer, buffer->len - lines->taken);
    lines->taken = 0;
    if (buffer->len > (size_t)MAX_LINE_MIB << 20) {
        error_set(lines->err, "%s:%" PRIu64 ": a line of more than %d MiB; this is no table",
                  source_name(lines->source), lines->number + 1, MAX_LINE_MIB);
        lines->failed = true;
        return;
    }
    size_t count = read_more(lines, strbuf_reserve(buffer, READ_BYTES + LANES_BLOCK));
    strbuf_set_len(buffer, buffer->len + count);
    strbuf_pad(buffer, LANES_BLOCK);
    lines->ended = count == 0;
}

/* Bytes that are not UTF-8 are taken as Windows-1252, which spreadsheets write. A no-break space,
 * as in text from a web page, becomes the space that it looks like. */
static void recode(struct lines *lines, struct line *line)
{
    static const uint16_t from_0x80[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    struct str rest = {line->ptr, line->len};
    if (utf8_is_valid(rest) && !memchr(rest.ptr, '\0', rest.len) && !str_has(rest, "\u00a0"))
        return;
    strbuf_set_len(&lines->recoded, 0);
    while (rest.len) {
        uint32_t code = (unsigned char)rest.ptr[0];
        size_t len = utf8_decode(rest, &code);
        if (len == 0 && code < 0xA0)
            code = from_0x80[code - 0x80];
        utf8_add_code(&lines->recoded, code == 0xA0 ? ' ' : code ? code : UTF8_REPLACEMENT);
        rest = str_slice(rest, MAX(len, 1), rest.len);
    }
    line->ptr = lines->recoded.ptr;
    line->len = lines->recoded.len;
}

/* Finds the next line as it is stored. */
static bool find_line(struct lines *lines, struct line *line)
{
    size_t searched = 0;
    while (!lines->failed) {
        char *start = lines->buffer.ptr + lines->taken;
        size_t len = lines->buffer.len - lines->taken;
        const char *end = memchr(start + searched, lines->ending, len - searched);
        if (end || lines->ended) {
            *line = (struct line){start, end ? (size_t)(end - start) : len, end != NULL};
            lines->taken += line->len + line->is_closed;
            lines->number += len > 0;
            return len > 0;
        }
        searched = len;
        refill(lines);
    }
    return false;
}

static void clean(struct lines *lines, struct line *line)
{
    while (line->len && line->ptr[line->len - 1] == '\r')
        line->len--;
    if (str_starts((struct str){line->ptr, line->len}, "\xef\xbb\xbf")) { /* left by cat */
        line->ptr += 3;
        line->len -= 3;
    }
    recode(lines, line);
}

bool lines_next(struct lines *lines, struct line *line)
{
    if (!find_line(lines, line))
        return false;
    clean(lines, line);
    return true;
}

static void keep(struct lines *lines, const char *bytes, size_t len)
{
    if (!lines->kept)
        lines->kept = spool_new();
    lines->failed |= !spool_write(lines->kept, (struct str){bytes, len}, lines->err);
}

bool lines_next_kept(struct lines *lines, struct line *line)
{
    if (!find_line(lines, line))
        return false;
    keep(lines, line->ptr, line->len + line->is_closed);
    clean(lines, line);
    return !lines->failed;
}

void lines_rewind(struct lines *lines)
{
    keep(lines, lines->buffer.ptr + lines->taken, lines->buffer.len - lines->taken);
    lines->taken = lines->buffer.len;
    lines->number = 0;
    lines->replaying = true;
    lines->ended = false;
}
