#include "compose/commands.h"

#include "io/spool.h"

/* cyctrend reads the runs from files of ours, so it is told what to call them, and by an empty
 * line which are lost. */
static bool list_names(struct scratch *names, const struct sides *sides, size_t count,
                       struct error *err)
{
    struct strbuf lines = {0};
    for (size_t i = 0; i < count; i++) {
        for (const char *at = sides_is_lost(sides, i) ? "" : sides_name(sides, i); *at; at++)
            strbuf_add(&lines, *at == '\n' ? STR(" ") : (struct str){at, 1});
        strbuf_add_char(&lines, '\n');
    }
    bool ok = scratch_open(names, "the runs' names", err) &&
              spool_write_file(names->fd, strbuf_str(&lines), err);
    strbuf_free(&lines);
    return ok;
}

static bool follow_runs(struct scratch *table, const struct scratch *names,
                        const struct sides *sides, size_t count, struct compose_options *options,
                        struct error *err)
{
    if (!scratch_open(table, "the trend", err))
        return false;
    struct chain chain = {.output = table, .notes = sides_notes(sides)};
    chain_add(&chain, "cyctrend");
    chain_options(&chain, (struct cli_option[]){TREND_OPTIONS(&options->trend), CLI_END});
    chain_option(&chain, "--rules", options->sides.summary.rules);
    chain_word(&chain, "--names");
    chain_scratch(&chain, names);
    for (size_t i = 0; i < count; i++)
        chain_scratch(&chain, sides_stats(sides, i));
    return chains_run(&chain, 1, 1, err);
}

bool compose_trend(struct cli_operands operands, struct compose_options options, struct error *err)
{
    if (!output_check(&options.output, operands, err))
        return false;
    options.trend.all |= options.output.format != OUTPUT_TSV;
    options.sides.may_lose_sides = !options.trend.strict;
    struct scratch names = {0}, table = {0};
    struct sides *sides = sides_prepare(operands, &options.sides, err);
    bool ok = sides && list_names(&names, sides, operands.count, err) &&
              follow_runs(&table, &names, sides, operands.count, &options, err) &&
              output_write(&options.output, &table, sides, 0, err);
    scratch_close(&table);
    scratch_close(&names);
    sides_free(sides);
    return ok;
}
