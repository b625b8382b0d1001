/* The single launches of a run, gathered into the repetitions of its cycles.
 *
 * It keeps 40 bytes a launch, and about 16 more while history_finish runs. */
#ifndef UPLIFTER_STATS_HISTORY_H
#define UPLIFTER_STATS_HISTORY_H

#include "base/idmap.h"
#include "stats/row.h"
#include "table/reader.h"

struct history_launch { /* an id or a number that is missing is NO_ID */
    int64_t start_ns, duration_ns;
    uint32_t dispatch, device;
    uint32_t place; /* NO_ID outside cycles */
    uint32_t rep, parent_rep;
    uint32_t next; /* the next launch of the same repetition */
};

struct history_place {
    uint32_t cycle, position; /* history.cycles.items[cycle].places.items[position] is this place */
    int64_t index;
    struct str kernel_name, short_name, family;
    bool is_collective;
    size_t count;
    double median_ns;
};

struct history_cycle {
    int64_t number;
    ARRAY(uint32_t) places; /* by index */
    double total_ns;
};

struct history_repetition {
    uint32_t first, last; /* launches */
    uint32_t rep;
    uint32_t pass; /* counts the track's enclosing repetitions from 0 */

    /* Both leave out collectives, whose time is that of other ranks. */
    double spent_ns, usual_ns; /* the sums of the launches' durations, and of their medians */
};

struct history_track { /* one cycle on one device */
    uint32_t cycle;
    ARRAY(struct history_repetition) repetitions; /* in order of time */
};

struct history_columns { /* private */
    int cycle, rep, index, parent_rep, dispatch, start, duration, name;
    int device[3]; /* those that together name one */
};

struct history {                           /* all zero is empty */
    ARRAY(struct history_launch) launches; /* each device's in order of time */
    ARRAY(struct history_place) places;
    ARRAY(struct history_cycle) cycles;
    ARRAY(uint32_t) heaviest_cycles; /* all of them, by falling time */
    ARRAY(struct history_track) tracks;
    double total_ns;
    struct intern devices;

    /* private */
    struct history_columns columns;
    struct idmap cycle_ids, place_ids;
    struct intern texts;
};

/* To fill a history: add the labelled rows, name the places, and finish. */

/* For a caller that reads the rows itself. A failure is the table's. */
void history_start(struct history *history, struct table *table);
void history_add(struct history *history, struct table *table);

/* Both, on path. The caller frees the history either way. On failure, fills err and returns false.
 */
bool history_read(struct history *history, const char *path, struct error *err);

/* Takes the family and short name that a stats table gives a place, which the user's rules may have
 * set. The row's texts must outlive the history. What no table gives comes from the built-in rules.
 */
void history_name_place(struct history *history, const struct stats_row *row);

void history_finish(struct history *history);

void history_free(struct history *history);

#endif
