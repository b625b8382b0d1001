/* Numbers to and from text, alike in every locale. Times never pass through a double. */
#ifndef UPLIFTER_BASE_NUMBER_H
#define UPLIFTER_BASE_NUMBER_H

#include <math.h>
#include <stdint.h>

#include "base/str.h"

/* A missing integer or time. A missing double is NAN. */
#define NA INT64_MIN

static inline double number_or_nan(int64_t value)
{
    return value == NA ? NAN : (double)value;
}

static inline int64_t rounded_or_na(double value)
{
    return isnan(value) ? NA : llround(value);
}

/* The smaller of two amounts above 0, as a share of the larger. */
static inline double closeness(double a, double b)
{
    return a < b ? a / b : b / a;
}

enum { NUMBER_MAX_LEN = 32 };     /* the room that number_format needs */
enum { NUMBER_SAFE_DIGITS = 18 }; /* so many cannot overflow */

/* Each parser takes the whole text, with no space around it, and returns false for anything else
 * and for a value out of range. None yields NA, an infinity or NAN. */

bool number_parse_long_int(struct str text, int64_t *value);

/* The same. Most integers are a few digits, which cost less than a call. */
static inline bool number_parse_int(struct str text, int64_t *value)
{
    if (text.len == 0 || text.len > NUMBER_SAFE_DIGITS)
        return number_parse_long_int(text, value);
    int64_t sum = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (!char_is_digit(text.ptr[i]))
            return number_parse_long_int(text, value);
        sum = sum * 10 + (text.ptr[i] - '0');
    }
    *value = sum;
    return true;
}

/* A decimal number, with or without an exponent, times 10^decimals and rounded to the nearest:
 * with decimals of 3, microseconds become nanoseconds. */
bool number_parse_fixed(struct str text, int decimals, int64_t *value);

bool number_parse_double(struct str text, double *value);

/* The digits that follow the first `prefix` in text, or NA. */
int64_t number_after(struct str text, const char *prefix);

/* Writes value / 10^decimals with that many decimals (0 to 8) and no NUL; returns the length. */
size_t number_format(char *out, int64_t value, int decimals);

#endif
