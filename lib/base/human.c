#include "base/human.h"

#include <stdio.h>
#include <string.h>

#include "base/mem.h"

struct time_unit human_time_unit(double ns)
{
    static const struct time_unit units[] = {{"ns", 1}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    size_t at = 0;
    while (at + 1 < COUNT_OF(units) && fabs(ns) >= 0.9995 * units[at + 1].ns)
        at++;
    return units[at];
}

struct human human_number(double value, int decimals, bool sign)
{
    if (!isfinite(value))
        return (struct human){"NA"};
    struct human out = {""};
    if (fabs(value) >= 1e15) {
        snprintf(out.text, sizeof out.text, sign ? "%+.2e" : "%.2e", value);
        return out;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.*f", decimals, fabs(value));
    size_t whole = strcspn(digits, "."), len = 0;
    if (strpbrk(digits, "123456789") && (sign || value < 0))
        out.text[len++] = value < 0 ? '-' : '+';
    for (size_t i = 0; digits[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            out.text[len++] = ',';
        out.text[len++] = digits[i];
    }
    return out;
}

static struct human with_unit(double value, struct human number, const char *gap, const char *unit)
{
    size_t len = strlen(number.text);
    if (isfinite(value))
        snprintf(number.text + len, sizeof number.text - len, "%s%s", gap, unit);
    return number;
}

struct human human_time(double ns)
{
    struct time_unit unit = human_time_unit(ns);
    double size = fabs(ns / unit.ns);
    int decimals = unit.ns == 1 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return with_unit(ns, human_number(ns / unit.ns, decimals, false), " ", unit.name);
}

struct human human_bytes(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1000;
    int decimals = unit == 0 || fabs(bytes) >= 99.95 ? 0 : fabs(bytes) >= 9.995 ? 1 : 2;
    return with_unit(bytes, human_number(bytes, decimals, false), " ", units[unit]);
}

struct human human_percent(double pct, bool sign)
{
    return with_unit(pct, human_number(pct, fabs(pct) < 9.95 ? 1 : 0, sign), "", "%");
}

struct human human_count(double count, const char *one, const char *many)
{
    return with_unit(count, human_number(count, 0, false), " ", round(count) == 1 ? one : many);
}

const char *human_list_separator(size_t at, size_t count)
{
    return at == 0 ? "" : at + 1 == count ? " and " : ", ";
}
