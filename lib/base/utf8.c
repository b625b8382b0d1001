#include "base/utf8.h"

#include "base/mem.h"

static bool is_continuation(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

static bool is_character(uint32_t code)
{
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

size_t utf8_decode(struct str text, uint32_t *code)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text.len == 0)
        return 0;
    uint32_t lead = (unsigned char)text.ptr[0];
    if (lead < 0x80) {
        *code = lead;
        return 1;
    }
    size_t len = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || len > text.len)
        return 0;
    uint32_t value = lead & (0x7FU >> len);
    for (size_t i = 1; i < len; i++) {
        if (!is_continuation(text.ptr[i]))
            return 0;
        value = value << 6 | ((unsigned char)text.ptr[i] & 0x3F);
    }
    if (value < least[len] || !is_character(value))
        return 0;
    *code = value;
    return len;
}

bool utf8_is_ascii(struct str text)
{
    uint64_t seen = 0, words[4];
    size_t i = 0;
    for (; i + sizeof words <= text.len; i += sizeof words) {
        memcpy(words, text.ptr + i, sizeof words);
        seen |= words[0] | words[1] | words[2] | words[3];
    }
    for (; i < text.len; i++)
        seen |= (unsigned char)text.ptr[i];
    return (seen & 0x8080808080808080U) == 0;
}

bool utf8_is_valid(struct str text)
{
    if (utf8_is_ascii(text))
        return true;
    uint32_t code;
    size_t len;
    while ((len = utf8_decode(text, &code)) > 0)
        text = (struct str){text.ptr + len, text.len - len};
    return text.len == 0;
}

void utf8_add_code(struct strbuf *out, uint32_t code)
{
    if (!is_character(code))
        code = UTF8_REPLACEMENT;
    if (code < 0x80) {
        strbuf_add_char(out, (char)code);
        return;
    }
    unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    strbuf_add_char(out, (char)((0xFF80U >> more & 0xFF) | code >> 6 * more));
    while (more--)
        strbuf_add_char(out, (char)(0x80 | (code >> 6 * more & 0x3F)));
}

uint32_t utf8_take(struct str *text)
{
    uint32_t code = UTF8_REPLACEMENT;
    size_t len = utf8_decode(*text, &code);
    *text = str_slice(*text, len ? len : 1, text->len);
    return code;
}

void utf8_add_mended(struct strbuf *out, struct str text)
{
    if (text.len == 0 || (utf8_is_valid(text) && !memchr(text.ptr, '\0', text.len))) {
        strbuf_add(out, text);
        return;
    }
    while (text.len) {
        uint32_t code = utf8_take(&text);
        utf8_add_code(out, code ? code : UTF8_REPLACEMENT);
    }
}

void utf8_add_escape(struct strbuf *out, uint32_t code)
{
    static const char *const named[] = {
        ['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r", ['\\'] = "\\\\"};
    if (code < COUNT_OF(named) && named[code])
        strbuf_add_cstr(out, named[code]);
    else
        strbuf_printf(out, code <= 0xFF ? "\\x%02x" : "\\u%04x", code);
}

uint32_t utf8_take_escape(struct str *text)
{
    static const char letters[] = "tnr\\", meanings[] = "\t\n\r\\";
    if (text->len < 2 || text->ptr[0] != '\\')
        return 0;
    const char *letter = memchr(letters, text->ptr[1], sizeof letters - 1);
    uint32_t code = letter ? (uint32_t)meanings[letter - letters] : 0;
    size_t digits = text->ptr[1] == 'x' ? 2 : text->ptr[1] == 'u' ? 4 : 0;
    char hex[5] = "";
    memcpy(hex, text->ptr + 2, MIN(digits, text->len - 2));
    if (digits && strspn(hex, "0123456789abcdef") == digits)
        code = (uint32_t)strtoul(hex, NULL, 16);
    if (code)
        *text = str_slice(*text, 2 + digits, text->len);
    return code;
}

bool utf8_is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void utf8_add_printable(struct strbuf *out, struct str text)
{
    while (text.len) {
        uint32_t code = utf8_take(&text);
        if (utf8_is_control(code))
            utf8_add_escape(out, code);
        else
            utf8_add_code(out, code);
    }
}

struct str utf8_clip(struct str text, size_t max_bytes)
{
    while (max_bytes > 0 && max_bytes < text.len && is_continuation(text.ptr[max_bytes]))
        max_bytes--;
    return str_slice(text, 0, max_bytes);
}
