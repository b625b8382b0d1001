/* The traces of one command line: read side by side, and written as one launch table. */
#ifndef UPLIFTER_TRACE_SET_H
#define UPLIFTER_TRACE_SET_H

#include <stdio.h>

#include "trace/folder.h"
#include "trace/trace.h"

struct trace_set {        /* all zero is empty */
    struct trace **items; /* owned; one for each path, and NULL for one that holds no launch */
    size_t count;
};

/* Reads every file, with options->threads in all; 0 is as many as the process may run on. Shows
 * progress on a terminal. A trace without launches is a note, and a file of a folder that lost all
 * its kernels a caveat, unless no trace is left. On failure, fills err and returns false. Either
 * way the caller frees the set. */
bool trace_set_read(struct trace_set *set, const struct trace_files *files,
                    const struct trace_options *options, struct error *err);

/* For a message about all of the set: "rank0.json and 7 more". The caller frees the result. */
char *trace_set_name(const struct trace_set *set);

/* Subtracting this from the start of a launch of items[index] gives its start_us. */
int64_t trace_set_origin_ns(const struct trace_set *set, size_t index, bool absolute);

/* Writes the launch table, with the columns that the options add, and leaves out open. On
 * failure, fills err and returns false. */
bool trace_set_write(const struct trace_set *set, const struct trace_options *options,
                     bool absolute, FILE *out, struct error *err);

void trace_set_free(struct trace_set *set);

#endif
