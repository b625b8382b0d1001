/* A sheet of kernels: its head, its total, and its rows in their colours. */
#include "render/workbook/sheets.h"

#if HAVE_XLSXWRITER

struct column_extent { /* of a column's cells */
    double sum, low, high;
    size_t longest_text;
};

struct row_sheet {
    struct pen pen;
    const struct analysis *analysis;
    const struct sheet_columns *columns;
    const struct sheet_plan *plan;
    struct column_extent *extents; /* by column */
    struct result_total total;
};

static struct style with(struct style style, uint32_t flags, uint32_t decimals)
{
    style.flags |= flags;
    style.decimals = decimals;
    return style;
}

static struct style cell_style(const struct sheet_column *column, struct style style)
{
    bool opens_row = column->content == CONTENT_FIRST_NAME && column->side == SIDE_BASE;
    switch (column->content) {
    case CONTENT_CHANGE:
    case CONTENT_JUDGED:
    case CONTENT_IMPACT:
    case CONTENT_ROW_IMPACT:
        return with(style, STYLE_SIGNED | STYLE_RIGHT, 1);
    case CONTENT_TIME:
    case CONTENT_REAL:
        return with(style, 0, 2);
    case CONTENT_P_VALUE:
        return with(style, STYLE_PROBABILITY, 0);
    case CONTENT_COUNT:
    case CONTENT_GROUP:
    case CONTENT_PLACE:
        return with(style, STYLE_RIGHT, 0);
    default:
        return with(style, opens_row ? 0 : STYLE_INDENT, 0);
    }
}

static void measure(struct row_sheet *sheet)
{
    for (size_t at = 0; at < sheet->plan->row_count; at++) {
        for (size_t i = 0; i < sheet->columns->count; i++) {
            struct sheet_value value = sheet_value(&sheet->columns->items[i],
                                                   &sheet->plan->rows[at], sheet->plan->as_in_go);
            struct column_extent *extent = &sheet->extents[i];
            extent->sum += isnan(value.number) ? 0 : value.number;
            extent->low = fmin(extent->low, value.number);
            extent->high = fmax(extent->high, value.number);
            extent->longest_text = MAX(extent->longest_text, value.text.len);
        }
    }
}

static void write_row(struct row_sheet *sheet, const struct result_row *row)
{
    const struct result_group *group = row->group;
    const struct result_judgement *judgement = &row->judgement;
    bool as_in_go = sheet->plan->as_in_go;
    struct style style = {.fill = sheet_match_fill(row->match_type)};
    if (group->row_count > 1 && row == group->rows)
        style.flags = STYLE_RULE_ABOVE;
    else if (group->row_count > 1 && row == &group->rows[group->row_count - 1])
        style.flags = STYLE_RULE_BELOW;
    struct style change =
        with(sheet_change_style(judgement->verdict, judgement->shown_pct > 0), style.flags, 0);

    for (size_t i = 0; i < sheet->columns->count; i++) {
        const struct sheet_column *column = &sheet->columns->items[i];
        struct sheet_value value = sheet_value(column, row, as_in_go);
        bool is_change = column->content == CONTENT_CHANGE && sheet_shows_verdict(row, as_in_go);
        struct style own = cell_style(column, is_change ? change : style);
        if (isnan(value.number))
            pen_text(&sheet->pen, value.text, own);
        else
            pen_number(&sheet->pen, value.number, own);
    }
    pen_next_row(&sheet->pen);
}

/* A text gets the room that it needs, within reason. So does a number, or it would read ###. */
static double width_of(const struct sheet_column *column, const struct column_extent *extent)
{
    const double widest = 56, padding = 2, sign_and_decimals = 5, with_commas = 4.0 / 3;
    double largest = fmax(extent->high, -extent->low);
    if (column->flags & SHEET_SUMMED)
        largest = fmax(largest, fabs(extent->sum));
    double number = with_commas * log10(fmax(largest, 1)) + sign_and_decimals;
    return fmin(fmax(column->width, fmax(number, (double)extent->longest_text + padding)), widest);
}

static void write_header(struct row_sheet *sheet)
{
    struct style style = {.fill = COLOUR_HEADER,
                          .ink = COLOUR_WHITE,
                          .flags = STYLE_BOLD | STYLE_WRAP | STYLE_CENTRE};
    struct str terms = prose_plain(sheet->analysis->terms);
    worksheet_set_row(sheet->pen.sheet, 0, 34, NULL);
    for (size_t i = 0; i < sheet->columns->count; i++) {
        const struct sheet_column *column = &sheet->columns->items[i];
        const char *last = sheet->plan->as_in_go ? " Short Name" : " Full Name";
        const char *title =
            prose_format("%s%s", column->title, column->content == CONTENT_LAST_NAME ? last : "");
        worksheet_set_column(sheet->pen.sheet, sheet->pen.column, sheet->pen.column,
                             width_of(column, &sheet->extents[i]), NULL);
        if (column->flags & SHEET_TERMS && terms.len && !sheet->plan->as_in_go)
            pen_note(&sheet->pen, terms);
        pen_text(&sheet->pen, str_of(title), style);
    }
    pen_next_row(&sheet->pen);
}

static void write_total(struct row_sheet *sheet)
{
    const struct style style = {.fill = 0xEDF0F3, .flags = STYLE_BOLD | STYLE_RULE_BELOW};
    for (size_t i = 0; i < sheet->columns->count; i++) {
        const struct sheet_column *column = &sheet->columns->items[i];
        double value = column->flags & SHEET_SUMMED ? sheet->extents[i].sum : NAN;
        if (column->content == CONTENT_CHANGE)
            value = sheet->total.change_pct;
        if (column->content != CONTENT_FIRST_NAME) {
            pen_number(&sheet->pen, value, cell_style(column, style));
            continue;
        }
        size_t count = sheet->total.sums[column->side].rows;
        const char *text = prose_format("Total (%zu %s%s)", count,
                                        sheet->analysis->results.layout.by_place ? "kernel" : "row",
                                        count == 1 ? "" : "s");
        pen_text(&sheet->pen, str_of(text), cell_style(column, style));
    }
    pen_next_row(&sheet->pen);
}

static void finish(struct row_sheet *sheet)
{
    const double noise_span = 0.02; /* of the sheet's time: the least that the bars span */
    double least_us = noise_span * sheet->total.sums[SIDE_BASE].total_ns / 1e3;
    struct pen pen = sheet->pen;
    lxw_row_t last = pen.row - 1;
    for (; pen.column < sheet->columns->count; pen.column++) {
        const struct sheet_column *column = &sheet->columns->items[pen.column];
        const struct column_extent *extent = &sheet->extents[pen.column];
        double widen = fmax(1, least_us / (extent->high - extent->low));
        if (column->flags & SHEET_BARS)
            pen_bars(&pen, SHEET_FIRST_ROW, last, column->content == CONTENT_IMPACT,
                     widen * extent->low, widen * extent->high);
        if (column->flags & SHEET_LAST_PRINTED)
            worksheet_print_area(pen.sheet, 0, 0, last, pen.column);
    }
    worksheet_autofilter(pen.sheet, 0, 0, last, (lxw_col_t)(sheet->columns->count - 1));
    worksheet_freeze_panes(pen.sheet, 1, sheet->plan->as_in_go ? 0 : 1);
    worksheet_repeat_rows(pen.sheet, 0, 0);
    worksheet_set_landscape(pen.sheet);
}

void sheet_write_rows(struct pen pen, const struct analysis *analysis,
                      const struct sheet_columns *columns, const struct sheet_plan *plan)
{
    struct row_sheet sheet = {.pen = pen, .analysis = analysis, .columns = columns, .plan = plan};
    sheet.extents = NEW(struct column_extent, columns->count);
    sheet.total = results_total(&analysis->results, plan->rows, plan->row_count);
    measure(&sheet);
    write_header(&sheet);
    write_total(&sheet);
    for (size_t i = 0; i < plan->row_count; i++)
        write_row(&sheet, &plan->rows[i]);
    finish(&sheet);
    free(sheet.extents);
}

#endif
