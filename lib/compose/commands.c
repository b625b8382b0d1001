#include "compose/commands.h"

static bool align(struct scratch *comparison, const struct sides *sides,
                  struct compose_options *options, struct error *err)
{
    if (!scratch_open(comparison, "the comparison", err))
        return false;
    struct chain chain = {.output = comparison, .notes = sides_notes(sides)};
    chain_add(&chain, "cycalign");
    chain_word(&chain, "--facts");
    chain_options(&chain, (struct cli_option[]){COMPARE_OPTIONS(options->compare), CLI_END});
    chain_option(&chain, "--rules", options->sides.summary.rules);
    chain_scratch(&chain, sides_stats(sides, 0));
    chain_scratch(&chain, sides_stats(sides, 1));
    return chains_run(&chain, 1, 1, err);
}

bool compose_diff(struct cli_operands operands, struct compose_options options, struct error *err)
{
    if (!output_check(&options.output, operands, err))
        return false;
    /* A table with the default columns cannot tell copies from kernels, so it gets no copies. That
     * changes no kernel's verdict. */
    bool is_table = options.output.format == OUTPUT_TSV;
    options.sides.without_copies = is_table && !options.output.all_columns;
    options.sides.keep_launches = !is_table || options.output.gate.mode != GATE_OFF;
    struct scratch comparison = {0};
    struct sides *sides = sides_prepare(operands, &options.sides, err);
    bool ok = sides && align(&comparison, sides, &options, err) &&
              output_write(&options.output, &comparison, sides, operands.count, err);
    scratch_close(&comparison);
    sides_free(sides);
    return ok;
}

bool compose_report(struct cli_operands operands, struct compose_options options, struct error *err)
{
    if (!output_check(&options.output, operands, err))
        return false;
    options.sides.keep_launches = options.output.format != OUTPUT_TSV;
    struct sides *sides = sides_prepare(operands, &options.sides, err);
    bool ok = sides && output_write(&options.output, sides_stats(sides, 0), sides, 1, err);
    sides_free(sides);
    return ok;
}
