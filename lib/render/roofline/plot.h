/* A roofline plot while it is drawn. Private to render/roofline/. */
#ifndef UPLIFTER_RENDER_ROOFLINE_PLOT_H
#define UPLIFTER_RENDER_ROOFLINE_PLOT_H

#include "base/human.h"
#include "base/strbuf.h"
#include "counter/roofline.h"
#include "render/roofline/space.h"

enum { LABEL_FONT_PX = 12 };

#define TEXT_COLOUR "#1a1a1a"

struct axis {
    double low, high; /* powers of ten */
    double low_px, high_px;
};

struct plot {
    const struct roofline *roofline;
    struct axis x, y;
    double longest_us, largest_radius_px;
    struct space space;
    int height_px;     /* grows if a key is added */
    struct strbuf svg; /* all but the root element */
};

/* Chooses ranges that hold every point and every corner of the roofs. */
void plot_choose_axes(struct plot *plot);
void plot_draw_axes(struct plot *plot);
struct pixel plot_pixel(const struct plot *plot, double intensity, double gflops);

void plot_draw_line(struct plot *plot, struct pixel from, struct pixel to, const char *attributes);

/* Draws text in the middle of the box, with a white rim that keeps it legible over lines. */
void plot_draw_label(struct plot *plot, struct box box, struct str text, const char *colour);

/* The box that a label needs, at the origin. */
struct box plot_label_box(struct str text);

/* Lines come before the points, and their labels after, so as to keep clear of them. */
void plot_draw_roofs(struct plot *plot);
void plot_label_roofs(struct plot *plot);

/* NAN if none of them is known. */
double plot_highest_roof(const double *roofs, enum roof first, enum roof last);

/* "DRAM", "FP64". */
const char *plot_roof_title(const struct plot *plot, enum roof roof);
const char *plot_roof_colour(enum roof roof);

/* A rate in 10^9 a second, to three digits: "1.41 TB/s" for 1407 and "B". */
struct human plot_rate(double giga, const char *unit);

/* Three significant digits, with no exponent. */
struct human plot_number(double value);

void plot_draw_points(struct plot *plot);
void plot_draw_legend(struct plot *plot);
double plot_radius_px(const struct plot *plot, double total_us);

struct plotted_kernel {
    const struct roofline_point *points;
    size_t point_count;
    struct str source;
    struct strbuf full, brief; /* the demangled name, and the short one, which others may share */
};

struct plotted_kernels {
    struct plotted_kernel *items;
    size_t count, capacity;
};

/* The kernels that have points, longest first. They point into the roofline. */
struct plotted_kernels plotted_kernels_find(const struct roofline *roofline);
void plotted_kernels_free(struct plotted_kernels *kernels);

/* Appends a name for one of them that is unlike the others', of about max_bytes at most. */
void plotted_kernel_name(struct strbuf *out, const struct plotted_kernels *kernels, size_t number,
                         size_t max_bytes);

/* Names the longest kernels, as far as there is room. */
void plot_label_kernels(struct plot *plot);

#endif
