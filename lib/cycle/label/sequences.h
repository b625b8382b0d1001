/* Launches sorted into the sequences in which cycles are looked for. */
#ifndef UPLIFTER_CYCLE_LABEL_SEQUENCES_H
#define UPLIFTER_CYCLE_LABEL_SEQUENCES_H

#include "cycle/label/launches.h"
#include "cycle/settings.h"

struct sequences {
    uint32_t *rows; /* sequence after sequence, each in order of start, then of rows */
    uint32_t count;
    ARRAY(uint32_t) ends; /* of each sequence, in `rows` */
};

/* The caller ends the result with sequences_free. */
struct sequences sequences_of(const struct launches *launches, enum cycles_by by);

void sequences_free(struct sequences *sequences);

#endif
