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
