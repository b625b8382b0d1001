/* Writing JSON. Each call adds one value: under `key` in an object, or with a NULL key in a list.
 */
#ifndef UPLIFTER_RENDER_JSON_JSONOUT_H
#define UPLIFTER_RENDER_JSON_JSONOUT_H

#include <stdint.h>

#include "base/strbuf.h"

struct jsonout {
    struct strbuf *out;
    bool indented;
    int depth;       /* private */
    bool has_values; /* private */
};

/* `bracket` is '{' or '[', and then '}' or ']'. */
void jsonout_open(struct jsonout *json, const char *key, char bracket);
void jsonout_close(struct jsonout *json, char bracket);

/* Empty text, NA and what is not finite are null. */
void jsonout_text(struct jsonout *json, const char *key, struct str text);
void jsonout_prose(struct jsonout *json, const char *key, const char *prose);
void jsonout_int(struct jsonout *json, const char *key, int64_t value);
void jsonout_real(struct jsonout *json, const char *key, double value);
void jsonout_us(struct jsonout *json, const char *key, double ns);
void jsonout_bool(struct jsonout *json, const char *key, bool value);

#endif
