/* The two logarithmic axes: their ranges, ticks and titles. */
#include <math.h>

#include "render/roofline/plot.h"

/* Past this many powers of ten, only some get a label and none gets small ticks. */
enum { MAX_LABELLED_DECADES = 11 };

static void include(struct axis *axis, double value, double below, double above)
{
    axis->low = fmin(axis->low, log10(value) - below);
    axis->high = fmax(axis->high, log10(value) + above);
}

static void widen_to(struct axis *axis, double decades)
{
    double lack = fmax(decades - (axis->high - axis->low), 0);
    axis->low -= lack * 2 / 3;
    axis->high += lack / 3;
}

/* Margins are in powers of ten. They leave room for a roof's label beside each corner. */
void plot_choose_axes(struct plot *plot)
{
    const struct roofline *roofline = plot->roofline;
    const double *roofs = roofline->roofs;
    struct axis x = {NAN, NAN, PLOT_LEFT, PLOT_RIGHT}, y = {NAN, NAN, PLOT_BOTTOM, PLOT_TOP};
    for (size_t i = 0; i < roofline->points.count; i++) {
        include(&x, roofline->points.items[i].intensity, 0.3, 0.3);
        include(&y, roofline->points.items[i].gflops, 0.3, 0.3);
    }
    for (size_t ceiling = LEVEL_COUNT; ceiling < ROOF_COUNT; ceiling++) {
        include(&y, roofs[ceiling], 1.2, 0);
        for (size_t level = 0; level < LEVEL_COUNT; level++)
            include(&x, roofs[ceiling] / roofs[level], 0.9, 0.7);
    }
    if (isnan(x.low))
        include(&x, 1, 1, 1);
    widen_to(&x, 2.2);

    /* With no ceiling to end at, each slope must pass through the plot. */
    if (isnan(plot_highest_roof(roofs, ROOF_F32, ROOF_COUNT - 1)))
        for (size_t level = 0; level < LEVEL_COUNT; level++)
            include(&y, roofs[level] * pow(10, (x.low + x.high) / 2), 0.3, 0.3);
    widen_to(&y, 2);
    y.high += (y.high - y.low) * 0.07;
    y.low -= (y.high - y.low) * 0.02;
    plot->x = x;
    plot->y = y;
}

static double pixel_of(const struct axis *axis, double value)
{
    double share = (log10(value) - axis->low) / (axis->high - axis->low);
    return axis->low_px + share * (axis->high_px - axis->low_px);
}

struct pixel plot_pixel(const struct plot *plot, double intensity, double gflops)
{
    return (struct pixel){pixel_of(&plot->x, intensity), pixel_of(&plot->y, gflops)};
}

static void draw_tick_label(struct plot *plot, bool is_x, double px, int power)
{
    const struct axis *axis = is_x ? &plot->x : &plot->y;
    strbuf_printf(&plot->svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">",
                  is_x ? px : PLOT_LEFT - 9, is_x ? PLOT_BOTTOM + 21 : px + 4,
                  is_x ? "middle" : "end");
    if (axis->low > -4 && axis->high < 5)
        strbuf_add_cstr(&plot->svg, human_number(pow(10, power), MAX(-power, 0), false).text);
    else
        strbuf_printf(&plot->svg, "10<tspan dy=\"-5\" font-size=\"9\">%s%d</tspan>",
                      power < 0 ? "−" : "", abs(power));
    strbuf_add_cstr(&plot->svg, "</text>\n");
}

/* A line across the axis at px, from `start` to `end` pixels inside the frame. */
static void draw_across(struct plot *plot, bool is_x, double px, double start, double end,
                        const char *attributes)
{
    if (is_x)
        plot_draw_line(plot, (struct pixel){px, PLOT_BOTTOM - start},
                       (struct pixel){px, PLOT_BOTTOM - end}, attributes);
    else
        plot_draw_line(plot, (struct pixel){PLOT_LEFT + start, px},
                       (struct pixel){PLOT_LEFT + end, px}, attributes);
}

static void draw_ticks(struct plot *plot, bool is_x)
{
    const struct axis *axis = is_x ? &plot->x : &plot->y;
    double depth = is_x ? PLOT_BOTTOM - PLOT_TOP : PLOT_RIGHT - PLOT_LEFT;
    int stride = (int)ceil((axis->high - axis->low) / MAX_LABELLED_DECADES);
    for (int power = (int)floor(axis->low); power <= (int)floor(axis->high); power++)
        for (int digit = 1; digit <= (stride == 1 ? 9 : 1); digit++) {
            double value = digit * pow(10, power), px = pixel_of(axis, value);
            if (log10(value) < axis->low || log10(value) > axis->high)
                continue;
            draw_across(plot, is_x, px, 0, digit == 1 ? -6 : -3, "stroke=\"#444\"");
            if (digit > 1 || power % stride != 0)
                continue;
            draw_across(plot, is_x, px, 0, depth, "stroke=\"#e6e6e6\"");
            draw_tick_label(plot, is_x, px, power);
        }
}

void plot_draw_axes(struct plot *plot)
{
    draw_ticks(plot, true);
    draw_ticks(plot, false);
    strbuf_printf(&plot->svg,
                  "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" "
                  "stroke=\"#444\"/>\n"
                  "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\" font-size=\"14\">"
                  "Arithmetic intensity (FLOP/byte)</text>\n"
                  "<text transform=\"translate(22 %d) rotate(-90)\" text-anchor=\"middle\" "
                  "font-size=\"14\">Performance (GFLOP/s)</text>\n",
                  PLOT_LEFT, PLOT_TOP, PLOT_RIGHT - PLOT_LEFT, PLOT_BOTTOM - PLOT_TOP,
                  (PLOT_LEFT + PLOT_RIGHT) / 2, PLOT_BOTTOM + 45, (PLOT_TOP + PLOT_BOTTOM) / 2);
}
