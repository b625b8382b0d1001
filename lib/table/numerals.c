#include "table/numerals.h"

#include "base/utf8.h"

enum { MAX_MARKS = 8, MINUS_SIGN = 0x2212 };

/* A number's runs of digits, and the marks between them: a point, a comma, or ' ' for any other
 * that groups digits. */
struct shape {
    bool negative;
    struct str runs[MAX_MARKS + 1];
    char marks[MAX_MARKS];
    size_t mark_count;
    struct str exponent;
};

static char mark_of(uint32_t code)
{
    if (code == '.' || code == ',')
        return (char)code;
    bool groups = code == ' ' || code == '\'' || code == 0x2009 || code == 0x2019 || code == 0x202F;
    return groups ? ' ' : '\0';
}

static bool read_shape(struct str cell, struct shape *shape)
{
    uint32_t code = 0;
    if (str_ends(cell, "%"))
        cell = str_trim(str_slice(cell, 0, cell.len - 1));
    size_t at = utf8_decode(cell, &code);
    *shape = (struct shape){.negative = code == '-' || code == MINUS_SIGN};
    if (!shape->negative && code != '+')
        at = 0;
    for (;;) {
        size_t start = at;
        while (at < cell.len && char_is_digit(cell.ptr[at]))
            at++;
        shape->runs[shape->mark_count] = str_slice(cell, start, at);
        if (at == start)
            return false;
        if (at == cell.len || char_lower(cell.ptr[at]) == 'e')
            break;
        at += utf8_decode(str_slice(cell, at, cell.len), &code);
        if (!mark_of(code) || shape->mark_count == MAX_MARKS)
            return false;
        shape->marks[shape->mark_count++] = mark_of(code);
    }
    shape->exponent = str_slice(cell, at, cell.len);
    return true;
}

/* Whether the first `count` marks part thousands. */
static bool groups_thousands(const struct shape *shape, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (shape->marks[i] != shape->marks[0] || shape->runs[i + 1].len != 3)
            return false;
    return count == 0 ||
           (shape->runs[0].len <= 3 && shape->runs[0].ptr[0] != '0' && !shape->exponent.len);
}

static bool can_be_whole(const struct shape *shape)
{
    return groups_thousands(shape, shape->mark_count);
}

/* The last mark, if it can be the decimal one; else 0. */
static char possible_decimal(const struct shape *shape)
{
    if (shape->mark_count == 0)
        return '\0';
    size_t last = shape->mark_count - 1;
    char mark = shape->marks[last];
    bool fits = mark != ' ' && groups_thousands(shape, last) && (!last || shape->marks[0] != mark);
    return (char)(fits ? mark : '\0');
}

void numerals_observe(struct numerals *numerals, struct str cell)
{
    struct shape shape;
    if (!read_shape(cell, &shape) || can_be_whole(&shape))
        return;
    numerals->point_votes += possible_decimal(&shape) == '.';
    numerals->comma_votes += possible_decimal(&shape) == ',';
}

bool numerals_normalise(const struct numerals *numerals, struct str cell, bool may_be_grouped,
                        struct strbuf *out)
{
    struct shape shape;
    strbuf_set_len(out, 0);
    if (!read_shape(cell, &shape) || !(can_be_whole(&shape) || possible_decimal(&shape))) {
        strbuf_add(out, cell);
        return true;
    }
    char decimal = possible_decimal(&shape);
    if (decimal && can_be_whole(&shape)) {
        bool commas = numerals_have_commas(numerals);
        bool points = numerals_votes_count(numerals->point_votes, numerals->comma_votes);
        if (decimal == ',' ? commas == points : commas && (points || !may_be_grouped)) {
            strbuf_add(out, cell);
            return false;
        }
        if ((decimal == ',') != commas)
            decimal = '\0';
    }
    strbuf_add_cstr(out, shape.negative ? "-" : "");
    for (size_t i = 0; i <= shape.mark_count; i++) {
        if (decimal && i == shape.mark_count)
            strbuf_add_char(out, '.');
        strbuf_add(out, shape.runs[i]);
    }
    strbuf_add(out, shape.exponent);
    return true;
}
