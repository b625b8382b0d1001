/* A coarse raster of the page. A box, turned or not, is sampled at steps smaller than a cell. */
#include "render/roofline/space.h"

#include <math.h>
#include <stdint.h>

#include "base/mem.h"
#include "base/utf8.h"

#define CELL_PX 3.0
#define STEP_PX 2.0
#define OUTSIDE SIZE_MAX

struct space {
    struct pixel origin;
    size_t columns, rows;
    unsigned char ink[];
};

struct space *space_new(struct pixel top_left, struct pixel bottom_right)
{
    size_t columns = (size_t)((bottom_right.x - top_left.x) / CELL_PX);
    size_t rows = (size_t)((bottom_right.y - top_left.y) / CELL_PX);
    struct space *space = mem_zalloc(1, sizeof *space + columns * rows);
    space->origin = top_left;
    space->columns = columns;
    space->rows = rows;
    return space;
}

struct space *space_copy(const struct space *space)
{
    size_t size = sizeof *space + space->columns * space->rows;
    return memcpy(mem_alloc(1, size), space, size);
}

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

static size_t cell_of(const struct space *space, const struct sampler *sampler, size_t i)
{
    const struct box *box = &sampler->box;
    size_t line = i / sampler->along_count;
    double along = fmin((double)(i % sampler->along_count) * STEP_PX, box->width) - box->width / 2;
    double across = fmin((double)line * STEP_PX, box->height) - box->height / 2;
    double x = box->centre.x + along * sampler->cosine - across * sampler->sine - space->origin.x;
    double y = box->centre.y + along * sampler->sine + across * sampler->cosine - space->origin.y;
    if (x < 0 || y < 0 || x >= (double)space->columns * CELL_PX ||
        y >= (double)space->rows * CELL_PX)
        return OUTSIDE;
    return (size_t)(y / CELL_PX) * space->columns + (size_t)(x / CELL_PX);
}

void space_mark(struct space *space, struct box box, enum ink ink)
{
    struct sampler sampler = sample(box);
    for (size_t i = 0; i < sampler.count; i++) {
        size_t cell = cell_of(space, &sampler, i);
        if (cell != OUTSIDE && space->ink[cell] < ink)
            space->ink[cell] = (unsigned char)ink;
    }
}

struct overlap space_overlap(const struct space *space, struct box box)
{
    struct sampler sampler = sample(box);
    struct overlap overlap = {0};
    for (size_t i = 0; i < sampler.count; i++) {
        size_t cell = cell_of(space, &sampler, i);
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
    while (text.len > 0) {
        uint32_t code = UTF8_REPLACEMENT;
        size_t len = utf8_decode(text, &code);
        ems += width_in_ems(code);
        text = str_slice(text, MAX(len, 1), text.len);
    }
    return ems * font_px;
}
