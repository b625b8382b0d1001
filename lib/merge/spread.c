/* The ranks side by side, at each place.
 *
 * A computing kernel that takes longer on one rank makes that rank late. A collective shows the
 * opposite: it ends on all ranks together, so it is shortest on the rank that came last, and what
 * it takes beyond that on the others is waiting. Plain means are compared, since a stall holds up
 * the job as much as a steady loss does. */
#include <math.h>

#include "base/sort.h"
#include "kernel/kernel.h"
#include "merge/inputs.h"
#include "merge/layout.h"

struct sample { /* one rank's launches at one place */
    uint32_t place, rank;
    int64_t count, total_ns;
};

struct finding {
    uint32_t place, straggler;
    size_t ranks;
    bool is_collective;
    struct sample fastest, median, slowest;
    int64_t wait_ns, impact_ns;
};

struct spread {
    enum merge_mode mode;
    struct places places;
    struct intern ranks;         /* their names */
    ARRAY(int64_t) runs_of_rank; /* that its samples hold */
    ARRAY(struct sample) samples;
    ARRAY(struct finding) findings;
};

/* A table goes by its file's name where its rank does not tell it from the others. */
static uint32_t rank_of(struct spread *spread, const struct merge_input *input)
{
    struct strbuf text = {0};
    struct str name = rankset_format(&input->ranks, &text);
    if (name.len == 0 || spread->mode == MERGE_RUNS ||
        (spread->mode == MERGE_RANKS && intern_find(&spread->ranks, name) != NO_ID))
        name = input->table.name;
    uint32_t rank = intern_add(&spread->ranks, name);
    strbuf_free(&text);
    return rank;
}

static void add_table(void *context, const struct merge_input *input)
{
    struct spread *spread = context;
    uint32_t rank = rank_of(spread, input);
    if (rank == spread->runs_of_rank.count)
        ARRAY_PUSH(&spread->runs_of_rank, 0);
    spread->runs_of_rank.items[rank] += input->runs;
    for (size_t i = 0; i < input->table.rows.count; i++) {
        const struct stats_row *row = &input->table.rows.items[i];
        ARRAY_PUSH(&spread->samples,
                   (struct sample){input->place_of[i], rank, row->count, row->total_ns});
    }
}

static int by_place_and_rank(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return ORDER(idmap_pair(a->place, a->rank), idmap_pair(b->place, b->rank));
}

/* Leaves one sample for each place and rank, in that order. */
static void pool_samples(struct spread *spread)
{
    struct sample *samples = spread->samples.items;
    size_t kept = 1;
    qsort(samples, spread->samples.count, sizeof *samples, by_place_and_rank);
    for (size_t i = 1; i < spread->samples.count; i++) {
        if (by_place_and_rank(&samples[kept - 1], &samples[i]) != 0) {
            samples[kept++] = samples[i];
            continue;
        }
        samples[kept - 1].count += samples[i].count;
        samples[kept - 1].total_ns += samples[i].total_ns;
    }
    spread->samples.count = kept;
}

/* A cycle that half the ranks lack may be loose launches there. Only by name do all then compare.
 */
static void dissolve_rare_cycles(struct spread *spread)
{
    struct places *places = &spread->places;
    struct sample *samples = spread->samples.items;
    size_t *ranks_in_cycle = NEW(size_t, places->cycles.count), ranks = 0;
    for (size_t i = 0; i < spread->samples.count; i++) {
        uint32_t cycle = places->all.items[samples[i].place].cycle;
        ranks = i && samples[i].place == samples[i - 1].place ? ranks + 1 : 1;
        if (cycle != NO_ID)
            ranks_in_cycle[cycle] = MAX(ranks_in_cycle[cycle], ranks);
    }
    for (size_t i = 0; i < spread->samples.count; i++) {
        uint32_t cycle = places->all.items[samples[i].place].cycle;
        if (cycle != NO_ID && 2 * ranks_in_cycle[cycle] <= intern_count(&spread->ranks))
            samples[i].place = places_outside(places, samples[i].place);
    }
    free(ranks_in_cycle);
}

static int64_t mean_ns(struct sample sample)
{
    return (sample.total_ns + sample.count / 2) / sample.count;
}

static int by_mean(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return mean_ns(*a) != mean_ns(*b) ? ORDER(mean_ns(*a), mean_ns(*b)) : ORDER(a->rank, b->rank);
}

/* What the launches took beyond `usual_ns` each, in one run. */
static double excess_ns(const struct spread *spread, struct sample sample, int64_t usual_ns)
{
    return (double)(mean_ns(sample) - usual_ns) * (double)sample.count /
           (double)spread->runs_of_rank.items[sample.rank];
}

static struct finding judge(const struct spread *spread, struct sample *samples, size_t count,
                            bool is_collective)
{
    qsort(samples, count, sizeof *samples, by_mean);
    struct finding finding = {
        .place = samples->place,
        .ranks = count,
        .is_collective = is_collective,
        .fastest = samples[0],
        .median = samples[(count - 1) / 2],
        .slowest = samples[count - 1],
        .wait_ns = NA,
    };
    double impact_ns = excess_ns(spread, finding.slowest, mean_ns(finding.median));
    if (is_collective) {
        double wait_ns = impact_ns = 0, others = (double)MAX(count - 1, 1);
        for (size_t i = 1; i < count; i++) {
            wait_ns += (double)(mean_ns(samples[i]) - mean_ns(finding.fastest)) / others;
            impact_ns += excess_ns(spread, samples[i], mean_ns(finding.fastest)) / others;
        }
        finding.wait_ns = llround(wait_ns);
    }
    finding.impact_ns = llround(impact_ns);
    finding.straggler = is_collective ? finding.fastest.rank : finding.slowest.rank;
    return finding;
}

/* The Go Uplifter's files have no families. */
static bool is_collective(const struct kernel_rules *rules, const struct stats_row *row)
{
    struct str family = row->family;
    if (family.len == 0 && row->kernel_name.len)
        family = str_of(kernel_family(rules, row->kernel_name));
    return str_is(family, FAMILY_COMMUNICATION);
}

static int by_impact(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->is_collective != b->is_collective)
        return ORDER(a->is_collective, b->is_collective);
    return a->impact_ns != b->impact_ns ? ORDER(b->impact_ns, a->impact_ns)
                                        : ORDER(a->place, b->place);
}

static bool find_stragglers(struct spread *spread, struct error *err)
{
    if (intern_count(&spread->ranks) < 2)
        return error_set(err,
                         "all that was given is rank %.*s, and --spread compares two or more; "
                         "give a table for each rank, or --runs to compare the files",
                         STR_BRIEF(intern_text(&spread->ranks, 0)));
    struct kernel_rules *rules = kernel_rules_load(NULL, err);
    if (!rules)
        return false;
    pool_samples(spread);
    dissolve_rare_cycles(spread);
    pool_samples(spread);
    places_number(&spread->places);

    struct sample *samples = spread->samples.items;
    for (size_t first = 0, end = 0; first < spread->samples.count; first = end) {
        while (end < spread->samples.count && samples[end].place == samples[first].place)
            end++;
        const struct stats_row *row = &spread->places.all.items[samples[first].place].row;
        ARRAY_PUSH(&spread->findings,
                   judge(spread, &samples[first], end - first, is_collective(rules, row)));
    }
    qsort(spread->findings.items, spread->findings.count, sizeof(struct finding), by_impact);
    kernel_rules_free(rules);
    return true;
}

static void write_finding(struct tsv *tsv, const struct spread *spread, const struct finding *at)
{
    const struct stats_layout *layout = &spread->places.layout;
    const struct stats_row *row = &spread->places.all.items[at->place].row;
    int64_t median_ns = mean_ns(at->median), distance_ns = mean_ns(at->slowest) - median_ns;
    layout_write_keys(tsv, layout, row);
    tsv_cstr(tsv, at->is_collective ? "collective" : "compute");
    tsv_text(tsv, at->impact_ns ? intern_text(&spread->ranks, at->straggler) : STR(""));
    tsv_ns(tsv, at->impact_ns);
    tsv_int(tsv, (int64_t)at->ranks);
    tsv_ns(tsv, median_ns);
    tsv_text(tsv, intern_text(&spread->ranks, at->slowest.rank));
    tsv_ns(tsv, mean_ns(at->slowest));
    tsv_ns(tsv, distance_ns);
    tsv_double(tsv, 100 * (double)distance_ns / (double)median_ns, 2);
    tsv_text(tsv, intern_text(&spread->ranks, at->fastest.rank));
    tsv_ns(tsv, mean_ns(at->fastest));
    tsv_ns(tsv, at->wait_ns);
    layout_write_names(tsv, layout, row);
    tsv_end_row(tsv);
}

static bool write_table(const struct spread *spread, FILE *out, struct error *err)
{
    const struct stats_layout *layout = &spread->places.layout;
    struct tsv tsv = tsv_start(out);
    layout_write_keys(&tsv, layout, NULL);
    tsv_names(&tsv, kind_columns(TABLE_SPREAD));
    layout_write_names(&tsv, layout, NULL);
    tsv_end_row(&tsv);
    for (size_t i = 0; i < spread->findings.count; i++)
        write_finding(&tsv, spread, &spread->findings.items[i]);
    return tsv_finish(&tsv, err);
}

bool merge_write_spread(const struct merge_inputs *inputs, FILE *out, struct error *err)
{
    struct spread spread = {.mode = inputs->mode};
    bool ok = merge_inputs_read(inputs, &spread.places, add_table, &spread, err) &&
              find_stragglers(&spread, err);
    if (err->status != STATUS_ERROR)
        ok = write_table(&spread, out, err) && ok;
    places_free(&spread.places);
    intern_free(&spread.ranks);
    free(spread.runs_of_rank.items);
    free(spread.samples.items);
    free(spread.findings.items);
    return ok;
}
