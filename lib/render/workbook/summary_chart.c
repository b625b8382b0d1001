/* The bar chart beside a table of the summary. */
#include "render/workbook/sheets.h"

#if HAVE_XLSXWRITER

enum { ROW_PIXELS = 24, CHART_PIXELS = 560 };
enum { DEFAULT_WIDTH = 480, DEFAULT_HEIGHT = 288 }; /* of libxlsxwriter's charts, in pixels */
enum { COLOUR_BASE = 0xA6B1BD, COLOUR_NEW = 0x2F6DB5 };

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

void sheet_draw_chart(struct pen pen, const struct doc_block *table, struct chart_cells cells)
{
    static const uint32_t shades[] = {COLOUR_NEW, 0xE69F00, 0xD0D5DD, 0x009E73};
    bool stacked = table->chart == CHART_PARTS;
    lxw_chart *chart =
        workbook_add_chart(pen.book->workbook, stacked ? LXW_CHART_BAR_STACKED : LXW_CHART_BAR);
    lxw_row_t header = cells.header, count = cells.row_count;
    for (lxw_row_t i = 0; stacked && i < count; i++)
        add_series(chart, (lxw_row_t[]){header + 1 + i, header + 1 + i}, (lxw_col_t[]){1, 2},
                   header, shades[doc_part_shade(table, i)]);
    for (lxw_col_t column = 1; !stacked && column <= cells.side_count; column++)
        add_series(chart, (lxw_row_t[]){header + 1, header + count}, (lxw_col_t[]){column, column},
                   header, column == cells.side_count ? COLOUR_NEW : COLOUR_BASE);

    lxw_chart_font font = {.size = 9, .color = 0x344054};
    chart_title_off(chart);
    chart_legend_set_font(chart, &font);
    if (cells.side_count == 1)
        chart_legend_set_position(chart, LXW_CHART_LEGEND_NONE);
    chart_chartarea_set_line(chart, &(lxw_chart_line){.none = true});
    chart_axis_set_reverse(chart->y_axis);
    chart_axis_set_interval_unit(chart->y_axis, 1);
    lxw_chart_font level = font;
    level.rotation = 360; /* states 0 degrees; LibreOffice then leaves out no label */
    chart_axis_set_num_font(chart->y_axis, &level);
    chart_axis_set_num_font(chart->x_axis, &font);
    chart_axis_set_num_format(chart->x_axis, "General");
    chart_axis_set_min(chart->x_axis, 0);
    chart_axis_major_gridlines_set_line(chart->x_axis, &(lxw_chart_line){.color = 0xE4E7EC});
    lxw_chart_options place = {
        .x_offset = 16,
        .x_scale = (double)CHART_PIXELS / DEFAULT_WIDTH,
        .y_scale = (double)((pen.row - header) * ROW_PIXELS) / DEFAULT_HEIGHT,
    };
    worksheet_insert_chart_opt(pen.sheet, header, cells.column_count, chart, &place);
}

#endif
