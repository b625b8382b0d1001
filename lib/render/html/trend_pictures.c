/* A history's pictures on the page. */
#include <inttypes.h>

#include "base/escape.h"
#include "render/doc/outline.h"
#include "render/formats.h"

enum {
    MOST_PLACES = 150,
    MOST_COLUMNS = 100,
    COLUMN_TITLES = 8,
    MOST_LABELLED_MARKS = 20, /* across the chart's width */
};

/* A chart spans at least this share of its times, so that noise looks like noise. */
static const double least_span = 0.2;

static const unsigned char trend_style[] = {
#include "render/html/trend.css.inc"
};

static void add_run_name(struct strbuf *out, const struct trend_run *run)
{
    strbuf_printf(out, "run %" PRId64 "%s", run->number, run->is_just_number ? "" : ", ");
    escape_xml(out, run->is_just_number ? STR("") : run->brief);
}

/* Three grid lines at round times that enclose all the runs'. */
static struct doc_range chart_range(const struct trend *trend, bool of_wall)
{
    double low = INFINITY, high = 1;
    for (size_t run = 0; run < trend->runs.count; run++) {
        low = fmin(low, trend_run_ns(&trend->runs.items[run], of_wall));
        high = fmax(high, trend_run_ns(&trend->runs.items[run], of_wall));
    }
    double margin = fmax(least_span * high - (high - low), 0) / 2;
    double step = pow(10, floor(log10(high - low + 2 * margin))) / 2;
    low = fmax(floor((low - margin) / step), 0) * step;
    return (struct doc_range){low, low + 2 * ceil((high + margin - low) / step / 2) * step};
}

static void add_marks(struct strbuf *out, const struct trend *trend)
{
    size_t runs = trend->runs.count, next_label = 0;
    for (size_t i = 0; i < runs; i++) {
        const struct trend_run *run = &trend->runs.items[i];
        if (run->slower + run->faster == 0)
            continue;
        double x = 100 * (double)i / (double)runs;
        strbuf_printf(
            out, "<g class=\"%s\"><line class=\"mark\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>",
            !run->faster   ? "worse"
            : !run->slower ? "better"
                           : "quiet",
            x, x);
        if (i >= next_label) {
            strbuf_printf(out, "<text x=\"%.2f%%\" y=\"-4\">%" PRId64 "</text>", x, run->number);
            next_label = i + 1 + runs / MOST_LABELLED_MARKS;
        }
        strbuf_add_cstr(out, "</g>");
    }
}

/* The line stretches with the page, in a drawing of its own; the texts do not. */
static void add_line(struct strbuf *out, const struct trend *trend, bool of_wall,
                     struct doc_range range)
{
    size_t runs = trend->runs.count;
    strbuf_printf(out,
                  "<svg viewBox=\"0 0 %zu 1000\" preserveAspectRatio=\"none\"><polyline points=\"",
                  runs);
    for (size_t run = 0; run < runs; run++) {
        double ns = trend_run_ns(&trend->runs.items[run], of_wall);
        if (!isnan(ns))
            strbuf_printf(out, "%zu.5,%.0f ", run,
                          1000 * (range.high - ns) / (range.high - range.low));
    }
    strbuf_add_cstr(out, "\"/>");
    for (size_t run = 0; run < runs; run++) {
        strbuf_printf(out, "<rect x=\"%zu\" width=\"1\" height=\"1000\"><title>", run);
        add_run_name(out, &trend->runs.items[run]);
        strbuf_printf(out, ": %s</title></rect>",
                      human_time(trend_run_ns(&trend->runs.items[run], of_wall)).text);
    }
    strbuf_add_cstr(out, "</svg>");
}

static void add_chart(struct strbuf *out, const struct trend *trend, bool of_wall)
{
    struct doc_range range = chart_range(trend, of_wall);
    if (!isfinite(range.low) || !(range.high > range.low))
        return;
    const char *title = of_wall ? "Wall time" : "Kernel time";
    strbuf_printf(out, "<div class=\"chart\"><h3>%s</h3><div class=\"ticks up\">", title);
    for (int i = 2; i >= 0; i--)
        strbuf_printf(out, "<span>%s</span>",
                      human_time(range.low + (range.high - range.low) * i / 2).text);
    strbuf_printf(out, "</div><svg role=\"img\" aria-label=\"%s in each run\">", title);
    for (int i = 0; i <= 2; i++)
        strbuf_printf(out, "<line class=\"grid\" x2=\"100%%\" y1=\"%d%%\" y2=\"%d%%\"/>", 50 * i,
                      50 * i);
    add_marks(out, trend);
    add_line(out, trend, of_wall, range);
    strbuf_add_cstr(out, "</svg><div class=\"ticks along\"><span>");
    add_run_name(out, &trend->runs.items[0]);
    strbuf_add_cstr(out, "</span><span>");
    add_run_name(out, &trend->runs.items[trend->runs.count - 1]);
    strbuf_add_cstr(out, "</span></div></div>\n");
}

static void add_heads(struct strbuf *out, const struct trend *trend, size_t width)
{
    size_t columns = (trend->runs.count + width - 1) / width;
    size_t every = (columns + COLUMN_TITLES - 1) / COLUMN_TITLES;
    strbuf_add_cstr(out, "<div class=\"heads\"><span>Place, and run</span><span class=\"cells\">");
    for (size_t column = 0; column < columns; column += every)
        strbuf_printf(out, "<span style=\"flex-grow:%zu\">%" PRId64 "</span>",
                      MIN(every, columns - column), trend->runs.items[column * width].number);
    strbuf_add_cstr(out, "</span><span class=\"number\">By now</span></div>\n");
}

static void add_cell(struct strbuf *out, const struct trend *trend, const struct trend_job *job,
                     size_t first, size_t end)
{
    double pct = trend_drift_pct(trend, job, first, end);
    const char *mark = trend_changed_in(job, first, end) ? " changed" : "";
    if (isfinite(pct))
        strbuf_printf(out, "<i class=\"h%d%s\" title=\"%s in run %" PRId64, heat_shade(pct), mark,
                      human_percent(pct, true).text, trend->runs.items[first].number);
    else
        strbuf_printf(out, "<i class=\"absent%s\" title=\"absent in run %" PRId64, mark,
                      trend->runs.items[first].number);
    if (end - first > 1)
        strbuf_printf(out, " to %" PRId64, trend->runs.items[end - 1].number);
    strbuf_add_cstr(out, "\"></i>");
}

static void add_heat_row(struct strbuf *out, const struct trend *trend, const struct trend_job *job,
                         size_t width)
{
    if (!job->is_total) {
        strbuf_add_cstr(out, "<div><span class=\"label\" title=\"");
        escape_xml(out, job->naming.kernel_name);
        strbuf_add_cstr(out, "\"><small>");
        escape_xml(out, prose_plain(naming_where(&job->naming)));
        strbuf_add_cstr(out, "</small><bdi>");
        escape_xml(out, prose_plain(prose_name(job->naming.name)));
        strbuf_add_cstr(out, "</bdi>");
    } else {
        strbuf_add_cstr(out, "<div class=\"total\"><span class=\"label\">Kernel time, as measured");
    }
    strbuf_add_cstr(out, "</span><span class=\"cells\">");
    for (size_t run = 0; run < trend->runs.count; run += width)
        add_cell(out, trend, job, run, MIN(run + width, trend->runs.count));
    double pct = job->latest_pct;
    strbuf_printf(out, "</span><span class=\"number%s\">%s</span></div>\n",
                  !job->is_total && !job->changes ? " quiet" : "",
                  isfinite(pct) ? human_percent(pct, true).text : "absent");
}

static void add_heat_map(struct strbuf *out, const struct trend *trend)
{
    strbuf_add_cstr(out, "<p class=\"key heat-key\">");
    for (int shade = -HEAT_STEPS; shade <= HEAT_STEPS; shade++)
        strbuf_printf(out, "<span class=\"swatch h%d\">%s%d%%</span>", shade,
                      shade < 0 ? "-"
                      : shade   ? "+"
                                : "±",
                      heat_least_pct[MAX(abs(shade) - 1, 0)]);
    strbuf_add_cstr(out, "<span>A bar marks a lasting change.</span></p>\n<div class=\"heat\">");
    size_t width = runs_in_column(trend, MOST_COLUMNS);
    add_heads(out, trend, width);
    add_heat_row(out, trend, &trend->total, width);
    for (size_t i = 0; i < MIN(trend->jobs.count, MOST_PLACES); i++)
        add_heat_row(out, trend, &trend->jobs.items[i], width);
    strbuf_add_cstr(out, "</div>\n");
}

/* Returns the markup to fill, which is valid until the next block is added. */
static struct strbuf *add_picture(struct doc *doc, const char *heading, const char *caption)
{
    doc_add(doc, BLOCK_HEADING, TONE_PLAIN, heading);
    return &doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, caption)->markup;
}

void render_trend_pictures(struct doc *doc, const struct trend *trend)
{
    struct strbuf *out =
        add_picture(doc, trend->per_step ? "The step's time" : "The recording's time",
                    "As measured. A dashed line stands before each run that has a lasting change.");
    strbuf_printf(out, "<style>\n%.*s</style>\n", (int)sizeof trend_style,
                  (const char *)trend_style);
    add_chart(out, trend, false);
    add_chart(out, trend, true);

    size_t width = runs_in_column(trend, MOST_COLUMNS);
    const char *caption = "Each place against its own first runs, with each run's pace taken "
                          "out. Those that changed come first, then the heaviest.";
    if (width > 1)
        caption = prose_format("%s A column is the median of %zu runs.", caption, width);
    add_heat_map(add_picture(doc, "Places against runs", caption), trend);
    doc_add_left_out(doc, trend->jobs.count - MIN(trend->jobs.count, MOST_PLACES),
                     "lighter place, which the workbook has",
                     "lighter places, which the workbook has");
}
