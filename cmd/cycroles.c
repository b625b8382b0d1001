#include "base/cli.h"
#include "role/assign.h"

int main(int argc, char **argv)
{
    const struct cli_option options[] = {CLI_END};
    const struct cli_program program = {
        .name = "cycroles",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Add to a stats table each cycle's name and each place's role in the model, "
                   "such as attn.qkv or mlp.down.",
        .example = "trace2seq run.json.gz | seqcycles | cyclestats | cycroles > run.tsv",
        .options = options,
        .writes_table = true,
    };
    const char *path = cli_parse(argc, argv, &program).paths[0];

    struct error err = {0};
    struct stats_table stats = {0};
    if (stats_table_read(&stats, path, &err) || err.status == STATUS_NEGATIVE) {
        roles_assign(&stats);
        stats_table_write(&stats, stdout, &err);
    }
    stats_table_free(&stats);
    return cli_finish(&err);
}
