#include "table/lines.h"

#include <inttypes.h>

#include "base/lanes.h"
#include "base/utf8.h"

enum { READ_BYTES = 1 << 19, MAX_LINE_MIB = 64 };

void lines_start(struct lines *lines, struct source *source, struct error *err)
{
    *lines = (struct lines){.source = source, .err = err};
    strbuf_pad(&lines->buffer, LANES_BLOCK);
}

void lines_free(struct lines *lines)
{
    strbuf_free(&lines->buffer);
    strbuf_free(&lines->cleaned);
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

struct str lines_peek(struct lines *lines, size_t wanted)
{
    while (lines->buffer.len - lines->taken < wanted && !lines->ended && !lines->failed)
        refill(lines);
    return (struct str){lines_ahead(lines), lines->buffer.len - lines->taken};
}

/* The length of the first line of text, which a NUL must follow. */
static size_t line_length(struct str text)
{
    size_t len = strcspn(text.ptr, "\r\n");
    while (len < text.len && text.ptr[len] == '\0')
        len += 1 + strcspn(text.ptr + len + 1, "\r\n");
    return len;
}

static size_t ending_length(struct str text)
{
    return str_starts(text, "\r\n") ? 2 : text.len > 0;
}

bool lines_split(struct str *rest, struct str *line)
{
    if (rest->len == 0)
        return false;
    *line = (struct str){rest->ptr, line_length(*rest)};
    *rest = str_slice(*rest, line->len, rest->len);
    *rest = str_slice(*rest, ending_length(*rest), rest->len);
    return true;
}

/* Finds the next line as it is stored. */
static bool find_line(struct lines *lines, struct input_line *line)
{
    size_t len = 0;
    while (!lines->failed) {
        struct str text = str_slice(strbuf_str(&lines->buffer), lines->taken, SIZE_MAX);
        len += line_length(str_slice(text, len, text.len));
        struct str after = str_slice(text, len, text.len);
        if (lines->ended || (after.len > 0 && !str_is(after, "\r"))) { /* a line feed may follow */
            *line = (struct input_line){lines->buffer.ptr + lines->taken, len, after.len > 0};
            lines->taken += len + ending_length(after);
            lines->number += text.len > 0;
            return text.len > 0;
        }
        refill(lines);
    }
    return false;
}

/* Drops the byte order mark that cat leaves before a later file. A no-break space, as in text from
 * a web page, becomes a space. NUL and bytes that are not UTF-8 become U+FFFD. */
static void clean(struct lines *lines, struct input_line *line)
{
    struct str rest = {line->ptr, line->len};
    if (utf8_is_ascii(rest) && !memchr(rest.ptr, '\0', rest.len))
        return;
    strbuf_set_len(&lines->cleaned, 0);
    strbuf_reserve(&lines->cleaned, rest.len);
    for (bool is_first = true; rest.len; is_first = false) {
        uint32_t code = utf8_take(&rest);
        if (code == UTF8_NO_BREAK_SPACE)
            code = ' ';
        if (code != UTF8_BYTE_ORDER_MARK || !is_first)
            utf8_add_code(&lines->cleaned, code ? code : UTF8_REPLACEMENT);
    }
    line->ptr = lines->cleaned.ptr;
    line->len = lines->cleaned.len;
}

bool lines_next(struct lines *lines, struct input_line *line)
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

bool lines_next_kept(struct lines *lines, struct input_line *line)
{
    if (!find_line(lines, line))
        return false;
    keep(lines, line->ptr, (size_t)(lines_ahead(lines) - line->ptr));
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
