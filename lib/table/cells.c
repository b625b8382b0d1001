#include "table/cells.h"

#include "base/lanes.h"
#include "base/utf8.h"

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

static const char *find_or_end(const char *at, const char *end, char wanted)
{
    const char *found = at < end ? memchr(at, wanted, (size_t)(end - at)) : NULL;
    return found ? found : end;
}

/* From inside quotes to the quote that closes them, or to the end. */
static const char *closing_quote(const char *at, const char *end)
{
    while ((at = find_or_end(at, end, '"')) + 1 < end && at[1] == '"')
        at += 2;
    return at;
}

bool cells_end_in_quotes(struct str line, char separator, bool inside)
{
    for (const char *at = line.ptr, *end = at + line.len;; at++, inside = false) {
        if (!inside && (at = skip_spaces(at, end)) < end && *at == '"') {
            inside = true;
            at++;
        }
        if (inside && (at = closing_quote(at, end)) == end)
            return true;
        if ((at = find_or_end(at, end, separator)) == end)
            return false;
    }
}

/* Our own TSV has no quoting, but a spreadsheet that saves it again quotes a cell that holds a
 * comma or a quote, and some quote all text. So quotes go where they wrap the whole cell. */
static bool is_wrapped(struct str cell)
{
    const char *end = cell.ptr + cell.len;
    return cell.len >= 2 && *cell.ptr == '"' && closing_quote(cell.ptr + 1, end) == end - 1;
}

static struct str unquote(char *cell, size_t len)
{
    char *text = cell + 1;
    const char *end = cell + len - 1;
    size_t kept = (size_t)(find_or_end(text, end, '"') - text);
    for (const char *at = text + kept; at < end; at += *at == '"' ? 2 : 1)
        text[kept++] = *at;
    return (struct str){text, kept};
}

/* A backslash that opens no escape stands for itself. */
static size_t unescape(char *cell, size_t len)
{
    size_t plain = (size_t)(find_or_end(cell, cell + len, '\\') - cell);
    if (plain == len)
        return len;
    struct strbuf text = {0};
    for (struct str rest = {cell + plain, len - plain}; rest.len;) {
        uint32_t code = utf8_take_escape(&rest);
        utf8_add_code(&text, code ? code : utf8_take(&rest));
    }
    len = MIN(len, plain + text.len);
    memcpy(cell + plain, strbuf_str(&text).ptr, len - plain);
    strbuf_free(&text);
    return len;
}

static inline struct str without_spaces(const char *start, const char *end)
{
    start = skip_spaces(start, end);
    while (end > start && end[-1] == ' ')
        end--;
    return (struct str){start, (size_t)(end - start)};
}

/* One pass finds the tabs, the end of the line, and all that would need another look. */
size_t cells_split_verbatim(struct cells *cells, const char *text)
{
    const char *start = text;
    cells->count = 0;
    cells->are_verbatim = true;
    for (const char *block = text;; block += LANES_BLOCK) {
        uint64_t found = lanes_specials_in_block(block);
        if (!found) {
            block = lanes_skip_plain(block + LANES_BLOCK);
            found = *block == '\n' ? 1 : lanes_specials_in_block(block);
        }
        if (cells->capacity < cells->count + LANES_BLOCK)
            ARRAY_RESERVE(cells, cells->count + LANES_BLOCK);
        struct str *cell = cells->items + cells->count;
        const char *stop;
        do {
            stop = block + (unsigned)__builtin_ctzll(found);
            if (stop == start || *start == ' ' || stop[-1] == ' ')
                return 0;
            *cell++ = (struct str){start, (size_t)(stop - start)};
            start = stop + 1;
        } while (*stop == '\t' && (found &= found - 1));
        cells->count = (size_t)(cell - cells->items);
        if (*stop != '\t')
            return *stop == '\n' ? (size_t)(start - text) : 0;
    }
}

void cells_split(struct cells *cells, struct input_line line, struct dialect dialect)
{
    const char *end = line.ptr + line.len;
    cells->count = 0;
    cells->are_verbatim = false;
    for (const char *at = line.ptr; at <= end; at++) {
        const char *start = at;
        if (dialect.has_quoting && (at = skip_spaces(at, end)) < end && *at == '"')
            at = closing_quote(at + 1, end);
        at = find_or_end(at, end, dialect.separator);
        struct str cell = without_spaces(start, at);
        char *text = line.ptr + (cell.ptr - line.ptr);
        if (is_wrapped(cell)) {
            cell = unquote(text, cell.len);
            cell = without_spaces(cell.ptr, cell.ptr + cell.len);
        }
        if (dialect.has_escapes)
            cell.len = unescape(line.ptr + (cell.ptr - line.ptr), cell.len);
        ARRAY_PUSH(cells, cell);
    }
}

size_t cells_used(const struct cells *cells)
{
    size_t used = cells->count;
    while (used && cells->items[used - 1].len == 0)
        used--;
    return used;
}
