/* Where the names of the longest kernels go.
 *
 * A label tries rings of positions around each of its kernel's points, and takes the one that hides
 * least and is nearest, with a thin line to the point unless it touches it. It never lies on
 * other text. If any name finds no good position, all of them become numbers, with a key below. */
#include <math.h>

#include "base/escape.h"
#include "render/roofline/plot.h"

enum { MAX_LABELS = 10, LABEL_NAME_BYTES = 46, KEY_NAME_BYTES = 58, KEY_ROW_PX = 17 };
enum { DIRECTIONS = 16, RINGS = 8, RING_PX = 13, CLEAR_OF_OTHERS_PX = 9 };

/* Costs, on the scale of enum ink. */
enum { RING_COST = 14, SLANT_COST = 8, LEVEL_LINE_COST = 60, MOST_FOR_A_NAME = 200 };

struct position {
    struct box box;
    struct pixel from, to; /* the line to the point; both the same if there is none */
    double cost;
};

/* Whether a reader could take a label with no line for that of another kernel. */
static bool is_near_others(const struct plot *plot, const struct roofline_point *own,
                           struct box box)
{
    for (size_t i = 0; i < plot->roofline->points.count; i++) {
        const struct roofline_point *point = &plot->roofline->points.items[i];
        struct pixel at = plot_pixel(plot, point->intensity, point->gflops);
        double clear = plot_radius_px(plot, point->total_us) + CLEAR_OF_OTHERS_PX;
        if (point->kernel != own->kernel && fabs(at.x - box.centre.x) < box.width / 2 + clear &&
            fabs(at.y - box.centre.y) < box.height / 2 + clear / 2)
            return true;
    }
    return false;
}

static struct position try_position(const struct plot *plot, const struct roofline_point *point,
                                    struct box box, int ring, int direction)
{
    struct pixel at = plot_pixel(plot, point->intensity, point->gflops);
    double radius = plot_radius_px(plot, point->total_us);
    double angle = 2 * M_PI * direction / DIRECTIONS, dx = cos(angle), dy = sin(angle);
    double near = radius + 4, far = near + ring * RING_PX;
    struct position position = {.box = box, .to = {at.x + far * dx, at.y + far * dy}};
    position.from =
        ring == 0 ? position.to : (struct pixel){at.x + radius * dx, at.y + radius * dy};

    /* The line meets an end of the box or, from straight above or below, the middle of a side. */
    bool is_upright = fabs(dx) < 0.1, is_level = fabs(dy) < 0.1;
    position.box.centre.x = position.to.x + (is_upright ? 0 : copysign(box.width / 2 + 1, dx));
    position.box.centre.y = position.to.y + box.height / 2 * dy * (is_upright ? 1.2 : 0.7);

    struct overlap text = space_overlap(&plot->space, position.box), line = {0};
    if (ring > 0) {
        struct pixel start = {at.x + (near + 3) * dx, at.y + (near + 3) * dy};
        line = space_overlap(&plot->space, box_of_line(start, position.to));
    }
    position.cost = text.cost + line.cost / 2 + RING_COST * ring;
    position.cost += !is_level ? SLANT_COST : ring > 0 ? LEVEL_LINE_COST : 0; /* reads as a dash */
    if (text.hits_text || line.hits_text ||
        (ring == 0 && is_near_others(plot, point, position.box)))
        position.cost = INFINITY;
    return position;
}

static struct position find_position(const struct plot *plot, const struct plotted_kernel *kernel,
                                     struct box box)
{
    struct position best = {.cost = INFINITY};
    for (size_t i = 0; i < kernel->point_count; i++)
        for (int ring = 0; ring < RINGS; ring++)
            for (int direction = 0; direction < DIRECTIONS; direction++) {
                struct position position =
                    try_position(plot, &kernel->points[i], box, ring, direction);
                if (position.cost < best.cost)
                    best = position;
            }
    return best;
}

/* Returns false, and draws nothing, if every position costs more than `most`. */
static bool draw_label(struct plot *plot, const struct plotted_kernel *kernel, struct str text,
                       double most)
{
    struct position position = find_position(plot, kernel, plot_label_box(text));
    if (position.cost > most)
        return false;
    struct box line = box_of_line(position.from, position.to);
    if (line.width > 0) {
        plot_draw_line(plot, position.from, position.to, "stroke=\"#555\" stroke-width=\"0.7\"");
        space_mark(&plot->space, line, INK_POINT);
    }
    plot_draw_label(plot, position.box, text, TEXT_COLOUR);
    return true;
}

/* Draws all the names, or else none. */
static bool draw_names(struct plot *plot, const struct plotted_kernels *kernels, size_t count)
{
    struct space before = plot->space;
    size_t drawn_len = plot->svg.len;
    struct strbuf name = {0};
    bool fits = true;
    for (size_t i = 0; i < count && fits; i++) {
        strbuf_set_len(&name, 0);
        plotted_kernel_name(&name, kernels, i, LABEL_NAME_BYTES);
        fits = draw_label(plot, &kernels->items[i], strbuf_str(&name), MOST_FOR_A_NAME);
    }
    strbuf_free(&name);
    if (!fits) {
        plot->space = before;
        strbuf_set_len(&plot->svg, drawn_len);
    }
    return fits;
}

static void draw_numbers_and_key(struct plot *plot, const struct plotted_kernels *kernels,
                                 size_t count)
{
    size_t rows = (count + 1) / 2;
    struct strbuf name = {0};
    for (size_t i = 0; i < count; i++) {
        struct human number = human_number((double)i + 1, 0, false);
        draw_label(plot, &kernels->items[i], str_of(number.text), 100 * INK_POINT);

        int x = i < rows ? PLOT_LEFT - 24 : (PLOT_LEFT + PLOT_RIGHT) / 2;
        int y = PAGE_HEIGHT + 12 + KEY_ROW_PX * (int)(i < rows ? i : i - rows);
        strbuf_printf(&plot->svg,
                      "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-weight=\"bold\">%s</text>"
                      "<text x=\"%d\" y=\"%d\">",
                      x + 14, y, number.text, x + 22, y);
        strbuf_set_len(&name, 0);
        plotted_kernel_name(&name, kernels, i, KEY_NAME_BYTES);
        escape_xml(&plot->svg, strbuf_str(&name));
        strbuf_add_cstr(&plot->svg, "</text>\n");
    }
    strbuf_free(&name);
    plot->height_px += KEY_ROW_PX * (int)rows + 8;
}

void plot_label_kernels(struct plot *plot)
{
    struct plotted_kernels kernels = plotted_kernels_find(plot->roofline);
    size_t count = MIN(kernels.count, MAX_LABELS);
    if (!draw_names(plot, &kernels, count))
        draw_numbers_and_key(plot, &kernels, count);
    plotted_kernels_free(&kernels);
}
