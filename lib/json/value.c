#include "json/value.h"

const struct json_value json_absent = {.type = JSON_NULL, .size = 1};

const struct json_value *json_get(const struct json_value *object, const char *key)
{
    struct str wanted = str_of(key);
    if (object->type == JSON_OBJECT)
        JSON_EACH (member, object)
            if (str_equal(member->key, wanted))
                return member;
    return &json_absent;
}

int64_t json_fixed(const struct json_value *value, int decimals)
{
    int64_t number;
    return number_parse_fixed(value->text, decimals, &number) ? number : NA;
}

/* A script that has been through pandas writes 7 as 7.0. */
int64_t json_int(const struct json_value *value)
{
    int64_t number;
    return number_parse_int(value->text, &number) ? number : json_fixed(value, 0);
}

void json_write_string(struct strbuf *out, struct str text)
{
    strbuf_add_char(out, '"');
    size_t written = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        strbuf_add(out, str_slice(text, written, i));
        strbuf_printf(out, byte < ' ' ? "\\u%04x" : "\\%c", byte);
        written = i + 1;
    }
    strbuf_add(out, str_slice(text, written, text.len));
    strbuf_add_char(out, '"');
}

void json_write(struct strbuf *out, const struct json_value *value)
{
    bool object = value->type == JSON_OBJECT;
    if (value->type == JSON_STRING) {
        json_write_string(out, value->text);
    } else if (object || value->type == JSON_ARRAY) {
        strbuf_add_char(out, object ? '{' : '[');
        JSON_EACH (item, value) {
            if (item > value + 1)
                strbuf_add_char(out, ',');
            if (object) {
                json_write_string(out, item->key);
                strbuf_add_char(out, ':');
            }
            json_write(out, item);
        }
        strbuf_add_char(out, object ? '}' : ']');
    } else {
        strbuf_add(out, value->type == JSON_NULL ? STR("null") : value->text);
    }
}
