#include "counter/read/ncu_values.h"

#include <math.h>

#include "base/mem.h"

static const struct {
    const char *brief, *spelt;
    double seconds;
} times[] = {
    {"ns", "nsecond", 1e-9}, {"us", "usecond", 1e-6}, {"µs", "µsecond", 1e-6},
    {"ms", "msecond", 1e-3}, {"s", "second", 1},
};

static double seconds_in(struct str word)
{
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (str_is_nocase(word, times[i].brief) || str_is_nocase(word, times[i].spelt))
            return times[i].seconds;
    return NAN;
}

/* Bytes and hertz have decimal prefixes. Any other word counts things. */
static double scale_of(struct str word)
{
    static const char *const bases[] = {"byte", "bytes", "hz", "B"};
    static const char prefixes[] = "kmgtp";
    if (!isnan(seconds_in(word)) || str_ends_nocase(word, "second"))
        return seconds_in(word);
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        if (!str_ends_nocase(word, bases[i]))
            continue;
        size_t prefix_len = word.len - strlen(bases[i]);
        const char *prefix = memchr(prefixes, char_lower(*word.ptr), sizeof prefixes - 1);
        if (prefix_len == 0)
            return 1;
        return prefix_len == 1 && prefix ? pow(1000, (double)(prefix - prefixes + 1)) : NAN;
    }
    return 1;
}

struct ncu_unit ncu_unit_parse(struct str text)
{
    if (str_has(text, "/"))
        return (struct ncu_unit){.scale = scale_of(str_before(text, "/")) /
                                          scale_of(str_after(text, "/"))};
    bool is_time = !isnan(seconds_in(text));
    double scale = scale_of(text);
    return (struct ncu_unit){scale, is_time, is_time ? scale < 1e-6 : scale == 1};
}

struct str ncu_split_unit(struct str label, struct str *unit)
{
    size_t open = str_find(label, " [");
    bool has_unit = open != STR_NOT_FOUND && str_ends(label, "]");
    *unit = has_unit ? str_slice(label, open + 2, label.len - 1) : STR("");
    return has_unit ? str_slice(label, 0, open) : label;
}

/* Reads a number whose digits `mark` parts into thousands, as in 1,234,567.89. */
static bool parse_grouped(struct str text, char mark, double *value)
{
    char digits[64];
    size_t len = 0;
    struct str group;
    for (bool first = true; str_split(&text, mark, &group); first = false) {
        size_t whole_len = str_before(group, ".").len;
        if ((!first && whole_len != 3) || len + group.len > sizeof digits)
            return false;
        memcpy(digits + len, group.ptr, group.len);
        len += group.len;
    }
    return number_parse_double((struct str){digits, len}, value);
}

bool ncu_read_number(struct table *table, int column, bool is_whole, double *value)
{
    struct str text = table_text(table, column);
    *value = NAN;
    if (table_is_na(table, column) || str_is_nocase(text, "no data") || str_is(text, "-nan") ||
        str_is(text, "inf") || str_is(text, "(!) n/a") || str_is(text, "(!) nan"))
        return true;

    /* A total may be followed by its count of instances, "{16}", or by their values, "(1; 2)". */
    size_t instances = MIN(str_find(text, " {"), str_find(text, " ("));
    if (instances != STR_NOT_FOUND) {
        text = str_slice(text, 0, instances);
        return parse_grouped(text, ',', value) || parse_grouped(text, '.', value);
    }
    if (is_whole && !str_ends(text, ".000") && parse_grouped(text, '.', value))
        return true;
    return number_parse_double(table_number_text(table, column), value);
}

double ncu_volume(struct str dimensions)
{
    if (str_starts(dimensions, "(") && str_ends(dimensions, ")"))
        dimensions = str_slice(dimensions, 1, dimensions.len - 1);
    double volume = 1;
    size_t count = 0;
    for (struct str piece; str_split(&dimensions, ',', &piece); count++) {
        int64_t size;
        volume *= number_parse_int(str_trim(piece), &size) && size > 0 ? (double)size : NAN;
    }
    return count == 3 ? volume : NAN;
}

static bool read_number_after(struct str text, const char *words, double *value)
{
    return parse_grouped(str_before(str_after(text, words), " "), ',', value);
}

bool ncu_read_excess(struct str description, double *excess, double *total)
{
    return read_number_after(description, "a total of ", excess) &&
           read_number_after(description, "% of the total ", total);
}
