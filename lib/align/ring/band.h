/* The part of two rings' grid in which their alignment is looked for. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_RING_BAND_H
#define UPLIFTER_ALIGN_RING_BAND_H

#include "align/ring/ring_places.h"

struct band {
    size_t row, column;  /* where the rings are cut open; all else counts from there */
    size_t *first, *end; /* each row's columns; neither falls, and each row touches the next */
    size_t seeded;       /* rows that lie in the chain of seeds */
};

/* The caller frees either. */
struct band band_of_all(size_t rows, size_t columns);
struct band band_around_seeds(struct ring rows, struct ring columns, size_t seed_length);
void band_free(struct band *band);

#endif
