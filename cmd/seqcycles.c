#include "base/cli.h"
#include "cycle/cycles.h"

int main(int argc, char **argv)
{
    struct cycles_options want = {0};
    const struct cli_option options[] = {
        CLI_FLAG("list", &want.list, "print a row for each cycle in place of the launches"),
        CLI_CHOICE("level", "inner|outer", &want.level,
                   "label layers inside steps (inner), or whole steps (outer)"),
        CLI_CHOICE("by", "auto|stream|device", &want.by, "what makes a sequence of launches"),
        CLI_FLAG("kernels-only", &want.kernels_only, "leave copies and memsets in cycle 0"),
        CLI_TEXT("split-by", "REGEX", &want.split_by,
                 "keep apart repetitions whose range matches differently"),
        CLI_TEXT("anchor", "REGEX", &want.anchor, "start a repetition at each kernel that matches"),
        CLI_COUNT("min-reps", &want.min_reps, 2, 1e9, "a cycle repeats N times in a row or more"),
        CLI_COUNT("min-length", &want.min_length, 1, 1e9, "a repetition has N launches or more"),
        CLI_TEXT("rules", "FILE", &want.rules, "your own kernel families, for --list"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "seqcycles",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Label each launch with the layer or step that it belongs to.",
        .example = "trace2seq run.json.gz | seqcycles --list\n"
                   "trace2seq run.json.gz | seqcycles | cyclestats > run.tsv",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);

    struct error err = {0};
    cycles_label(operands.paths[0], &want, stdout, &err);
    return cli_finish(&err);
}
