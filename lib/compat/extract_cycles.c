/* From a trace to the Go Uplifter's cycle files. */
#include <inttypes.h>
#include <unistd.h>

#include "base/human.h"
#include "base/sort.h"
#include "compat/commands.h"
#include "compat/go_csv.h"
#include "compose/chain.h"
#include "io/outfile.h"

struct go_cycle {
    const struct stats_row *rows;
    size_t length;
    int64_t launches, total_ns;
    bool has_children;
};

struct go_cycles {
    struct go_cycle *items;
    size_t count, capacity;
    int64_t launches; /* of the whole trace */
};

static bool read_trace(struct stats_table *stats, const char *path, struct error *err)
{
    struct scratch table;
    if (!scratch_open(&table, path, err))
        return false;
    struct chain chain = {.input_name = path, .output = &table, .shows_progress = true};
    chain_add(&chain, "trace2seq");
    chain_word(&chain, "--raw-names");
    chain_option(&chain, "--", path);
    chain_add(&chain, "seqcycles");
    chain_add(&chain, "cyclestats");
    bool ok = chains_run(&chain, 1, 1, err) && stats_table_read(stats, table.path, err);
    scratch_close(&table);
    return ok;
}

/* The Go Uplifter knew only layers, so its users expect one as the first file. */
static int layers_first(const void *left, const void *right)
{
    const struct go_cycle *a = left, *b = right;
    int order = ORDER(a->has_children, b->has_children);
    return order ? order : ORDER(a->rows->cycle, b->rows->cycle);
}

static struct go_cycles list_cycles(const struct stats_table *stats)
{
    struct go_cycles cycles = {0};
    for (size_t i = 0; i < stats->rows.count; i++) {
        const struct stats_row *row = &stats->rows.items[i];
        cycles.launches += row->count;
        if (row->cycle == 0)
            continue;
        if (cycles.count == 0 || cycles.items[cycles.count - 1].rows->cycle != row->cycle)
            ARRAY_PUSH(&cycles, (struct go_cycle){.rows = row});
        struct go_cycle *cycle = &cycles.items[cycles.count - 1];
        cycle->length++;
        cycle->launches += row->count;
        cycle->total_ns += row->total_ns;
    }
    for (size_t i = 0; i < cycles.count; i++)
        for (size_t j = 0; j < cycles.count; j++)
            cycles.items[j].has_children |=
                cycles.items[i].rows->parent == cycles.items[j].rows->cycle;
    if (cycles.count)
        qsort(cycles.items, cycles.count, sizeof *cycles.items, layers_first);
    return cycles;
}

/* Writes to base + suffix, or with no base to standard output. */
static bool write_cycle(const struct go_cycle *cycle, const struct go_options *options,
                        const char *suffix, struct error *err)
{
    struct strbuf path = {0};
    strbuf_printf(&path, "%s%s", options->output, suffix);
    struct outfile *file = outfile_open(*options->output ? path.ptr : NULL, err);
    if (file)
        go_write_cycle(outfile_stream(file), cycle->rows, cycle->length);
    bool ok = file && outfile_commit(file, err);
    if (ok && options->summary)
        error_note(err, "%s: %zu kernels, %" PRId64 " times over, %s in all",
                   *options->output ? path.ptr : "stdout", cycle->length, cycle->rows->reps,
                   human_time((double)cycle->total_ns).text);
    strbuf_free(&path);
    return ok;
}

static bool write_numbered(const struct go_cycles *cycles, const struct go_options *options,
                           struct error *err)
{
    size_t count = *options->output ? cycles->count : 1;
    char suffix[48];
    for (size_t i = 0; i < count; i++) {
        snprintf(suffix, sizeof suffix, "_cycle_%zu.csv", i + 1);
        if (!write_cycle(&cycles->items[i], options, suffix, err))
            return false;
    }
    struct strbuf next = {0};
    strbuf_printf(&next, "%s_cycle_%zu.csv", options->output, count + 1);
    if (*options->output && access(next.ptr, F_OK) == 0)
        error_note(err,
                   "%s: warning: left from an earlier run, and compare-all would read it; "
                   "remove it and those after it",
                   next.ptr);
    strbuf_free(&next);
    return true;
}

/* Prefill and decode are layers. What a step holds beside its layers serves only if none does. */
static bool write_phases(const struct go_cycles *cycles, const struct go_options *options,
                         struct error *err)
{
    const struct go_cycle *first = NULL, *last = NULL;
    for (size_t i = 0; i < cycles->count; i++) {
        const struct go_cycle *cycle = &cycles->items[i];
        if (first && cycle->has_children != first->has_children)
            break;
        if (cycle->launches * 100 >= cycles->launches) {
            first = first ? first : cycle;
            last = cycle;
        }
    }
    if (!first)
        return error_negative(err, "%s: no cycle holds 1%% of the launches; try without -mode llm",
                              options->input);
    return (!*options->output || write_cycle(first, options, "_prefill.csv", err)) &&
           write_cycle(last, options, "_decode.csv", err);
}

bool go_extract(const struct go_options *options, struct error *err)
{
    bool is_llm = !strcmp(options->mode, "llm");
    if (!*options->input)
        return error_set(err, "-input is missing: name the trace; see uplifter --help");
    if (!is_llm && *options->mode && strcmp(options->mode, "all") != 0)
        return error_set(err, "-mode takes all or llm, not \"%s\"", options->mode);

    struct stats_table stats = {0};
    bool ok = read_trace(&stats, options->input, err);
    struct go_cycles cycles = list_cycles(&stats);
    if (ok && cycles.count == 0)
        ok = error_negative(err,
                            "%s: no cycle, so no file; trace2seq | cyclestats gives a flat "
                            "profile",
                            options->input);
    else if (ok)
        ok = (is_llm ? write_phases : write_numbered)(&cycles, options, err);
    free(cycles.items);
    stats_table_free(&stats);
    return ok;
}

bool go_kmer(const struct go_options *options, struct error *err)
{
    struct str base = path_without_packing(str_of(options->input));
    base.len -= str_ends(base, ".json") ? strlen(".json") : 0;
    char *named_after_input = str_copy(base);
    struct go_options named = *options;
    if (!*named.output)
        named.output = named_after_input;
    bool ok = go_extract(&named, err);
    free(named_after_input);
    return ok;
}
