/* Text, numbers, hashing and sorting. */
#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/idmap.h"
#include "base/majority.h"
#include "base/number.h"
#include "base/pattern.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "unit.h"

static int64_t ns_of(const char *microseconds)
{
    int64_t ns = NA;
    number_parse_fixed(str_of(microseconds), 3, &ns);
    return ns;
}

TEST(times_keep_every_digit)
{
    assert_int_equal(ns_of("1712345678901234.567"), 1712345678901234567);
    assert_int_equal(ns_of("9223372036854775.807"), INT64_MAX);
    assert_int_equal(ns_of("-0.001"), -1);
    assert_int_equal(ns_of("10."), 10000);
    assert_int_equal(ns_of("1.5e3"), 1500000);
    assert_int_equal(ns_of("25E-3"), 25);
}

TEST(times_round_to_the_nearest_nanosecond)
{
    assert_int_equal(ns_of("2.2999999998"), 2300);
    assert_int_equal(ns_of("0.0005"), 1);
    assert_int_equal(ns_of("0.00049"), 0);
    assert_int_equal(ns_of("9e-9999999999"), 0);
}

TEST(what_is_no_number_or_too_large_is_refused)
{
    static const char *const bad[] = {
        "",     "-",   ".",   "1e",  "1 ",  " 1",    "1,5",
        "0x10", "nan", "inf", "1..", "--1", "1e999", "1e99999999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        int64_t whole;
        double real;
        assert_int_equal(ns_of(bad[i]), NA);
        assert_false(number_parse_int(str_of(bad[i]), &whole));
        assert_false(number_parse_double(str_of(bad[i]), &real));
    }
    assert_int_equal(ns_of("9223372036854775.808"), NA);
    assert_int_equal(ns_of("-9223372036854775.808"), NA);
}

static bool formats_as_printf_and_reads_back(struct random *random, uint32_t bits)
{
    int64_t magnitude = (int64_t)(random_next(random) >> (64 - bits)), back;
    int64_t value = random_below(random, 2) ? magnitude : -magnitude;
    int decimals = (int)random_below(random, 9);
    int64_t unit = (int64_t)pow(10, decimals);
    char ours[NUMBER_MAX_LEN], wanted[48];
    struct str text = {ours, number_format(ours, value, decimals)};
    snprintf(wanted, sizeof wanted, "%s%" PRId64 "%s%.*" PRId64, value < 0 ? "-" : "",
             magnitude / unit, decimals ? "." : "", decimals, magnitude % unit);
    if (decimals == 0 && (!number_parse_int(text, &back) || back != value))
        return false;
    bool is_right = str_is(text, wanted);
    while (decimals > 0 && ours[text.len - 1] == '0')
        text.len--;
    return is_right && number_parse_fixed(text, decimals, &back) && back == value;
}

TEST(every_time_survives_writing_and_reading)
{
    check_property(formats_as_printf_and_reads_back, 50000, 63);
}

TEST(the_majority_wins_in_any_order)
{
    struct majority majority = {0};
    assert_int_equal(majority_leader(majority), NO_ID);
    majority_add(&majority, 7, 2);
    majority_add(&majority, 0, 3);
    majority_add(&majority, 7, 2);
    assert_int_equal(majority_leader(majority), 7);
}

TEST(distance_counts_edits)
{
    assert_int_equal(str_distance(STR("kitten"), STR("Sitting")), 3);
    assert_int_equal(str_distance(STR(""), STR("abc")), 3);
    assert_int_equal(str_distance_within(STR("atention"), STR("paged_attention_v2")), 1);
}

TEST(mending_replaces_what_is_not_utf8)
{
    struct strbuf out = {0};
    utf8_add_mended(&out, STR("µ\xc0\x80 \xed\xa0\x80 \0 \xe2\x82"));
    assert_str(strbuf_str(&out), "µ\uFFFD\uFFFD \uFFFD\uFFFD\uFFFD \uFFFD \uFFFD\uFFFD");
    strbuf_free(&out);
    assert_str(utf8_clip(STR("a€b"), 3), "a");
}

TEST(every_code_point_is_written_as_it_is_read)
{
    struct strbuf out = {0};
    for (uint32_t code = 1; code <= 0x10FFFF; code += code == 0xD7FF ? 0x801 : 1) {
        uint32_t back = 0;
        strbuf_set_len(&out, 0);
        utf8_add_code(&out, code);
        assert_true(utf8_decode(strbuf_str(&out), &back) == out.len && back == code);
    }
    strbuf_free(&out);
}

TEST(a_message_is_one_line_without_terminal_escapes)
{
    struct error err = {0};
    error_set(&err, "%s: bad", "a\x1b[2J\nb");
    error_set(&err, "a later failure");
    assert_string_equal(err.text, "a\\x1b[2J\\nb: bad");
}

TEST(an_error_replaces_a_negative_answer)
{
    struct error err = {0};
    error_negative(&err, "nothing matched");
    error_set(&err, "the disk is full");
    assert_int_equal(err.status, STATUS_ERROR);
    assert_string_equal(err.text, "the disk is full");
}

TEST(notes_that_do_not_fit_are_announced)
{
    struct error err = {0};
    for (int i = 0; i < 2000; i++)
        error_note(&err, "note %d", i);
    assert_true(str_starts(str_of(err.notes), "note 0\nnote 1\n"));
    assert_true(str_ends(str_of(err.notes), "\nfurther notes were left out\n"));
}

TEST(a_perl_digit_class_is_refused_with_the_way_out)
{
    struct error err = {0};
    assert_null(pattern_compile("bs=\\d+", "--split-by", &err));
    assert_non_null(strstr(err.text, "write [0-9]"));
}

static bool numbers_by_first_sight(struct random *random, uint32_t size)
{
    struct intern set = {0};
    struct idmap map = {0};
    uint32_t *id_plus_one = NEW(uint32_t, size), seen = 0;
    bool holds = true;
    for (uint32_t i = 0; i < 3 * size; i++) {
        uint32_t key = random_below(random, size);
        char text[16];
        snprintf(text, sizeof text, "k%u", key);
        holds &= intern_find(&set, str_of(text)) == id_plus_one[key] - 1;
        holds &= idmap_get(&map, (uint64_t)key << 40) == id_plus_one[key] - 1;
        if (!id_plus_one[key])
            id_plus_one[key] = ++seen;
        holds &= intern_add(&set, str_of(text)) == id_plus_one[key] - 1;
        holds &= idmap_number(&map, (uint64_t)key << 40) == id_plus_one[key] - 1;
        holds &= strcmp(intern_text(&set, id_plus_one[key] - 1).ptr, text) == 0;
    }
    free(id_plus_one);
    intern_free(&set);
    idmap_free(&map);
    return holds;
}

TEST(ids_count_in_order_of_first_sight)
{
    check_property(numbers_by_first_sight, 30, 3000);
}

static int ascending(const void *a, const void *b)
{
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static bool sorts_as_qsort(struct random *random, uint32_t size)
{
    int64_t *ours = NEW(int64_t, size), *wanted = NEW(int64_t, size);
    int64_t divisor = INT64_C(1) << random_below(random, 63);
    for (uint32_t i = 0; i < size; i++)
        ours[i] = wanted[i] = (int64_t)random_next(random) / divisor;
    sort_int64(ours, size);
    qsort(wanted, size, sizeof *wanted, ascending);
    bool holds = memcmp(ours, wanted, size * sizeof *ours) == 0;
    free(ours);
    free(wanted);
    return holds;
}

TEST(the_radix_sort_agrees_with_qsort)
{
    check_property(sorts_as_qsort, 300, 600);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_keep_every_digit),
        cmocka_unit_test(times_round_to_the_nearest_nanosecond),
        cmocka_unit_test(what_is_no_number_or_too_large_is_refused),
        cmocka_unit_test(every_time_survives_writing_and_reading),
        cmocka_unit_test(the_majority_wins_in_any_order),
        cmocka_unit_test(distance_counts_edits),
        cmocka_unit_test(mending_replaces_what_is_not_utf8),
        cmocka_unit_test(every_code_point_is_written_as_it_is_read),
        cmocka_unit_test(a_message_is_one_line_without_terminal_escapes),
        cmocka_unit_test(an_error_replaces_a_negative_answer),
        cmocka_unit_test(notes_that_do_not_fit_are_announced),
        cmocka_unit_test(a_perl_digit_class_is_refused_with_the_way_out),
        cmocka_unit_test(ids_count_in_order_of_first_sight),
        cmocka_unit_test(the_radix_sort_agrees_with_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
