/* What is kept of a series of runs: each row's time, and which rows are one place. */
#ifndef UPLIFTER_MERGE_TREND_RECORD_H
#define UPLIFTER_MERGE_TREND_RECORD_H

#include "kernel/kernel.h"
#include "stats/table.h"

/* Amounts are those of one step. If the first run marks no steps, its recording counts as one. */
struct recorded_run {
    size_t operand; /* from 1 */
    struct str name;
    int64_t steps;           /* as marked, or NA */
    double step_ns, wall_ns; /* the kernels' time, and the wall time or NAN */
    size_t first_cell, end_cell;
};

struct place_time { /* one place in one run */
    uint32_t run, place, label;
    float error;       /* of the clock, as a share of typical_ns */
    double typical_ns; /* of a launch; above 0 */
    double own_ns;     /* the same for its own time, or NAN */
    double launches;
};

struct tracked_place {
    uint32_t label; /* its last */
    uint32_t last_cell;
    size_t first_index, length; /* in by_place */
};

/* From `run` on, the places `after` do the job of the places `before`: kernels were fused or split,
 * or a cycle was cut otherwise. A place may be among both. */
struct handover {
    uint32_t run;
    size_t before, after, end; /* in handed_places */
};

struct run_record { /* all zero is empty */
    struct stats_layout layout;
    ARRAY(struct recorded_run) runs;
    ARRAY(struct place_time) cells; /* by run, then in the order of its table */
    ARRAY(struct tracked_place) places;
    uint32_t *by_place;               /* the cells by place, then run */
    ARRAY(struct stats_row) labels;   /* a place's last row under each name that it had */
    ARRAY(struct handover) handovers; /* by run */
    ARRAY(uint32_t) handed_places;
    struct intern texts;
};

static inline const struct place_time *record_cell(const struct run_record *record, uint32_t place,
                                                   size_t nth)
{
    return &record->cells.items[record->by_place[record->places.items[place].first_index + nth]];
}

static inline const struct stats_row *record_label(const struct run_record *record, uint32_t place)
{
    return &record->labels.items[record->places.items[place].label];
}

/* How many of the place's runs come before this one. */
size_t record_first_from(const struct run_record *record, uint32_t place, size_t run);

void record_free(struct run_record *record);

#endif
