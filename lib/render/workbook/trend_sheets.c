/* A history's sheets: its runs with a chart, and a heat map of every place. */
#include "render/workbook/sheets.h"

#if HAVE_XLSXWRITER

enum { TEXT_WIDTH = 28 }; /* a narrower column holds numbers */

enum { RUN, NAME, KERNEL_TIME, WALL_TIME, PACE, MARK, RUN_COLUMNS }; /* the columns of the runs */

static void write_heads(struct pen *pen, const char *const *titles, const double *widths,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        worksheet_set_column(pen->sheet, pen->column, pen->column, widths[i], NULL);
        struct style style = HEADER_STYLE;
        style.flags |= widths[i] < TEXT_WIDTH ? STYLE_RIGHT : 0;
        pen_text(pen, str_of(titles[i]), style);
    }
}

static lxw_chart_series *add_column_series(lxw_chart *chart, lxw_col_t column, lxw_row_t last)
{
    lxw_chart_series *series = chart_add_series(chart, NULL, NULL);
    chart_series_set_categories(series, SHEET_RUNS, 1, RUN, last, RUN);
    chart_series_set_values(series, SHEET_RUNS, 1, column, last, column);
    chart_series_set_name_range(series, SHEET_RUNS, 0, column);
    return series;
}

static void draw_runs(struct pen pen, const struct trend *trend)
{
    lxw_row_t last = (lxw_row_t)trend->runs.count;
    lxw_chart *chart = workbook_add_chart(pen.book->workbook, LXW_CHART_LINE);
    chart_series_set_line(add_column_series(chart, KERNEL_TIME, last),
                          &(lxw_chart_line){.color = 0x2F6DB5, .width = 2});
    if (!isnan(trend->runs.items[0].wall_ns))
        chart_series_set_line(add_column_series(chart, WALL_TIME, last),
                              &(lxw_chart_line){.color = 0xA6B1BD, .width = 1.5F});
    lxw_chart_series *marks = add_column_series(chart, MARK, last);
    chart_series_set_line(marks, &(lxw_chart_line){.none = true});
    chart_series_set_marker_type(marks, LXW_CHART_MARKER_DIAMOND);
    chart_series_set_marker_size(marks, 9);
    chart_series_set_marker_fill(marks, &(lxw_chart_fill){.color = 0xE69F00});
    chart_series_set_marker_line(marks, &(lxw_chart_line){.none = true});
    chart_title_off(chart);
    chart_legend_set_position(chart, LXW_CHART_LEGEND_BOTTOM);
    chart_axis_set_name(chart->x_axis, "Run");
    chart_axis_set_num_format(chart->y_axis, "General");
    chart_axis_major_gridlines_set_line(chart->y_axis, &(lxw_chart_line){.color = 0xE4E7EC});
    worksheet_insert_chart_opt(
        pen.sheet, 1, RUN_COLUMNS, chart,
        &(lxw_chart_options){.x_offset = 16, .x_scale = 1.6, .y_scale = 1.3});
}

void sheet_write_runs(struct pen pen, const struct trend *trend)
{
    struct time_unit unit = human_time_unit(fmax(trend->total.first_ns, 1e3));
    const char *per = prose_format("%s%s", unit.name, trend->per_step ? " a step" : "");
    const char *titles[] = {"Run",
                            "Name",
                            prose_format("Kernel time, %s", per),
                            prose_format("Wall time, %s", per),
                            "Pace",
                            "Lasting change"};
    write_heads(&pen, titles, (double[]){6, 32, 22, 20, 9, 15}, RUN_COLUMNS);
    for (size_t i = 0; i < trend->runs.count; i++) {
        const struct trend_run *run = &trend->runs.items[i];
        pen_next_row(&pen);
        pen_number(&pen, (double)run->number, (struct style){0});
        pen_text(&pen, run->brief, (struct style){.flags = STYLE_INDENT});
        pen_number(&pen, run->step_ns / unit.ns, (struct style){.decimals = 3});
        pen_number(&pen, run->wall_ns / unit.ns, (struct style){.decimals = 3});
        pen_number(&pen, run->pace_pct,
                   (struct style){.flags = STYLE_SIGNED | STYLE_PERCENT, .decimals = 1});
        if (run->slower + run->faster)
            pen_number(&pen, run->step_ns / unit.ns,
                       (struct style){.flags = STYLE_BOLD, .decimals = 3});
    }
    worksheet_freeze_panes(pen.sheet, 1, 0);
    worksheet_set_landscape(pen.sheet);
    draw_runs(pen, trend);
}

static struct style heat_style(double pct, bool changed)
{
    static const uint32_t fills[] = {0x4587CC, 0x74AADE, 0xA8CBEC, 0xD5E6F6, 0,
                                     0xFBDCD3, 0xF6B3A2, 0xEC836C, 0xD9543C};
    int shade = heat_shade(pct);
    return (struct style){.fill = isfinite(pct) ? fills[HEAT_STEPS + shade] : 0xE4E7EC,
                          .ink = shade || changed ? 0 : COLOUR_QUIET,
                          .flags =
                              STYLE_SIGNED | STYLE_CENTRE |
                              (changed ? STYLE_BOLD | STYLE_RULE_ABOVE | STYLE_RULE_BELOW : 0)};
}

static void write_heat_row(struct pen *pen, const struct trend *trend, const struct trend_job *job)
{
    struct style style = {.flags = job->is_total ? STYLE_BOLD : 0};
    pen_next_row(pen);
    pen_text(pen, job->naming.name, style);
    pen_text(pen, prose_plain(job->is_total ? "as measured" : naming_where(&job->naming)),
             (struct style){.ink = COLOUR_QUIET});
    pen_number(pen, job->first_ns / 1e3, (struct style){.flags = style.flags, .decimals = 1});
    size_t width = runs_in_column(trend, SHEET_MOST_RUN_COLUMNS);
    for (size_t run = 0; run < trend->runs.count; run += width) {
        size_t end = MIN(run + width, trend->runs.count);
        double pct = trend_drift_pct(trend, job, run, end);
        pen_number(pen, fabs(pct) < 0.5 ? 0 : pct,
                   heat_style(pct, trend_changed_in(job, run, end)));
    }
}

void sheet_write_heat_map(struct pen pen, const struct trend *trend)
{
    enum { LABELS = 3 };
    size_t width = runs_in_column(trend, SHEET_MOST_RUN_COLUMNS);
    const char *caption =
        "Percent against each place's first runs, with each run's pace taken out. A lasting "
        "change is bold and ruled; grey is absent.";
    if (width > 1)
        caption = prose_format("%s A column is the median of %zu runs.", caption, width);
    pen_text(&pen, str_of(caption), (struct style){.ink = COLOUR_QUIET});
    pen_next_row(&pen);
    write_heads(&pen, (const char *[]){"Place, and run", "Where", "At first, µs"},
                (double[]){40, 28, 12}, LABELS);
    for (size_t run = 0; run < trend->runs.count; run += width)
        pen_number(&pen, (double)trend->runs.items[run].number,
                   (struct style){COLOUR_HEADER, COLOUR_WHITE, .flags = STYLE_BOLD | STYLE_CENTRE});
    worksheet_set_column(pen.sheet, LABELS, pen.column - 1, 5, NULL);
    write_heat_row(&pen, trend, &trend->total);
    for (size_t i = 0; i < MIN(trend->jobs.count, SHEET_MOST_PLACES); i++)
        write_heat_row(&pen, trend, &trend->jobs.items[i]);
    worksheet_freeze_panes(pen.sheet, 3, LABELS);
    worksheet_gridlines(pen.sheet, LXW_HIDE_ALL_GRIDLINES);
    worksheet_set_landscape(pen.sheet);
}

#endif
