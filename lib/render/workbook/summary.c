/* The first sheet: an analysis's doc on a grid, with its charts beside their tables. */
#include "render/workbook/sheets.h"

#if HAVE_XLSXWRITER

#include <math.h>

#include "analysis/prose.h"
#include "render/doc/outline.h"

enum { ROW_POINTS = 18, ROW_PIXELS = 24, CHART_COLUMN = 5, CHART_PIXELS = 600, MIN_CHART_ROWS = 5 };
enum { COLOUR_BASE = 0xA6B1BD, COLOUR_NEW = 0x2F6DB5 };

static const double column_widths[] = {50, 10, 10, 22, 10, 14, 10, 8, 28, 30, 40};
enum { FIRST_ASIDE_COLUMN = 8, PROSE_COLUMNS = 10, PROSE_CHARACTERS = 185 };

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
    int side_count;
    struct strbuf plain;
};

static struct str plain(struct summary_sheet *sheet, const char *before, const char *prose)
{
    strbuf_set_len(&sheet->plain, 0);
    strbuf_add_cstr(&sheet->plain, before);
    prose_add_plain(&sheet->plain, prose);
    return strbuf_str(&sheet->plain);
}

static void write_prose(struct summary_sheet *sheet, struct str text, struct style style)
{
    double size = style.points ? style.points / 11.0 : 1;
    double lines = ceil((double)text.len * size / PROSE_CHARACTERS);
    worksheet_set_row(sheet->pen.sheet, sheet->pen.row, ROW_POINTS * size * fmax(lines, 1), NULL);
    style.flags |= STYLE_WRAP;
    pen_across(&sheet->pen, text, PROSE_COLUMNS, style);
    pen_next_row(&sheet->pen);
}

static void write_heading(struct summary_sheet *sheet, const char *text)
{
    pen_next_row(&sheet->pen);
    write_prose(sheet, plain(sheet, "", text),
                (struct style){.ink = COLOUR_HEADER, .flags = STYLE_BOLD | STYLE_RULE_BELOW});
}

static const struct sheet_plan *plan_of(const struct sheet_plans *plans,
                                        const struct result_row *row)
{
    const struct sheet_plan *plan = plans->items;
    while (row >= plan->rows + plan->row_count)
        plan++;
    return plan;
}

static void write_label(struct summary_sheet *sheet, const struct doc_row *row, struct style style)
{
    struct str text = plain(sheet, "", row->cells[0].text);
    if (!row->link.row) {
        pen_text(&sheet->pen, text, style);
        return;
    }
    const struct sheet_plan *plan = plan_of(sheet->plans, row->link.row);
    style.ink = 0x1558B0;
    pen_link(&sheet->pen, text, plan->name,
             SHEET_FIRST_ROW + (lxw_row_t)(row->link.row - plan->rows), style);
}

static uint32_t alignment(const struct doc_column *column)
{
    return column->role == COLUMN_NUMBER  ? STYLE_RIGHT
           : column->role == COLUMN_LABEL ? 0
                                          : STYLE_INDENT;
}

/* Long words, as in a table without a heading or after totals, get three columns of the grid. */
static void write_words(struct summary_sheet *sheet, const struct doc_block *table, size_t column,
                        const char *prose, struct style style)
{
    while (table->columns[column].role == COLUMN_ASIDE && sheet->pen.column < FIRST_ASIDE_COLUMN)
        pen_text(&sheet->pen, STR(""), style);
    style.flags |= alignment(&table->columns[column]);
    bool is_last_words = column + 1 == table->column_count && table->is_narrow &&
                         table->columns[column].role == COLUMN_WORDS;
    if (column == 0 || (*table->text && !is_last_words))
        pen_text(&sheet->pen, plain(sheet, "", prose), style);
    else
        pen_across(&sheet->pen, plain(sheet, "", prose), 3, style);
}

static void write_row(struct summary_sheet *sheet, const struct doc_block *table,
                      const struct doc_row *row)
{
    struct style style = {.flags = row->is_total ? STYLE_BOLD | STYLE_RULE_ABOVE : 0};
    worksheet_set_row(sheet->pen.sheet, sheet->pen.row, ROW_POINTS, NULL);
    write_label(sheet, row, style);
    for (size_t i = 1; i < table->column_count; i++) {
        const struct doc_cell *cell = &row->cells[i];
        struct style own = {.ink = tone_inks[cell->tone], .flags = style.flags};
        if (table->columns[i].role == COLUMN_BAR)
            continue;
        if (cell->format == CELL_TEXT) {
            write_words(sheet, table, i, cell->text, own);
            continue;
        }
        bool is_percent = cell->format == CELL_PERCENT || cell->format == CELL_PERCENT_CHANGE;
        if (cell->format == CELL_TIME_CHANGE || cell->format == CELL_PERCENT_CHANGE)
            own.flags |= STYLE_SIGNED;
        own.flags |= is_percent ? STYLE_PERCENT : 0;
        own.decimals = is_percent                   ? 1
                       : cell->format == CELL_COUNT ? 0
                                                    : (uint32_t)sheet->doc->decimals;
        bool shows_as_zero = fabs(cell->value) < 0.5 * pow(10, -(double)own.decimals);
        pen_number(&sheet->pen, shows_as_zero ? 0 : cell->value, own); /* or it would read -0.00 */
    }
    pen_next_row(&sheet->pen);
}

static size_t rows_before_total(const struct doc_block *table)
{
    return table->rows.count - table->rows.items[table->rows.count - 1].is_total;
}

/* Beside the changes or, for one run, the times. No bar comes before either among the columns. */
static void draw_bars(const struct summary_sheet *sheet, const struct doc_block *table,
                      lxw_row_t first)
{
    bool compared = sheet->side_count == SIDES;
    struct pen pen = sheet->pen;
    pen.column = compared ? 3 : 1;
    size_t count = rows_before_total(table);
    struct doc_range range = doc_bar_range(table, pen.column);
    if (*table->text)
        pen_bars(&pen, first, first + (lxw_row_t)count - 1, compared, range.low, range.high);
}

static void add_series(lxw_chart *chart, const lxw_row_t rows[2], const lxw_col_t columns[2],
                       lxw_row_t header, uint32_t colour)
{
    bool along_a_row = rows[0] == rows[1] && columns[0] != columns[1];
    lxw_chart_series *series = chart_add_series(chart, NULL, NULL);
    chart_series_set_values(series, SHEET_SUMMARY, rows[0], columns[0], rows[1], columns[1]);
    if (along_a_row) {
        chart_series_set_categories(series, SHEET_SUMMARY, header, columns[0], header, columns[1]);
        chart_series_set_name_range(series, SHEET_SUMMARY, rows[0], 0);
    } else {
        chart_series_set_categories(series, SHEET_SUMMARY, rows[0], 0, rows[1], 0);
        chart_series_set_name_range(series, SHEET_SUMMARY, header, columns[0]);
    }
    chart_series_set_fill(series, &(lxw_chart_fill){.color = colour});
    chart_set_series_gap(chart, 45);
}

static void draw_chart(const struct summary_sheet *sheet, const struct doc_block *table,
                       lxw_row_t header)
{
    enum { DEFAULT_WIDTH = 480, DEFAULT_HEIGHT = 288 };
    static const uint32_t shades[] = {COLOUR_NEW, 0xE69F00, 0xD0D5DD, 0x009E73};
    bool stacked = table->chart == CHART_PARTS;
    lxw_chart *chart = workbook_add_chart(sheet->pen.book->workbook,
                                          stacked ? LXW_CHART_BAR_STACKED : LXW_CHART_BAR);
    lxw_row_t count = (lxw_row_t)rows_before_total(table);
    for (lxw_row_t i = 0; stacked && i < count; i++)
        add_series(chart, (lxw_row_t[]){header + 1 + i, header + 1 + i}, (lxw_col_t[]){1, 2},
                   header, shades[doc_part_shade(table, i)]);
    for (lxw_col_t column = 1; !stacked && column <= sheet->side_count; column++)
        add_series(chart, (lxw_row_t[]){header + 1, header + count}, (lxw_col_t[]){column, column},
                   header, column == sheet->side_count ? COLOUR_NEW : COLOUR_BASE);

    lxw_chart_font font = {.size = 9, .color = 0x344054};
    chart_title_off(chart);
    chart_legend_set_font(chart, &font);
    if (sheet->side_count == 1)
        chart_legend_set_position(chart, LXW_CHART_LEGEND_NONE);
    chart_chartarea_set_line(chart, &(lxw_chart_line){.none = true});
    chart_axis_set_reverse(chart->y_axis);
    chart_axis_set_interval_unit(chart->y_axis, 1);
    chart_axis_set_num_font(chart->y_axis, &font);
    chart_axis_set_num_font(chart->x_axis, &font);
    chart_axis_set_num_format(chart->x_axis, "General");
    chart_axis_set_min(chart->x_axis, 0);
    chart_axis_major_gridlines_set_line(chart->x_axis, &(lxw_chart_line){.color = 0xE4E7EC});
    lxw_chart_options place = {
        .x_offset = 16,
        .x_scale = (double)CHART_PIXELS / DEFAULT_WIDTH,
        .y_scale = (double)((sheet->pen.row - header) * ROW_PIXELS) / DEFAULT_HEIGHT,
    };
    worksheet_insert_chart_opt(sheet->pen.sheet, header, CHART_COLUMN, chart, &place);
}

static void write_table(struct summary_sheet *sheet, const struct doc_block *table)
{
    struct style style = {.fill = COLOUR_HEADER, .ink = COLOUR_WHITE, .flags = STYLE_BOLD};
    pen_next_row(&sheet->pen);
    lxw_row_t header = sheet->pen.row;
    worksheet_set_row(sheet->pen.sheet, header, ROW_POINTS, NULL);
    write_words(sheet, table, 0, *table->text ? table->text : "What was measured", style);
    for (size_t i = 1; i < table->column_count; i++)
        if (table->columns[i].role != COLUMN_BAR)
            write_words(sheet, table, i, table->columns[i].title, style);
    pen_next_row(&sheet->pen);
    for (size_t i = 0; i < table->rows.count; i++)
        write_row(sheet, table, &table->rows.items[i]);
    if (sheet->plans)
        draw_bars(sheet, table, header + 1);
    if (table->chart != CHART_NONE) {
        for (; sheet->pen.row < header + MIN_CHART_ROWS; sheet->pen.row++)
            worksheet_set_row(sheet->pen.sheet, sheet->pen.row, ROW_POINTS, NULL);
        draw_chart(sheet, table, header);
    }
}

static void write_block(struct summary_sheet *sheet, const struct doc_block *block)
{
    struct style style = {.ink = tone_inks[block->tone]};
    if (block->kind == BLOCK_HEADLINE)
        style = (struct style){.ink = COLOUR_HEADER, .flags = STYLE_BOLD, .points = 16};
    else if (block->kind == BLOCK_PARAGRAPH && block->tone == TONE_PLAIN)
        style.points = 13;

    if (block->kind == BLOCK_TABLE)
        write_table(sheet, block);
    else if (block->kind == BLOCK_HEADING)
        write_heading(sheet, block->text);
    else
        write_prose(sheet, plain(sheet, block->tone == TONE_WARNING ? "⚠ " : "", block->text),
                    style);
}

void sheet_write_doc(struct pen pen, const struct doc *doc)
{
    enum { NUMBER_WIDTH = 15 };
    struct summary_sheet sheet = {.pen = pen, .doc = doc};
    worksheet_gridlines(pen.sheet, LXW_HIDE_ALL_GRIDLINES);
    for (lxw_col_t i = 0; i < PROSE_COLUMNS; i++)
        worksheet_set_column(pen.sheet, i, i,
                             i && i < FIRST_ASIDE_COLUMN ? NUMBER_WIDTH : column_widths[i], NULL);
    for (size_t i = 0; i < doc->blocks.count; i++)
        write_block(&sheet, &doc->blocks.items[i]);
    worksheet_set_landscape(pen.sheet);
    strbuf_free(&sheet.plain);
}

void sheet_write_summary(struct pen pen, const struct analysis *analysis,
                         const struct sheet_plans *plans)
{
    struct doc doc = {0};
    struct doc_limits limits = {.families = 10,
                                .rows = 8,
                                .remarks = SIZE_MAX,
                                .cycles = plans->count,
                                .advice = SIZE_MAX,
                                .is_roomy = true,
                                .for_workbook = true};
    outline_analysis(&(struct outline){&doc, analysis, limits});

    struct summary_sheet sheet = {pen, &doc, plans, analysis->results.side_count, {0}};
    worksheet_gridlines(pen.sheet, LXW_HIDE_ALL_GRIDLINES);
    for (size_t i = 0; i < COUNT_OF(column_widths); i++)
        worksheet_set_column(pen.sheet, (lxw_col_t)i, (lxw_col_t)i, column_widths[i], NULL);
    if (!analysis->compared) /* its bars are beside the times, not the changes */
        worksheet_set_column(pen.sheet, 1, 1, column_widths[3], NULL);
    for (size_t i = 0; i < doc.blocks.count; i++)
        write_block(&sheet, &doc.blocks.items[i]);
    if (analysis->compared) {
        write_heading(&sheet, "Legend");
        sheet_write_legend(&sheet.pen, PROSE_COLUMNS);
    }
    worksheet_print_area(pen.sheet, 0, 0, sheet.pen.row - 1, COUNT_OF(column_widths) - 1);
    strbuf_free(&sheet.plain);
    doc_free(&doc);
}

#endif
