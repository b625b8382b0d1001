/* The limits of a workbook that are too large to reach from a shell test. */
#include "unit.h"

#include <unistd.h>

#include "io/spool.h"
#include "render/workbook/book.h"
#include "render/workbook/workbook.h"

#if HAVE_XLSXWRITER

/* The bytes of a workbook of one run with that many kernels. The caller frees them. */
static struct strbuf make_book(unsigned kernels, size_t rows_per_sheet)
{
    struct error err = {0};
    struct strbuf table = {0}, book = {0};
    strbuf_add_cstr(&table, "cycle\tindex\tcount\tavg_duration_us\ttotal_us\tkernel_name\n");
    for (unsigned i = 0; i < kernels; i++)
        strbuf_printf(&table, "1\t%u\t2\t%u\t%u\tk%u\n", i, i + 1, 2 * i + 2, i);
    int in = spool_open_file(&err), out = spool_open_file(&err);
    assert_true(spool_write_file(in, strbuf_str(&table), &err));
    strbuf_free(&table);

    char input[32], output[32];
    snprintf(input, sizeof input, "/dev/fd/%d", in);
    snprintf(output, sizeof output, "/dev/fd/%d", out);
    assert_int_equal(lseek(in, 0, SEEK_SET), 0);
    struct workbook_options options = {
        .output = output, .analysis.gate = GATE_DEFAULTS, .rows_per_sheet = rows_per_sheet};
    assert_true(workbook_make(input, &options, &err));
    enum { ROOM = 1 << 20 };
    ssize_t size = pread(out, strbuf_reserve(&book, ROOM), ROOM, 0);
    assert_true(size > 0);
    strbuf_set_len(&book, (size_t)size);
    close(in);
    close(out);
    return book;
}

TEST(rows_past_the_limit_go_on_to_further_sheets)
{
    /* A sheet of 12 rows has room for 10 kernels, and the summary is sheet 1. */
    struct strbuf full = make_book(20, 12), over = make_book(21, 12);
    assert_true(str_has(strbuf_str(&full), "worksheets/sheet3.xml"));
    assert_false(str_has(strbuf_str(&full), "worksheets/sheet4.xml"));
    assert_true(str_has(strbuf_str(&over), "worksheets/sheet4.xml"));
    strbuf_free(&full);
    strbuf_free(&over);
}

TEST(an_archive_that_is_cut_anywhere_is_not_whole)
{
    struct strbuf book = make_book(2, 0);
    assert_true(book_is_whole(strbuf_str(&book)));
    for (size_t len = 0; len < book.len; len += 13)
        assert_false(book_is_whole(str_slice(strbuf_str(&book), 0, len)));
    strbuf_free(&book);
}

#else

TEST(without_the_library_it_names_the_package)
{
    struct error err = {0};
    assert_false(workbook_make("-", &(struct workbook_options){0}, &err));
    assert_true(str_has(str_of(err.text), "libxlsxwriter-dev"));
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#if HAVE_XLSXWRITER
        cmocka_unit_test(rows_past_the_limit_go_on_to_further_sheets),
        cmocka_unit_test(an_archive_that_is_cut_anywhere_is_not_whole),
#else
        cmocka_unit_test(without_the_library_it_names_the_package),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
