#include "base/cli.h"
#include "render/perfetto/timeline.h"

int main(int argc, char **argv)
{
    const struct cli_option options[] = {CLI_END};
    const struct cli_program program = {
        .name = "seq2trace",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Write labelled launches as a small trace for the Perfetto UI, with their "
                   "cycles and repetitions as spans above them.",
        .example = "trace2seq run.json.gz | seqcycles | seq2trace | gzip > cycles.json.gz",
        .options = options,
    };
    const char *path = cli_parse(argc, argv, &program).paths[0];

    struct error err = {0};
    timeline_convert(path, stdout, &err);
    return cli_finish(&err);
}
