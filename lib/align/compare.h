/* Two stats tables in, the comparison table out. */
#ifndef UPLIFTER_ALIGN_COMPARE_H
#define UPLIFTER_ALIGN_COMPARE_H

#include <stdio.h>

#include "align/options.h"
#include "kernel/kernel.h"
#include "stats/table.h"

/* Writes the comparison and leaves out open. On failure, fills err and returns false. */
bool compare_tables(const struct stats_table *base, const struct stats_table *new,
                    const struct kernel_rules *rules, const struct compare_options *options,
                    FILE *out, struct error *err);

/* Writes the header alone, which tells the next program that nothing matched. */
bool compare_write_nothing(FILE *out, struct error *err);

#endif
