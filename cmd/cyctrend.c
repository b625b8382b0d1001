#include "base/cli.h"
#include "merge/trend/trend_table.h"

int main(int argc, char **argv)
{
    struct trend_options want = TREND_DEFAULTS;
    const char *rules_path = NULL;
    const struct cli_option options[] = {
        TREND_OPTIONS(&want),
        CLI_TEXT("names", "FILE", &want.names, "what to call the runs, one a line"),
        CLI_TEXT("rules", "FILE", &rules_path, "your own kernel families: FAMILY PATTERN a line"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "cyctrend",
        .operands = "FILE...",
        .max_operands = CLI_ANY_NUMBER,
        .summary = "Follow each place through stats tables in order of time, and say at which run "
                   "it changed for good.",
        .example = "cyctrend nightly/*.tsv | cut -f 1-8,10\n"
                   "cyctrend --all nightly/*.tsv | cycreport --format html > trend.html",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);

    struct error err = {0};
    struct kernel_rules *rules = kernel_rules_load(rules_path, &err);
    if (rules)
        trend_write(operands.paths, operands.count, rules, &want, stdout, &err);
    kernel_rules_free(rules);
    return cli_finish(&err);
}
