/* Summaries of launches: one for each place in each cycle, or for each value of other columns. */
#ifndef UPLIFTER_STATS_SUMMARY_H
#define UPLIFTER_STATS_SUMMARY_H

#include "stats/table.h"

struct summary_options {       /* all zero is the default */
    const char *by;            /* columns to group by, with commas between them */
    const char *rules;         /* the user's file of kernel rules */
    const char *roofs;         /* limits to take before those of the GPU; see gpu_limits_parse */
    const char *launches_path; /* where to save the launches, in few columns; not with `by` */
    size_t skip_reps;          /* of each outermost cycle, with all that is nested in them */
    bool facts;                /* adds the columns of STATS_FACTS */
};

/* The options that uplifter passes on. */
/* clang-format off */
#define SUMMARY_OPTIONS(want) \
    CLI_COUNT("skip", &(want)->skip_reps, 0, 1e9, \
              "leave out the first N repetitions of each outermost cycle"), \
    CLI_TEXT("rules", "FILE", &(want)->rules, "try these kernel rules before the built-in ones"), \
    CLI_TEXT("roofs", "ROOFS", &(want)->roofs, \
             "the GPU's model, or its limits in GB/s and GFLOP/s, as dram=4300,bf16=650000")
/* clang-format on */

/* Reads launches, labelled or not, from path ("-" is standard input) into `stats`, which the
 * caller frees either way. On failure, fills err and returns false; if that is because nothing
 * matched, `stats` still has its layout. */
bool summary_read(struct stats_table *stats, const char *path,
                  const struct summary_options *options, struct error *err);

/* The same a row at a time, for a caller that looks at the rows too. */
struct summary;

/* The table stays the caller's, and must be open until summary_finish. `err` is the table's. On
 * failure, fills err and returns NULL. */
struct summary *summary_start(struct table *table, const struct summary_options *options,
                              struct error *err);

/* Takes the table's row in hand. A bad one fails the table. */
void summary_add(struct summary *summary);

/* Fills `stats` and frees the summary. On failure, the table's too, returns false. */
bool summary_finish(struct summary *summary, struct stats_table *stats);

#endif
