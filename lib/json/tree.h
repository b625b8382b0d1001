/* The two parsers that turn one value's text into a tree: a quick one for plain objects, and
 * yajl for all other valid JSON. */
#ifndef UPLIFTER_JSON_TREE_H
#define UPLIFTER_JSON_TREE_H

#include "base/mem.h"
#include "json/scan.h"
#include "json/value.h"

struct json_tree { /* all zero is empty; each parse replaces the last */
    ARRAY(struct json_value) values;
    struct strbuf texts; /* what yajl has unescaped */
};

/* Parses the object that `scan` found at text, into which the tree then points. Returns NULL for
 * one with escapes or a fault. Control characters in strings are no fault. */
const struct json_value *tree_parse_quickly(struct json_tree *tree, const char *text,
                                            const struct scan *scan);

/* Stores up to `wanted` leading members of that object, as far as they are strings without
 * escapes, and returns how many. */
size_t tree_glance(const char *text, const struct scan *scan, struct json_value *members,
                   size_t wanted);

/* Parses any value. Returns NULL for one with a fault, or past the limits of depth and values. */
const struct json_value *tree_parse(struct json_tree *tree, struct str text);

void tree_free(struct json_tree *tree);

/* The end of the JSON number at text, or NULL. The text must not end inside it. */
static inline const char *tree_skip_number(const char *text)
{
    const char *at = text + (*text == '-'), *digits = at;
    while (char_is_digit(*at))
        at++;
    if (at == digits || (*digits == '0' && at > digits + 1))
        return NULL;
    if (*at == '.') {
        for (digits = ++at; char_is_digit(*at);)
            at++;
        if (at == digits)
            return NULL;
    }
    if ((*at | 0x20) != 'e')
        return at;
    at += 1 + (at[1] == '+' || at[1] == '-');
    for (digits = at; char_is_digit(*at);)
        at++;
    return at == digits ? NULL : at;
}

#endif
