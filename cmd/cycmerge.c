#include "base/cli.h"
#include "merge/merge.h"

int main(int argc, char **argv)
{
    bool ranks = false, runs = false, spread = false, strict = false;
    const char *rules_path = NULL;
    const struct cli_option options[] = {
        CLI_FLAG("ranks", &ranks, "the tables are ranks of one run, whatever their rank column"),
        CLI_FLAG("runs", &runs, "the tables are separate runs, whatever their rank column"),
        CLI_FLAG("spread", &spread, "do not merge: show the straggler at each place"),
        CLI_FLAG("strict", &strict, "with --spread, refuse a table that cannot be read"),
        CLI_TEXT("rules", "FILE", &rules_path, "with --spread, kernel families for tables without"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "cycmerge",
        .operands = "FILE...",
        .max_operands = CLI_ANY_NUMBER,
        .summary = "Merge the stats tables of several ranks or runs into one. Tables of different "
                   "ranks are one run; a rank that comes again starts the next.",
        .example = "cycmerge base/*.tsv > base.tsv\n"
                   "cycmerge --spread rank*.tsv | cycreport",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);
    if (ranks && runs)
        cli_usage_error("--ranks and --runs contradict each other: give one");
    struct merge_inputs inputs = {operands.paths, operands.count, MERGE_BY_RANK, strict};
    if (ranks || runs)
        inputs.mode = ranks ? MERGE_RANKS : MERGE_RUNS;

    struct error err = {0};
    struct stats_table merged = {0};
    struct kernel_rules *rules = spread ? kernel_rules_load(rules_path, &err) : NULL;
    if (rules)
        merge_write_spread(&inputs, rules, stdout, &err);
    else if (!spread && (merge_read(&merged, &inputs, &err) || err.status == STATUS_NEGATIVE))
        stats_table_write(&merged, stdout, &err);
    stats_table_free(&merged);
    kernel_rules_free(rules);
    return cli_finish(&err);
}
