/* Names for kernels on a plot: brief, but each unlike the others. */
#ifndef UPLIFTER_RENDER_ROOFLINE_NAMES_H
#define UPLIFTER_RENDER_ROOFLINE_NAMES_H

#include "base/strbuf.h"
#include "counter/roofline.h"

struct plotted_kernel {
    const struct roofline_point *points;
    size_t point_count;
    struct str source;
    struct strbuf full, brief; /* the demangled name, and the short one, which others may share */
};

typedef ARRAY(struct plotted_kernel) plotted_kernels;

/* The kernels that have points, longest first. They point into the roofline. */
plotted_kernels plotted_kernels_find(const struct roofline *roofline);
void plotted_kernels_free(plotted_kernels *kernels);

/* Appends a name for one of them, of about max_bytes at most. */
void plotted_kernel_name(struct strbuf *out, const plotted_kernels *kernels, size_t number,
                         size_t max_bytes);

#endif
