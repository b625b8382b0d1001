#include "base/cli.h"
#include "work/annotate.h"

int main(int argc, char **argv)
{
    const struct cli_option options[] = {CLI_END};
    const struct cli_program program = {
        .name = "seqwork",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Add the flops and bytes of each operator call to its launches.",
        .example = "trace2seq --args run.json.gz | seqwork | seqcycles | cyclestats > run.tsv",
        .options = options,
        .writes_table = true,
    };
    const char *path = cli_parse(argc, argv, &program).paths[0];

    struct error err = {0};
    work_annotate(path, stdout, &err);
    return cli_finish(&err);
}
