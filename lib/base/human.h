/* Numbers for people to read. A result holds its own text, so it can be used within the call
 * that prints it: printf("%s", human_time(ns).text). What is not finite reads "NA". */
#ifndef UPLIFTER_BASE_HUMAN_H
#define UPLIFTER_BASE_HUMAN_H

#include "base/number.h"

struct human {
    char text[64];
};

struct time_unit {
    const char *name; /* "µs" */
    double ns;
};

/* The largest of ns, µs, ms and s in which the time is 1 or more. */
struct time_unit human_time_unit(double ns);

/* Grouped digits: "1,383.50". With `sign`, what does not round to zero opens with + or -. */
struct human human_number(double value, int decimals, bool sign);

/* Three significant digits: "12.3 ms". */
struct human human_time(double ns);

/* The same, in powers of 1000: "5.75 MB". */
struct human human_bytes(double bytes);

/* "41%", but "0.6%". */
struct human human_percent(double pct, bool sign);

/* "1 step", "1,383 steps". */
struct human human_count(double count, const char *one, const char *many);

/* What goes before item `at` of a list such as "a, b and c": nothing, a comma or "and". */
const char *human_list_separator(size_t at, size_t count);

#endif
