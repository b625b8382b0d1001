/* The table reader and writer. */
#include "base/mem.h"
#include "table/reader.h"
#include "table/writer.h"
#include "unit.h"

struct reading {
    struct error err;
    struct strbuf rows; /* "nanoseconds:name;" for each */
};

static void read_table(struct reading *reading, struct str text)
{
    *reading = (struct reading){0};
    struct source *source = source_from_memory("t", text, &reading->err);
    struct table *table = source ? table_from_source(source, TABLE_LAUNCHES, &reading->err) : NULL;
    if (table) {
        int duration = table_require(table, "duration_us"), name = table_find(table, "kernel_name");
        while (table_next(table))
            strbuf_printf(&reading->rows, "%lld:%.*s;", (long long)table_ns(table, duration),
                          STR_ARG(table_text(table, name)));
    }
    table_close(table);
    source_close(source);
}

static void assert_reads(const char *text, const char *rows)
{
    struct reading reading;
    read_table(&reading, str_of(text));
    assert_string_equal(reading.err.text, "");
    assert_str(strbuf_str(&reading.rows), rows);
    strbuf_free(&reading.rows);
}

static void assert_refused(const char *text, const char *message)
{
    struct reading reading;
    read_table(&reading, str_of(text));
    strbuf_free(&reading.rows);
    assert_int_equal(reading.err.status, STATUS_ERROR);
    assert_str(str_slice(str_of(reading.err.text), 0, strlen(message)), message);
}

#define HEADER "duration_us\tkernel_name\n"
#define BOM "\xef\xbb\xbf"

TEST(shell_work_changes_nothing)
{
    const char *rows = "1500:a;2000:b;";
    assert_reads(HEADER "1.500\ta\n2\tb\n", rows);
    assert_reads("1.500\ta\n2\tb\n" HEADER, rows);
    assert_reads("1.500\ta\n" HEADER "2\tb", rows);
    assert_reads(HEADER "1.500\ta\n" HEADER "2\tb\n", rows);
    assert_reads(BOM HEADER "1.500\ta\n" BOM HEADER "2\tb\n", rows);
    assert_reads("kernel_name\tmine\tduration_us\na\tx\t1.5\nb\ty\t2\n", rows);
    assert_reads("0\t0\tNA\tNA\t0\t7\tNA\t0.000\t1.500\tNA\tNA\tNA\ta\n", "1500:a;");
}

TEST(a_spreadsheet_changes_nothing)
{
    const char *rows = "1500:f<a, \"b\">;";
    assert_reads("duration_us\tkernel_name\r\n1.5\t\"f<a, \"\"b\"\">\"\r\n\t\r\n", rows);
    assert_reads("duration_us\tkernel_name\r1.5\tf<a, \"b\">\r", rows);
    assert_reads("Duration_us,Kernel Name ,\n1.5,\"f<a, \"\"b\"\">\",\n,,\n", rows);
    assert_reads("sep=;\nduration_us;kernel_name\n1,500;\"f<a, \"\"b\"\">\"\n", rows);
    assert_reads("My run\n\n\"duration_us\"\t\"kernel_name\"\n\"1.5\"\t\"f<a, \"\"b\"\">\"\n",
                 rows);
    assert_reads(HEADER "1\t\xb5s \x80\n", "1000:\uFFFDs \uFFFD;");
    assert_reads(HEADER "1\ta\r2\tb\r\n3\tc\n", "1000:a;2000:b;3000:c;");
    assert_reads(HEADER "1\tvoid\u00a0f()\n", "1000:void f();");
    assert_reads("duration_us,kernel_name\r1,\"two\nlines\"\r", "1000:two\nlines;");
    assert_reads("duration_us,kernel_name\n1,\"two\nlines\"\n", "1000:two\nlines;");
}

TEST(other_numbers_tell_the_decimal_mark)
{
    assert_reads(HEADER "1,234\ta\n0,5\tb\n", "1234:a;500:b;");
    assert_reads(HEADER "1,234\ta\n0.5\tb\n", "1234000:a;500:b;");
    assert_reads(HEADER "1.234,5\ta\n1\u00a0234,5\tb\n", "1234500:a;1234500:b;");
    assert_reads(HEADER "1,234,567.5\ta\n", "1234567500:a;");
}

TEST(a_number_with_two_readings_is_refused)
{
    assert_refused(HEADER "1,234\ta\n", "t:2: duration_us is \"1,234\", which may be a fraction");
    assert_refused(HEADER "0,5\ta\n1.234\tb\n", "t:3: duration_us is \"1.234\", which may be");
    assert_refused(HEADER "1.71235E+15\ta\n",
                   "t:2: duration_us is \"1.71235E+15\", which a spread");
}

TEST(damage_is_refused_with_its_line)
{
    assert_refused(HEADER "1\ta\n2", "t:3: the last row has 1 of 2 fields");
    assert_refused(HEADER "1\ta\tb\n", "t:2: 3 fields where the table has 2");
    assert_refused("1\ta\n" HEADER "fast\tb\n", "t:3: duration_us is \"fast\", not a number");
    assert_refused(HEADER "1\ta\nkernel_name\tduration_us\n", "t:3: a second header");
    assert_refused("duration_us,kernel_name\n1,\"a\n2,b\n", "t:2: a quote is never closed");
    assert_refused("duration_us\tkernel_name\tduration_us\n", "t:1: two columns are named");
    assert_refused(HEADER "1\ta\r\n2\tb\r1\xa0"
                          "234,5\tc\n",
                   "t:4: duration_us is \"1\uFFFD234,5\", which has a byte that is not UTF-8");
    assert_refused("1\ta\n", "t:1: no header");
    assert_refused("{\"traceEvents\": []}", "t:1: this looks like a trace");
    assert_refused("count\ttotal_us\tkernel_name\n",
                   "t:1: this is a stats table; give it a launch");
}

static void draw_name(struct random *random, uint32_t size, struct strbuf *name)
{
    static const char *const pieces[] = {"a",    "\t",     "\n", "\r", "\\", "\\t", "\\x41",
                                         "\"",   "\"",     " ",  " ",  ",",  ";",   "0,8",
                                         "\x1b", "\u00a0", BOM,  "µ",  "😀"};
    strbuf_set_len(name, 0);
    for (uint32_t i = 1 + random_below(random, size); i > 0; i--)
        strbuf_add_cstr(name, pieces[random_below(random, COUNT_OF(pieces))]);
}

/* The larger sizes cross the reader's buffers, and spill the rows above a late header to disk. */
static bool reads_what_was_written(struct random *random, uint32_t size)
{
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    struct tsv tsv = tsv_start(out);
    struct strbuf name = {0}, wanted = {0};
    uint32_t header_at = random_below(random, 2) ? 0 : random_below(random, size);
    bool is_name_first = header_at == 0 && random_below(random, 2);
    for (uint32_t i = 0; i < size; i++) {
        if (i == header_at) {
            tsv_names(&tsv, is_name_first ? "kernel_name duration_us" : "duration_us kernel_name");
            tsv_end_row(&tsv);
        }
        draw_name(random, random_below(random, 4) ? 4 : 4 * size, &name);
        if (is_name_first)
            tsv_text(&tsv, strbuf_str(&name));
        tsv_ns(&tsv, i);
        if (!is_name_first)
            tsv_text(&tsv, strbuf_str(&name));
        tsv_end_row(&tsv);
        strbuf_printf(&wanted, "%u:%s;", i, name.ptr);
    }
    struct reading reading = {0};
    bool holds = tsv_finish(&tsv, &reading.err);
    fclose(out);
    read_table(&reading, (struct str){text, len});
    holds &= !reading.err.status && str_equal(strbuf_str(&reading.rows), strbuf_str(&wanted));
    strbuf_free(&reading.rows);
    strbuf_free(&name);
    strbuf_free(&wanted);
    free(text);
    return holds;
}

TEST(any_name_survives_writing_and_reading)
{
    check_property(reads_what_was_written, 200, 20);
    check_property(reads_what_was_written, 8, 1800);
}

/* Rows of 8 or 16 bytes often end where a block does. */
static bool refuses_what_is_unfinished(struct random *random, uint32_t size)
{
    char *text = NULL;
    size_t len = 0, len_seen = 0, refusals = 0, flushes = 0;
    FILE *out = open_memstream(&text, &len);
    struct tsv tsv = tsv_start(out);
    tsv_names(&tsv, "duration_us kernel_name");
    tsv_end_row(&tsv);
    for (uint32_t i = 0; i < 20000 + size; i++) {
        tsv_ns(&tsv, 1500);
        tsv_cstr(&tsv, random_below(random, 2) ? "a" : "ninebytes");
        tsv_end_row(&tsv);
        if (len == len_seen)
            continue;
        struct reading reading;
        read_table(&reading, (struct str){text, len_seen = len});
        flushes++;
        refusals += strstr(reading.err.text, "cut short") != NULL;
        strbuf_free(&reading.rows);
    }
    struct error err = {0};
    bool holds = tsv_finish(&tsv, &err) && flushes > 0 && refusals == flushes;
    fclose(out);
    free(text);
    return holds;
}

TEST(a_table_is_refused_until_its_writer_has_finished)
{
    check_property(refuses_what_is_unfinished, 5, 1000);
}

/* Rows as our writer makes them take a shorter way, and those that end in CRLF never do. */
static bool reads_as_with_crlf(struct random *random, uint32_t size)
{
    static const char *const oddities[] = {" ", "  ", "\"", "\\t", "\x01", "\u00a0", "é", "\t"};
    struct strbuf texts[2] = {{0}};
    struct reading readings[2];
    for (int crlf = 0; crlf < 2; crlf++) {
        struct random same = *random;
        strbuf_printf(&texts[crlf], "mine\tduration_us\tkernel_name%s", crlf ? "\r\n" : "\n");
        for (int cell = 0; cell < 3 * 8; cell++) {
            const char *before = oddities[random_below(&same, COUNT_OF(oddities) - 1)];
            const char *after = oddities[random_below(&same, COUNT_OF(oddities))];
            bool is_name = cell % 3 == 2;
            int width = cell % 3 == 1 ? 1 : (int)random_below(&same, size);
            uint32_t odd = cell % 3 == 1 ? 2 : random_below(&same, 8);
            strbuf_printf(&texts[crlf], "%s%.*d%s%s", odd == 0 ? before : "", width, cell % 3 == 1,
                          odd == 1 && is_name ? after : "",
                          !is_name ? "\t" : (crlf ? "\r\n" : "\n"));
        }
        read_table(&readings[crlf], strbuf_str(&texts[crlf]));
    }
    bool same = readings[0].rows.len > 0 &&
                str_equal(strbuf_str(&readings[0].rows), strbuf_str(&readings[1].rows)) &&
                strcmp(readings[0].err.text, readings[1].err.text) == 0;
    for (int crlf = 0; crlf < 2; crlf++) {
        strbuf_free(&texts[crlf]);
        strbuf_free(&readings[crlf].rows);
    }
    return same;
}

TEST(the_short_way_through_a_row_gives_the_same_cells)
{
    check_property(reads_as_with_crlf, 3000, 300);
}

TEST(the_writer_gives_no_nan_and_no_negative_zero)
{
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    struct error err = {0};
    struct tsv tsv = tsv_start(out);
    tsv_double(&tsv, NAN, 2);
    tsv_double(&tsv, -0.001, 2);
    tsv_significant(&tsv, 0.000012345, 3);
    tsv_ns(&tsv, NA);
    tsv_text(&tsv, STR(""));
    tsv_text(&tsv, STR("a\xff\t"));
    tsv_end_row(&tsv);
    assert_true(tsv_finish(&tsv, &err));
    fclose(out);
    assert_string_equal(text, "NA\t0.00\t1.23e-05\tNA\tNA\ta\uFFFD\\t\n");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shell_work_changes_nothing),
        cmocka_unit_test(a_spreadsheet_changes_nothing),
        cmocka_unit_test(other_numbers_tell_the_decimal_mark),
        cmocka_unit_test(a_number_with_two_readings_is_refused),
        cmocka_unit_test(damage_is_refused_with_its_line),
        cmocka_unit_test(any_name_survives_writing_and_reading),
        cmocka_unit_test(a_table_is_refused_until_its_writer_has_finished),
        cmocka_unit_test(the_short_way_through_a_row_gives_the_same_cells),
        cmocka_unit_test(the_writer_gives_no_nan_and_no_negative_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
