/* The ranks side by side, at each place.
 *
 * A computing kernel that takes longer on one rank makes that rank late. A collective shows the
 * opposite: it ends on all ranks together, so it is shortest on the rank that came last, and what
 * it takes beyond that on the others is waiting. Plain means are compared, since a stall holds up
 * the job as much as a steady loss does.
 *
 * A rank whose recording was cut still has its means, and is compared. One that is missing cannot
 * be. Each gets a row of its own, so that a report of this table can say so. */

#include <math.h>

#include "base/sort.h"
#include "kernel/kernel.h"
#include "merge/layout.h"
#include "merge/merge.h"
#include "merge/merge_inputs.h"

/* A rank counts as cut if it has less than this share of the usual launches. */
static const double whole_share = 0.95;

struct rank_time { /* one rank's launches at one place */
    uint32_t place, rank;
    int64_t count, total_ns;
};

struct place_spread {
    uint32_t place, straggler;
    size_t ranks;
    bool is_collective;
    struct rank_time fastest, median, slowest;
    int64_t wait_ns, impact_ns;
};

struct absence {      /* a rank that has a row of its own */
    const char *what; /* "cut" or "missing" */
    struct str rank, why;
};

struct spread {
    enum merge_mode mode;
    struct merged_places places;
    struct intern ranks;         /* their names */
    ARRAY(int64_t) runs_of_rank; /* that its samples hold */
    ARRAY(struct rank_time) samples;
    ARRAY(struct place_spread) findings;
    ARRAY(struct absence) absences;
    struct rankset numbers; /* of all the ranks */
    struct error first_loss, *err;
    enum status loss; /* the worst among the tables that were left out */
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
    rankset_add_all(&spread->numbers, &input->ranks);
    if (rank == spread->runs_of_rank.count)
        ARRAY_PUSH(&spread->runs_of_rank, 0);
    spread->runs_of_rank.items[rank] += input->runs;
    for (size_t i = 0; i < input->table.rows.count; i++) {
        const struct stats_row *row = &input->table.rows.items[i];
        ARRAY_PUSH(&spread->samples,
                   (struct rank_time){input->place_of[i], rank, row->count, row->total_ns});
    }
}

static void add_absence(struct spread *spread, const char *what, struct str rank, const char *why)
{
    struct intern *texts = &spread->places.texts;
    ARRAY_PUSH(&spread->absences,
               (struct absence){what, intern_keep(texts, rank), intern_keep(texts, str_of(why))});
}

static void lose_table(void *context, const char *path, const struct error *why)
{
    struct spread *spread = context;
    if (spread->first_loss.status == STATUS_OK)
        spread->first_loss = *why;
    spread->loss = MAX(spread->loss, why->status);
    add_absence(spread, "missing", str_of(path),
                why->status == STATUS_NEGATIVE ? "its table has no rows"
                                               : "its table cannot be read");
    error_caveat(spread->err, CAVEAT_FILE_LOST, "warning: a rank is left out: %s", why->text);
}

/* Ranks such as 0 and 8 were picked on purpose, so only a few gaps count. Whether ranks after the
 * last are missing cannot be told. */
static void find_missing_ranks(struct spread *spread)
{
    const struct rank_span *spans = spread->numbers.spans.items;
    struct rankset gaps = {0};
    double present = 0, missing = 0;
    for (size_t i = 0; i < spread->numbers.spans.count; i++) {
        struct rank_span gap = {i ? spans[i - 1].last + 1 : 0, spans[i].first - 1};
        present += (double)(spans[i].last - spans[i].first) + 1;
        missing += (double)(gap.last - gap.first) + 1;
        if (gap.first <= gap.last)
            rankset_add_span(&gaps, gap);
    }
    if (missing > 0 && missing < present) {
        struct strbuf text = {0};
        add_absence(spread, "missing", rankset_format(&gaps, &text), "no table has it");
        error_caveat(spread->err, CAVEAT_FILE_LOST,
                     "warning: no table has rank %.200s, which may be the late one; give a table "
                     "for each rank",
                     text.ptr);
        strbuf_free(&text);
    }
    rankset_free(&gaps);
}

static int by_place_and_rank(const void *left, const void *right)
{
    const struct rank_time *a = left, *b = right;
    return ORDER(idmap_pair(a->place, a->rank), idmap_pair(b->place, b->rank));
}

/* Leaves one sample for each place and rank, in that order. */
static void pool_samples(struct spread *spread)
{
    struct rank_time *samples = spread->samples.items;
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

/* Where half the ranks lack a cycle, its launches may be in their cycle 0. So all its places are
 * moved there, to be compared by name. */
static void dissolve_rare_cycles(struct spread *spread)
{
    struct merged_places *places = &spread->places;
    struct rank_time *samples = spread->samples.items;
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

static size_t place_end(const struct spread *spread, size_t first)
{
    size_t end = first;
    while (end < spread->samples.count &&
           spread->samples.items[end].place == spread->samples.items[first].place)
        end++;
    return end;
}

static void add_cut(struct spread *spread, uint32_t rank, double share)
{
    struct str name = intern_text(&spread->ranks, rank);
    char why[64];
    snprintf(why, sizeof why, "it has %.0f%% of the usual launches", floor(100 * share));
    add_absence(spread, "cut", name, why);
    error_caveat(spread->err, CAVEAT_CUT,
                 "warning: rank %.*s was cut or recorded less: %s; its mean times are compared",
                 STR_BRIEF(name), why);
}

/* What is usual at a place is the median rank's count in one run, the greater of two. */
static void find_cut_ranks(struct spread *spread)
{
    const struct rank_time *samples = spread->samples.items;
    uint32_t ranks = intern_count(&spread->ranks);
    double *found = NEW(double, ranks), *usual = NEW(double, ranks);
    int64_t *counts = NEW(int64_t, ranks);
    for (size_t first = 0, end; first < spread->samples.count; first = end) {
        end = place_end(spread, first);
        for (size_t i = first; i < end; i++) {
            counts[i - first] = samples[i].count / spread->runs_of_rank.items[samples[i].rank];
            found[samples[i].rank] += (double)counts[i - first];
        }
        sort_int64(counts, end - first);
        int64_t median = counts[(end - first) / 2];
        for (size_t i = first; i < end; i++)
            usual[samples[i].rank] += (double)median;
    }
    for (uint32_t rank = 0; rank < ranks; rank++)
        if (found[rank] < whole_share * usual[rank])
            add_cut(spread, rank, found[rank] / usual[rank]);
    free(counts);
    free(usual);
    free(found);
}

static int64_t mean_ns(struct rank_time sample)
{
    return (sample.total_ns + sample.count / 2) / sample.count;
}

static int by_mean(const void *left, const void *right)
{
    const struct rank_time *a = left, *b = right;
    return mean_ns(*a) != mean_ns(*b) ? ORDER(mean_ns(*a), mean_ns(*b)) : ORDER(a->rank, b->rank);
}

/* What the launches took beyond `usual_ns` each, in one run. */
static double excess_ns(const struct spread *spread, struct rank_time sample, int64_t usual_ns)
{
    return (double)(mean_ns(sample) - usual_ns) * (double)sample.count /
           (double)spread->runs_of_rank.items[sample.rank];
}

static struct place_spread judge(const struct spread *spread, struct rank_time *samples,
                                 size_t count, bool is_collective)
{
    qsort(samples, count, sizeof *samples, by_mean);
    struct place_spread finding = {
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
    return str_is(family, FAMILY_NAME_COMMUNICATION);
}

static int by_impact(const void *left, const void *right)
{
    const struct place_spread *a = left, *b = right;
    if (a->is_collective != b->is_collective)
        return ORDER(a->is_collective, b->is_collective);
    return a->impact_ns != b->impact_ns ? ORDER(b->impact_ns, a->impact_ns)
                                        : ORDER(a->place, b->place);
}

static bool find_stragglers(struct spread *spread, const struct kernel_rules *rules,
                            struct error *err)
{
    if (intern_count(&spread->ranks) < 2 && spread->first_loss.status != STATUS_OK) {
        error_merge(err, &spread->first_loss);
        return false;
    }
    if (intern_count(&spread->ranks) < 2)
        return error_set(err,
                         "all that was given is rank %.*s, and --spread compares two or more; "
                         "give a table for each rank, or --runs to compare the files",
                         STR_BRIEF(intern_text(&spread->ranks, 0)));
    pool_samples(spread);
    dissolve_rare_cycles(spread);
    pool_samples(spread);
    if (spread->mode != MERGE_RUNS) {
        find_missing_ranks(spread);
        find_cut_ranks(spread);
    }
    places_number(&spread->places);

    struct rank_time *samples = spread->samples.items;
    for (size_t first = 0, end; first < spread->samples.count; first = end) {
        end = place_end(spread, first);
        const struct stats_row *row = &spread->places.all.items[samples[first].place].row;
        ARRAY_PUSH(&spread->findings,
                   judge(spread, &samples[first], end - first, is_collective(rules, row)));
    }
    qsort(spread->findings.items, spread->findings.count, sizeof(struct place_spread), by_impact);
    return true;
}

static void write_finding(struct tsv *tsv, const struct spread *spread,
                          const struct place_spread *at)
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

static void write_absence(struct tsv *tsv, const struct stats_layout *layout,
                          const struct absence *absence)
{
    enum { OTHER_COLUMNS = 10 };
    struct stats_row row = stats_row_empty();
    row.short_name = absence->why;
    layout_write_keys(tsv, layout, &row);
    tsv_cstr(tsv, absence->what);
    tsv_text(tsv, absence->rank);
    for (int i = 0; i < OTHER_COLUMNS; i++)
        tsv_na(tsv);
    layout_write_names(tsv, layout, &row);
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
    for (size_t i = 0; spread->findings.count && i < spread->absences.count; i++)
        write_absence(&tsv, layout, &spread->absences.items[i]);
    return tsv_finish(&tsv, err);
}

bool merge_write_spread(const struct merge_inputs *inputs, const struct kernel_rules *rules,
                        FILE *out, struct error *err)
{
    struct spread spread = {.mode = inputs->mode, .err = err};
    struct merge_sink sink = {&spread, add_table, inputs->strict ? NULL : lose_table};
    bool ok = merge_inputs_read(inputs, &spread.places, &sink, err) &&
              find_stragglers(&spread, rules, err);
    if (err->status != STATUS_ERROR)
        ok = write_table(&spread, out, err) && ok;
    if (ok && spread.loss != STATUS_OK)
        ok = (spread.loss == STATUS_ERROR ? error_set : error_negative)(
            err, "not every table could be used; the others were compared");
    places_free(&spread.places);
    intern_free(&spread.ranks);
    free(spread.runs_of_rank.items);
    free(spread.samples.items);
    free(spread.findings.items);
    free(spread.absences.items);
    rankset_free(&spread.numbers);
    return ok;
}
