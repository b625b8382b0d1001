#include "base/str.h"

#include "base/mem.h"

bool str_is_nocase(struct str s, const char *text)
{
    for (size_t i = 0; i < s.len; i++)
        if (!text[i] || char_lower(s.ptr[i]) != char_lower(text[i]))
            return false;
    return !text[s.len];
}

bool str_starts(struct str s, const char *prefix)
{
    return str_is(str_slice(s, 0, strlen(prefix)), prefix);
}

bool str_ends(struct str s, const char *suffix)
{
    size_t len = strlen(suffix);
    return len <= s.len && str_is(str_slice(s, s.len - len, s.len), suffix);
}

bool str_has(struct str s, const char *needle)
{
    return str_find(s, needle) != STR_NOT_FOUND;
}

size_t str_find(struct str s, const char *needle)
{
    if (s.len == 0 || !*needle)
        return *needle ? STR_NOT_FOUND : 0;
    const char *found = memchr(s.ptr, *needle, s.len); /* often spares memmem its preparations */
    if (found)
        found = memmem(found, s.len - (size_t)(found - s.ptr), needle, strlen(needle));
    return found ? (size_t)(found - s.ptr) : STR_NOT_FOUND;
}

int str_compare(struct str a, struct str b)
{
    int order = a.len && b.len ? memcmp(a.ptr, b.ptr, MIN(a.len, b.len)) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

/* Takes the run of digits at *at, and returns it without its leading zeros. */
static struct str take_digits(struct str s, size_t *at)
{
    while (*at < s.len && s.ptr[*at] == '0')
        ++*at;
    size_t start = *at;
    while (*at < s.len && char_is_digit(s.ptr[*at]))
        ++*at;
    return str_slice(s, start, *at);
}

int str_compare_natural(struct str a, struct str b)
{
    size_t i = 0, j = 0;
    while (i < a.len && j < b.len) {
        int order;
        if (char_is_digit(a.ptr[i]) && char_is_digit(b.ptr[j])) {
            struct str x = take_digits(a, &i), y = take_digits(b, &j);
            order = x.len != y.len ? (x.len > y.len) - (x.len < y.len) : str_compare(x, y);
        } else {
            order = (unsigned char)a.ptr[i++] - (unsigned char)b.ptr[j++];
        }
        if (order)
            return order;
    }
    int longer = (i < a.len) - (j < b.len);
    return longer ? longer : str_compare(a, b);
}

struct str str_slice(struct str s, size_t from, size_t to)
{
    to = MIN(to, s.len);
    from = MIN(from, to);
    return (struct str){from ? s.ptr + from : s.ptr, to - from};
}

struct str str_trim(struct str s)
{
    size_t from = 0, to = s.len;
    while (from < to && char_is_space(s.ptr[from]))
        from++;
    while (to > from && char_is_space(s.ptr[to - 1]))
        to--;
    return str_slice(s, from, to);
}

bool str_split(struct str *rest, char separator, struct str *piece)
{
    if (!rest->ptr)
        return false;
    const char *found = memchr(rest->ptr, separator, rest->len);
    *piece = (struct str){rest->ptr, found ? (size_t)(found - rest->ptr) : rest->len};
    *rest = found ? (struct str){found + 1, rest->len - piece->len - 1} : (struct str){0};
    return true;
}

size_t str_distance(struct str a, struct str b)
{
    enum { LONGEST = 256 };
    size_t cost[LONGEST + 1]; /* from what was seen of a to each start of b */
    a = str_slice(a, 0, LONGEST);
    b = str_slice(b, 0, LONGEST);
    for (size_t j = 0; j <= b.len; j++)
        cost[j] = j;
    for (size_t i = 0; i < a.len; i++) {
        size_t diagonal = cost[0]++;
        for (size_t j = 0; j < b.len; j++) {
            size_t replaced = diagonal + (char_lower(a.ptr[i]) != char_lower(b.ptr[j]));
            diagonal = cost[j + 1];
            cost[j + 1] = MIN(replaced, MIN(cost[j], diagonal) + 1);
        }
    }
    return cost[b.len];
}

struct str_nearest str_nearest_to(struct str word)
{
    return (struct str_nearest){.word = word, .distance = word.len / 3 + 1};
}

void str_nearest_try(struct str_nearest *nearest, struct str known)
{
    struct str word = nearest->word;
    bool is_shortened = word.len > 1 && str_equal(str_slice(known, 0, word.len), word);
    size_t distance = is_shortened ? 0 : str_distance(word, known);
    if (distance < nearest->distance)
        *nearest = (struct str_nearest){word, known, distance};
}

char *str_copy(struct str s)
{
    char *copy = mem_alloc(s.len + 1, 1);
    if (s.len)
        memcpy(copy, s.ptr, s.len);
    copy[s.len] = '\0';
    return copy;
}
