/* Text that grows. All zero is empty. Once anything was added, a NUL follows the last byte. */
#ifndef UPLIFTER_BASE_STRBUF_H
#define UPLIFTER_BASE_STRBUF_H

#include <stdarg.h>

#include "base/str.h"

struct strbuf {
    char *ptr; /* owned; moves when the text grows */
    size_t len, capacity;
};

/* Makes room for `extra` more bytes and the NUL, and returns the end of the text. */
char *strbuf_reserve(struct strbuf *buf, size_t extra) __attribute__((returns_nonnull));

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
void strbuf_add(struct strbuf *buf, struct str text);
void strbuf_add_cstr(struct strbuf *buf, const char *text);
void strbuf_add_char(struct strbuf *buf, char c);
void strbuf_printf(struct strbuf *buf, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void strbuf_vprintf(struct strbuf *buf, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

/* Whether text is what buf holds, and is not empty. If not, buf takes it for the next call. */
static inline bool strbuf_repeats(struct strbuf *buf, struct str text)
{
    if (text.len > 0 && str_equal(text, (struct str){buf->ptr, buf->len}))
        return true;
    strbuf_set_len(buf, 0);
    strbuf_add(buf, text);
    return false;
}

/* The text, which ends in NUL and is valid until buf changes. */
static inline struct str strbuf_str(const struct strbuf *buf)
{
    return (struct str){buf->ptr ? buf->ptr : "", buf->len};
}

/* Leaves buf empty and ready for use. */
void strbuf_free(struct strbuf *buf);

#endif
