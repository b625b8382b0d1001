/* Leaving out of a set of traces what was not asked for, or would count twice. */
#ifndef UPLIFTER_TRACE_SELECT_SELECT_H
#define UPLIFTER_TRACE_SELECT_SELECT_H

#include "trace/folder.h"
#include "trace/select/filter.h"
#include "trace/set.h"

/* Finds traces that are one run, which their files' names did not show. The later of two that
 * were found in folders and differ in format is dropped; any other gets a warning. */
void trace_set_drop_repeats(struct trace_set *set, const struct trace_files *files,
                            struct error *err);

/* In each trace that has steps, drops the launches that are in none, and a first or last step that
 * is incomplete. Caveats say what was dropped. */
void trace_set_prefer_steps(struct trace_set *set, struct error *err);

/* Drops what the filter refuses; it sees start_us as it will be written. If nothing is left, fails
 * err as STATUS_NEGATIVE with what there was. */
void trace_set_filter(struct trace_set *set, struct filter *filter, bool absolute,
                      struct error *err);

#endif
