#include "json/output.h"

#include <math.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

#include "base/utf8.h"

static void print_as_is(void *out, const char *bytes, size_t len)
{
    strbuf_add(out, (struct str){bytes, len});
}

/* yajl escapes only what JSON requires. All that this changes can occur in strings alone. */
static void print_safely(void *out, const char *bytes, size_t len)
{
    for (struct str rest = {bytes, len}; rest.len;) {
        uint32_t code = utf8_take(&rest);
        if (code == '<' || (code != '\n' && utf8_is_control(code)))
            strbuf_printf(out, "\\u%04x", (unsigned)code);
        else
            utf8_add_code(out, code);
    }
}

static yajl_gen new_generator(yajl_print_t print, struct strbuf *out, bool indented)
{
    yajl_gen generator = yajl_gen_alloc(NULL);
    yajl_gen_config(generator, yajl_gen_print_callback, print, out);
    yajl_gen_config(generator, yajl_gen_beautify, indented);
    yajl_gen_config(generator, yajl_gen_indent_string, "  ");
    return generator;
}

static void add_string(yajl_gen generator, struct str text)
{
    yajl_gen_string(generator, (const unsigned char *)(text.len ? text.ptr : ""), text.len);
}

static yajl_gen after_key(struct jsonout *json, const char *key)
{
    if (key)
        add_string(json->generator, str_of(key));
    return json->generator;
}

void jsonout_open(struct jsonout *json, const char *key, char bracket)
{
    if (json->depth++ == 0)
        json->generator = new_generator(print_safely, json->out, json->indented);
    (bracket == '{' ? yajl_gen_map_open : yajl_gen_array_open)(after_key(json, key));
}

void jsonout_close(struct jsonout *json, char bracket)
{
    (bracket == '}' ? yajl_gen_map_close : yajl_gen_array_close)(json->generator);
    if (--json->depth > 0)
        return;
    yajl_gen_free(json->generator);
    if (!json->indented) /* else yajl has ended the line */
        strbuf_add_char(json->out, '\n');
}

void jsonout_text(struct jsonout *json, const char *key, struct str text)
{
    if (text.len)
        add_string(after_key(json, key), text);
    else
        yajl_gen_null(after_key(json, key));
}

void jsonout_int(struct jsonout *json, const char *key, int64_t value)
{
    if (value != NA)
        yajl_gen_integer(after_key(json, key), value);
    else
        yajl_gen_null(after_key(json, key));
}

/* yajl_gen_double would write 0.1 with twenty digits. */
void jsonout_real(struct jsonout *json, const char *key, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value == 0 ? 0 : value);
    if (isfinite(value))
        yajl_gen_number(after_key(json, key), digits, strlen(digits));
    else
        yajl_gen_null(after_key(json, key));
}

void jsonout_us(struct jsonout *json, const char *key, double ns)
{
    jsonout_real(json, key, round(ns) / 1e3);
}

void jsonout_bool(struct jsonout *json, const char *key, bool value)
{
    yajl_gen_bool(after_key(json, key), value);
}

void json_add_string(struct strbuf *out, struct str text)
{
    yajl_gen generator = new_generator(print_safely, out, false);
    add_string(generator, text);
    yajl_gen_free(generator);
}

static void add_value(yajl_gen generator, const struct json_value *value)
{
    bool is_object = value->type == JSON_OBJECT;
    if (value->type == JSON_NULL) {
        yajl_gen_null(generator);
    } else if (value->type == JSON_STRING) {
        add_string(generator, value->text);
    } else if (!is_object && value->type != JSON_ARRAY) { /* a number or a boolean, as written */
        yajl_gen_number(generator, value->text.ptr, value->text.len);
    } else {
        (is_object ? yajl_gen_map_open : yajl_gen_array_open)(generator);
        JSON_EACH (item, value) {
            if (is_object)
                add_string(generator, item->key);
            add_value(generator, item);
        }
        (is_object ? yajl_gen_map_close : yajl_gen_array_close)(generator);
    }
}

void json_write(struct strbuf *out, const struct json_value *value)
{
    yajl_gen generator = new_generator(print_as_is, out, false);
    add_value(generator, value);
    yajl_gen_free(generator);
}
