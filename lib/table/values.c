/* The cells of the row in hand, as text and as numbers. */
#include <math.h>

#include "table/internal.h"

/* NULL unless the row is binary and has this column. */
static inline const struct typed_cell *typed_cell(const struct table *table, int column)
{
    return table->typed_row && (size_t)column < table->names.count ? &table->typed_row[column]
                                                                   : NULL;
}

static struct str text_of_typed(const struct table *table, int column)
{
    const struct typed_cell *cell = typed_cell(table, column);
    if (!cell || cell->value == (cell->type == TYPED_TEXT ? TEXT_NA : NA))
        return STR("NA");
    if (cell->type == TYPED_TEXT)
        return intern_text(&table->cell_texts, (uint32_t)cell->value);
    char *digits = table->binary->digits[column];
    return (struct str){digits,
                        number_format(digits, cell->value, cell->type == TYPED_TIME ? 3 : 0)};
}

struct str table_text(const struct table *table, int column)
{
    if (table->typed_row)
        return text_of_typed(table, column);
    return column >= 0 && (size_t)column < table->row.count ? table->row.items[column] : STR("NA");
}

struct str table_verbatim(const struct table *table, int first, int end)
{
    if (table->typed_row || !table->row.are_verbatim || first >= end ||
        (size_t)end > table->row.count)
        return (struct str){0};
    const struct str *from = &table->row.items[first], *to = &table->row.items[end - 1];
    return (struct str){from->ptr, (size_t)(to->ptr - from->ptr) + to->len};
}

const struct cell_change *table_changes(const struct table *table, size_t *count)
{
    *count = table->typed_row ? table->binary->change_count : 0;
    return table->typed_row ? table->binary->changes : NULL;
}

uint32_t table_text_id(struct table *table, int column)
{
    const struct typed_cell *cell = typed_cell(table, column);
    if (cell && cell->type == TYPED_TEXT)
        return (uint32_t)cell->value;
    return (size_t)column < table->names.count ? table_intern(table, table_text(table, column))
                                               : TEXT_NA;
}

struct intern *table_texts(struct table *table)
{
    return &table->cell_texts;
}

struct intern table_take_texts(struct table *table)
{
    struct intern texts = table->cell_texts;
    table->cell_texts = (struct intern){0};
    return texts;
}

bool table_is_na(const struct table *table, int column)
{
    static const char *const words[] = {"N/A", "#N/A", "<NA>", "NaN", "None", "null"};
    struct str cell = table_text(table, column);
    if (cell.len == 0 || str_is(cell, "NA"))
        return true;
    if (cell.len > 4 || char_is_digit(cell.ptr[0]))
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_is_nocase(cell, words[i]))
            return true;
    return false;
}

bool table_row_is_too_wide(const struct table *table)
{
    for (int column = table_width(table); column < table_row_width(table); column++)
        if (!table_is_na(table, column))
            return true;
    return false;
}

int64_t table_int_or_na(struct table *table, int column)
{
    int64_t value;
    return number_parse_fixed(table_number_text(table, column), 0, &value) ? value : NA;
}

struct str table_number_text(struct table *table, int column)
{
    struct str cell = table_text(table, column);
    int64_t plain;
    if (number_parse_int(cell, &plain) && *cell.ptr != '+')
        return cell;
    numerals_normalise(&table->numerals, cell, true, &table->number);
    return strbuf_str(&table->number);
}

static void refuse(struct table *table, int column, const char *cause)
{
    if (str_has(table_text(table, column), "\uFFFD"))
        cause = "which has a byte that is not UTF-8; save the table as UTF-8";
    table_fail(table, "%s is \"%.*s\", %s",
               column < table_width(table) ? table_column_name(table, column).ptr : "a cell",
               STR_BRIEF(table_text(table, column)), cause);
}

#define NO_NUMBER "not a number; mend the cell, or write NA"

/* The slow way, for a cell that the parsers did not take as it stands. Returns false if it is
 * missing or ambiguous. */
static bool normalise(struct table *table, int column, bool is_whole, struct str *text)
{
    if (table_is_na(table, column))
        return false;
    if (!numerals_normalise(&table->numerals, table_text(table, column),
                            is_whole || table->is_foreign, &table->number)) {
        refuse(table, column,
               "which may be a fraction or thousands; save the table with decimal points and "
               "without grouping of digits");
        return false;
    }
    *text = strbuf_str(&table->number);
    return true;
}

static __attribute__((noinline)) int64_t unusual_int(struct table *table, int column)
{
    struct str text;
    int64_t value;
    double real;
    if (!normalise(table, column, true, &text))
        return NA;
    if (number_parse_fixed(text, 0, &value) && number_parse_double(text, &real) &&
        real == (double)value)
        return value;
    refuse(table, column, "not a whole number; mend the cell, or write NA");
    return NA;
}

int64_t table_int(struct table *table, int column)
{
    const struct typed_cell *cell = typed_cell(table, column);
    if (cell && cell->type == TYPED_INT)
        return cell->value;
    struct str text = table_text(table, column);
    int64_t value;
    if (str_is(text, "NA"))
        return NA;
    return number_parse_int(text, &value) ? value : unusual_int(table, column);
}

/* A spreadsheet shows a clock of 16 digits as 1.71235E+15, and saves what it shows. */
static bool is_rounded_clock(struct str text, int64_t ns)
{
    const int64_t day_ns = 86400 * INT64_C(1000000000);
    return ns > day_ns && text.len < 16 && (str_has(text, "E+") || str_has(text, "e+"));
}

int64_t table_ns(struct table *table, int column)
{
    const struct typed_cell *cell = typed_cell(table, column);
    if (cell && cell->type == TYPED_TIME)
        return cell->value;
    struct str text = table_text(table, column);
    int64_t ns;
    if (numerals_have_commas(&table->numerals) || !number_parse_fixed(text, 3, &ns)) {
        if (!normalise(table, column, false, &text))
            return NA;
        if (!number_parse_fixed(text, 3, &ns)) {
            refuse(table, column, NO_NUMBER);
            return NA;
        }
    }
    if (!is_rounded_clock(text, ns))
        return ns;
    refuse(table, column, "which a spreadsheet has rounded; make the table again");
    return NA;
}

double table_double(struct table *table, int column)
{
    const struct typed_cell *cell = typed_cell(table, column);
    if (cell && cell->type == TYPED_INT)
        return number_or_nan(cell->value);
    struct str text = table_text(table, column);
    double value;
    if (!numerals_have_commas(&table->numerals) && number_parse_double(text, &value))
        return value;
    if (!normalise(table, column, false, &text))
        return NAN;
    if (number_parse_double(text, &value))
        return value;
    refuse(table, column, NO_NUMBER);
    return NAN;
}
