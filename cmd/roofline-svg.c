#include "base/cli.h"
#include "io/outfile.h"
#include "render/roofline/svg.h"

int main(int argc, char **argv)
{
    struct roofline_options want = {0};
    const char *output = NULL, *title = NULL;
    bool as_tsv = false;
    const struct cli_option options[] = {
        CLI_LIST("level", "LEVELS", &want.levels, "draw only these of lds, l1, l2, l3 and dram"),
        CLI_CHOICE("precision", PRECISION_NAMES, &want.precision,
                   "count only these flops, under their ceiling"),
        CLI_LIST(
            "roofs", "ROOFS", &want.roofs,
            "take roofs from another counter table, or in GB/s and GFLOP/s as dram=1600,f64=24000"),
        CLI_TEXT("title", "TEXT", &title, "the heading of the plot"),
        CLI_FLAG("tsv", &as_tsv, "write the plotted numbers, in place of the picture"),
        CLI_TEXT("o,output", "FILE", &output, "write to FILE, whole or not at all"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "roofline-svg",
        .operands = "[FILE]",
        .max_operands = 1,
        .summary = "Draw the kernels of a counter table or a stats table under the roofs of their "
                   "machine.",
        .example = "pmc2tsv workloads/app/MI300X | roofline-svg >roofline.svg\n"
                   "trace2seq --args run.json.gz | seqwork | seqcycles | cyclestats | roofline-svg "
                   ">run.svg\n"
                   "roofline-svg --level l2,dram --precision f64 -o roofline.svg counters.tsv",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);

    struct error err = {0};
    struct roofline roofline = {0};
    bool ok = roofline_read(&roofline, operands.paths[0], &want, &err);
    struct outfile *file = NULL;
    if (ok || (as_tsv && err.status == STATUS_NEGATIVE))
        file = outfile_open(output, &err);
    if (file) {
        if (as_tsv)
            roofline_write_tsv(&roofline, outfile_stream(file), &err);
        else
            roofline_write_svg(&roofline, title, outfile_stream(file));
        outfile_commit(file, &err);
    }
    roofline_free(&roofline);
    return cli_finish(&err);
}
