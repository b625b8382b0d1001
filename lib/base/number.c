#include "base/number.h"

#include <math.h>

#include "base/mem.h"

/* A number as written: its digits on both sides of the point, and the power of ten after them. */
struct decimal {
    bool negative;
    struct str whole, fraction;
    int exponent;
};

static bool take_sign(const char **at, const char *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static struct str take_digits(const char **at, const char *end)
{
    const char *start = *at;
    while (*at < end && char_is_digit(**at))
        ++*at;
    return (struct str){start, (size_t)(*at - start)};
}

static inline bool scan_decimal(struct str text, struct decimal *number)
{
    if (text.len == 0)
        return false;
    const char *at = text.ptr, *end = at + text.len;
    *number = (struct decimal){.negative = take_sign(&at, end)};
    number->whole = take_digits(&at, end);
    if (at < end && *at == '.') {
        at++;
        number->fraction = take_digits(&at, end);
    }
    if (at < end && char_lower(*at) == 'e') {
        at++;
        bool shrinks = take_sign(&at, end);
        struct str digits = take_digits(&at, end);
        if (digits.len == 0)
            return false;
        for (size_t i = 0; i < digits.len; i++)
            number->exponent = MIN(number->exponent * 10 + (digits.ptr[i] - '0'), 9999);
        number->exponent *= shrinks ? -1 : 1;
    }
    return at == end && number->whole.len + number->fraction.len > 0;
}

static inline bool push_digit(uint64_t *value, char digit)
{
    if (*value > INT64_MAX / 10)
        return false;
    *value = *value * 10 + (uint64_t)(digit - '0');
    return true;
}

static bool with_sign(uint64_t magnitude, bool negative, int64_t *value)
{
    if (magnitude > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

static const uint64_t powers_of_ten[] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
};

static inline const char *add_digits(const char *at, const char *end, uint64_t *magnitude)
{
    for (unsigned digit; at < end && (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
        *magnitude = *magnitude * 10 + digit;
    return at;
}

/* Nearly every number is a few digits, with no more decimals than are wanted. */
static inline bool parse_plain(struct str text, size_t decimals, int64_t *value)
{
    if (text.len == 0 || decimals >= COUNT_OF(powers_of_ten))
        return false;
    const char *at = text.ptr, *end = at + text.len;
    uint64_t magnitude = 0;
    at = add_digits(at, end, &magnitude);
    size_t whole = (size_t)(at - text.ptr), missing = decimals;
    if (whole == 0 ||
        whole + decimals > NUMBER_SAFE_DIGITS + 1) /* nanoseconds since 1970 have 19 digits */
        return false;
    if (at < end) {
        size_t written = (size_t)(end - at) - 1;
        if (*at != '.' || written == 0 || written > decimals ||
            add_digits(at + 1, end, &magnitude) < end)
            return false;
        missing -= written;
    }
    magnitude *= powers_of_ten[missing];
    if (magnitude > INT64_MAX)
        return false;
    *value = (int64_t)magnitude;
    return true;
}

bool number_parse_long_int(struct str text, int64_t *value)
{
    if (text.len == 0)
        return false;
    const char *at = text.ptr, *end = at + text.len;
    bool negative = take_sign(&at, end);
    uint64_t magnitude = 0;
    if (at == end)
        return false;
    for (; at < end; at++)
        if (!char_is_digit(*at) || !push_digit(&magnitude, *at))
            return false;
    return with_sign(magnitude, negative, value);
}

/* Counts from the first digit written; those past the last are zeros. */
static inline char digit_at(const struct decimal *number, size_t position)
{
    if (position < number->whole.len)
        return number->whole.ptr[position];
    position -= number->whole.len;
    return (char)(position < number->fraction.len ? number->fraction.ptr[position] : '0');
}

static __attribute__((noinline)) bool parse_any(struct str text, int decimals, int64_t *value)
{
    struct decimal number;
    if (!scan_decimal(text, &number))
        return false;
    int64_t kept = (int64_t)number.whole.len + number.exponent + decimals;
    uint64_t magnitude = 0;
    for (int64_t i = 0; i < kept; i++)
        if (!push_digit(&magnitude, digit_at(&number, (size_t)i)))
            return false;
    if (kept >= 0 && digit_at(&number, (size_t)kept) >= '5')
        magnitude++;
    return with_sign(magnitude, number.negative, value);
}

bool number_parse_fixed(struct str text, int decimals, int64_t *value)
{
    return parse_plain(text, (size_t)decimals, value) || parse_any(text, decimals, value);
}

int64_t number_after(struct str text, const char *prefix)
{
    size_t start = str_find(text, prefix);
    if (start == STR_NOT_FOUND)
        return NA;
    size_t end = start += strlen(prefix);
    while (end < text.len && char_is_digit(text.ptr[end]))
        end++;
    int64_t number;
    return number_parse_int(str_slice(text, start, end), &number) ? number : NA;
}

/* No program calls setlocale, so strtod reads a point. */
bool number_parse_double(struct str text, double *value)
{
    struct decimal number;
    char copy[400];
    if (text.len >= sizeof copy || !scan_decimal(text, &number))
        return false;
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    double parsed = strtod(copy, NULL);
    if (!isfinite(parsed))
        return false;
    *value = parsed;
    return true;
}

size_t number_format(char *out, int64_t value, int decimals)
{
    char digits[NUMBER_MAX_LEN], *end = digits + sizeof digits, *at = end;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (int i = 0; i < decimals; i++, magnitude /= 10)
        *--at = (char)('0' + magnitude % 10);
    if (decimals)
        *--at = '.';
    do
        *--at = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        *--at = '-';
    memcpy(out, at, (size_t)(end - at));
    return (size_t)(end - at);
}
