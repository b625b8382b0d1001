/* What a user may ask of seqcycles. */
#ifndef UPLIFTER_CYCLE_SETTINGS_H
#define UPLIFTER_CYCLE_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum cycles_by { CYCLES_BY_AUTO, CYCLES_BY_STREAM, CYCLES_BY_DEVICE };
enum cycles_level { CYCLES_INNER, CYCLES_OUTER };

struct cycles_options { /* all zero is the default */
    enum cycles_by by;
    enum cycles_level level;
    size_t min_reps, min_length;
    const char *anchor, *split_by; /* regular expressions */
    const char *rules;             /* a file of kernel families, for the list */
    bool kernels_only;             /* rows of another `kind` take no part */
    bool list;                     /* a row for each cycle, in place of the launches */
};

#endif
