/* How launches nest: each lies in a repetition, each repetition in a run of its pattern, and a
 * run may fill a place in a repetition of a longer pattern. */
#ifndef UPLIFTER_CYCLE_DETECT_FOREST_H
#define UPLIFTER_CYCLE_DETECT_FOREST_H

#include "cycle/detect/catalog.h"

struct seat { /* either may be NO_ID */
    uint32_t rep, place;
};

struct forest_rep {
    uint32_t run;
    uint32_t launches; /* those of inner runs too */
};

struct forest_run {
    uint32_t pattern;
    uint32_t first_rep, rep_count;
    uint32_t launches;
    struct seat seat;     /* a stray run has a repetition but no place */
    bool opens_recording; /* so its first repetitions may be missing */
    bool closes_recording;
};

struct forest { /* inner runs and their repetitions come before those that enclose them */
    struct catalog catalog;
    ARRAY(struct forest_run) runs;
    ARRAY(struct forest_rep) reps;
};

/* Finds the cycles of one more sequence of names, and fills a seat for each of its launches. */
void forest_grow(struct forest *forest, const struct rules *rules, struct sequence sequence,
                 struct seat *seats);

/* The symbol that a pattern has at a seat's place. */
uint32_t forest_symbol(const struct forest *forest, uint32_t pattern, uint32_t place);

void forest_free(struct forest *forest);

#endif
