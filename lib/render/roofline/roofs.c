/* The slopes and ceilings, and the labels that lie along them.
 *
 * A slope rises to the highest ceiling, and a ceiling starts at the highest slope. Roofs that
 * coincide, as L1 and shared memory do, have one label. */
#include <math.h>

#include "render/roofline/plot.h"

enum { LABEL_STEP_PX = 8, COINCIDE_PX = 4 };

/* Costs of a label's position, on the scale of enum ink. */
static const double CROWDED_COST = 1500, COST_OF_A_PIXEL = 0.2;

const char *plot_roof_title(const struct plot *plot, enum roof roof)
{
    static const char *const titles[ROOF_COUNT] = {"LDS",  "L1",   "L2",     "L3",   "DRAM",
                                                   "FP32", "FP64", "Matrix", "TF32", "FP16",
                                                   "BF16", "FP8",  "INT8",   "FP4"};
    return roof == ROOF_LDS && str_starts(plot->roofline->arch, "sm") ? "Shared" : titles[roof];
}

/* The levels have colours that stay apart for the colour-blind, and shapes besides. */
const char *plot_roof_colour(enum roof roof)
{
    static const char *const colours[LEVEL_COUNT] = {"#b5568f", "#008a63", "#0072b2", "#7a5cb0",
                                                     "#d55e00"};
    return roof <= ROOF_DRAM ? colours[roof] : "#333";
}

double plot_highest_roof(const double *roofs, enum roof first, enum roof last)
{
    double most = NAN;
    for (enum roof roof = first; roof <= last; roof++)
        most = fmax(most, roofs[roof]);
    return most;
}

/* Stores the ends of what shows of a roof, or returns false if nothing does. */
static bool find_ends(const struct plot *plot, enum roof roof, struct pixel *from, struct pixel *to)
{
    const double *roofs = plot->roofline->roofs;
    double rate = roofs[roof], left = pow(10, plot->x.low), right = pow(10, plot->x.high);
    if (isnan(rate))
        return false;
    if (roof <= ROOF_DRAM) {
        double top =
            fmin(plot_highest_roof(roofs, ROOF_F32, ROOF_COUNT - 1), pow(10, plot->y.high));
        left = fmax(left, pow(10, plot->y.low) / rate);
        right = fmin(right, top / rate);
    } else {
        left = fmax(left, rate / plot_highest_roof(roofs, ROOF_LDS, ROOF_DRAM));
    }
    *from = plot_pixel(plot, left, roof <= ROOF_DRAM ? left * rate : rate);
    *to = plot_pixel(plot, right, roof <= ROOF_DRAM ? right * rate : rate);
    return left < right;
}

/* How far the second lies above the first; NAN unless both are slopes or both ceilings. */
static double rise_px(const struct plot *plot, enum roof from, enum roof to)
{
    const double *roofs = plot->roofline->roofs;
    if ((from <= ROOF_DRAM) != (to <= ROOF_DRAM))
        return NAN;
    return plot_pixel(plot, 1, roofs[from]).y - plot_pixel(plot, 1, roofs[to]).y;
}

static bool coincide(const struct plot *plot, enum roof a, enum roof b)
{
    return fabs(rise_px(plot, a, b)) < COINCIDE_PX;
}

static bool lies_on_earlier(const struct plot *plot, enum roof roof)
{
    for (enum roof earlier = 0; earlier < roof; earlier++)
        if (coincide(plot, earlier, roof))
            return true;
    return false;
}

void plot_draw_roofs(struct plot *plot)
{
    for (enum roof roof = 0; roof < ROOF_COUNT; roof++) {
        struct pixel from, to;
        if (!find_ends(plot, roof, &from, &to))
            continue;
        char attributes[160];
        snprintf(
            attributes, sizeof attributes, "id=\"roof-%s\" stroke=\"%s\" stroke-width=\"1.6\"%s",
            roof_name(roof), plot_roof_colour(roof),
            roof == ROOF_F64 || lies_on_earlier(plot, roof) ? " stroke-dasharray=\"7 5\"" : "");
        plot_draw_line(plot, from, to, attributes);
        space_mark(&plot->space, box_of_line(from, to), INK_LINE);
    }
}

/* Whether a neighbour lies so near on this side that a label there would seem to be its own. */
static bool is_crowded(const struct plot *plot, enum roof roof, bool above)
{
    for (enum roof other = 0; other < ROOF_COUNT; other++) {
        double distance_px = rise_px(plot, roof, other) * (above ? 1 : -1);
        if (distance_px >= COINCIDE_PX && distance_px < 2 * LABEL_FONT_PX)
            return true;
    }
    return false;
}

/* Tries both sides of the line, all along it. Slopes prefer their left end and ceilings their
 * right, where readers look for them. */
static struct box place_along(const struct plot *plot, enum roof roof, struct box line,
                              struct box label)
{
    static const struct {
        double gap_px, cost; /* above is negative */
    } sides[] = {{-3, 0}, {3, 60}, {-10, 200}, {10, 260}};
    struct box best = label;
    double least = INFINITY, reach = fmax((line.width - label.width) / 2 - LABEL_STEP_PX, 0);
    label.angle = line.angle;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        double across = copysign(label.height / 2, sides[i].gap_px) + sides[i].gap_px;
        double side_cost = sides[i].cost + (is_crowded(plot, roof, across < 0) ? CROWDED_COST : 0);
        for (int px = 0; px <= (int)(2 * reach); px += LABEL_STEP_PX) {
            double along = roof <= ROOF_DRAM ? px - reach : reach - px;
            label.centre.x = line.centre.x + along * cos(line.angle) - across * sin(line.angle);
            label.centre.y = line.centre.y + along * sin(line.angle) + across * cos(line.angle);
            double cost =
                space_overlap(&plot->space, label).cost + side_cost + COST_OF_A_PIXEL * px;
            if (cost < least) {
                least = cost;
                best = label;
            }
        }
    }
    return best;
}

/* "L1: 9.22 TB/s", "FP32 and FP64: 61.3 TFLOP/s", or each with its rate where those differ. */
static void add_roof_text(struct strbuf *text, const struct plot *plot, enum roof first)
{
    const char *unit = first <= ROOF_DRAM ? "B" : "FLOP";
    struct human rate = plot_rate(plot->roofline->roofs[first], unit);
    strbuf_add_cstr(text, plot_roof_title(plot, first));
    for (enum roof other = first + 1; other < ROOF_COUNT; other++) {
        if (!coincide(plot, first, other))
            continue;
        struct human own_rate = plot_rate(plot->roofline->roofs[other], unit);
        if (strcmp(own_rate.text, rate.text) == 0)
            strbuf_printf(text, " and %s", plot_roof_title(plot, other));
        else
            strbuf_printf(text, ": %s, %s", rate.text, plot_roof_title(plot, other));
        rate = own_rate;
    }
    strbuf_printf(text, ": %s", rate.text);
}

void plot_label_roofs(struct plot *plot)
{
    struct strbuf text = {0};
    for (enum roof roof = 0; roof < ROOF_COUNT; roof++) {
        struct pixel from, to;
        if (!find_ends(plot, roof, &from, &to) || lies_on_earlier(plot, roof))
            continue;
        strbuf_set_len(&text, 0);
        add_roof_text(&text, plot, roof);
        struct box box =
            place_along(plot, roof, box_of_line(from, to), plot_label_box(strbuf_str(&text)));
        plot_draw_label(plot, box, strbuf_str(&text), plot_roof_colour(roof));
    }
    strbuf_free(&text);
}
