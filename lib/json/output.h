/* Writing JSON, through yajl.
 *
 * What jsonout_* and json_add_string write is valid UTF-8, with neither "<" nor a control character
 * in its strings. So it is safe inside an HTML script element, and on a terminal. */
#ifndef UPLIFTER_JSON_OUTPUT_H
#define UPLIFTER_JSON_OUTPUT_H

#include "json/value.h"

struct yajl_gen_t;

struct jsonout { /* one document, which ends when its outermost bracket is closed */
    struct strbuf *out;
    bool indented;

    /* private */
    struct yajl_gen_t *generator;
    int depth;
};

/* Each call adds one value: under `key` in an object, or with a NULL key elsewhere. `bracket` is
 * '{' or '[', and then '}' or ']'. */
void jsonout_open(struct jsonout *json, const char *key, char bracket);
void jsonout_close(struct jsonout *json, char bracket);

/* Empty text, NA and what is not finite are null. */
void jsonout_text(struct jsonout *json, const char *key, struct str text);
void jsonout_int(struct jsonout *json, const char *key, int64_t value);
void jsonout_real(struct jsonout *json, const char *key, double value);
void jsonout_us(struct jsonout *json, const char *key, double ns);
void jsonout_bool(struct jsonout *json, const char *key, bool value);

/* Appends one string, with its quotes. */
void json_add_string(struct strbuf *out, struct str text);

/* Appends a value that was read, without spaces, so that it can be parsed again. Its bytes stay as
 * they are, whether or not they are UTF-8. */
void json_write(struct strbuf *out, const struct json_value *value);

#endif
