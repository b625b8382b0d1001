/* Text that grows. All zero is empty. Once anything was added, a NUL follows the last byte. */
#ifndef UPLIFTER_BASE_STRBUF_H
#define UPLIFTER_BASE_STRBUF_H

#include <stdarg.h>

#include "base/str.h"

struct strbuf {
    char *ptr; /* owned; moves when the text grows */
    size_t len, capacity;
};

void strbuf_grow(struct strbuf *buf, size_t extra);

/* Makes room for `extra` more bytes and the NUL, and returns the end of the text. */
static inline char *strbuf_reserve(struct strbuf *buf, size_t extra)
{
    if (!buf->ptr || buf->capacity - buf->len <= extra)
        strbuf_grow(buf, extra);
    return buf->ptr + buf->len;
}

/* Cuts the text, or takes in bytes that were written after strbuf_reserve. */
static inline void strbuf_set_len(struct strbuf *buf, size_t len)
{
    buf->len = len;
    if (buf->ptr)
        buf->ptr[len] = '\0';
}

/* Puts zeros after the text, until it changes, for readers that take whole blocks. */
static inline void strbuf_pad(struct strbuf *buf, size_t count)
{
    memset(strbuf_reserve(buf, count), 0, count);
}

/* What is added must not lie inside buf. */
static inline void strbuf_add(struct strbuf *buf, struct str text)
{
    char *end = strbuf_reserve(buf, text.len);
    if (text.len)
        memcpy(end, text.ptr, text.len);
    strbuf_set_len(buf, buf->len + text.len);
}

static inline void strbuf_add_char(struct strbuf *buf, char c)
{
    *strbuf_reserve(buf, 1) = c;
    strbuf_set_len(buf, buf->len + 1);
}

void strbuf_add_cstr(struct strbuf *buf, const char *text);
void strbuf_printf(struct strbuf *buf, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void strbuf_vprintf(struct strbuf *buf, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

/* The text, which ends in NUL and is valid until buf changes. */
static inline struct str strbuf_str(const struct strbuf *buf)
{
    return (struct str){buf->ptr ? buf->ptr : "", buf->len};
}

/* Leaves buf empty and ready for use. */
void strbuf_free(struct strbuf *buf);

#endif
