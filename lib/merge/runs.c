/* Ranks share a run's luck, so they add launches to it; only runs show how much that luck varies.
 *
 * Within a run, the ranks' trimmed means are pooled as if they were plain means, each with the
 * spread that its standard error implies. Across runs, each run counts once, whatever its length:
 * the result is the mean of the runs' trimmed means, and its standard error. That mean is not
 * trimmed again, since a table could then not be merged a second time.
 *
 * Both errors hold half a tick of the clock, which no number of launches or runs averages away. It
 * is taken out of each error that is read, and put back into each that is written. */
#include "merge/runs.h"

#include "base/sort.h"
#include "merge/moments.h"
#include "stats/describe.h"

enum { LEAST_LAUNCHES_FOR_ERROR = 3 };

struct share {              /* what one run has of one place */
    struct moments trimmed; /* over launches */
    double total_ns;
    /* Of rows that hold several runs already: how many, and their deviations times launches. */
    double runs, deviation_ns;
};

struct run { /* or several, if its tables were merged before */
    struct rankset ranks;
    int64_t runs;
    char *name;                 /* of its first table */
    ARRAY(struct share) shares; /* by place */
};

struct typical {
    struct moments across; /* over runs */
    struct moments within; /* over the launches of the last run */
};

struct runs {
    enum merge_mode mode;
    double clock_error_ns;
    ARRAY(struct run) open;         /* those that may get more ranks */
    ARRAY(struct typical) typicals; /* by place, of the runs that are closed */
};

struct runs *runs_new(enum merge_mode mode)
{
    struct runs *runs = NEW(struct runs, 1);
    runs->mode = mode;
    return runs;
}

/* A table's extremes are the only single durations left in it. */
static double clock_error_ns_of(const struct stats_table *table)
{
    int64_t *extremes_ns = NEW(int64_t, 2 * table->rows.count);
    size_t count = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct stats_row *row = &table->rows.items[i];
        extremes_ns[count++] = row->min_ns == NA ? row->avg_ns : row->min_ns;
        extremes_ns[count++] = row->max_ns == NA ? row->avg_ns : row->max_ns;
    }
    sort_int64(extremes_ns, count);
    double tick_ns = (double)describe_clock_tick_ns(extremes_ns, count);
    free(extremes_ns);
    return ceil(tick_ns / 2);
}

static void add_row(struct share *share, const struct stats_row *row, double clock_error_ns)
{
    double count = (double)row->count, error_ns = known_or_nan(row->trimmed_se_ns);
    struct moments part = {count, known_or_nan(row->trimmed_ns), 0};
    if (row->runs > 1) {
        double runs = (double)row->runs;
        share->runs = fmax(share->runs, runs);
        share->deviation_ns +=
            count * moments_deviation(moments_from_error(runs, 0, error_ns, clock_error_ns));
    } else if (row->count >= LEAST_LAUNCHES_FOR_ERROR) {
        part = moments_from_error(count, part.mean, error_ns, clock_error_ns);
    } else if (row->count > 1) {
        part.squares = pow(known_or_nan(row->stddev_ns), 2);
    }
    moments_add(&share->trimmed, part);
    share->total_ns += (double)row->total_ns;
}

/* Ranks that were each merged over runs no longer show which run was slow. They are taken to have
 * been slow together, which gives the widest error. */
static void close_run(struct runs *runs, struct run *run)
{
    while (runs->typicals.count < run->shares.count)
        ARRAY_PUSH(&runs->typicals, (struct typical){0});
    for (size_t place = 0; place < run->shares.count; place++) {
        const struct share *share = &run->shares.items[place];
        double launches = share->trimmed.count, mean_ns = share->trimmed.mean;
        if (launches == 0)
            continue;
        struct moments part = {1, isnan(mean_ns) ? share->total_ns / launches : mean_ns, 0};
        if (share->runs > 1) {
            part.count = share->runs;
            part.squares = pow(share->deviation_ns / launches, 2) * (share->runs - 1);
        }
        moments_add(&runs->typicals.items[place].across, part);
        runs->typicals.items[place].within = share->trimmed;
    }
}

static void free_run(struct run *run)
{
    rankset_free(&run->ranks);
    free(run->name);
    free(run->shares.items);
}

static struct run *run_for(struct runs *runs, const struct merge_input *input)
{
    for (size_t i = 0; i < runs->open.count; i++) {
        struct run *run = &runs->open.items[i];
        if (runs->mode == MERGE_RANKS ||
            (run->runs == input->runs && !rankset_overlaps(&run->ranks, &input->ranks)))
            return run;
    }
    ARRAY_PUSH(&runs->open, (struct run){.runs = input->runs, .name = str_copy(input->table.name)});
    return &runs->open.items[runs->open.count - 1];
}

void runs_add(struct runs *runs, const struct merge_input *input)
{
    bool stands_alone =
        runs->mode == MERGE_RUNS || (runs->mode == MERGE_BY_RANK && !input->ranks.spans.count);
    struct run alone = {0}, *run = stands_alone ? &alone : run_for(runs, input);
    double clock_error_ns = clock_error_ns_of(&input->table);
    runs->clock_error_ns = fmax(runs->clock_error_ns, clock_error_ns);
    rankset_add_all(&run->ranks, &input->ranks);
    for (size_t i = 0; i < input->table.rows.count; i++) {
        while (run->shares.count <= input->place_of[i])
            ARRAY_PUSH(&run->shares, (struct share){0});
        add_row(&run->shares.items[input->place_of[i]], &input->table.rows.items[i],
                clock_error_ns);
    }
    close_run(runs, &alone);
    free_run(&alone);
}

static void warn_of_other_ranks(const struct runs *runs, struct error *err)
{
    const struct run *first = runs->open.items;
    for (size_t i = 1; i < runs->open.count; i++) {
        const struct run *run = &runs->open.items[i];
        if (rankset_equal(&run->ranks, &first->ranks))
            continue;
        struct strbuf own = {0}, others = {0};
        error_note(err,
                   "%s: warning: its run has rank %.200s, but the first has %.200s; if no table is "
                   "missing, merge each run's tables by themselves, then those with --runs",
                   run->name, rankset_format(&run->ranks, &own).ptr,
                   rankset_format(&first->ranks, &others).ptr);
        strbuf_free(&own);
        strbuf_free(&others);
        return;
    }
}

void runs_finish(struct runs *runs, struct places *places, struct error *err)
{
    warn_of_other_ranks(runs, err);
    for (size_t i = 0; i < runs->open.count; i++)
        close_run(runs, &runs->open.items[i]);
    for (size_t place = 0; place < runs->typicals.count; place++) {
        const struct typical *typical = &runs->typicals.items[place];
        struct stats_row *row = &places->all.items[place].row;
        row->runs = llround(typical->across.count);
        struct moments over = row->runs > 1 ? typical->across : typical->within;
        row->trimmed_ns = rounded_or_na(over.mean);
        if (row->runs > 1 || row->count >= LEAST_LAUNCHES_FOR_ERROR)
            row->trimmed_se_ns = rounded_or_na(moments_error(over, runs->clock_error_ns));
    }
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->open.count; i++)
        free_run(&runs->open.items[i]);
    free(runs->open.items);
    free(runs->typicals.items);
    free(runs);
}
