#include "base/cli.h"
#include "counter/convert.h"

int main(int argc, char **argv)
{
    struct convert_options want = {0};
    const struct cli_option options[] = {
        CLI_FLAG("raw", &want.raw, "print every counter as recorded, one a row"),
        FILTER_KERNEL_OPTIONS(&want.filter),
        CLI_FLAG("strict", &want.strict, "fail on damaged input, in place of a warning"),
        CLI_CHOICE("occupancy", "vendor|pass", &want.occupancy,
                   "on AMD, as rocprof-compute gives it (the default), or from one pass"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "pmc2tsv",
        .operands = "[PATH...]",
        .max_operands = CLI_ANY_NUMBER,
        .summary = "Turn hardware counters from AMD, NVIDIA or Intel profilers into one table.",
        .example = "pmc2tsv workloads/app/MI300X | kerndiag | cycreport\n"
                   "ncu --import app.ncu-rep --page raw --csv | pmc2tsv --kernel gemm",
        .options = options,
        .writes_table = true,
    };
    struct cli_operands operands = cli_parse(argc, argv, &program);

    struct error err = {0};
    counter_convert(operands.paths, operands.count, &want, stdout, &err);
    return cli_finish(&err);
}
