#include "analysis/prose.h"

#include "base/intern.h"
#include "base/utf8.h"

#define MARK "\x01"

enum { MAX_NAME_BYTES = 96, MAX_QUOTE_BYTES = 800, MAX_COMMAND_BYTES = 16384 };

/* Frees the text. */
static const char *keep(struct strbuf *text)
{
    static struct intern all_prose;
    const char *kept = intern_keep(&all_prose, strbuf_str(text)).ptr;
    strbuf_free(text);
    return kept;
}

const char *prose_format(const char *format, ...)
{
    struct strbuf text = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&text, format, args);
    va_end(args);
    return keep(&text);
}

const char *prose_vsentence(const char *format, va_list args)
{
    struct strbuf text = {0};
    strbuf_vprintf(&text, format, args);
    if (text.len && text.ptr[0] >= 'a' && text.ptr[0] <= 'z')
        text.ptr[0] = (char)(text.ptr[0] - 'a' + 'A');
    return keep(&text);
}

const char *prose_sentence(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *sentence = prose_vsentence(format, args);
    va_end(args);
    return sentence;
}

const char *prose_of(struct human number)
{
    return prose_format("%s", number.text);
}

static const char *keep_printable(struct str text, size_t max_bytes, const char *mark)
{
    struct strbuf printable = {0};
    utf8_add_printable(&printable, utf8_clip(text, 2 * max_bytes));
    struct str start = utf8_clip(strbuf_str(&printable), max_bytes);
    const char *kept = prose_format("%s%.*s%s%s", mark, STR_ARG(start),
                                    start.len < printable.len ? "…" : "", mark);
    strbuf_free(&printable);
    return kept;
}

const char *prose_name(struct str name)
{
    return keep_printable(name, MAX_NAME_BYTES, name.len ? MARK : "");
}

const char *prose_shapes(struct str shapes)
{
    struct strbuf brief = {0};
    const char *before_number = "";
    for (size_t i = 0; i < shapes.len; i++) {
        char c = shapes.ptr[i];
        if (char_is_digit(c)) {
            strbuf_printf(&brief, "%s%c", brief.len ? before_number : "", c);
            before_number = "";
        } else if (c == '[' || c == ']') {
            before_number = ", ";
        } else if (c == ',' || c == ' ') {
            before_number = *before_number ? before_number : "×";
        } else {
            strbuf_free(&brief);
            return prose_name(shapes);
        }
    }
    const char *kept = prose_name(strbuf_str(&brief));
    strbuf_free(&brief);
    return kept;
}

const char *prose_join(const char *first, const char *separator, const char *second)
{
    return prose_format("%s%s%s", first, *first && *second ? separator : "", second);
}

const char *prose_command(struct str command)
{
    return keep_printable(command, MAX_COMMAND_BYTES, command.len ? MARK : "");
}

const char *prose_quote(struct str text)
{
    return keep_printable(text, MAX_QUOTE_BYTES, "");
}

bool prose_next(struct str *rest, struct str *piece, bool *is_name)
{
    if (rest->len == 0)
        return false;
    *is_name = str_starts(*rest, MARK);
    struct str text = str_slice(*rest, *is_name, rest->len);
    *piece = str_slice(text, 0, str_find(text, MARK));
    *rest = str_slice(text, piece->len + *is_name, text.len);
    return true;
}

struct str prose_plain(const char *prose)
{
    struct strbuf plain = {0};
    struct str rest = str_of(prose), piece;
    for (bool is_name; prose_next(&rest, &piece, &is_name);)
        strbuf_add(&plain, piece);
    return str_of(keep(&plain));
}
