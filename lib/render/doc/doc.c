#include "render/doc/doc.h"

static const double SECOND_NS = 1e9;

void doc_choose_unit(struct doc *doc, double largest_ns)
{
    doc->unit = human_time_unit(fmax(largest_ns, 1e3));
    double size = largest_ns / doc->unit.ns;
    doc->decimals = size < 10 ? 3 : 2;
    if (largest_ns >= SECOND_NS && size < 100) { /* in seconds, most kernels would read 0.000 */
        doc->unit = human_time_unit(SECOND_NS / 1000);
        doc->decimals = size < 10;
    }
}

const char *doc_heading(const struct doc *doc, const char *what)
{
    return prose_format("%s, %s%s", what, doc->unit.name, doc->per_step ? " a step" : "");
}

const char *doc_partial_heading(const char *what, size_t shown, size_t count)
{
    return shown < count ? prose_format("%s (%zu of %zu)", what, shown, count) : what;
}

struct doc_block *doc_add(struct doc *doc, enum block_kind kind, enum tone tone, const char *text)
{
    ARRAY_PUSH(&doc->blocks, (struct doc_block){.kind = kind, .tone = tone, .text = text});
    return &doc->blocks.items[doc->blocks.count - 1];
}

struct doc_block *doc_add_table(struct doc *doc, const char *heading,
                                const struct doc_column *columns, size_t column_count)
{
    struct doc_block *table = doc_add(doc, BLOCK_TABLE, TONE_PLAIN, heading);
    table->column_count = column_count;
    memcpy(table->columns, columns, column_count * sizeof *columns);
    return table;
}

struct doc_row *doc_add_row(struct doc_block *table)
{
    struct doc_row row = {0};
    for (size_t i = 0; i < DOC_MAX_COLUMNS; i++)
        row.cells[i] = doc_text("", TONE_PLAIN);
    ARRAY_PUSH(&table->rows, row);
    return &table->rows.items[table->rows.count - 1];
}

void doc_add_left_out(struct doc *doc, size_t count, const char *one, const char *many)
{
    if (count)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
                prose_format("Not shown: %s.", human_count((double)count, one, many).text));
}

const char *doc_join_cells(const struct doc_block *table, const struct doc_row *row,
                           enum column_role role, const char *separator)
{
    const char *text = "";
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].role == role)
            text = prose_join(text, separator, row->cells[i].text);
    return text;
}

void doc_drop_empty_columns(struct doc_block *table)
{
    size_t kept = 1;
    for (size_t column = 1; column < table->column_count; column++) {
        bool used = false;
        for (size_t i = 0; i < table->rows.count; i++) {
            struct doc_cell *cells = table->rows.items[i].cells;
            cells[kept] = cells[column];
            used |= *cells[kept].text != '\0';
        }
        table->columns[kept] = table->columns[column];
        kept += used;
    }
    table->column_count = kept;
}

struct doc_cell doc_text(const char *text, enum tone tone)
{
    return (struct doc_cell){.text = text, .tone = tone};
}

struct doc_cell doc_name(const char *text, struct str full)
{
    return (struct doc_cell){.text = text, .full = full};
}

/* A kernel may run in one step of five. */
static int count_decimals(double count)
{
    return count >= 10 || count == round(count) ? 0 : count >= 1 ? 1 : 2;
}

struct doc_cell doc_number(const struct doc *doc, enum cell_format format, double value,
                           enum tone tone)
{
    if (!isfinite(value))
        return doc_text("", tone);
    struct human text;
    int decimals = format == CELL_COUNT ? count_decimals(value) : doc->decimals;
    if (format == CELL_TIME || format == CELL_TIME_CHANGE) {
        value /= doc->unit.ns;
        text = human_number(value, decimals, format == CELL_TIME_CHANGE);
    } else if (format == CELL_COUNT) {
        text = human_number(value, decimals, false);
    } else {
        text = human_percent(value, format == CELL_PERCENT_CHANGE);
    }
    return (struct doc_cell){prose_of(text), tone, format, value, decimals, {0}};
}

struct doc_range doc_bar_range(const struct doc_block *table, size_t column)
{
    double low = 0, high = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct doc_row *row = &table->rows.items[i];
        low = fmin(low, row->is_total ? 0 : row->cells[column].value);
        high = fmax(high, row->is_total ? 0 : row->cells[column].value);
    }
    if (high == low)
        return (struct doc_range){0, 1};
    double widen = fmax(1, table->least_bar_span / (high - low));
    return (struct doc_range){widen * low, widen * high};
}

struct doc_bar doc_bar(const struct doc_block *table, size_t row, size_t column)
{
    struct doc_range range = doc_bar_range(table, column);
    double span = range.high - range.low;
    return (struct doc_bar){fabs(range.low) / span,
                            table->rows.items[row].cells[column].value / span};
}

size_t doc_part_shade(const struct doc_block *table, size_t row)
{
    return row == 0 ? 0 : row + 2 == table->rows.count ? 2 : row == 1 ? 1 : 3;
}

double doc_part_length(const struct doc_block *table, size_t row, size_t column)
{
    const struct doc_cell *wholes = table->rows.items[table->rows.count - 1].cells;
    double longest = fmax(wholes[1].value, wholes[2].value);
    return longest > 0 ? table->rows.items[row].cells[column].value / longest : 0;
}

void doc_free(struct doc *doc)
{
    for (size_t i = 0; i < doc->blocks.count; i++) {
        free(doc->blocks.items[i].rows.items);
        strbuf_free(&doc->blocks.items[i].markup);
    }
    free(doc->blocks.items);
}
