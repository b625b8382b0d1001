/* A tree from yajl's callbacks. Numbers stay text, so that no digit is lost. */
#include "json/tree.h"

#include <yajl/yajl_parse.h>

struct growth {
    struct json_tree *tree;
    struct str key;
    size_t open[JSON_MAX_DEPTH];
    size_t depth;
};

/* There is room for all of the value's text, so what was kept before does not move. */
static struct str keep(struct growth *growth, const void *text, size_t len)
{
    struct strbuf *texts = &growth->tree->texts;
    strbuf_add(texts, (struct str){text, len});
    return (struct str){texts->ptr + texts->len - len, len};
}

static int add(struct growth *growth, enum json_type type, struct str text)
{
    if (growth->tree->values.count == JSON_MAX_RECORD_VALUES)
        return false;
    ARRAY_PUSH(&growth->tree->values, (struct json_value){growth->key, text, type, 1});
    growth->key = (struct str){0};
    return true;
}

static int on_null(void *growth)
{
    return add(growth, JSON_NULL, (struct str){0});
}

static int on_boolean(void *growth, int truth)
{
    return add(growth, JSON_BOOLEAN, truth ? STR("true") : STR("false"));
}

static int on_number(void *growth, const char *text, size_t len)
{
    return add(growth, JSON_NUMBER, keep(growth, text, len));
}

static int on_string(void *growth, const unsigned char *text, size_t len)
{
    return add(growth, JSON_STRING, keep(growth, text, len));
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
    struct growth *growth = context;
    growth->key = keep(growth, text, len);
    return true;
}

static int open_container(struct growth *growth, enum json_type type)
{
    if (growth->depth == JSON_MAX_DEPTH)
        return false;
    growth->open[growth->depth++] = growth->tree->values.count;
    return add(growth, type, (struct str){0});
}

static int on_object(void *growth)
{
    return open_container(growth, JSON_OBJECT);
}

static int on_array(void *growth)
{
    return open_container(growth, JSON_ARRAY);
}

static int on_close(void *context)
{
    struct growth *growth = context;
    size_t first = growth->open[--growth->depth];
    growth->tree->values.items[first].size = (uint32_t)(growth->tree->values.count - first);
    return true;
}

const struct json_value *tree_parse(struct json_tree *tree, struct str text)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    tree->values.count = 0;
    strbuf_set_len(&tree->texts, 0);
    strbuf_reserve(&tree->texts, text.len);

    struct growth growth = {.tree = tree};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &growth);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    bool sound = yajl_parse(parser, (const unsigned char *)text.ptr, text.len) == yajl_status_ok &&
                 yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return sound ? tree->values.items : NULL;
}

void tree_free(struct json_tree *tree)
{
    free(tree->values.items);
    strbuf_free(&tree->texts);
}
