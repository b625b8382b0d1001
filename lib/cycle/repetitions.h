/* The one way from labelled rows back to repetitions.
 *
 * Rows are in one repetition if they agree in device, cycle, rep, parent and parent_rep. Those
 * numbers can come again: on another stream, or in the next step where cycles nest three deep. So a
 * row with the index at which its repetition began opens another. That needs rows in order of time;
 * in any other order, repetitions that share their numbers are mixed, but counted about right. */
#ifndef UPLIFTER_CYCLE_REPETITIONS_H
#define UPLIFTER_CYCLE_REPETITIONS_H

#include "base/idmap.h"

struct row_label {           /* NO_ID for what is missing */
    uint32_t device, stream; /* any ids; a stream belongs to one device */
    uint32_t cycle, rep, index, parent, parent_rep;
};

struct repetitions {                /* all zero is empty */
    ARRAY(struct row_label) firsts; /* by id: its first row */

    /* private */
    struct idmap on_stream, on_device; /* with a cycle, give its latest repetition there */
    struct idmap by_numbers;
    uint32_t last;
};

/* The id of the next row's repetition. Ids count from 0 in order of first sight. */
uint32_t repetitions_add(struct repetitions *repetitions, struct row_label row);

/* The same for the repetition that encloses the row's, which may have had no row of its own yet. */
uint32_t repetitions_add_parent(struct repetitions *repetitions, struct row_label row);

/* What a repetition adds to its cycle's `reps`: 1 if it fills half the places or more. Where
 * several could not be told apart, as many as they fill. */
static inline int64_t repetitions_counted(int64_t launches, int64_t places)
{
    return places ? (2 * launches + places) / (2 * places) : 1;
}

void repetitions_free(struct repetitions *repetitions);

#endif
