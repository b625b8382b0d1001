/* The JSON stream, apart from any trace: what it mends, what it skips, and its limits. */
#include "base/mem.h"
#include "unit.h"
#include "json/output.h"
#include "json/stream.h"

struct records {
    struct strbuf text; /* each written anew, with a space after it */
    struct json_damage damage;
    struct error err;
};

static void read_records(struct str text, enum json_path path, struct records *records)
{
    *records = (struct records){0};
    struct source *source = source_from_memory("in", text, &records->err);
    struct json *json = json_open_path(source, 1, path, 4096, &records->err);
    assert_true(json_enter(json, JSON_ARRAY));
    for (const struct json_value *record; (record = json_next_record(json));) {
        json_write(&records->text, record);
        strbuf_add_char(&records->text, ' ');
    }
    records->damage = json_close(json);
    source_close(source);
}

/* The record, between two sound ones, reads as `meant`; NULL is that it alone is lost. */
static void check_record(struct str written, const char *meant)
{
    struct strbuf text = {0}, wanted = {0};
    strbuf_add_cstr(&text, "[{\"a\": 1},\n");
    strbuf_add(&text, written);
    strbuf_add_cstr(&text, ",\n{\"a\": 3}]");
    strbuf_printf(&wanted, "{\"a\":1} %s%s{\"a\":3} ", meant ? meant : "", meant ? " " : "");
    for (enum json_path path = JSON_PATH_FASTEST; path <= JSON_PATH_YAJL; path++) {
        struct records records;
        read_records(strbuf_str(&text), path, &records);
        assert_str(strbuf_str(&records.text), wanted.ptr);
        assert_int_equal(records.damage.lost_count, !meant);
        assert_int_equal(records.damage.lost_byte, meant ? 0 : strlen("[{\"a\": 1},\n"));
        assert_false(records.damage.cut);
        strbuf_free(&records.text);
    }
    strbuf_free(&text);
    strbuf_free(&wanted);
}

TEST(faults_inside_a_record_are_mended)
{
    static const char *const cases[][2] = {
        {"{\"a\": NaN, \"b\": -inf, \"c\": N/A}", "{\"a\":null,\"b\":null,\"c\":null}"},
        {"{\"a\": , \"b\": }", "{\"a\":null,\"b\":null}"},
        {"{\"a\": 4,142, \"b\": [4,142]}", "{\"a\":null,\"b\":[4,142]}"},
        {"{,\"a\": [1,,2,],, \"b\": 2,}", "{\"a\":[1,2],\"b\":2}"},
        {"{\"a\": \"x\", b\": 2, \"c: 3}", "{\"a\":\"x\",\"b\":2,\"c\":3}"},
        {"{\"a\": 1 \"b\": 2}", "{\"a\":1,\"b\":2}"},
        {"{\"a\": [1, 2, \"b\": 3}", "{\"a\":[1,2],\"b\":3}"},
        {"{\"a\": \"f(\"x\", \"y\")\", \"b\": 2}", "{\"a\":\"f(\\\"x\\\", \\\"y\\\")\",\"b\":2}"},
        {"{\"a\": \"5\" disk\"}", "{\"a\":\"5\\\" disk\"}"},
        {"{\"a\": \"x\"} y\", \"b\": 2}", "{\"a\":\"x\\\"} y\",\"b\":2}"},
        {"{\"a\": \"t\\nn\\utils\"}", "{\"a\":\"t\\\\nn\\\\utils\"}"},
        {"{\"a\": \"C:\\\", \"b\": 2}", "{\"a\":\"C:\\\\\",\"b\":2}"},
        {"{\"a\": \"two\nlines\x01\xff\"}", "{\"a\":\"two\\nlines\\u0001\xff\"}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_record(str_of(cases[i][0]), cases[i][1]);
}

TEST(a_record_beyond_mending_is_lost_alone)
{
    static const char *const cases[] = {
        "{\"a\": 2",
        "{\"a\": \"cut",
        "{\"a\": {\"b\": 2}",
        "WARNING: log text [rank 0]",
        "\"a\": {\"b\": [1]}}",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_record(str_of(cases[i]), NULL);
}

TEST(a_hole_of_zeros_does_not_join_two_halves_into_a_record)
{
    struct strbuf text = {0};
    strbuf_add_cstr(&text, "{\"a\": \"first");
    for (int i = 0; i < 512; i++)
        strbuf_add_char(&text, '\0');
    strbuf_add_cstr(&text, "second\", \"b\": 2}");
    check_record(strbuf_str(&text), NULL);
    strbuf_free(&text);
}

static void repeat(struct strbuf *out, const char *piece, size_t count)
{
    while (count-- > 0)
        strbuf_add_cstr(out, piece);
}

TEST(a_record_longer_than_a_scan_is_read)
{
    struct strbuf text = {0};
    strbuf_add_cstr(&text, "{\"a\":\"");
    repeat(&text, "0123456789", 30000);
    strbuf_add_cstr(&text, "\"}");
    check_record(strbuf_str(&text), text.ptr);
    strbuf_free(&text);
}

TEST(values_that_are_not_taken_are_skipped_at_any_size)
{
    struct strbuf text = {0};
    strbuf_add_cstr(&text, "{\"log\": \"");
    repeat(&text, "line \\\"}\\n", 1000000);
    strbuf_add_cstr(&text, "\", \"frames\": {");
    repeat(&text, "\"7\": {\"name\": [\"f\"]}, ", 10000);
    strbuf_add_cstr(&text, "\"8\": null}, \"rank\": \"3.0\"}");

    struct error err = {0};
    struct source *source = source_from_memory("in", strbuf_str(&text), &err);
    struct json *json = json_open(source, 2, &err);
    int64_t rank = NA;
    assert_true(json_enter(json, JSON_OBJECT));
    for (struct str key; json_next_key(json, &key);)
        if (str_is(key, "rank"))
            rank = json_int(json_take(json));
    assert_false(json_close(json).cut);
    assert_int_equal(rank, 3);
    assert_int_equal(err.status, STATUS_OK);
    source_close(source);
    strbuf_free(&text);
}

TEST(numbers_keep_every_digit)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {
        {"1767312045180706.001", 1767312045180706001},
        {"4.142", 4142},
        {"4.1", 4100},
        {"4142", 4142000},
        {"0.0004999", 0},
        {"4.14199999999", 4142},
        {"-1.250", -1250},
        {"1e-3", 1},
        {".125", 125},
        {"4.1x2", NA},
        {"", NA},
        {"99999999999999999.999", NA},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct json_value value = {.text = str_of(cases[i].text)};
        assert_int_equal(json_fixed(&value, 3), cases[i].ns);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_inside_a_record_are_mended),
        cmocka_unit_test(a_record_beyond_mending_is_lost_alone),
        cmocka_unit_test(a_hole_of_zeros_does_not_join_two_halves_into_a_record),
        cmocka_unit_test(a_record_longer_than_a_scan_is_read),
        cmocka_unit_test(values_that_are_not_taken_are_skipped_at_any_size),
        cmocka_unit_test(numbers_keep_every_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
