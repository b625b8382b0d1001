#include "base/escape.h"

#include "base/mem.h"
#include "base/utf8.h"

static const char *xml_entity(uint32_t code)
{
    switch (code) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case 0xFFFE: /* XML allows neither */
    case 0xFFFF:
        return "&#xFFFD;";
    default:
        return NULL;
    }
}

void escape_xml(struct strbuf *out, struct str text)
{
    struct strbuf printable = {0};
    utf8_add_printable(&printable, text);
    for (struct str rest = strbuf_str(&printable); rest.len;) {
        uint32_t code = 0;
        size_t len = utf8_decode(rest, &code);
        const char *entity = xml_entity(code);
        strbuf_add(out, entity ? str_of(entity) : str_slice(rest, 0, len));
        rest = str_slice(rest, len, rest.len);
    }
    strbuf_free(&printable);
}

/* A span ends at the first run of backticks that is as long as the one that opened it. */
static void add_fence(struct strbuf *out, struct str content)
{
    size_t longest = 0, run = 0;
    for (size_t i = 0; i < content.len; i++) {
        run = content.ptr[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    for (size_t i = 0; i <= longest; i++)
        strbuf_add_char(out, '`');
}

void escape_markdown_code(struct strbuf *out, struct str text, bool in_table)
{
    if (text.len == 0)
        return;
    struct strbuf printable = {0};
    utf8_add_printable(&printable, text);
    struct str content = strbuf_str(&printable);
    const char *padding = str_has(content, "`") ? " " : "";

    add_fence(out, content);
    strbuf_add_cstr(out, padding);
    for (size_t i = 0; i < content.len; i++) {
        if (in_table && content.ptr[i] == '|')
            strbuf_add_char(out, '\\');
        strbuf_add_char(out, content.ptr[i]);
    }
    strbuf_add_cstr(out, padding);
    add_fence(out, content);
    strbuf_free(&printable);
}
