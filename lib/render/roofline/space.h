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

struct space;

/* Labels must stay between these corners. The caller frees the result with free. */
struct space *space_new(struct pixel top_left, struct pixel bottom_right);

/* The caller frees the result with free. */
struct space *space_copy(const struct space *space);

void space_mark(struct space *space, struct box box, enum ink ink);
struct overlap space_overlap(const struct space *space, struct box box);

/* A thin box from one spot to the other. */
struct box box_of_line(struct pixel from, struct pixel to);

/* An estimate for Helvetica and Arial, which errs on the wide side. */
double text_width(struct str text, double font_px);

#endif
