/* Finding the cycles of a launch table, and writing it again with them. The way in to cycle/. */
#ifndef UPLIFTER_CYCLE_CYCLES_H
#define UPLIFTER_CYCLE_CYCLES_H

#include <stdio.h>

#include "base/error.h"
#include "cycle/settings.h"

/* Reads launches from path ("-" is standard input), writes them labelled to out, and leaves out
 * open. On failure, fills err and returns false. Finding no cycle is a success with a note. */
bool cycles_label(const char *path, const struct cycles_options *options, FILE *out,
                  struct error *err);

#endif
