#include "base/str.h"

#include "base/mem.h"

bool str_is_nocase(struct str s, const char *text)
{
    for (size_t i = 0; i < s.len; i++)
        if (!text[i] || char_lower(s.ptr[i]) != char_lower(text[i]))
            return false;
    return !text[s.len];
}

bool str_starts_nocase(struct str s, const char *prefix)
{
    return str_is_nocase(str_slice(s, 0, strlen(prefix)), prefix);
}

bool str_ends_nocase(struct str s, const char *suffix)
{
    size_t len = strlen(suffix);
    return len <= s.len && str_is_nocase(str_slice(s, s.len - len, s.len), suffix);
}

bool str_has_word(struct str words, struct str word)
{
    for (struct str known; str_split(&words, ' ', &known);)
        if (str_equal(known, word))
            return true;
    return false;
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

struct str str_before(struct str s, const char *needle)
{
    return str_slice(s, 0, str_find(s, needle));
}

struct str str_after(struct str s, const char *needle)
{
    return str_slice(s, str_before(s, needle).len + strlen(needle), s.len);
}

int str_compare(struct str a, struct str b)
{
    int order = a.len && b.len ? memcmp(a.ptr, b.ptr, MIN(a.len, b.len)) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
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

/* Levenshtein's distance. With `anywhere`, what comes before and after the match in text is free
 * (Sellers's variant). */
static size_t edit_distance(struct str word, struct str text, bool anywhere)
{
    size_t cost[STR_MAX_WORD_BYTES + 1]; /* from each prefix of word to the text seen so far */
    word = str_slice(word, 0, STR_MAX_WORD_BYTES);
    text = str_slice(text, 0, STR_MAX_SEARCHED_BYTES);
    for (size_t i = 0; i <= word.len; i++)
        cost[i] = i;
    size_t least = word.len;
    for (size_t at = 0; at < text.len; at++) {
        size_t diagonal = cost[0];
        cost[0] += !anywhere;
        for (size_t i = 0; i < word.len; i++) {
            size_t replaced = diagonal + (char_lower(word.ptr[i]) != char_lower(text.ptr[at]));
            diagonal = cost[i + 1];
            cost[i + 1] = MIN(replaced, MIN(cost[i], diagonal) + 1);
        }
        least = MIN(least, cost[word.len]);
    }
    return anywhere ? least : cost[word.len];
}

size_t str_distance(struct str word, struct str text)
{
    return edit_distance(word, text, false);
}

size_t str_distance_within(struct str word, struct str text)
{
    return edit_distance(word, text, true);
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
