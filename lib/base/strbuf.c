#include "base/strbuf.h"

#include <stdio.h>

#include "base/mem.h"

void strbuf_grow(struct strbuf *buf, size_t extra)
{
    buf->ptr = mem_reserve(buf->ptr, &buf->capacity, MAX(buf->len + extra + 1, 64), 1);
    buf->ptr[buf->len] = '\0';
}

void strbuf_add_cstr(struct strbuf *buf, const char *text)
{
    strbuf_add(buf, str_of(text));
}

void strbuf_printf(struct strbuf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    strbuf_vprintf(buf, format, args);
    va_end(args);
}

void strbuf_vprintf(struct strbuf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char *end = strbuf_reserve(buf, 0);
    size_t room = buf->capacity - buf->len;
    int written = vsnprintf(end, room, format, args);
    size_t len = (size_t)MAX(written, 0);
    if (len >= room)
        vsnprintf(strbuf_reserve(buf, len), len + 1, format, again);
    va_end(again);
    strbuf_set_len(buf, buf->len + len);
}

void strbuf_free(struct strbuf *buf)
{
    free(buf->ptr);
    *buf = (struct strbuf){0};
}
