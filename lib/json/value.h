/* One JSON value as a tree, laid out flat: each value is followed by all that it holds. */
#ifndef UPLIFTER_JSON_VALUE_H
#define UPLIFTER_JSON_VALUE_H

#include "base/number.h"
#include "base/strbuf.h"

enum { /* past these, reading fails */
       JSON_MAX_DEPTH = 100,
       JSON_MAX_RECORD_BYTES = 16 << 20,
       JSON_MAX_RECORD_VALUES = 1 << 19,
};

enum json_type { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

struct json_value {
    struct str key;  /* its name in the object that holds it */
    struct str text; /* a string without escapes, in any bytes; a number or a word as written */
    enum json_type type;
    uint32_t size; /* itself and all that it holds, in values */
};

/* Runs over the members of an object or the items of an array. */
#define JSON_EACH(item, parent) \
    for (const struct json_value *(item) = (parent) + 1, *item##_end = (parent) + (parent)->size; \
         (item) < item##_end; (item) += (item)->size)

/* Inline, so that a comparison with a literal becomes one or two of integers. */
#define JSON_KEY_IS(member, literal) \
    ((member)->key.len == sizeof(literal) - 1 && \
     memcmp((member)->key.ptr, literal, sizeof(literal) - 1) == 0)

extern const struct json_value json_absent; /* a JSON_NULL without key or text */

/* The first member of this name. Never NULL: what is absent is a JSON_NULL, so calls chain. */
const struct json_value *json_get(const struct json_value *object, const char *key)
    __attribute__((returns_nonnull));

/* Each takes a number, or a string that holds one, and returns NA for anything else. json_fixed
 * scales and rounds as number_parse_fixed does. */
int64_t json_int(const struct json_value *value);
int64_t json_fixed(const struct json_value *value, int decimals);

#endif
