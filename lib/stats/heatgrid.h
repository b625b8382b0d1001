/* A cycle's launches as a grid of place against repetition, small enough to draw. */
#ifndef UPLIFTER_STATS_HEATGRID_H
#define UPLIFTER_STATS_HEATGRID_H

#include "stats/history.h"

enum heatgrid_axis {
    HEATGRID_BY_TIME,  /* every repetition in turn, one device after another */
    HEATGRID_BY_LAYER, /* the repetitions of one number together */
};

struct heatgrid {
    size_t rows, columns;
    size_t span, per_column; /* how many repetitions or layers there are, and share a column */
    double *excess_pct; /* row by row, over the place's median; NAN without a launch or a median */
    uint32_t *dispatches; /* the first of each column, or NO_ID */
};

/* `cycle` counts in history->cycles. The caller frees the result. */
struct heatgrid heatgrid_make(const struct history *history, uint32_t cycle,
                              enum heatgrid_axis axis, size_t max_columns);

void heatgrid_free(struct heatgrid *grid);

#endif
