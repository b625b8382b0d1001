#include "stats/heatgrid.h"

#include <math.h>

/* Where a repetition lies on the axis, given how many came before it. */
static size_t position(const struct history_repetition *repetition, enum heatgrid_axis axis,
                       size_t before)
{
    if (axis == HEATGRID_BY_TIME)
        return before;
    return repetition->rep == NO_ID || repetition->rep == 0 ? 0 : repetition->rep - 1;
}

static size_t span_of(const struct history *history, uint32_t cycle, enum heatgrid_axis axis)
{
    size_t span = 1, before = 0;
    for (size_t t = 0; t < history->tracks.count; t++) {
        const struct history_track *track = &history->tracks.items[t];
        for (size_t i = 0; track->cycle == cycle && i < track->repetitions.count; i++) {
            size_t at = position(&track->repetitions.items[i], axis, before++);
            span = MAX(span, at + 1);
        }
    }
    return span;
}

struct cell_sum {
    double ns, launches;
};

static void add_repetition(struct heatgrid *grid, struct cell_sum *sums,
                           const struct history *history,
                           const struct history_repetition *repetition, size_t column)
{
    const struct history_launch *launches = history->launches.items;
    if (grid->dispatches[column] == NO_ID)
        grid->dispatches[column] = launches[repetition->first].dispatch;
    for (uint32_t at = repetition->first; at != NO_ID; at = launches[at].next) {
        size_t cell = history->places.items[launches[at].place].position * grid->columns + column;
        sums[cell].ns += (double)launches[at].duration_ns;
        sums[cell].launches++;
    }
}

struct heatgrid heatgrid_make(const struct history *history, uint32_t cycle,
                              enum heatgrid_axis axis, size_t max_columns)
{
    struct heatgrid grid = {
        .rows = history->cycles.items[cycle].places.count,
        .span = span_of(history, cycle, axis),
    };
    grid.per_column = (grid.span + max_columns - 1) / max_columns;
    grid.columns = (grid.span + grid.per_column - 1) / grid.per_column;
    size_t cells = grid.rows * grid.columns;
    grid.excess_pct = NEW(double, cells);
    grid.dispatches = NEW(uint32_t, grid.columns);
    for (size_t column = 0; column < grid.columns; column++)
        grid.dispatches[column] = NO_ID;

    struct cell_sum *sums = NEW(struct cell_sum, cells);
    size_t before = 0;
    for (size_t t = 0; t < history->tracks.count; t++) {
        const struct history_track *track = &history->tracks.items[t];
        for (size_t i = 0; track->cycle == cycle && i < track->repetitions.count; i++) {
            const struct history_repetition *repetition = &track->repetitions.items[i];
            size_t column = position(repetition, axis, before++) / grid.per_column;
            add_repetition(&grid, sums, history, repetition, column);
        }
    }
    const uint32_t *places = history->cycles.items[cycle].places.items;
    for (size_t i = 0; i < cells; i++) {
        double median_ns = history->places.items[places[i / grid.columns]].median_ns;
        grid.excess_pct[i] = sums[i].launches > 0 && median_ns > 0
                                 ? 100 * (sums[i].ns / sums[i].launches / median_ns - 1)
                                 : NAN;
    }
    free(sums);
    return grid;
}

void heatgrid_free(struct heatgrid *grid)
{
    free(grid->excess_pct);
    free(grid->dispatches);
}
