#include "kernel/words.h"

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool in_word(char c)
{
    return char_is_alpha(c) || char_is_digit(c);
}

/* The "N" of both LayerNorm and RMSNorm. */
static bool capital_opens_word(struct str text, size_t at)
{
    return is_upper(text.ptr[at]) &&
           (is_lower(text.ptr[at - 1]) || (at + 1 < text.len && is_lower(text.ptr[at + 1])));
}

void words_init(struct words *words, struct str text)
{
    words->len = 0;
    for (size_t at = 0; at < text.len && words->len < WORDS_MAX_LEN; at++) {
        char c = text.ptr[at];
        if (!in_word(c))
            continue;
        words->edge[words->len] = at == 0 || !in_word(text.ptr[at - 1]) ||
                                  char_is_digit(c) != char_is_digit(text.ptr[at - 1]) ||
                                  capital_opens_word(text, at);
        words->letters[words->len++] = char_lower(c);
    }
    words->letters[words->len] = '\0';
    words->edge[words->len] = true;
}

static bool has_cue(const struct words *words, const char *cue, size_t len)
{
    if (cue[0] == '^')
        return strncmp(words->letters, cue + 1, len - 1) == 0 && words->edge[len - 1];
    bool any_start = cue[0] == '*', any_end = cue[len - 1] == '*';
    cue += any_start;
    len -= (size_t)any_start + any_end;
    for (const char *at = words->letters; (at = strchr(at, cue[0])); at++) {
        size_t start = (size_t)(at - words->letters);
        if ((any_start || words->edge[start]) && strncmp(at, cue, len) == 0 &&
            (any_end || words->edge[start + len]))
            return true;
    }
    return false;
}

bool words_match(const struct words *words, const char *cues)
{
    bool all_found = true;
    for (const char *cue = cues, *end = cues;; end++) {
        if (*end && *end != ' ' && *end != '+')
            continue;
        all_found = all_found && has_cue(words, cue, (size_t)(end - cue));
        if (!*end || (*end == ' ' && all_found))
            return all_found;
        all_found = all_found || *end == ' ';
        cue = end + 1;
    }
}

bool words_text_matches(struct str text, const char *cues)
{
    struct words words;
    words_init(&words, text);
    return words_match(&words, cues);
}

bool words_next(struct str *rest, struct str *word)
{
    size_t start = 0;
    while (start < rest->len && !in_word(rest->ptr[start]))
        start++;
    size_t end = start + 1;
    while (end < rest->len && in_word(rest->ptr[end]) && !capital_opens_word(*rest, end))
        end++;
    *word = str_slice(*rest, start, end);
    *rest = str_slice(*rest, end, rest->len);
    return word->len > 0;
}

bool words_list_has(const char *list, struct str word)
{
    struct str rest = str_of(list), entry;
    while (str_split(&rest, ' ', &entry)) {
        size_t len = entry.len - str_ends(entry, "*");
        if (str_equal(str_slice(entry, 0, len), len < entry.len ? str_slice(word, 0, len) : word))
            return true;
    }
    return false;
}
