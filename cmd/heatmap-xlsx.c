#include <unistd.h>

#include "base/cli.h"
#include "render/workbook/workbook.h"

int main(int argc, char **argv)
{
    struct workbook_options want = {.analysis.gate = GATE_DEFAULTS};
    const struct cli_option options[] = {
        CLI_TEXT("o,output", "FILE", &want.output, "write to FILE, not to standard output"),
        CLI_CHOICE("sheets", "all|cycles|one", &want.sheets,
                   "a summary and every row, only the cycles, or one sheet (all)"),
        ANALYSIS_OPTIONS(&want.analysis),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "heatmap-xlsx",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Write a comparison table, or one run's stats table, as an Excel workbook.",
        .example = "cycalign base.tsv new.tsv | heatmap-xlsx -o diff.xlsx",
        .options = options,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    analysis_check_options(&want.analysis);
    if ((!want.output || strcmp(want.output, "-") == 0) && isatty(STDOUT_FILENO))
        cli_usage_error("a workbook is not for a terminal; name a file with -o diff.xlsx");

    struct error err = {0};
    workbook_make(operands.paths[0], &want, &err);
    return cli_finish(&err);
}
