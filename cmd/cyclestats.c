#include "base/cli.h"
#include "stats/summary.h"

int main(int argc, char **argv)
{
    struct summary_options want = {0};
    const struct cli_option options[] = {
        CLI_TEXT("by", "COLUMN,...", &want.by,
                 "group by these columns, not by place: any of the input's, family or short_name"),
        SUMMARY_OPTIONS(&want),
        CLI_FLAG("facts", &want.facts,
                 "add what reports use: copies apart, own times, the noise between steps"),
        CLI_TEXT("save-launches", "FILE", &want.launches_path,
                 "also write the launches to FILE, in the few columns that cycreport needs"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "cyclestats",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Summarise the times of launches: a row for each place in each cycle, then a "
                   "row for each kernel outside them.",
        .example = "trace2seq run.json.gz | seqcycles | cyclestats > run.tsv\n"
                   "trace2seq run.json.gz | cyclestats --by family",
        .options = options,
        .writes_table = true,
    };
    const char *path = cli_parse(argc, argv, &program).paths[0];
    if (want.launches_path && (want.by || !strcmp(want.launches_path, "-")))
        cli_usage_error("--save-launches needs a file's name, and a table by place");

    struct error err = {0};
    struct stats_table stats = {0};
    if (summary_read(&stats, path, &want, &err) || err.status == STATUS_NEGATIVE)
        stats_table_write(&stats, stdout, &err);
    stats_table_free(&stats);
    return cli_finish(&err);
}
