#include "align/compare.h"
#include "base/cli.h"

int main(int argc, char **argv)
{
    struct compare_options want = COMPARE_DEFAULTS;
    const char *rules_path = NULL;
    const struct cli_option options[] = {
        CLI_CHOICE("mode", "align|match", &want.mode,
                   "pair kernels in order (align), or by name wherever they are"),
        CLI_CHOICE("pair-by", "likeness|number", &want.pair_by,
                   "pair cycles by their kernels (likeness), or cycle N with cycle N"),
        CLI_REAL("threshold", "PCT", &want.threshold_pct, 0, 1e6,
                 "a change up to this many percent is the same (5)"),
        CLI_REAL("alpha", "P", &want.alpha, 0, 1,
                 "the greatest corrected p-value of a real change (0.05)"),
        CLI_REAL("scale", "FACTOR", &want.scale, 1e-9, 1e9,
                 "the base run's amount of work over the new run's (by steps or repetitions)"),
        CLI_FLAG("facts", &want.facts, "add columns: the scale, its evidence, and doubts"),
        CLI_TEXT("rules", "FILE", &rules_path, "your own kernel families: FAMILY PATTERN a line"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "cycalign",
        .operands = "BASE [NEW]",
        .min_operands = 1,
        .max_operands = 2,
        .summary = "Pair the kernels of two stats tables, and say which got faster or slower.",
        .example =
            "cycalign base.tsv new.tsv | cycreport\n"
            "cycalign base.tsv new.tsv | awk -F '\\t' '$4 == \"slower\"' | sort -grk7 | head",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    const char *base_path = operands.paths[0];
    const char *new_path = operands.count > 1 ? operands.paths[1] : "-";
    if ((strcmp(base_path, "-") == 0) + (strcmp(new_path, "-") == 0) +
            (rules_path && strcmp(rules_path, "-") == 0) >
        1)
        cli_usage_error("only one input can be standard input; name a file for the other");

    struct error err = {0};
    struct stats_table base = {0}, new = {0};
    struct kernel_rules *rules = kernel_rules_load(rules_path, &err);
    if (rules && stats_table_read(&base, base_path, &err) && stats_table_read(&new, new_path, &err))
        compare_tables(&base, &new, rules, &want, stdout, &err);
    else if (err.status == STATUS_NEGATIVE)
        compare_write_nothing(stdout, &err);
    stats_table_free(&new);
    stats_table_free(&base);
    kernel_rules_free(rules);
    return cli_finish(&err);
}
