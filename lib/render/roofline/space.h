/* What is drawn where on a page, so that a label can find the place where it hides least. */
#ifndef UPLIFTER_RENDER_ROOFLINE_SPACE_H
#define UPLIFTER_RENDER_ROOFLINE_SPACE_H

#include "base/str.h"

struct pixel { /* in pixels, from the top left */
    double x, y;
};

struct box {
    struct pixel centre;
    double width, height;
    double angle; /* in radians, clockwise */
};

/* What it costs to cover a cell of each. */
enum ink { INK_FAINT_LINE = 3, INK_LINE = 6, INK_POINT = 40, INK_TEXT = 250 };

struct overlap {
    double cost;
    bool hits_text; /* or leaves the area */
};

/* In pixels. */
enum { PAGE_WIDTH = 900, PAGE_HEIGHT = 620 };
enum { PLOT_LEFT = 76, PLOT_RIGHT = 876, PLOT_TOP = 64, PLOT_BOTTOM = 560 };
enum { SPACE_MARGIN = 2, SPACE_CELL = 3 };

enum {
    SPACE_COLUMNS = (PLOT_RIGHT - PLOT_LEFT - 2 * SPACE_MARGIN) / SPACE_CELL,
    SPACE_ROWS = (PLOT_BOTTOM - PLOT_TOP - 2 * SPACE_MARGIN) / SPACE_CELL,
};

struct space { /* the inside of the plot's frame, where labels must stay; all zero is empty */
    unsigned char ink[SPACE_ROWS * SPACE_COLUMNS];
};

void space_mark(struct space *space, struct box box, enum ink ink);
struct overlap space_overlap(const struct space *space, struct box box);

/* A thin box from one pixel to the other. */
struct box box_of_line(struct pixel from, struct pixel to);

/* An estimate for Helvetica and Arial, which errs on the wide side. */
double text_width(struct str text, double font_px);

#endif
