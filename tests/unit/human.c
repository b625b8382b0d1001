/* Numbers for people, and users' text inside other languages. */
#include "unit.h"
#include "json/output.h"

#include "base/escape.h"
#include "base/human.h"

#define assert_human(got, wanted) assert_string_equal((got).text, wanted)

TEST(a_time_has_three_digits_also_where_it_rounds_up)
{
    assert_human(human_time(0), "0 ns");
    assert_human(human_time(1234), "1.23 µs");
    assert_human(human_time(9996), "10.0 µs");
    assert_human(human_time(999600), "1.00 ms");
    assert_human(human_time(-45.6e6), "-45.6 ms");
    assert_human(human_time(7200e9), "7,200 s");
    assert_human(human_time(NAN), "NA");
}

TEST(digits_are_grouped_and_zero_has_no_sign)
{
    assert_human(human_number(1234567.891, 2, true), "+1,234,567.89");
    assert_human(human_number(-999.96, 1, false), "-1,000.0");
    assert_human(human_number(-0.004, 2, true), "0.00");
    assert_human(human_number(1e300, 2, false), "1.00e+300");
    assert_human(human_percent(0.64, true), "+0.6%");
    assert_human(human_percent(9.96, false), "10%");
    assert_human(human_count(1, "step", "steps"), "1 step");
    assert_human(human_count(1383, "step", "steps"), "1,383 steps");
}

TEST(json_holds_no_tag_and_no_broken_character)
{
    struct strbuf out = {0};
    json_add_string(&out, STR("\"\\</b>\n\xFF\0é"));
    assert_str(strbuf_str(&out), "\"\\\"\\\\\\u003c/b>\\n\uFFFD\\u0000é\"");
    strbuf_free(&out);
}

TEST(xml_holds_only_what_its_parsers_take)
{
    struct strbuf out = {0};
    escape_xml(&out, STR("<a b='\"'>&\x01\xEF\xBF\xBF"));
    assert_str(strbuf_str(&out), "&lt;a b=&#39;&quot;&#39;&gt;&amp;\\x01&#xFFFD;");
    strbuf_free(&out);
}

TEST(a_code_span_has_a_longer_fence_than_any_inside)
{
    struct strbuf out = {0};
    escape_markdown_code(&out, STR("``a|b"), true);
    escape_markdown_code(&out, STR(""), true);
    strbuf_add_char(&out, ' ');
    escape_markdown_code(&out, STR("a|b"), false);
    assert_str(strbuf_str(&out), "``` ``a\\|b ``` `a|b`");
    strbuf_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_has_three_digits_also_where_it_rounds_up),
        cmocka_unit_test(digits_are_grouped_and_zero_has_no_sign),
        cmocka_unit_test(json_holds_no_tag_and_no_broken_character),
        cmocka_unit_test(xml_holds_only_what_its_parsers_take),
        cmocka_unit_test(a_code_span_has_a_longer_fence_than_any_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
