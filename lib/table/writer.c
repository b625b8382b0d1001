/* Every cell is followed by a tab, and tsv_end_row turns the last one into a line feed. */
#include "table/writer.h"

#include <errno.h>
#include <math.h>

#include "base/utf8.h"

enum { FLUSH_BYTES = 1 << 16 };

struct tsv tsv_start(FILE *out)
{
    return (struct tsv){.out = out, .feed = pipe_feed_start(fileno(out))};
}

static inline char *room_for(struct tsv *tsv, size_t len)
{
    struct strbuf *pending = &tsv->pending;
    if (pending->capacity - pending->len > len + 1)
        return pending->ptr + pending->len;
    return strbuf_reserve(pending, len + 1);
}

/* Takes in `len` bytes that were written at room_for. */
static inline void end_cell(struct tsv *tsv, size_t len)
{
    tsv->pending.len += len;
    tsv->pending.ptr[tsv->pending.len++] = '\t';
}

void tsv_escaped(struct tsv *tsv, struct str cells)
{
    char *out = room_for(tsv, cells.len);
    if (cells.len)
        memcpy(out, cells.ptr, cells.len);
    end_cell(tsv, cells.len);
}

void tsv_names(struct tsv *tsv, const char *names)
{
    struct str rest = str_of(names), name;
    while (str_split(&rest, ' ', &name))
        tsv_escaped(tsv, name);
}

static inline bool is_special(char c)
{
    return ((signed char)c < ' ') | (c == '\\'); /* bytes past ASCII too */
}

static bool is_plain(struct str text)
{
    enum { BLOCK = 32 }; /* a fixed count, so that compilers use vectors */
    unsigned char special = 0;
    size_t i = 0;
    for (; i + BLOCK <= text.len; i += BLOCK)
        for (size_t j = 0; j < BLOCK; j++)
            special |= is_special(text.ptr[i + j]);
    for (; i < text.len; i++)
        special |= is_special(text.ptr[i]);
    return !special;
}

void tsv_escape(struct strbuf *out, struct str text)
{
    if (is_plain(text)) {
        strbuf_add(out, text.len ? text : STR("NA"));
        return;
    }
    size_t done = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c != '\t' && c != '\n' && c != '\r' && c != '\\')
            continue;
        utf8_add_mended(out, str_slice(text, done, i));
        strbuf_add_cstr(out, c == '\t' ? "\\t" : c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\\\");
        done = i + 1;
    }
    utf8_add_mended(out, str_slice(text, done, text.len));
}

void tsv_text(struct tsv *tsv, struct str text)
{
    tsv_escape(&tsv->pending, text);
    strbuf_add_char(&tsv->pending, '\t');
}

void tsv_cstr(struct tsv *tsv, const char *text)
{
    tsv_text(tsv, str_of(text ? text : ""));
}

void tsv_na(struct tsv *tsv)
{
    tsv_escaped(tsv, STR("NA"));
}

static inline void write_fixed(struct tsv *tsv, int64_t value, int decimals)
{
    if (value == NA)
        tsv_na(tsv);
    else
        end_cell(tsv, number_format(room_for(tsv, NUMBER_MAX_LEN), value, decimals));
}

void tsv_int(struct tsv *tsv, int64_t value)
{
    write_fixed(tsv, value, 0);
}

void tsv_ns(struct tsv *tsv, int64_t ns)
{
    write_fixed(tsv, ns, 3);
}

static void write_printed(struct tsv *tsv, double value, const char *text)
{
    bool is_negative_zero = text[0] == '-' && !text[strspn(text, "-0.")];
    tsv_escaped(tsv, isfinite(value) ? str_of(text + is_negative_zero) : STR("NA"));
}

void tsv_double(struct tsv *tsv, double value, int decimals)
{
    char text[400];
    snprintf(text, sizeof text, "%.*f", decimals, value);
    write_printed(tsv, value, text);
}

void tsv_significant(struct tsv *tsv, double value, int digits)
{
    char text[64];
    snprintf(text, sizeof text, "%.*g", digits, value);
    write_printed(tsv, value, text);
}

static void flush(struct tsv *tsv)
{
    struct str rest = {tsv->pending.ptr, tsv->pending.len};
    tsv->pending.len = 0;
    if (tsv->failure || rest.len == 0)
        return;
    if (fflush(tsv->out) == 0) /* what the caller wrote comes first */
        rest = pipe_feed(&tsv->feed, rest);
    if (fwrite(rest.ptr, 1, rest.len, tsv->out) < rest.len || fflush(tsv->out) != 0)
        tsv->failure = errno ? errno : EIO;
}

void tsv_end_row(struct tsv *tsv)
{
    if (tsv->pending.len)
        tsv->pending.ptr[tsv->pending.len - 1] = '\n';
    if (tsv->pending.len >= FLUSH_BYTES)
        flush(tsv);
}

bool tsv_finish(struct tsv *tsv, struct error *err)
{
    flush(tsv);
    pipe_feed_end(&tsv->feed);
    strbuf_free(&tsv->pending);
    return !tsv->failure ||
           error_write_failed(err, tsv->out == stdout ? "stdout" : "the table", tsv->failure);
}
