/* Text as a pointer and a length. A str owns nothing and need not end in NUL. */
#ifndef UPLIFTER_BASE_STR_H
#define UPLIFTER_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct str {
    const char *ptr; /* may be NULL when len is 0 */
    size_t len;
};

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})

/* The arguments of "%.*s": all of the text, or as much as a message has room for. */
#define STR_ARG(s) (int)(s).len, (s).ptr ? (s).ptr : ""
#define STR_BRIEF(s) (int)((s).len < 80 ? (s).len : 80), (s).ptr ? (s).ptr : ""

#define STR_NOT_FOUND ((size_t)-1)

static inline struct str str_of(const char *text)
{
    return (struct str){text, strlen(text)};
}

static inline bool str_equal(struct str a, struct str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(struct str s, const char *text)
{
    return str_equal(s, str_of(text));
}

static inline bool str_starts(struct str s, const char *prefix)
{
    size_t len = strlen(prefix);
    return len == 0 || (s.len >= len && memcmp(s.ptr, prefix, len) == 0);
}

static inline bool str_ends(struct str s, const char *suffix)
{
    size_t len = strlen(suffix);
    return len == 0 || (s.len >= len && memcmp(s.ptr + s.len - len, suffix, len) == 0);
}

/* Bytes from `from` up to `to`; both are cut to the length. */
static inline struct str str_slice(struct str s, size_t from, size_t to)
{
    to = to < s.len ? to : s.len;
    from = from < to ? from : to;
    return (struct str){from ? s.ptr + from : s.ptr, to - from};
}

/* ASCII only, so that no result depends on the locale. */
static inline bool char_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char char_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool char_is_alpha(char c)
{
    return char_lower(c) >= 'a' && char_lower(c) <= 'z';
}

static inline bool char_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

bool str_is_nocase(struct str s, const char *text);
bool str_starts_nocase(struct str s, const char *prefix);
bool str_ends_nocase(struct str s, const char *suffix);
bool str_has(struct str s, const char *needle);

/* Whether `word` is one of the words, which have a space between them. */
bool str_has_word(struct str words, struct str word);

/* The offset of the first match, or STR_NOT_FOUND. */
size_t str_find(struct str s, const char *needle);

/* The text before the first match, or all of it; and the text after that match, or none. */
struct str str_before(struct str s, const char *needle);
struct str str_after(struct str s, const char *needle);

/* Bytewise order, as strcmp's. */
int str_compare(struct str a, struct str b);

struct str str_trim(struct str s);

/* Moves the text before the next separator from *rest to *piece. Returns false once the last
 * piece has been taken: "a,,b" has three pieces, and "" has one. */
bool str_split(struct str *rest, char separator, struct str *piece);

/* The fewest insertions, deletions and replacements that turn word into text, or into some part of
 * it. Case is ignored, and so are the bytes past these limits. */
enum { STR_MAX_WORD_BYTES = 64, STR_MAX_SEARCHED_BYTES = 1024 };
size_t str_distance(struct str word, struct str text);
size_t str_distance_within(struct str word, struct str text);

/* Finds what a mistyped word meant: start with str_nearest_to, then try each known word. `best` is
 * one that starts with the word or is within a third of its length in edits, or else empty. */
struct str_nearest {
    struct str word, best;
    size_t distance;
};

struct str_nearest str_nearest_to(struct str word);
void str_nearest_try(struct str_nearest *nearest, struct str known);

/* A copy that ends in NUL. The caller frees it. */
char *str_copy(struct str s);

#endif
