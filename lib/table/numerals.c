#include "table/numerals.h"

#include "base/utf8.h"

enum { MAX_MARKS = 8, MINUS_SIGN = 0x2212 };

/* A number's runs of digits, and the marks between them: a point, a comma, or ' ' for any other
 * that groups digits. */
struct written_number {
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

static bool read_number(struct str cell, struct written_number *number)
{
    uint32_t code = 0;
    if (str_ends(cell, "%"))
        cell = str_trim(str_slice(cell, 0, cell.len - 1));
    size_t at = utf8_decode(cell, &code);
    *number = (struct written_number){.negative = code == '-' || code == MINUS_SIGN};
    if (!number->negative && code != '+')
        at = 0;
    for (;;) {
        size_t start = at;
        while (at < cell.len && char_is_digit(cell.ptr[at]))
            at++;
        number->runs[number->mark_count] = str_slice(cell, start, at);
        if (at == start)
            return false;
        if (at == cell.len || char_lower(cell.ptr[at]) == 'e')
            break;
        at += utf8_decode(str_slice(cell, at, cell.len), &code);
        if (!mark_of(code) || number->mark_count == MAX_MARKS)
            return false;
        number->marks[number->mark_count++] = mark_of(code);
    }
    number->exponent = str_slice(cell, at, cell.len);
    return true;
}

/* Whether the first `count` marks part thousands. */
static bool groups_thousands(const struct written_number *number, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (number->marks[i] != number->marks[0] || number->runs[i + 1].len != 3)
            return false;
    return count == 0 ||
           (number->runs[0].len <= 3 && number->runs[0].ptr[0] != '0' && !number->exponent.len);
}

static bool can_be_whole(const struct written_number *number)
{
    return groups_thousands(number, number->mark_count);
}

/* The last mark, if it can be the decimal one; else 0. */
static char possible_decimal(const struct written_number *number)
{
    if (number->mark_count == 0)
        return '\0';
    size_t last = number->mark_count - 1;
    char mark = number->marks[last];
    bool fits =
        mark != ' ' && groups_thousands(number, last) && (!last || number->marks[0] != mark);
    return (char)(fits ? mark : '\0');
}

void numerals_observe(struct numerals *numerals, struct str cell)
{
    struct written_number number;
    if (!read_number(cell, &number) || can_be_whole(&number))
        return;
    numerals->point_votes += possible_decimal(&number) == '.';
    numerals->comma_votes += possible_decimal(&number) == ',';
}

bool numerals_normalise(const struct numerals *numerals, struct str cell, bool may_be_grouped,
                        struct strbuf *out)
{
    struct written_number number;
    strbuf_set_len(out, 0);
    if (!read_number(cell, &number) || !(can_be_whole(&number) || possible_decimal(&number))) {
        strbuf_add(out, cell);
        return true;
    }
    char decimal = possible_decimal(&number);
    if (decimal && can_be_whole(&number)) {
        bool commas = numerals_have_commas(numerals);
        bool points = numerals_votes_count(numerals->point_votes, numerals->comma_votes);
        if (decimal == ',' ? commas == points : commas && (points || !may_be_grouped)) {
            strbuf_add(out, cell);
            return false;
        }
        if ((decimal == ',') != commas)
            decimal = '\0';
    }
    strbuf_add_cstr(out, number.negative ? "-" : "");
    for (size_t i = 0; i <= number.mark_count; i++) {
        if (decimal && i == number.mark_count)
            strbuf_add_char(out, '.');
        strbuf_add(out, number.runs[i]);
    }
    strbuf_add(out, number.exponent);
    return true;
}
