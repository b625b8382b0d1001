/* Reading a trend. The rows may come in any order, so they are listed first and laid out after. */
#include <float.h>

#include "analysis/many_runs/trend.h"
#include "base/idmap.h"
#include "base/sort.h"
#include "merge/trend/trend_table.h"

enum { MOST_CELLS = 1 << 28 }; /* jobs times runs */

struct listed_time {
    uint32_t run, job; /* in order of first sight */
    float ns;          /* NAN for a place that was removed */
    bool is_change;
};

struct job_sighting {
    int64_t run; /* the last that has it */
    double ns;   /* of its heaviest place there */
};

struct trend_loader {
    struct trend *trend;
    struct table *table;
    struct naming_columns naming;
    int run, name, verdict, change, impact, p_value;
    int place, group, launches, typical, pace, steps, step, wall;
    struct idmap runs, jobs, places;
    ARRAY(struct listed_time) times;
    ARRAY(struct job_sighting) sightings; /* by job */
};

static void find_columns(struct trend_loader *loader)
{
    struct table *table = loader->table;
    bool has_times = loader->trend->has_times = table_kind(table) == TABLE_TREND;
    loader->run = table_require(table, "run");
    loader->name = table_find(table, "name");
    loader->verdict = table_require(table, "verdict");
    loader->change = table_require(table, "change_pct");
    loader->impact = table_require(table, "impact_us");
    loader->p_value = table_find(table, "p_value");
    loader->place = table_find(table, "place");
    loader->group = has_times ? table_require(table, "group") : -1;
    loader->launches = has_times ? table_require(table, "launches") : -1;
    loader->typical = has_times ? table_require(table, "typical_us") : -1;
    loader->step = has_times ? table_require(table, "step_us") : -1;
    loader->pace = table_find(table, "pace_pct");
    loader->steps = table_find(table, "steps");
    loader->wall = table_find(table, "wall_us");
    /* The keys follow p_value, and a table made with --by family has `family` among them. */
    int names = MAX(table_find(table, "family"), loader->p_value + 2);
    loader->naming =
        naming_columns_find(table, loader->p_value + 1, has_times ? loader->place : names);
}

static uint32_t read_run(struct trend_loader *loader)
{
    struct trend *trend = loader->trend;
    struct table *table = loader->table;
    int64_t number = table_int(table, loader->run);
    if (number < 1)
        table_fail(table, "run is not a number from 1 up; make the table again with cyctrend");
    uint32_t run = idmap_number(&loader->runs, (uint64_t)number);
    if (run < trend->runs.count)
        return run;
    if (loader->step >= 0 && table_is_na(table, loader->step))
        table_fail(table, "step_us is NA; make the table again with cyctrend --all");
    trend->per_step |= table_int(table, loader->steps) != NA;
    ARRAY_PUSH(&trend->runs,
               (struct trend_run){
                   .number = number,
                   .name = intern_keep(&trend->texts, table_text(table, loader->name)),
                   .step_ns = number_or_nan(table_ns(table, loader->step)),
                   .wall_ns = number_or_nan(table_ns(table, loader->wall)),
                   .pace_pct = table_double(table, loader->pace),
               });
    return run;
}

/* Returns its job. */
static uint32_t read_time(struct trend_loader *loader, uint32_t run, bool is_change)
{
    struct trend *trend = loader->trend;
    struct table *table = loader->table;
    uint32_t id = idmap_number(&loader->jobs, (uint64_t)table_int(table, loader->group));
    if (id == trend->jobs.count) {
        ARRAY_PUSH(&trend->jobs, (struct trend_job){0});
        ARRAY_PUSH(&loader->sightings, (struct job_sighting){NA, 0});
    }
    struct trend_job *job = &trend->jobs.items[id];
    struct job_sighting *last = &loader->sightings.items[id];
    size_t known = loader->places.count;
    job->places +=
        idmap_number(&loader->places, (uint64_t)table_int(table, loader->place)) == known;
    job->changes += is_change;
    double ns =
        number_or_nan(table_ns(table, loader->typical)) * table_double(table, loader->launches);
    int64_t number = ns >= 0 ? trend->runs.items[run].number : 0;
    if (number > last->run || (number == last->run && ns > last->ns)) {
        *last = (struct job_sighting){number, ns};
        job->naming = naming_read(&loader->naming, table, &trend->texts);
    }
    ARRAY_PUSH(&loader->times,
               (struct listed_time){run, id, ns >= 0 && ns < FLT_MAX ? (float)ns : NAN, is_change});
    return id;
}

static void read_change(struct trend_loader *loader, uint32_t run, uint32_t job)
{
    struct trend *trend = loader->trend;
    struct table *table = loader->table;
    struct trend_change change = {
        .run = run,
        .job = job,
        .rank = trend->changes.count, /* settles ties, until rank_changes */

        .verdict = intern_keep(&trend->texts, table_text(table, loader->verdict)),
        .pct = table_double(table, loader->change),
        .impact_ns = number_or_nan(table_ns(table, loader->impact)),
        .p_value = table_double(table, loader->p_value),
        .naming = naming_read(&loader->naming, table, &trend->texts),
    };
    if (isnan(change.impact_ns))
        table_fail(table, "a change has no impact_us; make the table again with cyctrend");
    change.is_total =
        str_is(change.naming.name, TREND_WHOLE_STEP) || str_is(change.naming.name, TREND_WALL_TIME);
    trend->runs.items[run].slower += change.impact_ns >= 0;
    trend->runs.items[run].faster += change.impact_ns < 0;
    ARRAY_PUSH(&trend->changes, change);
}

static int by_number(const void *left, const void *right)
{
    return ORDER(((const struct trend_run *)left)->number,
                 ((const struct trend_run *)right)->number);
}

/* Returns each run's position by its order of first sight, which the caller frees. */
static uint32_t *sort_runs(const struct trend_loader *loader)
{
    struct trend *trend = loader->trend;
    uint32_t *positions = NEW(uint32_t, trend->runs.count);
    ARRAY_SORT(&trend->runs, by_number);
    for (uint32_t i = 0; i < trend->runs.count; i++)
        positions[idmap_get(&loader->runs, (uint64_t)trend->runs.items[i].number)] = i;
    return positions;
}

/* Drops the folders and the extensions that all the names share. */
static void shorten_names(struct trend *trend)
{
    struct trend_run *runs = trend->runs.items;
    struct str first = runs[0].name;
    size_t head = first.len, tail = first.len;
    for (size_t i = 0; i < trend->runs.count; i++) {
        struct str name = runs[i].name;
        while (head && (head >= name.len || first.ptr[head - 1] != '/' ||
                        memcmp(first.ptr, name.ptr, head) != 0))
            head--;
        while (tail &&
               (tail >= name.len || !strchr("./", first.ptr[first.len - tail]) ||
                char_is_digit(first.ptr[first.len - tail + 1]) ||
                memcmp(first.ptr + first.len - tail, name.ptr + name.len - tail, tail) != 0))
            tail--;
    }
    for (size_t i = 0; i < trend->runs.count; i++) {
        struct str name = runs[i].name;
        runs[i].brief = str_slice(name, head, head + tail < name.len ? name.len - tail : name.len);
        int64_t number;
        runs[i].is_just_number =
            number_parse_int(runs[i].brief, &number) && number == runs[i].number;
    }
}

static int by_weight(const void *left, const void *right)
{
    const struct trend_job *a = left, *b = right;
    if (a->leads != b->leads)
        return ORDER(b->leads, a->leads);
    if (a->weight_ns != b->weight_ns)
        return ORDER(b->weight_ns, a->weight_ns);
    if (a->naming.cycle != b->naming.cycle)
        return ORDER(a->naming.cycle, b->naming.cycle);
    return a->naming.index != b->naming.index
               ? ORDER(a->naming.index, b->naming.index)
               : str_compare(a->naming.kernel_name, b->naming.kernel_name);
}

static void lay_out_total(struct trend *trend)
{
    struct trend_job *total = &trend->total;
    *total = (struct trend_job){
        .naming.name = STR("Kernel time"), .changes = trend->changes.count, .is_total = true};
    total->cells = NEW(struct trend_cell, trend->runs.count);
    for (size_t i = 0; i < trend->runs.count; i++) {
        const struct trend_run *run = &trend->runs.items[i];
        total->cells[i].ns = (float)run->step_ns;
        total->cells[i].changed = run->slower + run->faster > 0;
    }
    trend_measure_job(trend, total);
}

static void lay_out_jobs(const struct trend_loader *loader, const uint32_t *positions)
{
    struct trend *trend = loader->trend;
    struct trend_job *jobs = trend->jobs.items;
    for (size_t i = 0; i < trend->jobs.count; i++) {
        jobs[i].cells = NEW(struct trend_cell, trend->runs.count);
        for (size_t run = 0; run < trend->runs.count; run++)
            jobs[i].cells[run].ns = NAN;
    }
    for (size_t i = 0; i < loader->times.count; i++) {
        struct listed_time time = loader->times.items[i];
        struct trend_cell *cell = &jobs[time.job].cells[positions[time.run]];
        cell->changed |= time.is_change;
        if (isnan(time.ns))
            continue;
        cell->ns = time.ns + (cell->places ? cell->ns : 0);
        if (cell->places < UINT16_MAX)
            cell->places++;
    }
    for (size_t i = 0; i < trend->changes.count; i++) {
        struct trend_change *change = &trend->changes.items[i];
        change->run = positions[change->run];
        if (change->job != NO_ID && change->run > 0) {
            change->places_before = jobs[change->job].cells[change->run - 1].places;
            change->places_after = jobs[change->job].cells[change->run].places;
        }
    }
    for (size_t i = 0; i < trend->jobs.count; i++) {
        jobs[i].leads = jobs[i].changes && trend->is_history;
        trend_measure_job(trend, &jobs[i]);
    }
    ARRAY_SORT(&trend->jobs, by_weight);
}

static int by_impact(const void *left, const void *right)
{
    const struct trend_change *a = left, *b = right;
    return fabs(a->impact_ns) != fabs(b->impact_ns) ? ORDER(fabs(b->impact_ns), fabs(a->impact_ns))
                                                    : ORDER(a->rank, b->rank);
}

static int by_run(const void *left, const void *right)
{
    const struct trend_change *a = left, *b = right;
    return a->run != b->run ? ORDER(a->run, b->run) : ORDER(a->rank, b->rank);
}

static void rank_changes(struct trend *trend)
{
    struct trend_change *changes = trend->changes.items;
    size_t count = trend->changes.count;
    if (count == 0)
        return;
    qsort(changes, count, sizeof *changes, by_impact);
    for (size_t i = 0; i < count; i++)
        changes[i].rank = i;
    qsort(changes, count, sizeof *changes, by_run);
    for (trend->largest = changes; trend->largest->rank > 0;)
        trend->largest++;
}

void trend_load(struct trend *trend, struct table *table)
{
    struct trend_loader loader = {.trend = trend, .table = table};
    find_columns(&loader);
    while (table_next(table)) {
        uint32_t run = read_run(&loader);
        bool is_change = !str_is(table_text(table, loader.verdict), "same");
        uint32_t job =
            table_is_na(table, loader.group) ? NO_ID : read_time(&loader, run, is_change);
        if (is_change)
            read_change(&loader, run, job);
        if (trend->jobs.count * trend->runs.count > MOST_CELLS)
            table_fail(table, "too many places and runs to show; give cyctrend fewer runs");
    }
    if (table_ok(table) && trend->runs.count) {
        trend->is_side_by_side = trend->has_times && trend->runs.count <= FEW_RUNS;
        trend->is_history = trend->has_times && !trend->is_side_by_side;
        uint32_t *positions = sort_runs(&loader);
        shorten_names(trend);
        lay_out_jobs(&loader, positions);
        lay_out_total(trend);
        rank_changes(trend);
        free(positions);
    }
    idmap_free(&loader.runs);
    idmap_free(&loader.jobs);
    idmap_free(&loader.places);
    free(loader.times.items);
    free(loader.sightings.items);
}
