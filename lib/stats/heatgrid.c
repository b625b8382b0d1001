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

static void add_repetition(struct heatgrid *grid, uint32_t *counts, const struct history *history,
                           const struct history_repetition *repetition, size_t column)
{
    const struct history_launch *launches = history->launches.items;
    if (grid->dispatches[column] == NO_ID)
        grid->dispatches[column] = launches[repetition->first].dispatch;
    for (uint32_t at = repetition->first; at != NO_ID; at = launches[at].next) {
        size_t cell = history->places.items[launches[at].place].position * grid->columns + column;
        grid->mean_ns[cell] += (double)launches[at].duration_ns;
        counts[cell]++;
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
    grid.mean_ns = NEW(double, grid.rows *grid.columns);
    grid.dispatches = NEW(uint32_t, grid.columns);
    for (size_t column = 0; column < grid.columns; column++)
        grid.dispatches[column] = NO_ID;

    uint32_t *counts = NEW(uint32_t, grid.rows * grid.columns);
    size_t before = 0;
    for (size_t t = 0; t < history->tracks.count; t++) {
        const struct history_track *track = &history->tracks.items[t];
        for (size_t i = 0; track->cycle == cycle && i < track->repetitions.count; i++) {
            const struct history_repetition *repetition = &track->repetitions.items[i];
            size_t column = position(repetition, axis, before++) / grid.per_column;
            add_repetition(&grid, counts, history, repetition, column);
        }
    }
    for (size_t cell = 0; cell < grid.rows * grid.columns; cell++)
        grid.mean_ns[cell] = counts[cell] ? grid.mean_ns[cell] / counts[cell] : NAN;
    free(counts);
    return grid;
}

void heatgrid_free(struct heatgrid *grid)
{
    free(grid->mean_ns);
    free(grid->dispatches);
    *grid = (struct heatgrid){0};
}
