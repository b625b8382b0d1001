#include "render/roofline/svg.h"

#include <math.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "render/roofline/plot.h"

enum { TITLE_FONT_PX = 16, TITLE_BASELINE = 26, MAX_TITLE_SOURCE_BYTES = 56 };

void plot_draw_line(struct plot *plot, struct pixel from, struct pixel to, const char *attributes)
{
    strbuf_printf(&plot->svg, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" %s/>\n",
                  from.x, from.y, to.x, to.y, attributes);
}

struct box plot_label_box(struct str text)
{
    return (struct box){.width = text_width(text, LABEL_FONT_PX) + 2, .height = LABEL_FONT_PX + 3};
}

void plot_draw_label(struct plot *plot, struct box box, struct str text, const char *colour)
{
    /* Not every converter knows paint-order, so the rim is a copy below the text. */
    struct strbuf escaped = {0};
    escape_xml(&escaped, text);
    strbuf_printf(&plot->svg,
                  "<g class=\"label\" transform=\"translate(%.1f %.1f) rotate(%.1f)\" "
                  "text-anchor=\"middle\" pointer-events=\"none\">"
                  "<text y=\"4\" fill=\"#fff\" stroke=\"#fff\" stroke-width=\"3\" "
                  "stroke-linejoin=\"round\" aria-hidden=\"true\">%s</text>"
                  "<text y=\"4\" fill=\"%s\">%s</text></g>\n",
                  box.centre.x, box.centre.y, box.angle * 180 / M_PI, strbuf_str(&escaped).ptr,
                  colour, strbuf_str(&escaped).ptr);
    strbuf_free(&escaped);
    space_mark(&plot->space, box, INK_TEXT);
}

struct human plot_number(double value)
{
    int decimals = value >= 99.95 ? 0 : 2 - (int)floor(log10(value * 1.0005));
    return human_number(value, MIN(decimals, 15), false);
}

struct human plot_rate(double giga, const char *unit)
{
    static const char prefixes[] = "MGTP";
    size_t step = giga < 0.9995 ? 0 : giga < 999.5 ? 1 : giga < 999500 ? 2 : 3;
    struct human rate;
    snprintf(rate.text, sizeof rate.text, "%.40s %c%s/s",
             plot_number(giga * 1000 / pow(1000, (double)step)).text, prefixes[step], unit);
    return rate;
}

static void add_default_title(struct strbuf *out, const struct roofline *roofline)
{
    struct str source = roofline->source;
    while (source.len > MAX_TITLE_SOURCE_BYTES && str_find(source, "/") < source.len - 1)
        source = str_slice(source, str_find(source, "/") + 1, source.len);
    strbuf_add_cstr(out, "Roofline");
    if (source.len > 0 && !str_is(source, "-"))
        strbuf_printf(out, " of %.*s", STR_ARG(utf8_clip(source, MAX_TITLE_SOURCE_BYTES)));
}

static void draw_caption(struct plot *plot)
{
    static const char *const bases[] = {
        [ROOFS_MEASURED] = "measured roofs", [ROOFS_PEAK] = "peak roofs, from clocks"};
    static const char *const precisions[] = {[PRECISION_F16] = "FP16 flops",
                                             [PRECISION_F32] = "FP32 flops",
                                             [PRECISION_F64] = "FP64 flops",
                                             [PRECISION_MATRIX] = "matrix flops"};
    const struct roofline *roofline = plot->roofline;
    const char *parts[] = {roofline->arch.ptr, precisions[roofline->precision],
                           roofline->is_of_stats ? "work from shapes" : bases[roofline->basis]};
    strbuf_printf(&plot->svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" fill=\"#555\">",
                  PLOT_RIGHT, PLOT_TOP - 12);
    const char *joint = "";
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i] || !*parts[i])
            continue;
        strbuf_add_cstr(&plot->svg, joint);
        escape_xml(&plot->svg, utf8_clip(str_of(parts[i]), 24));
        joint = " · ";
    }
    strbuf_add_cstr(&plot->svg, "</text>\n");
}

static void write_page(const struct plot *plot, const char *given_title, FILE *out)
{
    struct strbuf title = {0}, escaped = {0};
    if (given_title)
        strbuf_add_cstr(&title, given_title);
    else
        add_default_title(&title, plot->roofline);
    escape_xml(&escaped, strbuf_str(&title));
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\" "
            "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" "
            "font-size=\"%d\" fill=\"" TEXT_COLOUR "\">\n"
            "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"%d\" font-size=\"%d\" font-weight=\"bold\">%s</text>\n",
            PAGE_WIDTH, plot->height_px, PAGE_WIDTH, plot->height_px, strbuf_str(&escaped).ptr,
            LABEL_FONT_PX, PAGE_WIDTH, plot->height_px, PLOT_LEFT, TITLE_BASELINE, TITLE_FONT_PX,
            strbuf_str(&escaped).ptr);
    fprintf(out, "%s</svg>\n", plot->svg.ptr);
    strbuf_free(&title);
    strbuf_free(&escaped);
}

static void draw_remark(struct plot *plot, struct str text)
{
    struct box box = plot_label_box(text);
    box.centre = (struct pixel){PLOT_RIGHT - 20 - box.width / 2, PLOT_BOTTOM - 24};
    plot_draw_label(plot, box, text, "#555");
}

/* Counters see the true traffic and arithmetic, but shapes do not. */
static void explain_points_above_roofs(struct plot *plot)
{
    const struct roofline *roofline = plot->roofline;
    for (size_t i = 0; i < roofline->points.count; i++)
        if (roofline->points.items[i].gflops >
            roofline_limit(roofline, &roofline->points.items[i])) {
            draw_remark(plot, STR("Above a roof: data in cache, or an algorithm that saves flops"));
            return;
        }
}

void roofline_write_svg(const struct roofline *roofline, const char *title, FILE *out)
{
    struct plot plot = {.roofline = roofline, .height_px = PAGE_HEIGHT};
    plot_choose_axes(&plot);

    draw_caption(&plot);
    plot_draw_axes(&plot);
    plot_draw_roofs(&plot);
    plot_draw_points(&plot);
    plot_draw_legend(&plot);
    if (roofline->points.count == 0)
        draw_remark(&plot, STR("No kernel has flops, bytes and a time to plot"));
    if (roofline->is_of_stats)
        explain_points_above_roofs(&plot);
    plot_label_roofs(&plot);
    plot_label_kernels(&plot);
    write_page(&plot, title, out);
    strbuf_free(&plot.svg);
}
