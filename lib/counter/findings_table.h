/* The findings table: a row for each diagnosis of each of the longest kernels. */
#ifndef UPLIFTER_COUNTER_FINDINGS_TABLE_H
#define UPLIFTER_COUNTER_FINDINGS_TABLE_H

#include "counter/diagnose.h"

struct findings_options {
    enum diagnosis diagnosis; /* NEAREST_ROOF brings the others with it */
    size_t top;               /* how many kernels */
    bool fail;                /* a flagged kernel is a negative answer */
    bool facts;               /* add the columns warning and command */
    const char *rules;        /* the path of the user's kernel rules, or NULL */
};

/* Reads counter tables ("-" is standard input), writes the findings and leaves out open. With a
 * before_path, each row tells how its kernel was in that table. On failure, fills err and returns
 * false; an input without rows is STATUS_NEGATIVE, and gives just the header. */
bool findings_report(const char *before_path, const char *path,
                     const struct findings_options *options, FILE *out, struct error *err);

#endif
