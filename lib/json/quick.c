/* The quick parser. The scan has marked every quote, so a string costs the same at any length
 * and is never copied. The object is known to end in a brace outside any string, which stops
 * every loop here without a test for the end.
 *
 * With yajl in place of this and the stencils, the pipeline takes 50 to 100% more processor time.
 */
#include "json/tree.h"

/* The quotes of the object, in order. */
struct quotes {
    const char *block;
    const uint64_t *word;
    uint64_t left;
};

static inline const char *next_quote(struct quotes *quotes)
{
    while (!quotes->left) {
        quotes->left = *++quotes->word;
        quotes->block += 64;
    }
    const char *quote = quotes->block + __builtin_ctzll(quotes->left);
    quotes->left &= quotes->left - 1;
    return quote;
}

/* Takes the string that comes next, and returns what follows it. */
static inline const char *take_string(struct quotes *quotes, struct str *text)
{
    const char *start = next_quote(quotes) + 1, *end = next_quote(quotes);
    *text = (struct str){start, (size_t)(end - start)};
    return end + 1;
}

/* Branches, which are predicted, are faster here than arithmetic that waits for each byte. */
static inline const char *skip_space(const char *at)
{
    while (*at == ' ' || ((unsigned char)*at < ' ' && char_is_space(*at)))
        at++;
    return at;
}

/* Takes a key and its colon. Returns where the value starts, or NULL. */
static inline const char *take_key(const char *at, struct quotes *quotes, struct str *key)
{
    if (*at != '"')
        return NULL;
    at = take_string(quotes, key);
    if (*at != ':' && *(at = skip_space(at)) != ':')
        return NULL;
    return skip_space(at + 1);
}

static const char *take_word(const char *at, struct json_value *value)
{
    const char *word = *at == 't' ? "true" : *at == 'f' ? "false" : "null";
    size_t len = strlen(word);
    value->type = *word == 'n' ? JSON_NULL : JSON_BOOLEAN;
    value->text = (struct str){at, value->type == JSON_NULL ? 0 : len};
    return strncmp(at, word, len) == 0 ? at + len : NULL;
}

/* Returns what follows the value, or NULL. */
static inline const char *take_scalar(const char *at, struct quotes *quotes,
                                      struct json_value *value)
{
    value->size = 1;
    if (*at == '"') {
        value->type = JSON_STRING;
        return take_string(quotes, &value->text);
    }
    const char *end = tree_skip_number(at);
    if (!end)
        return take_word(at, value);
    value->type = JSON_NUMBER;
    value->text = (struct str){at, (size_t)(end - at)};
    return end;
}

static inline char closer_of(const struct json_value *container)
{
    return container->type == JSON_OBJECT ? '}' : ']';
}

const struct json_value *tree_parse_quickly(struct json_tree *tree, const char *text,
                                            const struct scan *scan)
{
    if (scan->escapes)
        return NULL;
    if (tree->values.capacity < scan->len)
        ARRAY_RESERVE(&tree->values, scan->len);
    struct quotes quotes = {text, scan->quotes, scan->quotes[0]};
    struct json_value *open[JSON_MAX_DEPTH], *next = tree->values.items;
    size_t depth = 0;
    char closer = ']';
    for (const char *at = text;;) {
        struct json_value *value = next++;
        value->key = (struct str){0};
        if (closer == '}' && !(at = take_key(at, &quotes, &value->key)))
            return NULL;
        if ((*at | 0x20) == '{') {
            if (depth == JSON_MAX_DEPTH)
                return NULL;
            value->type = *at == '{' ? JSON_OBJECT : JSON_ARRAY;
            value->text = (struct str){0};
            open[depth++] = value;
            closer = closer_of(value);
            if (*(at = skip_space(at + 1)) != closer)
                continue;
        } else if (depth == 0 || !(at = take_scalar(at, &quotes, value))) {
            return NULL;
        }
        while (*at != ',' && *(at = skip_space(at)) != ',') {
            if (*at++ != closer)
                return NULL;
            value = open[--depth];
            value->size = (uint32_t)(next - value);
            if (depth == 0)
                return value;
            closer = closer_of(open[depth - 1]);
        }
        at = skip_space(at + 1);
    }
}

size_t tree_glance(const char *text, const struct scan *scan, struct json_value *members,
                   size_t wanted)
{
    struct quotes quotes = {text, scan->quotes, scan->quotes[0]};
    const char *at = text;
    size_t count = 0;
    for (; count < wanted && *at == (count ? ',' : '{'); count++) {
        struct json_value *member = &members[count];
        at = take_key(skip_space(at + 1), &quotes, &member->key);
        if (!at || *at != '"')
            break;
        at = take_scalar(at, &quotes, member);
        if (scan->escapes && memchr(text, '\\', (size_t)(at - text)))
            break;
    }
    return count;
}
