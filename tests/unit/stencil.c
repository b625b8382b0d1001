/* Stencils against yajl: whatever a stencil takes, yajl reads to the same tree. */
#include "json/stencil.h"
#include "unit.h"
#include "json/output.h"
#include "json/tree.h"

enum { PADDING = 128 };

static void learn(struct stencils *stencils, struct strbuf *text)
{
    static struct scan scan;
    struct json_tree tree = {0};
    strbuf_pad(text, PADDING);
    if (scan_portable(text->ptr, text->len, &scan) == SCAN_FOUND) {
        const struct json_value *value = tree_parse_quickly(&tree, text->ptr, &scan);
        if (value)
            stencils_learn(stencils, (struct str){text->ptr, scan.len}, value);
    }
    tree_free(&tree);
}

/* The record as a stencil parses it, written anew; or "" if none fits, and then it is learnt. */
static void assert_parses(struct stencils *stencils, const char *record, const char *wanted)
{
    struct strbuf text = {0}, got = {0};
    size_t len;
    strbuf_add_cstr(&text, record);
    strbuf_pad(&text, PADDING);
    const struct json_value *value = stencils_parse(stencils, text.ptr, &len);
    if (value)
        json_write(&got, value);
    else
        learn(stencils, &text);
    assert_str(strbuf_str(&got), wanted);
    strbuf_free(&text);
    strbuf_free(&got);
}

TEST(a_value_that_has_varied_once_may_be_any_other)
{
    struct stencils stencils = {0};
    assert_parses(&stencils, "{\"a\": \"x\", \"b\": [1, 2]}", "");
    assert_parses(&stencils, "{\"a\": \"x\", \"b\": [1, 2]}", "{\"a\":\"x\",\"b\":[1,2]}");
    assert_parses(&stencils, "{\"a\": \"x\", \"b\": [1, 23]}", "");
    assert_parses(&stencils, "{\"a\": \"x\", \"b\": [1, -0.5]}", "{\"a\":\"x\",\"b\":[1,-0.5]}");
    assert_parses(&stencils, "{\"a\": \"y\", \"b\": [1, 2]}", "");
    assert_parses(&stencils, "{\"a\": \"\", \"b\": [1, 7]}", "{\"a\":\"\",\"b\":[1,7]}");
    assert_parses(&stencils, "{\"a\": \"\\n\", \"b\": [1, 7]}", "");
    assert_parses(&stencils, "{\"a\": \"x\", \"b\": [1, 07]}", "");
    assert_parses(&stencils, "{\"a\": \"x\", \"b\": [1, 7]", "");
    stencils_free(&stencils);
}

static void add_value(struct random *random, struct strbuf *text, bool is_string)
{
    static const char *const numbers[] = {
        "0", "7", "7", "-12", "0.5", "1e3", "1712345678901234.567", "12345678901234567890",
    };
    static const int lengths[] = {0, 1, 1, 15, 16, 17, 79, 80, 81, 300};
    if (is_string)
        strbuf_printf(text, "\"%.*d\"", PICK(random, lengths), 0);
    else
        strbuf_add_cstr(text, PICK(random, numbers));
}

/* A format's s and n stand for a string and a number. One record in three is then damaged. */
static void make_record(struct random *random, struct strbuf *text)
{
    static const char *const formats[] = {
        "{\"ph\": \"X\", \"cat\": s, \"id\": s, \"at\": n, \"arg\": {\"grid\": [n, n], \"e\": {}}}",
        "{\"ph\": \"X\", \"cat\": s, \"id\": n, \"at\": n, \"arg\": {\"grid\": [n, n], \"e\": []}}",
        "{\n  \"a\":s ,\n  \"b\":true,\n  \"a key too wide for a vector\":[s,n]\n}",
        "{\"a\":n}",
    };
    static const char damage[] = "\"\\{}[],:.-e0 x\n\xff";
    strbuf_set_len(text, 0);
    for (const char *at = PICK(random, formats); *at; at++) {
        if (*at == 's' || *at == 'n')
            add_value(random, text, *at == 's');
        else
            strbuf_add_char(text, *at);
    }
    if (random_below(random, 3) == 0)
        text->ptr[1 + random_below(random, (uint32_t)text->len - 1)] = PICK(random, damage);
    strbuf_pad(text, PADDING);
}

static bool same_trees(const struct json_value *a, const struct json_value *b)
{
    for (size_t i = 0; i < a->size; i++)
        if (a[i].size != b[i].size || a[i].type != b[i].type || !str_equal(a[i].key, b[i].key) ||
            !str_equal(a[i].text, b[i].text))
            return false;
    return true;
}

static bool glance_lies_in(const struct stencils *stencils, struct str record,
                           const struct json_value *tree)
{
    struct json_value members[3];
    for (size_t i = stencils_glance(stencils, record.ptr, members, COUNT_OF(members)); i-- > 0;)
        if (!str_equal(members[i].text, tree[1 + i].text) ||
            (size_t)(members[i].text.ptr - record.ptr) >= record.len)
            return false;
    return true;
}

static size_t fitted;

static bool agrees_with_yajl(struct random *random, uint32_t records)
{
    struct stencils stencils = {0};
    struct strbuf text = {0};
    struct json_tree tree = {0};
    bool same = true;
    while (same && records-- > 0) {
        make_record(random, &text);
        struct str record = {text.ptr, 0};
        const struct json_value *value = stencils_parse(&stencils, text.ptr, &record.len);
        if (!value) {
            learn(&stencils, &text);
            continue;
        }
        const struct json_value *wanted = tree_parse(&tree, record);
        same = wanted && same_trees(value, wanted) && glance_lies_in(&stencils, record, wanted);
        fitted++;
    }
    if (!same)
        print_error("%s\n", text.ptr);
    stencils_free(&stencils);
    strbuf_free(&text);
    tree_free(&tree);
    return same;
}

TEST(what_fits_a_stencil_is_what_yajl_reads)
{
    check_property(agrees_with_yajl, 200, 1000);
    assert_true(fitted > 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_that_has_varied_once_may_be_any_other),
        cmocka_unit_test(what_fits_a_stencil_is_what_yajl_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
