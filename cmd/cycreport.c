#include "base/cli.h"
#include "render/render.h"

int main(int argc, char **argv)
{
    struct report_options want = {.analysis.gate = GATE_DEFAULTS};
    const struct cli_option options[] = {
        CLI_TEXT("o,output", "FILE", &want.output, "write to FILE, not to standard output"),
        CLI_CHOICE("format", "text|markdown|html|json", &want.format, "the report's format (text)"),
        ANALYSIS_OPTIONS(&want.analysis),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "cycreport",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Say where the time went, from a comparison, stats, labelled or findings table.",
        .example = "cycalign base.tsv new.tsv | cycreport\n"
                   "cycalign base.tsv new.tsv | cycreport --format markdown --fail-on slower",
        .options = options,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    analysis_check_options(&want.analysis);

    struct error err = {0};
    render_report(operands.paths[0], &want, &err);
    return cli_finish(&err);
}
