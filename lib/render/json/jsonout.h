/* JSON output for the renderers. */
#ifndef UPLIFTER_RENDER_JSON_JSONOUT_H
#define UPLIFTER_RENDER_JSON_JSONOUT_H

#include "analysis/prose.h"
#include "json/output.h"

/* As jsonout_text, without the prose's marks. */
static inline void jsonout_prose(struct jsonout *json, const char *key, const char *prose)
{
    struct strbuf plain = {0};
    prose_add_plain(&plain, prose);
    jsonout_text(json, key, strbuf_str(&plain));
    strbuf_free(&plain);
}

#endif
