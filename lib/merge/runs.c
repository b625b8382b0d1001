/* Ranks of one run are not independent samples. Pool them, and estimate variance across runs.
 *
 * Within a run, the ranks' trimmed means are pooled as if they were plain means, each with the
 * spread that its standard error implies. Across runs, each run counts once, whatever its length:
 * the result is the mean of the runs' trimmed means, and its standard error. That mean is not
 * trimmed again, since a table could then not be merged a second time.
 *
 * Both errors hold half a tick of the clock, which no number of launches or runs averages away. It
 * is taken out of each error that is read, and put back into each that is written.
 *
 * The errors of a time a step (step_se_pct and its like) add up across ranks, since all ranks have
 * a slow step together. Across runs they too are replaced by the error between the runs. */
#include "merge/runs.h"

#include "kernel/kernel.h"
#include "merge/moments.h"
#include "stats/significance.h"

enum { LEAST_LAUNCHES_FOR_ERROR = 3 };
enum { DURATION, OWN_TIME, MEASURES };   /* of a launch */
enum { KERNEL_TIME, WALL_TIME, TOTALS }; /* of a step */

struct pooled {             /* one measure of a place, over the ranks of a run */
    struct moments trimmed; /* over launches */
    double total_ns;
    double deviation_ns; /* of rows that hold several runs already: theirs, times launches */
};

struct amount { /* a time, summed over the ranks of a run, and its standard error */
    double ns, error_ns;
};

struct place_in_run {
    struct pooled measures[MEASURES];
    struct amount time;
    double runs; /* above 1 if its rows were merged before */
};

struct run { /* or several, if its tables were merged before */
    struct rankset ranks;
    int64_t runs;
    double steps, launches; /* steps may be NAN */
    struct amount totals[TOTALS];
    char *name;                        /* of its first table */
    ARRAY(struct place_in_run) places; /* by place */
};

struct step_time {
    struct moments across; /* over runs */
    double within_pct;     /* the last run's own error */
};

struct place_across_runs {
    struct moments across[MEASURES]; /* over runs */
    struct moments within[MEASURES]; /* over the launches of the last run */
    struct step_time step;
};

struct runs {
    enum merge_mode mode;
    double clock_error_ns;
    ARRAY(struct run) open; /* those that may get more ranks */

    /* Of the runs that are closed: */
    ARRAY(struct place_across_runs) places; /* by place */
    struct step_time totals[TOTALS];
    bool some_mark_steps, some_mark_none;
};

struct runs *runs_new(enum merge_mode mode)
{
    struct runs *runs = NEW(struct runs, 1);
    runs->mode = mode;
    return runs;
}

struct measure { /* a row's cells */
    int64_t trimmed_ns, error_ns, total_ns;
};

static void pool(struct pooled *pooled, const struct stats_row *row, struct measure measure,
                 double clock_error_ns)
{
    double count = (double)row->count, error_ns = number_or_nan(measure.error_ns);
    struct moments part = {count, number_or_nan(measure.trimmed_ns), 0};
    if (row->runs > 1)
        pooled->deviation_ns +=
            count *
            moments_deviation(moments_from_error((double)row->runs, 0, error_ns, clock_error_ns));
    else if (row->count >= LEAST_LAUNCHES_FOR_ERROR)
        part = moments_from_error(count, part.mean, error_ns, clock_error_ns);
    else if (row->count > 1)
        part.squares = pow(number_or_nan(row->stddev_ns), 2);
    moments_add(&pooled->trimmed, part);
    pooled->total_ns += number_or_nan(measure.total_ns);
}

static void add_amount(struct amount *amount, double ns, double error_pct)
{
    amount->ns += ns;
    amount->error_ns += ns * error_pct / 100;
}

static void add_row(struct run *run, struct place_in_run *own, const struct stats_row *row,
                    double clock_error_ns)
{
    pool(&own->measures[DURATION], row,
         (struct measure){row->trimmed_ns, row->trimmed_se_ns, row->total_ns}, clock_error_ns);
    pool(&own->measures[OWN_TIME], row,
         (struct measure){row->own_trimmed_ns, row->own_se_ns, row->own_total_ns}, clock_error_ns);
    own->runs = fmax(own->runs, (double)row->runs);
    add_amount(&own->time, (double)row->total_ns, row->step_se_pct);

    run->launches += (double)row->count;
    if (!stats_is_copy(row) && !str_is(row->family, FAMILY_NAME_COMMUNICATION))
        add_amount(&run->totals[KERNEL_TIME], (double)row->total_ns, row->total_se_pct);
    add_amount(&run->totals[WALL_TIME],
               number_or_nan(row->exposed_ns) + number_or_nan(row->idle_ns), row->wall_se_pct);
}

/* Ranks that were each merged over runs no longer show which run was slow. They are taken to have
 * been slow together, which gives the widest error. */
static struct moments run_mean(const struct pooled *pooled, double runs)
{
    double launches = pooled->trimmed.count, mean_ns = pooled->trimmed.mean;
    struct moments part = {1, isnan(mean_ns) ? pooled->total_ns / launches : mean_ns, 0};
    if (runs > 1) {
        part.count = runs;
        part.squares = pow(pooled->deviation_ns / launches, 2) * (runs - 1);
    }
    return part;
}

/* Runs of one program that mark no steps did work in proportion to their launches. */
static void add_step_time(struct step_time *time, const struct run *run, struct amount amount,
                          double runs)
{
    double work = run->steps > 0 ? run->steps : run->launches;
    struct moments part = {1, amount.ns / work, 0};
    if (runs > 1)
        part = moments_from_error(runs, part.mean, amount.error_ns / work, 0);
    moments_add(&time->across, part);
    time->within_pct = 100 * amount.error_ns / amount.ns;
}

static void close_run(struct runs *runs, const struct run *run)
{
    while (runs->places.count < run->places.count)
        ARRAY_PUSH(&runs->places, (struct place_across_runs){0});
    for (size_t place = 0; place < run->places.count; place++) {
        const struct place_in_run *own = &run->places.items[place];
        struct place_across_runs *summary = &runs->places.items[place];
        if (own->measures[DURATION].trimmed.count == 0)
            continue;
        for (int i = 0; i < MEASURES; i++) {
            moments_add(&summary->across[i], run_mean(&own->measures[i], own->runs));
            summary->within[i] = own->measures[i].trimmed;
        }
        add_step_time(&summary->step, run, own->time, (double)run->runs);
    }
    for (int i = 0; i < TOTALS; i++)
        add_step_time(&runs->totals[i], run, run->totals[i], (double)run->runs);
    *(run->steps > 0 ? &runs->some_mark_steps : &runs->some_mark_none) = true;
}

static void free_run(struct run *run)
{
    rankset_free(&run->ranks);
    free(run->name);
    free(run->places.items);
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
    double clock_error_ns = ceil((double)estimate_tick_ns(&input->table) / 2);
    runs->clock_error_ns = fmax(runs->clock_error_ns, clock_error_ns);
    rankset_add_all(&run->ranks, &input->ranks);
    run->runs = MAX(run->runs, input->runs);
    run->steps += number_or_nan(input->steps);
    for (size_t i = 0; i < input->table.rows.count; i++) {
        while (run->places.count <= input->place_of[i])
            ARRAY_PUSH(&run->places, (struct place_in_run){0});
        add_row(run, &run->places.items[input->place_of[i]], &input->table.rows.items[i],
                clock_error_ns);
    }
    if (stands_alone)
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
        error_caveat(
            err, CAVEAT_RANKS_DIFFER,
            "%s: warning: its run has rank %.200s, but the first has %.200s; if no table is "
            "missing, merge each run's tables by themselves, then those with --runs",
            run->name, rankset_format(&run->ranks, &own).ptr,
            rankset_format(&first->ranks, &others).ptr);
        strbuf_free(&own);
        strbuf_free(&others);
        return;
    }
}

/* A run that lacks a place spent no time there. */
static double step_error_pct(const struct runs *runs, struct step_time time)
{
    double all_runs = runs->totals[KERNEL_TIME].across.count;
    if (all_runs == 1)
        return time.within_pct;
    if (runs->some_mark_steps && runs->some_mark_none)
        return NAN;
    moments_add(&time.across, (struct moments){all_runs - time.across.count, 0, 0});
    return 100 * moments_error(time.across, 0) / time.across.mean;
}

static void set_trimmed(const struct runs *runs, const struct place_across_runs *summary,
                        int measure, int64_t *trimmed_ns, int64_t *error_ns)
{
    bool is_across = summary->across[measure].count > 1;
    struct moments over = is_across ? summary->across[measure] : summary->within[measure];
    *trimmed_ns = rounded_or_na(over.mean);
    if (is_across || over.count >= LEAST_LAUNCHES_FOR_ERROR)
        *error_ns = rounded_or_na(moments_error(over, runs->clock_error_ns));
}

void runs_finish(struct runs *runs, struct merged_places *places, struct error *err)
{
    warn_of_other_ranks(runs, err);
    for (size_t i = 0; i < runs->open.count; i++)
        close_run(runs, &runs->open.items[i]);
    for (size_t place = 0; place < runs->places.count; place++) {
        const struct place_across_runs *summary = &runs->places.items[place];
        struct stats_row *row = &places->all.items[place].row;
        row->runs = llround(summary->across[DURATION].count);
        set_trimmed(runs, summary, DURATION, &row->trimmed_ns, &row->trimmed_se_ns);
        set_trimmed(runs, summary, OWN_TIME, &row->own_trimmed_ns, &row->own_se_ns);
        row->step_se_pct = step_error_pct(runs, summary->step);
        row->total_se_pct = step_error_pct(runs, runs->totals[KERNEL_TIME]);
        row->wall_se_pct = step_error_pct(runs, runs->totals[WALL_TIME]);
    }
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->open.count; i++)
        free_run(&runs->open.items[i]);
    free(runs->open.items);
    free(runs->places.items);
    free(runs);
}
