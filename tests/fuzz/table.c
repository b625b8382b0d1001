/* The reader of TSV and CSV, on our tables and on other programs'. */
#include "base/utf8.h"
#include "fuzz.h"
#include "table/reader.h"

static void read_cell(struct table *table, int column)
{
    struct str text = table_text(table, column);
    int64_t number;
    REQUIRE(utf8_is_valid(text));
    REQUIRE(!text.len || !memchr(text.ptr, '\0', text.len));
    table_text_id(table, column);
    if (str_ends(table_column_name(table, column), "_us"))
        table_ns(table, column);
    else if (str_starts(table_column_name(table, column), "pct_"))
        table_double(table, column);
    else if (str_is(table_column_name(table, column), "count"))
        table_int(table, column);
    else
        number_parse_fixed(table_number_text(table, column), 3, &number);
}

static void read_table(struct str input, bool is_foreign)
{
    struct error err = {0};
    struct source *source = source_from_memory("input", input, &err);
    struct table *table = NULL;
    if (source && is_foreign)
        table = table_from_foreign(source, (const char *const[]){"kernel_name", NULL}, &err);
    else if (source)
        table = table_from_source(source, ~0U, &err);
    while (table && table_next(table))
        for (int column = 0; column < table_width(table); column++)
            read_cell(table, column);
    fuzz_check_outcome(table_close(table), &err);
    source_close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    read_table(fuzz_text(bytes, count), false);
    read_table(fuzz_text(bytes, count), true);
    return 0;
}
