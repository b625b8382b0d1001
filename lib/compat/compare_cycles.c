/* Comparing the Go Uplifter's cycle files. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/human.h"
#include "compat/commands.h"
#include "compat/go_csv.h"
#include "compose/chain.h"
#include "io/outfile.h"

static bool check_sides(const struct go_options *options, struct error *err)
{
    return (*options->baseline && *options->new) ||
           error_set(err, "-%s is missing: name both sides; see uplifter --help",
                     *options->baseline ? "new" : "baseline");
}

static void add_workbook(struct chain *chain, const struct go_options *options, const char *sheets)
{
    chain_add(chain, "heatmap-xlsx");
    chain_option(chain, "--sheets", sheets);
    chain_option(chain, "--output", options->output);
    chain_option(chain, "--base-name", options->baseline);
    chain_option(chain, "--new-name", options->new);
}

static bool write_comparison(const struct go_comparison *comparison, const struct scratch *table,
                             const struct go_options *options, struct error *err)
{
    struct str output = str_of(options->output);
    if (str_ends_nocase(output, ".xlsx")) {
        struct chain chain = {0};
        add_workbook(&chain, options, "one");
        chain_scratch(&chain, table);
        return chains_run(&chain, 1, 1, err);
    }
    struct outfile *file = outfile_open(output.len ? options->output : NULL, err);
    if (!file)
        return false;
    go_write_comparison(outfile_stream(file), comparison, !strcmp(options->mode, "match"));
    return outfile_commit(file, err);
}

bool go_compare_csv(const struct go_options *options, struct error *err)
{
    struct scratch table;
    if (*options->mode && strcmp(options->mode, "align") != 0 &&
        strcmp(options->mode, "match") != 0)
        return error_set(err, "-mode takes align or match, not \"%s\"", options->mode);
    if (!check_sides(options, err) || !scratch_open(&table, "the comparison", err))
        return false;
    struct chain chain = {.output = &table};
    chain_add(&chain, "cycalign");
    chain_option(&chain, "--mode", *options->mode ? options->mode : NULL);
    chain_option(&chain, "--", options->baseline);
    chain_word(&chain, options->new);

    struct go_comparison comparison = {0};
    bool ok = chains_run(&chain, 1, 1, err) && go_comparison_read(&comparison, table.path, err) &&
              write_comparison(&comparison, &table, options, err);
    const size_t *counts = comparison.counts;
    if (ok && options->summary)
        error_note(err,
                   "a cycle takes %s in the baseline and %s in the new run: %zu kernels exact, "
                   "%zu similar, %zu new, %zu removed",
                   human_time((double)comparison.base_ns).text,
                   human_time((double)comparison.new_ns).text, counts[GO_EXACT], counts[GO_SIMILAR],
                   counts[GO_NEW_ONLY], counts[GO_REMOVED]);
    go_comparison_free(&comparison);
    scratch_close(&table);
    return ok;
}

static bool copy_cycle(struct tsv *tsv, const char *path, int64_t number, struct error *err)
{
    struct stats_table stats = {0};
    struct table *table = table_open(path, TABLE_GO_CYCLE, err);
    if (table)
        stats_table_load(&stats, table);
    bool ok = table_close(table);
    if (ok && number == 1)
        stats_write_header(tsv, &stats.layout);
    for (size_t i = 0; ok && i < stats.rows.count; i++) {
        stats.rows.items[i].cycle = number;
        stats_write_row(tsv, &stats.layout, &stats.rows.items[i]);
    }
    stats_table_free(&stats);
    return ok;
}

/* Joins BASE_cycle_1.csv and those after it, up to the first that is missing, into one table. */
static bool join_cycles(struct scratch *joined, const char *base, struct error *err)
{
    if (!scratch_open(joined, base, err))
        return false;
    FILE *out = fopen(joined->path, "we");
    if (!out)
        return error_write_failed(err, "a temporary file", errno);
    struct tsv tsv = tsv_start(out);
    struct strbuf path = {0};
    bool ok = true;
    for (int64_t number = 1; ok; number++) {
        strbuf_set_len(&path, 0);
        strbuf_printf(&path, "%s_cycle_%" PRId64 ".csv", base, number);
        if (number > 1 && access(path.ptr, F_OK) != 0)
            break;
        ok = copy_cycle(&tsv, path.ptr, number, err);
    }
    ok = tsv_finish(&tsv, err) && ok;
    fclose(out);
    strbuf_free(&path);
    return ok;
}

bool go_compare_all(const struct go_options *options, struct error *err)
{
    if (!check_sides(options, err))
        return false;
    if (!*options->output)
        return error_set(err, "-output is missing: name the workbook; see uplifter --help");
    struct scratch base = {0}, new = {0};
    bool ok = join_cycles(&base, options->baseline, err) && join_cycles(&new, options->new, err);
    if (ok) {
        struct chain chain = {0};
        chain_add(&chain, "cycalign");
        chain_option(&chain, "--pair-by", options->smart ? "likeness" : "number");
        chain_scratch(&chain, &base);
        chain_scratch(&chain, &new);
        add_workbook(&chain, options, "cycles");
        ok = chains_run(&chain, 1, 1, err);
    }
    scratch_close(&base);
    scratch_close(&new);
    return ok;
}
