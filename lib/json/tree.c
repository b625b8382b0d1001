/* A tree from yajl's callbacks. Numbers stay text, so that no digit is lost. */
#include "json/tree.h"

#include <yajl/yajl_parse.h>

struct parse {
    struct json_tree *tree;
    struct str key;
    size_t open[JSON_MAX_DEPTH];
    size_t depth;
};

/* There is room for all of the value's text, so what was kept before does not move. */
static struct str keep(struct parse *parse, const void *text, size_t len)
{
    struct strbuf *texts = &parse->tree->texts;
    strbuf_add(texts, (struct str){text, len});
    return (struct str){texts->ptr + texts->len - len, len};
}

static int add(struct parse *parse, enum json_type type, struct str text)
{
    if (parse->tree->values.count == JSON_MAX_RECORD_VALUES)
        return false;
    ARRAY_PUSH(&parse->tree->values, (struct json_value){parse->key, text, type, 1});
    parse->key = (struct str){0};
    return true;
}

static int on_null(void *parse)
{
    return add(parse, JSON_NULL, (struct str){0});
}

static int on_boolean(void *parse, int truth)
{
    return add(parse, JSON_BOOLEAN, truth ? STR("true") : STR("false"));
}

static int on_number(void *parse, const char *text, size_t len)
{
    return add(parse, JSON_NUMBER, keep(parse, text, len));
}

static int on_string(void *parse, const unsigned char *text, size_t len)
{
    return add(parse, JSON_STRING, keep(parse, text, len));
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
    struct parse *parse = context;
    parse->key = keep(parse, text, len);
    return true;
}

static int open_container(struct parse *parse, enum json_type type)
{
    if (parse->depth == JSON_MAX_DEPTH)
        return false;
    parse->open[parse->depth++] = parse->tree->values.count;
    return add(parse, type, (struct str){0});
}

static int on_object(void *parse)
{
    return open_container(parse, JSON_OBJECT);
}

static int on_array(void *parse)
{
    return open_container(parse, JSON_ARRAY);
}

static int on_close(void *context)
{
    struct parse *parse = context;
    size_t first = parse->open[--parse->depth];
    parse->tree->values.items[first].size = (uint32_t)(parse->tree->values.count - first);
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

    struct parse parse = {.tree = tree};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &parse);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    bool valid = yajl_parse(parser, (const unsigned char *)text.ptr, text.len) == yajl_status_ok &&
                 yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return valid ? tree->values.items : NULL;
}

void tree_free(struct json_tree *tree)
{
    free(tree->values.items);
    strbuf_free(&tree->texts);
}
