/* The points, with their tooltips, and the legend that explains them. */
#include <math.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "render/roofline/plot.h"

#define LEAST_RADIUS_PX 3.0

enum { MANY_POINTS = 80, MAX_TOOLTIP_NAME_BYTES = 600, LEGEND_Y = PLOT_TOP - 16 };

/* Area grows with time, down to a size that can still be seen. */
double plot_radius_px(const struct plot *plot, double total_us)
{
    return fmax(plot->largest_radius_px * sqrt(total_us / plot->longest_us), LEAST_RADIUS_PX);
}

/* Opens a shape, whose tag the caller closes. Levels often have the same bytes, so the corners
 * reach out from under the circle. */
static void open_marker(struct strbuf *svg, enum roof level, struct pixel at, double radius)
{
    static const struct {
        int corners;
        double first_turn; /* where the first corner points, in turns from straight up */
        double reach;      /* of the corners, in radii */
    } shapes[LEVEL_COUNT] = {{4, 0, 1.4}, {3, 0, 1.5}, {4, 0.125, 1.5}, {3, 0.5, 1.5}, {0, 0, 1}};
    int corners = shapes[level].corners;
    strbuf_add_cstr(svg, "<path d=\"");
    if (corners == 0)
        strbuf_printf(svg, "M%.1f %.1fa1 1 0 0 0 %.1f 0a1 1 0 0 0 %.1f 0", at.x - radius, at.y,
                      2 * radius, -2 * radius);
    for (int i = 0; i < corners; i++) {
        double reach = radius * shapes[level].reach;
        double angle = 2 * M_PI * (shapes[level].first_turn + (double)i / corners);
        strbuf_printf(svg, "%c%.1f %.1f", i ? 'L' : 'M', at.x + reach * sin(angle),
                      at.y - reach * cos(angle));
    }
    strbuf_printf(svg, "Z\" fill=\"%s\"", plot_roof_colour(level));
}

static void add_tooltip(struct plot *plot, const struct roofline_point *point)
{
    const struct roofline_kernel *kernel = &plot->roofline->kernels.items[point->kernel];
    struct strbuf *svg = &plot->svg;
    strbuf_add_cstr(svg, "<title>");
    escape_xml(svg, utf8_clip(kernel->name, MAX_TOOLTIP_NAME_BYTES));
    strbuf_printf(svg, "%s\n%s: %s FLOP/byte, %s",
                  kernel->name.len > MAX_TOOLTIP_NAME_BYTES ? "…" : "",
                  plot_roof_title(plot, point->level), plot_number(point->intensity).text,
                  plot_rate(point->gflops, "FLOP").text);
    double limit = roofline_limit(plot->roofline, point);
    if (!isnan(limit))
        strbuf_printf(svg, ", %s of the roof",
                      human_percent(100 * point->gflops / limit, false).text);
    strbuf_printf(svg, "\n%s in %s", human_time(1000 * point->total_us).text,
                  human_count((double)point->calls, "call", "calls").text);
    struct str lines[] = {str_equal(kernel->source, plot->roofline->source) ? STR("")
                                                                            : kernel->source,
                          kernel->detail};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        strbuf_add_cstr(svg, lines[i].len > 0 ? "\n" : "");
        escape_xml(svg, utf8_clip(lines[i], MAX_TOOLTIP_NAME_BYTES));
    }
    strbuf_add_cstr(svg, "</title>");
}

/* A faint line joins the points of a kernel, so that one name serves them all. */
static void join_points(struct plot *plot)
{
    const struct roofline_point *points = plot->roofline->points.items;
    size_t count = plot->roofline->points.count;
    for (size_t first = 0, end; first < count; first = end) {
        struct pixel left = plot_pixel(plot, points[first].intensity, points[first].gflops);
        struct pixel right = left;
        end = roofline_next_kernel(plot->roofline, first);
        for (size_t i = first + 1; i < end; i++) {
            struct pixel at = plot_pixel(plot, points[i].intensity, points[i].gflops);
            left = at.x < left.x ? at : left;
            right = at.x > right.x ? at : right;
        }
        if (right.x - left.x < 1)
            continue;
        plot_draw_line(plot, left, right, "stroke=\"#b4b4b4\" stroke-width=\"0.8\"");
        space_mark(&plot->space, box_of_line(left, right), INK_FAINT_LINE);
    }
}

void plot_draw_points(struct plot *plot)
{
    const struct roofline *roofline = plot->roofline;
    plot->largest_radius_px = roofline->points.count > MANY_POINTS ? 7 : 9;
    for (size_t i = 0; i < roofline->points.count; i++)
        plot->longest_us = fmax(plot->longest_us, roofline->points.items[i].total_us);
    join_points(plot);

    /* The longest come first, so the smaller points lie on top. */
    strbuf_add_cstr(&plot->svg, "<g id=\"points\" fill-opacity=\"0.8\" stroke=\"#fff\" "
                                "stroke-width=\"0.7\">\n");
    for (size_t i = 0; i < roofline->points.count; i++) {
        const struct roofline_point *point = &roofline->points.items[i];
        struct pixel at = plot_pixel(plot, point->intensity, point->gflops);
        double radius = plot_radius_px(plot, point->total_us);
        open_marker(&plot->svg, point->level, at, radius);
        strbuf_add_char(&plot->svg, '>');
        add_tooltip(plot, point);
        strbuf_add_cstr(&plot->svg, "</path>\n");
        space_mark(&plot->space, (struct box){at, 2 * radius, 2 * radius, 0}, INK_POINT);
    }
    strbuf_add_cstr(&plot->svg, "</g>\n");
}

static bool has_points_at(const struct roofline *roofline, enum roof level)
{
    for (size_t i = 0; i < roofline->points.count; i++)
        if (roofline->points.items[i].level == level)
            return true;
    return false;
}

/* Returns where the next entry starts. */
static double draw_legend_text(struct plot *plot, double x, const char *text)
{
    strbuf_printf(&plot->svg, "<text x=\"%.1f\" y=\"%d\">%s</text>\n", x, LEGEND_Y + 4, text);
    return x + text_width(str_of(text), LABEL_FONT_PX) + 14;
}

static double draw_size_key(struct plot *plot, double x, double total_us)
{
    double radius = plot_radius_px(plot, total_us);
    strbuf_printf(&plot->svg,
                  "<circle cx=\"%.1f\" cy=\"%d\" r=\"%.1f\" fill=\"none\" stroke=\"#555\"/>\n",
                  x + radius, LEGEND_Y, radius);
    return draw_legend_text(plot, x + 2 * radius + 5, human_time(1000 * total_us).text);
}

void plot_draw_legend(struct plot *plot)
{
    if (plot->roofline->points.count == 0)
        return;
    double x = PLOT_LEFT;
    for (enum roof level = 0; level <= ROOF_DRAM; level++) {
        if (!has_points_at(plot->roofline, level))
            continue;
        open_marker(&plot->svg, level, (struct pixel){x + 6, LEGEND_Y}, 4.5);
        strbuf_add_cstr(&plot->svg, "/>\n");
        x = draw_legend_text(plot, x + 17, plot_roof_title(plot, level));
    }
    x = draw_legend_text(plot, x + 12, "Total time:") - 8;
    x = draw_size_key(plot, x, plot->longest_us);
    draw_size_key(plot, x, plot->longest_us / 5);
}
