#include "base/cli.h"
#include "counter/findings_table.h"

int main(int argc, char **argv)
{
    struct findings_options want = {.diagnosis = NEAREST_ROOF, .top = 10};
    const struct cli_option options[] = {
        CLI_CHOICE(
            "formula", DIAGNOSIS_NAMES, &want.diagnosis,
            "what to look for; the default, diagnoseOnly, is all three and the nearest roof"),
        CLI_COUNT("top", &want.top, 1, 1e9, "judge the N kernels of most total time (10)"),
        CLI_FLAG("fail", &want.fail, "exit 1 if a kernel is flagged"),
        CLI_FLAG("facts", &want.facts, "add columns: the warning and the command in the advice"),
        CLI_TEXT("rules", "FILE", &want.rules, "add short_name, by these kernel rules of your own"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "kerndiag",
        .operands = "[BEFORE] [FILE]",
        .max_operands = 2,
        .summary = "Say from a counter table what holds each kernel back, and what to do about it.",
        .example = "pmc2tsv workloads/app/MI300X | kerndiag --formula bankConflict | cycreport\n"
                   "kerndiag before.tsv after.tsv | cycreport",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    const char *before = operands.count == 2 ? operands.paths[0] : NULL;
    const char *path = operands.paths[operands.count - 1];
    if (before && strcmp(before, "-") == 0 && strcmp(path, "-") == 0)
        cli_usage_error("only one of the two tables can be standard input");

    struct error err = {0};
    findings_report(before, path, &want, stdout, &err);
    return cli_finish(&err);
}
