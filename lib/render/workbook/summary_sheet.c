/* The first sheet: a doc on a grid, with its charts beside their tables. All tables share the
 * grid's columns, each as wide as its widest cell. Sentences, and a row's asides, run across all of
 * them. */
#include "render/workbook/sheets.h"

#if HAVE_XLSXWRITER

#include "render/text/line.h"

enum { ROW_POINTS = 18, SMALL_POINTS = 9, MIN_CHART_ROWS = 5 };
enum { COLOUR_LINK = 0x1558B0 };

/* Widths, in characters. */
enum {
    MIN_LABEL = 36,
    MAX_LABEL = 64,
    MIN_COLUMN = 10,
    BAR_COLUMN = 22,
    PADDING = 3,
    CHART_WIDTH = 80,
    MIN_GRID = 140,
};

static const uint32_t tone_inks[TONES] = {
    [TONE_QUIET] = COLOUR_QUIET,
    [TONE_WORSE] = 0xB42318,
    [TONE_BETTER] = 0x05672F,
    [TONE_WARNING] = 0x93500A,
};

struct summary_sheet {
    struct pen pen;
    const struct doc *doc;
    const struct sheet_plans *plans;
    struct sheet_grid grid;
};

/* A bar is drawn in its number's cell, and asides get a row of their own. */
static bool is_on_grid(const struct doc_column *column)
{
    return column->role != COLUMN_BAR && column->role != COLUMN_ASIDE;
}

static lxw_col_t count_columns(const struct doc_block *table)
{
    lxw_col_t count = 0;
    for (size_t i = 0; i < table->column_count; i++)
        count += is_on_grid(&table->columns[i]);
    return count;
}

/* The first column of this format in the table's first row, or 0. No bar or aside is before it. */
static lxw_col_t column_of(const struct doc_block *table, enum cell_format format)
{
    for (lxw_col_t i = 1; table->rows.count && i < table->column_count; i++)
        if (table->rows.items[0].cells[i].format == format && is_on_grid(&table->columns[i]))
            return i;
    return 0;
}

/* The column that has bars: the change or, without one, the time. 0 for none. */
static lxw_col_t bar_column(const struct summary_sheet *sheet, const struct doc_block *table)
{
    lxw_col_t change = column_of(table, CELL_TIME_CHANGE), time = column_of(table, CELL_TIME);
    return !sheet->plans->count || !time ? 0 : change ? change : time;
}

/* Words that end a table of totals run on to the grid's edge. */
static bool runs_on(const struct doc_block *table, size_t column)
{
    return table->is_narrow && column + 1 == table->column_count &&
           table->columns[column].role == COLUMN_WORDS;
}

static void widen_for(const struct summary_sheet *sheet, const struct doc_block *table,
                      size_t widths[])
{
    size_t at = 0;
    for (size_t i = 0; i < (*table->text ? table->column_count : 1); i++) {
        if (!is_on_grid(&table->columns[i]) || runs_on(table, i))
            continue;
        size_t width = line_width_of(i ? table->columns[i].title : table->text);
        for (size_t row = 0; row < table->rows.count; row++)
            width = MAX(width, line_width_of(table->rows.items[row].cells[i].text));
        width =
            at && at == bar_column(sheet, table) ? BAR_COLUMN : MAX(width + PADDING, MIN_COLUMN);
        widths[at] = MIN(MAX(widths[at], width), MAX_LABEL);
        at++;
    }
}

/* A last column fills the grid up to its least width, and to the end of the charts. */
static struct sheet_grid lay_out(const struct summary_sheet *sheet)
{
    size_t widths[DOC_MAX_COLUMNS + 1] = {MIN_LABEL}, total = 0, least = MIN_GRID;
    const struct doc_block *blocks = sheet->doc->blocks.items;
    lxw_col_t count = 0, chart_column = 0;
    for (size_t i = 0; i < sheet->doc->blocks.count; i++) {
        if (blocks[i].kind == BLOCK_TABLE)
            widen_for(sheet, &blocks[i], widths);
        if (blocks[i].chart != CHART_NONE)
            chart_column = count_columns(&blocks[i]);
    }
    for (; widths[count] || count < 2; count++) {
        widths[count] = MAX(widths[count], MIN_COLUMN);
        total += widths[count];
        least = count + 1 == chart_column ? MAX(least, total + CHART_WIDTH) : least;
    }
    widths[count] = MAX(least, total + MIN_COLUMN) - total;
    total += widths[count++];
    for (lxw_col_t i = 0; i < count; i++)
        worksheet_set_column(sheet->pen.sheet, i, i, (double)widths[i], NULL);
    return (struct sheet_grid){count, total, widths[0]};
}

/* Writes the rest of the row. */
static void write_prose(struct summary_sheet *sheet, struct str text, struct style style)
{
    size_t room = sheet->grid.width - (sheet->pen.column ? sheet->grid.first_width : 0);
    pen_paragraph(&sheet->pen, text, sheet->grid.columns - sheet->pen.column, room, style);
    pen_next_row(&sheet->pen);
}

static void write_heading(struct summary_sheet *sheet, const char *text, enum tone tone)
{
    struct style style = {.ink = COLOUR_HEADER, .flags = STYLE_BOLD | STYLE_RULE_BELOW};
    if (tone == TONE_WORSE || tone == TONE_BETTER)
        style = (struct style){tone_inks[tone], COLOUR_WHITE, .flags = STYLE_BOLD, .points = 13};
    pen_next_row(&sheet->pen);
    write_prose(sheet, prose_plain(text), style);
}

static void write_link(struct summary_sheet *sheet, struct str text, const struct result_row *row,
                       struct style style)
{
    const struct sheet_plan *plan = sheet->plans->items;
    while (row >= plan->rows + plan->row_count)
        plan++;
    style.ink = COLOUR_LINK;
    pen_link(&sheet->pen, text, plan->name, SHEET_FIRST_ROW + (lxw_row_t)(row - plan->rows), style);
}

static void write_item(struct summary_sheet *sheet, const struct doc_block *item)
{
    write_prose(sheet,
                prose_plain(prose_join(item->tone == TONE_WARNING ? "⚠" : "•", " ", item->text)),
                (struct style){.ink = tone_inks[item->tone]});
    if (!item->link.row)
        return;
    write_link(sheet, STR("Show the row"), item->link.row,
               (struct style){.flags = STYLE_INDENT, .points = SMALL_POINTS});
    pen_next_row(&sheet->pen);
}

static void write_words(struct summary_sheet *sheet, const struct doc_block *table, size_t column,
                        const char *prose, struct style style)
{
    lxw_col_t rest = sheet->grid.columns - sheet->pen.column;
    style.flags |= table->columns[column].role == COLUMN_NUMBER ? STYLE_RIGHT : STYLE_INDENT;
    if (runs_on(table, column) && rest > 1)
        pen_across(&sheet->pen, prose_plain(prose), rest, style);
    else
        pen_text(&sheet->pen, prose_plain(prose), style);
}

static void write_number(struct summary_sheet *sheet, const struct doc_cell *cell,
                         struct style style)
{
    bool is_percent = cell->format == CELL_PERCENT || cell->format == CELL_PERCENT_CHANGE;
    if (cell->format == CELL_TIME_CHANGE || cell->format == CELL_PERCENT_CHANGE)
        style.flags |= STYLE_SIGNED;
    style.flags |= is_percent ? STYLE_PERCENT : 0;
    style.decimals = (uint32_t)(is_percent ? 1 : cell->decimals);
    bool shows_as_zero = fabs(cell->value) < 0.5 * pow(10, -(double)style.decimals);
    pen_number(&sheet->pen, shows_as_zero ? 0 : cell->value, style); /* or it would read -0.00 */
}

static void write_label(struct summary_sheet *sheet, const struct doc_row *row, struct style style)
{
    struct str text = prose_plain(row->cells[0].text);
    bool is_long = line_width_of(row->cells[0].text) > MAX_LABEL;
    style.flags |= is_long ? STYLE_WRAP : 0;
    worksheet_set_row(sheet->pen.sheet, sheet->pen.row, is_long ? 2 * ROW_POINTS : ROW_POINTS,
                      NULL);
    if (row->link.row)
        write_link(sheet, text, row->link.row, style);
    else
        pen_text(&sheet->pen, text, style);
}

static void write_row(struct summary_sheet *sheet, const struct doc_block *table,
                      const struct doc_row *row)
{
    struct style style = {.flags = row->is_total ? STYLE_BOLD | STYLE_RULE_ABOVE : 0};
    write_label(sheet, row, style);
    for (size_t i = 1; i < table->column_count; i++) {
        const struct doc_cell *cell = &row->cells[i];
        style.ink = tone_inks[cell->tone];
        if (!is_on_grid(&table->columns[i]))
            continue;
        if (cell->format == CELL_TEXT)
            write_words(sheet, table, i, cell->text, style);
        else
            write_number(sheet, cell, style);
    }
    pen_next_row(&sheet->pen);
    struct str asides = prose_plain(doc_join_cells(table, row, COLUMN_ASIDE, "  ·  "));
    if (asides.len)
        write_prose(
            sheet, asides,
            (struct style){.ink = COLOUR_QUIET, .flags = STYLE_INDENT, .points = SMALL_POINTS});
}

static size_t rows_before_total(const struct doc_block *table)
{
    return table->rows.count - table->rows.items[table->rows.count - 1].is_total;
}

/* For the rows from `first` to the pen's. */
static void draw_bars(const struct summary_sheet *sheet, const struct doc_block *table,
                      lxw_row_t first)
{
    struct pen pen = sheet->pen;
    pen.column = bar_column(sheet, table);
    struct doc_range range = doc_bar_range(table, pen.column);
    lxw_row_t last = pen.row - 1 - (lxw_row_t)(table->rows.count - rows_before_total(table));
    pen_bars(&pen, first, last, pen.column == column_of(table, CELL_TIME_CHANGE), range.low,
             range.high);
}

static void write_table(struct summary_sheet *sheet, const struct doc_block *table)
{
    pen_next_row(&sheet->pen);
    lxw_row_t header = sheet->pen.row;
    worksheet_set_row(sheet->pen.sheet, header, ROW_POINTS, NULL);
    pen_text(&sheet->pen, prose_plain(table->text), HEADER_STYLE);
    for (size_t i = 1; i < table->column_count; i++)
        if (is_on_grid(&table->columns[i]))
            write_words(sheet, table, i, table->columns[i].title, HEADER_STYLE);
    pen_next_row(&sheet->pen);
    for (size_t i = 0; i < table->rows.count; i++)
        write_row(sheet, table, &table->rows.items[i]);
    if (bar_column(sheet, table))
        draw_bars(sheet, table, header + 1);
    if (table->chart != CHART_NONE) {
        for (; sheet->pen.row < header + MIN_CHART_ROWS; sheet->pen.row++)
            worksheet_set_row(sheet->pen.sheet, sheet->pen.row, ROW_POINTS, NULL);
        struct chart_cells cells = {.header = header,
                                    .row_count = (lxw_row_t)rows_before_total(table),
                                    .column_count = count_columns(table),
                                    .side_count = column_of(table, CELL_TIME_CHANGE) ? SIDES : 1};
        sheet_draw_chart(sheet->pen, table, cells);
    }
}

/* The table without a heading, which has only words. */
static void write_sides(struct summary_sheet *sheet, const struct doc_block *table)
{
    pen_next_row(&sheet->pen);
    write_prose(sheet, STR("What was measured"), HEADER_STYLE);
    for (size_t i = 0; i < table->rows.count; i++) {
        write_label(sheet, &table->rows.items[i], (struct style){0});
        write_prose(
            sheet, prose_plain(doc_join_cells(table, &table->rows.items[i], COLUMN_WORDS, "  ·  ")),
            (struct style){0});
    }
}

static void write_block(struct summary_sheet *sheet, const struct doc_block *block)
{
    struct style style = {.ink = tone_inks[block->tone]};
    if (block->kind == BLOCK_HEADLINE)
        style = (struct style){.ink = COLOUR_HEADER, .flags = STYLE_BOLD, .points = 16};
    else if (block->kind == BLOCK_PARAGRAPH && block->tone == TONE_PLAIN)
        style.points = 13;

    if (block->kind == BLOCK_TABLE && *block->text)
        write_table(sheet, block);
    else if (block->kind == BLOCK_TABLE)
        write_sides(sheet, block);
    else if (block->kind == BLOCK_HEADING)
        write_heading(sheet, block->text, block->tone);
    else if (block->kind == BLOCK_ITEM)
        write_item(sheet, block);
    else
        write_prose(sheet, prose_plain(block->text), style);
}

/* A trend or a spread has no sheets of rows, so its summary lists them all. */
static struct doc_limits limits_for(const struct report *report, const struct sheet_plans *plans)
{
    if (report->topic != REPORT_ON_RESULTS)
        return (struct doc_limits){.families = SHEET_MOST_PLACES,
                                   .rows = SHEET_MOST_PLACES,
                                   .kernels = SHEET_MOST_PLACES,
                                   .has_pictures = true};
    return (struct doc_limits){.families = 10,
                               .rows = 8,
                               .remarks = SIZE_MAX,
                               .cycles = plans->count,
                               .advice = SIZE_MAX,
                               .is_roomy = true,
                               .for_workbook = true};
}

void sheet_write_summary(struct pen pen, const struct report *report,
                         const struct sheet_plans *plans)
{
    struct doc doc = outline_report(report, limits_for(report, plans));
    struct summary_sheet sheet = {.pen = pen, .doc = &doc, .plans = plans};
    worksheet_gridlines(pen.sheet, LXW_HIDE_ALL_GRIDLINES);
    sheet.grid = lay_out(&sheet);
    for (size_t i = 0; i < doc.blocks.count; i++)
        write_block(&sheet, &doc.blocks.items[i]);
    if (plans->count) {
        write_heading(&sheet, "Legend of the other sheets", TONE_PLAIN);
        sheet_write_legend(&sheet.pen, &report->analysis, sheet.grid);
    }
    doc_free(&doc);
}

#endif
