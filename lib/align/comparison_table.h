/* Two stats tables in, the comparison table out. */
#ifndef UPLIFTER_ALIGN_COMPARISON_TABLE_H
#define UPLIFTER_ALIGN_COMPARISON_TABLE_H

#include <stdio.h>

#include "align/options.h"
#include "kernel/kernel.h"
#include "stats/table.h"

/* Entries of a table of struct cli_option, for a struct compare_options. */
#define COMPARE_OPTIONS(want) \
    CLI_CHOICE("mode", "align|match", &(want).mode, \
               "pair kernels in order (align), or by name wherever they are"), \
        CLI_CHOICE("pair-by", "likeness|number", &(want).pair_by, \
                   "pair cycles by their kernels (likeness), or cycle N with cycle N"), \
        CLI_REAL("threshold", "PCT", &(want).threshold_pct, 0, 1e6, \
                 "a change up to this many percent is the same (5)"), \
        CLI_REAL("alpha", "P", &(want).alpha, 0, 1, \
                 "the greatest corrected p-value of a real change (0.05)"), \
        CLI_REAL("scale", "FACTOR", &(want).scale, 1e-9, 1e9, \
                 "the base run's amount of work over the new run's (by steps or repetitions)")

/* Writes the comparison and leaves out open. On failure, fills err and returns false. */
bool compare_tables(const struct stats_table *base, const struct stats_table *new,
                    const struct kernel_rules *rules, const struct compare_options *options,
                    FILE *out, struct error *err);

/* Writes the header alone, which tells the next program that nothing matched. */
bool compare_write_nothing(FILE *out, struct error *err);

#endif
