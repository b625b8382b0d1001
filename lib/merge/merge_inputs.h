/* The tables that a merge is given, and how to take them. */
#ifndef UPLIFTER_MERGE_MERGE_INPUTS_H
#define UPLIFTER_MERGE_MERGE_INPUTS_H

#include <stdbool.h>
#include <stddef.h>

enum merge_mode {
    MERGE_BY_RANK, /* a table belongs to the first run that lacks its ranks */
    MERGE_RANKS,   /* all are ranks of one run */
    MERGE_RUNS,    /* each is a run of its own */
};

struct merge_inputs {
    const char *const *paths; /* "-" is standard input; each is read once, so a pipe will do */
    size_t count;
    enum merge_mode mode;
    bool strict; /* a spread refuses a table that it cannot read, as a merge always does */
};

#endif
