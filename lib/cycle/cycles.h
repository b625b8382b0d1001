/* Finding the cycles of a launch table, and writing it again with them. The way in to cycle/. */
#ifndef UPLIFTER_CYCLE_CYCLES_H
#define UPLIFTER_CYCLE_CYCLES_H

#include <stdio.h>

#include "base/error.h"

enum cycles_by { CYCLES_BY_AUTO, CYCLES_BY_STREAM, CYCLES_BY_DEVICE };
enum cycles_level { CYCLES_INNER, CYCLES_OUTER };

struct cycles_options { /* all zero is the default */
    enum cycles_by by;
    enum cycles_level level;
    size_t min_reps, min_length;
    const char *anchor, *split_by; /* regular expressions */
    bool kernels_only;             /* rows of another `kind` take no part */
    bool list;                     /* a row for each cycle, in place of the launches */
};

/* Reads launches from path ("-" is standard input), writes them labelled to out, and leaves out
 * open. On failure, fills err and returns false. Finding no cycle is a success with a note. */
bool cycles_label(const char *path, const struct cycles_options *options, FILE *out,
                  struct error *err);

#endif
