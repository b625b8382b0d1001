/* From profilers' files to the counter table. */
#ifndef UPLIFTER_COUNTER_CONVERT_H
#define UPLIFTER_COUNTER_CONVERT_H

#include <stdio.h>

#include "counter/recording.h"
#include "trace/select/filter.h"

struct convert_options { /* all zero is the default */
    bool raw;            /* a row a counter as recorded, in place of the counter table */
    bool strict;         /* damage is an error, not a warning */
    enum occupancy_basis occupancy;
    struct filter_options filter;
};

/* Reads every path, and then writes one table and leaves out open. On failure, fills err and
 * returns false. If no dispatch is left, that is STATUS_NEGATIVE, and the header is written. */
bool counter_convert(const char *const *paths, size_t count, const struct convert_options *options,
                     FILE *out, struct error *err);

#endif
