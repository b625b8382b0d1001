/* A coarse raster of the page. A box, turned or not, is sampled at steps smaller than a cell. */
#include "render/roofline/space.h"

#include <math.h>
#include <stdint.h>

#include "base/utf8.h"

#define STEP_PX 2.0
#define OUTSIDE SIZE_MAX

struct sampler {
    struct box box;
    double cosine, sine;
    size_t along_count, count;
};

static struct sampler sample(struct box box)
{
    size_t along_count = (size_t)(box.width / STEP_PX) + 2;
    size_t across_count = (size_t)(box.height / STEP_PX) + 2;
    return (struct sampler){box, cos(box.angle), sin(box.angle), along_count,
                            along_count * across_count};
}

static size_t cell_of(const struct sampler *sampler, size_t i)
{
    const struct box *box = &sampler->box;
    size_t line = i / sampler->along_count;
    double along = fmin((double)(i % sampler->along_count) * STEP_PX, box->width) - box->width / 2;
    double across = fmin((double)line * STEP_PX, box->height) - box->height / 2;
    double x = box->centre.x + along * sampler->cosine - across * sampler->sine;
    double y = box->centre.y + along * sampler->sine + across * sampler->cosine;
    double column = (x - (PLOT_LEFT + SPACE_MARGIN)) / SPACE_CELL,
           row = (y - (PLOT_TOP + SPACE_MARGIN)) / SPACE_CELL;
    if (column < 0 || row < 0 || column >= SPACE_COLUMNS || row >= SPACE_ROWS)
        return OUTSIDE;
    return (size_t)row * SPACE_COLUMNS + (size_t)column;
}

void space_mark(struct space *space, struct box box, enum ink ink)
{
    struct sampler sampler = sample(box);
    for (size_t i = 0; i < sampler.count; i++) {
        size_t cell = cell_of(&sampler, i);
        if (cell != OUTSIDE && space->ink[cell] < ink)
            space->ink[cell] = (unsigned char)ink;
    }
}

struct overlap space_overlap(const struct space *space, struct box box)
{
    struct sampler sampler = sample(box);
    struct overlap overlap = {0};
    for (size_t i = 0; i < sampler.count; i++) {
        size_t cell = cell_of(&sampler, i);
        unsigned ink = cell == OUTSIDE ? INK_TEXT : space->ink[cell];
        overlap.cost += ink;
        overlap.hits_text |= ink == INK_TEXT;
    }
    return overlap;
}

struct box box_of_line(struct pixel from, struct pixel to)
{
    double dx = to.x - from.x, dy = to.y - from.y;
    return (struct box){{from.x + dx / 2, from.y + dy / 2}, hypot(dx, dy), 0, atan2(dy, dx)};
}

static double width_in_ems(uint32_t code)
{
    if (code >= 0x80)
        return 1;
    if (strchr("ijl'|", (int)code))
        return 0.24;
    if (strchr(" !,./:;[]()-ftrI", (int)code))
        return 0.33;
    if (strchr("mwMW@%", (int)code))
        return 0.88;
    return code >= 'A' && code <= 'Z' ? 0.72 : 0.57;
}

double text_width(struct str text, double font_px)
{
    double ems = 0;
    while (text.len > 0)
        ems += width_in_ems(utf8_take(&text));
    return ems * font_px;
}
