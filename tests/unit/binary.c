/* Binary rows: who gets them, and that they read as their text does. */
#include <sys/wait.h>
#include <unistd.h>

#include "io/channel.h"
#include "table/reader.h"
#include "table/writer.h"
#include "unit.h"

enum { ROWS = 3000, WIDTH = 4 }; /* about twice as many as are always text */

static const char *const texts[] = {
    "",
    "NA",
    " spaced ",
    "\"quoted\"",
    "tab\there",
    "back\\slash",
    "caf\xc3\xa9",
    "bad\xff",
    "12",
    "a name that is long enough to fill the table",
};

static int64_t draw_number(struct random *random)
{
    static const int64_t numbers[] = {NA, 0, 1, -1, 1500, INT64_MAX, INT64_MIN + 1};
    return PICK(random, numbers);
}

/* One row in fifty is written as text, and new texts keep coming. */
static void write_table(FILE *out, size_t filler_bytes)
{
    struct random random = {1};
    struct error err = {0};
    struct tsv tsv = tsv_start(out);
    tsv_names(&tsv, "dispatch start_us range kernel_name");
    tsv_end_row(&tsv);
    for (int row = 0; row < ROWS; row++) {
        char range[32];
        snprintf(range, sizeof range, "step %d", row / 100);
        if (row % 50 == 0) {
            tsv_names(&tsv, "7 0.500 NA plain");
            tsv_end_row(&tsv);
        }
        if (row == ROWS - 10 && filler_bytes) {
            char *filler = memset(mem_alloc(filler_bytes, 1), 'x', filler_bytes);
            tsv_keep_text(&tsv, (struct str){filler, filler_bytes});
            free(filler);
        }
        tsv_set(&tsv, 0, typed_int(draw_number(&random)));
        tsv_set(&tsv, 1, typed_time(draw_number(&random)));
        tsv_set(&tsv, 2, typed_text(tsv_keep_text(&tsv, str_of(range))));
        tsv_set(&tsv, 3, typed_text(tsv_keep_text(&tsv, str_of(PICK(&random, texts)))));
        tsv_end_typed_row(&tsv, WIDTH);
    }
    assert_true(tsv_finish(&tsv, &err));
}

/* A lock shows only to other processes, so a child holds it. The caller frees the result. */
static struct strbuf written_for(bool accepts_binary, size_t filler_bytes)
{
    FILE *file = tmpfile();
    int ready[2] = {-1, -1}, done[2] = {-1, -1};
    char byte;
    assert_true(file && pipe(ready) == 0 && pipe(done) == 0);
    pid_t reader = fork();
    if (reader == 0) {
        if (accepts_binary)
            channel_accept_binary(fileno(file));
        close(ready[1]);
        close(done[1]);
        _exit((int)read(done[0], &byte, 1));
    }
    close(ready[1]);
    assert_int_equal(read(ready[0], &byte, 1), 0);
    write_table(file, filler_bytes);
    close(done[1]);
    waitpid(reader, NULL, 0);
    close(ready[0]);
    close(done[0]);

    struct strbuf bytes = {0};
    size_t len = (size_t)ftell(file);
    assert_int_equal(pread(fileno(file), strbuf_reserve(&bytes, len), len, 0), len);
    strbuf_set_len(&bytes, len);
    fclose(file);
    return bytes;
}

/* Appends all that the reader says of each row. */
static bool read_table(struct str bytes, struct strbuf *seen, struct error *err)
{
    struct source *source = source_from_memory("t", bytes, err);
    struct table *table = table_from_source(source, TABLE_LAUNCHES, err);
    while (table && table_next(table)) {
        strbuf_printf(seen, "%d %lld %lld %g", (int)table_line(table),
                      (long long)table_int(table, 0), (long long)table_ns(table, 1),
                      table_double(table, 0));
        for (int column = -1; column <= WIDTH; column++) {
            struct str kept = intern_text(table_texts(table), table_text_id(table, column));
            struct str text = table_text(table, column);
            strbuf_printf(seen, "|%.*s|%.*s|%d", STR_ARG(text), STR_ARG(kept),
                          table_is_na(table, column));
        }
    }
    bool ok = table_close(table);
    source_close(source);
    return ok;
}

static void assert_read_alike(struct str a, struct str b)
{
    struct strbuf from_a = {0}, from_b = {0};
    struct error err = {0};
    assert_true(read_table(a, &from_a, &err));
    assert_true(read_table(b, &from_b, &err));
    assert_true(from_a.len > a.len);
    assert_true(str_equal(strbuf_str(&from_a), strbuf_str(&from_b)));
    strbuf_free(&from_a);
    strbuf_free(&from_b);
}

TEST(only_a_reader_that_asks_gets_binary_rows_and_they_read_as_text_does)
{
    struct strbuf text = written_for(false, 0), binary = written_for(true, 0);
    assert_false(str_has(strbuf_str(&text), BINARY_START));
    assert_in_range(str_find(strbuf_str(&binary), BINARY_START), 1 << 16, 1 << 17);
    assert_read_alike(strbuf_str(&text), strbuf_str(&binary));
    strbuf_free(&text);
    strbuf_free(&binary);
}

TEST(tables_in_either_form_may_follow_each_other)
{
    struct strbuf text = written_for(false, 0), binary = written_for(true, 0);
    struct strbuf all_text = {0}, mixed = {0};
    for (int i = 0; i < 4; i++) {
        strbuf_add(&all_text, strbuf_str(&text));
        strbuf_add(&mixed, strbuf_str(i == 2 ? &text : &binary));
    }
    assert_read_alike(strbuf_str(&all_text), strbuf_str(&mixed));
    strbuf_free(&text);
    strbuf_free(&binary);
    strbuf_free(&all_text);
    strbuf_free(&mixed);
}

TEST(once_the_texts_are_too_many_to_hold_the_rows_go_as_text)
{
    struct strbuf text = written_for(false, 0), binary = written_for(true, 17 << 20);
    assert_true(str_has(strbuf_str(&binary), BINARY_START));
    assert_in_range(binary.len, 1, 1 << 20);
    assert_read_alike(strbuf_str(&text), strbuf_str(&binary));
    strbuf_free(&text);
    strbuf_free(&binary);
}

#define SMALL "duration_us\tkernel_name\n1\ta\n" BINARY_START

static void add_row(struct strbuf *out, struct cell_change first, struct cell_change second)
{
    strbuf_add(out, STR("\375\2"));
    strbuf_add(out, (struct str){(const char *)&first, sizeof first});
    strbuf_add(out, (struct str){(const char *)&second, sizeof second});
}

static struct error outcome_of(struct str bytes)
{
    struct error err = {0};
    struct source *source = source_from_memory("t", bytes, &err);
    struct table *table = table_from_source(source, TABLE_LAUNCHES, &err);
    while (table && table_next(table))
        continue;
    table_close(table);
    source_close(source);
    return err;
}

TEST(binary_rows_that_are_cut_at_any_byte_are_refused)
{
    struct strbuf bytes = {0};
    strbuf_add(&bytes, STR(SMALL "\374gemm\n"));
    add_row(&bytes, (struct cell_change){0, TYPED_TIME, 5}, (struct cell_change){1, TYPED_TEXT, 0});
    strbuf_add(&bytes, STR("2\tb\n\376"));
    assert_int_equal(outcome_of(strbuf_str(&bytes)).status, STATUS_OK);
    for (size_t len = strlen(SMALL) - strlen(BINARY_START) + 1; len < bytes.len; len++)
        assert_int_equal(outcome_of((struct str){bytes.ptr, len}).status, STATUS_ERROR);
    struct error err = outcome_of((struct str){bytes.ptr, bytes.len - 1});
    assert_true(str_starts(str_of(err.text), "t:5: the table stops before its end"));
    strbuf_free(&bytes);
}

TEST(a_change_of_no_column_type_or_text_is_refused_and_so_is_a_second_to_one_cell)
{
    static const struct cell_change faults[] = {
        {2, TYPED_INT, 0}, {1, 3, 0}, {1, TYPED_TEXT, 1}, {1, TYPED_TEXT, -1}, {0, TYPED_INT, 0},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct strbuf bytes = {0};
        strbuf_add(&bytes, STR(SMALL "\374gemm\n"));
        add_row(&bytes, (struct cell_change){0, TYPED_TIME, 5}, faults[i]);
        strbuf_add(&bytes, STR("\376"));
        struct error err = outcome_of(strbuf_str(&bytes));
        assert_true(str_starts(str_of(err.text), "t:3: this row is damaged"));
        strbuf_free(&bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_reader_that_asks_gets_binary_rows_and_they_read_as_text_does),
        cmocka_unit_test(tables_in_either_form_may_follow_each_other),
        cmocka_unit_test(once_the_texts_are_too_many_to_hold_the_rows_go_as_text),
        cmocka_unit_test(binary_rows_that_are_cut_at_any_byte_are_refused),
        cmocka_unit_test(
            a_change_of_no_column_type_or_text_is_refused_and_so_is_a_second_to_one_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
