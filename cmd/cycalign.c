#include "align/comparison_table.h"
#include "base/cli.h"

int main(int argc, char **argv)
{
    struct compare_options want = COMPARE_DEFAULTS;
    const char *rules_path = NULL;
    const struct cli_option options[] = {
        COMPARE_OPTIONS(want),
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
