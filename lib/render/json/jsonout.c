#include "render/json/jsonout.h"

#include <math.h>

#include "analysis/prose.h"
#include "base/escape.h"
#include "base/number.h"

static void break_line(struct jsonout *json)
{
    if (json->indented)
        strbuf_printf(json->out, "\n%*s", 2 * json->depth, "");
}

static void start_value(struct jsonout *json, const char *key)
{
    if (json->has_values)
        strbuf_add_char(json->out, ',');
    if (json->depth > 0)
        break_line(json);
    if (key)
        strbuf_printf(json->out, "\"%s\":%s", key, json->indented ? " " : "");
    json->has_values = true;
}

void jsonout_open(struct jsonout *json, const char *key, char bracket)
{
    start_value(json, key);
    strbuf_add_char(json->out, bracket);
    json->depth++;
    json->has_values = false;
}

void jsonout_close(struct jsonout *json, char bracket)
{
    json->depth--;
    if (json->has_values)
        break_line(json);
    strbuf_printf(json->out, "%c%s", bracket, json->depth ? "" : "\n");
    json->has_values = true;
}

void jsonout_text(struct jsonout *json, const char *key, struct str text)
{
    start_value(json, key);
    if (text.len)
        escape_json(json->out, text);
    else
        strbuf_add_cstr(json->out, "null");
}

void jsonout_prose(struct jsonout *json, const char *key, const char *prose)
{
    struct strbuf plain = {0};
    prose_add_plain(&plain, prose);
    jsonout_text(json, key, strbuf_str(&plain));
    strbuf_free(&plain);
}

void jsonout_int(struct jsonout *json, const char *key, int64_t value)
{
    start_value(json, key);
    if (value == NA)
        strbuf_add_cstr(json->out, "null");
    else
        strbuf_printf(json->out, "%lld", (long long)value);
}

void jsonout_real(struct jsonout *json, const char *key, double value)
{
    start_value(json, key);
    if (isfinite(value))
        strbuf_printf(json->out, "%.15g", value == 0 ? 0 : value);
    else
        strbuf_add_cstr(json->out, "null");
}

void jsonout_us(struct jsonout *json, const char *key, double ns)
{
    jsonout_real(json, key, round(ns) / 1e3);
}

void jsonout_bool(struct jsonout *json, const char *key, bool value)
{
    start_value(json, key);
    strbuf_add_cstr(json->out, value ? "true" : "false");
}
