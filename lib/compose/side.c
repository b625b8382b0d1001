#include "compose/side.h"

#include <sys/resource.h>

#include "base/cores.h"
#include "compose/inputs.h"
#include "io/channel.h"

/* Every input's table stays open until its side is merged, so sides are taken a batch at a time. */
enum { INPUTS_IN_BATCH = 64 };

struct composed_side {
    const char *name, *capture;
    struct inputs inputs;
    struct scratch stats, launches;
    bool has_launches, is_lost;
};

struct sides {
    struct composed_side *items;
    size_t count;
    struct side_options options;
    struct scratch notes;
};

static void add_reader(struct chain *chain, const struct composed_side *side,
                       const struct side_options *options)
{
    chain_add(chain, "trace2seq");
    chain_word(chain, "--args");
    chain_word(chain, "--where");
    chain_word(chain, "--waits");
    chain_word(chain, options->without_copies ? NULL : "--copies");
    chain_word(chain, "--need-kernels");
    chain_word(chain, options->all_launches ? NULL : "--prefer-steps");
    chain_option(chain, "--capture", side->capture);
}

/* Adds the filters that take an input to a stats table. The first of them gets the input's file. */
static void add_filters(struct chain *chain, const struct composed_side *side,
                        const struct input *input, struct side_options options)
{
    if (input->stage == STAGE_TRACE)
        add_reader(chain, side, &options);
    if (input->stage == STAGE_TRACE || (input->stage == STAGE_LAUNCHES && input->lacks_work))
        chain_add(chain, "seqwork");
    if (input->stage <= STAGE_LAUNCHES) {
        chain_add(chain, "seqcycles");
        chain_word(chain, "--kernels-only");
    }
    chain_add(chain, "cyclestats");
    chain_word(chain, "--facts");
    chain_options(chain, (struct cli_option[]){SUMMARY_OPTIONS(&options.summary), CLI_END});
    if (side->has_launches) {
        chain_word(chain, "--save-launches");
        chain_scratch(chain, &side->launches);
    }
    input_feed(chain, input);
}

static size_t chains_at_once(void)
{
    size_t pairs = cores_usable() / 2;
    return MIN(MAX(pairs, 2), 16);
}

/* Brings the inputs of these sides to stats tables. One trace of a folder may be lost. */
static bool summarise(struct sides *sides, struct composed_side *first,
                      const struct composed_side *end, struct error *err)
{
    ARRAY(struct chain) chains = {0};
    bool ok = true;
    for (struct composed_side *side = first; ok && side < end; side++) {
        ok = !side->has_launches || scratch_open(&side->launches, side->name, err);
        if (ok && side->has_launches)
            channel_accept_binary(side->launches.fd); /* for cycreport, which starts later */
        for (size_t i = 0; ok && i < side->inputs.count; i++) {
            struct input *input = &side->inputs.items[i];
            if (input->stage == STAGE_STATS)
                continue;
            struct chain chain = {.input_name = input->name,
                                  .output = &input->stats,
                                  .notes = &sides->notes,
                                  .shows_progress = input->stage == STAGE_TRACE};
            if (sides->options.may_lose_sides ||
                (input->stage == STAGE_TRACE && side->inputs.count > 1))
                chain.is_lost = &input->is_lost;
            ok = scratch_open(&input->stats, input->name, err);
            if (ok) {
                add_filters(&chain, side, input, sides->options);
                ARRAY_PUSH(&chains, chain);
            }
        }
    }
    ok = chains_run(chains.items, chains.count, chains_at_once(), err) && ok;
    free(chains.items);
    return ok;
}

/* Merges the side's tables, gives them roles, and closes them. */
static bool finish_side(struct sides *sides, struct composed_side *side, struct error *err)
{
    size_t kept = 0;
    for (size_t i = 0; i < side->inputs.count; i++)
        kept += !side->inputs.items[i].is_lost;
    side->is_lost = kept == 0;
    if (side->is_lost && !sides->options.may_lose_sides)
        return error_set(err, "%s: no trace in this folder gave a kernel; record them again",
                         side->name);
    if (!scratch_open(&side->stats, side->name, err) || side->is_lost)
        return err->status == STATUS_OK;
    struct chain chain = {.input_name = side->name, .output = &side->stats, .notes = &sides->notes};
    chain.is_lost = sides->options.may_lose_sides ? &side->is_lost : NULL;
    chain_add(&chain, kept > 1 ? "cycmerge" : "cycroles");
    for (size_t i = 0; i < side->inputs.count; i++)
        if (!side->inputs.items[i].is_lost)
            input_add_stats(&chain, &side->inputs.items[i]);
    if (kept > 1)
        chain_add(&chain, "cycroles");
    bool ok = chains_run(&chain, 1, 1, err);
    for (size_t i = 0; i < side->inputs.count; i++)
        scratch_close(&side->inputs.items[i].stats);
    return ok;
}

static bool find_inputs(struct sides *sides, struct composed_side *side, const char *operand,
                        struct error *err)
{
    struct error found = {0};
    side->name = strcmp(operand, "-") ? operand : "stdin";
    if (inputs_find(&side->inputs, operand, side->name, &found)) {
        bool is_summarised = side->inputs.items[0].stage == STAGE_STATS;
        side->has_launches =
            sides->options.keep_launches && side->inputs.count == 1 && !is_summarised;
        if (is_summarised && sides->options.summary.skip_reps)
            error_caveat(&found, CAVEAT_OTHER,
                         "%s: warning: --skip cannot change a stats table; give the trace",
                         side->name);
    } else if (sides->options.may_lose_sides) {
        error_caveat(&found, CAVEAT_FILE_LOST, "warning: a run is left out: %s", found.text);
        found.status = STATUS_OK;
        while (side->inputs.count)
            input_free(&side->inputs.items[--side->inputs.count]);
    }
    notes_save(&sides->notes, "uplifter: ", &found);
    error_merge(err, &found);
    return err->status == STATUS_OK;
}

static bool prepare_batches(struct sides *sides, struct error *err)
{
    struct composed_side *first = sides->items, *last = first + sides->count;
    for (struct composed_side *end = first; first < last; first = end) {
        for (size_t inputs = 0; end < last && inputs < INPUTS_IN_BATCH; end++)
            inputs += end->inputs.count;
        if (!summarise(sides, first, end, err))
            return false;
        for (struct composed_side *side = first; side < end; side++)
            if (!finish_side(sides, side, err))
                return false;
    }
    return true;
}

static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static bool check_operands(struct cli_operands operands, const struct side_options *options,
                           struct error *err)
{
    size_t from_stdin = 0;
    for (size_t i = 0; i < operands.count; i++)
        from_stdin += strcmp(operands.paths[i], "-") == 0;
    if (from_stdin > 1)
        return error_set(err, "only one side can be standard input; name a file for the other");
    if (options->captures.count && options->captures.count != operands.count)
        return error_set(err,
                         "give --capture once for each operand, in their order, or not at all");
    return true;
}

struct sides *sides_prepare(struct cli_operands operands, const struct side_options *options,
                            struct error *err)
{
    struct sides *sides = NEW(struct sides, 1);
    *sides = (struct sides){NEW(struct composed_side, operands.count), operands.count,
                            .options = *options};
    allow_many_files();
    bool ok = check_operands(operands, options, err) &&
              scratch_open(&sides->notes, "the filters' messages", err);
    for (size_t i = 0; ok && i < operands.count; i++) {
        sides->items[i].capture = options->captures.count ? options->captures.items[i] : NULL;
        ok = find_inputs(sides, &sides->items[i], operands.paths[i], err);
    }
    if (ok && prepare_batches(sides, err))
        return sides;
    sides_free(sides);
    return NULL;
}

const char *sides_name(const struct sides *sides, size_t side)
{
    return sides->items[side].name;
}

bool sides_is_lost(const struct sides *sides, size_t side)
{
    return sides->items[side].is_lost;
}

const struct scratch *sides_stats(const struct sides *sides, size_t side)
{
    return &sides->items[side].stats;
}

const struct scratch *sides_notes(const struct sides *sides)
{
    return &sides->notes;
}

const struct scratch *sides_launches(const struct sides *sides, size_t side)
{
    return sides->items[side].has_launches ? &sides->items[side].launches : NULL;
}

void sides_free(struct sides *sides)
{
    if (!sides)
        return;
    for (struct composed_side *side = sides->items; side < sides->items + sides->count; side++) {
        for (size_t i = 0; i < side->inputs.count; i++)
            input_free(&side->inputs.items[i]);
        free(side->inputs.items);
        scratch_close(&side->stats);
        scratch_close(&side->launches);
    }
    scratch_close(&sides->notes);
    free(sides->items);
    free(sides);
}
