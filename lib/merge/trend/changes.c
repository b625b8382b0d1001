/* One test (changepoints.c) is put to five kinds of series:
 * - each place's time, less the run's pace (pace.c);
 * - the pace, whose shifts are changes of the whole step;
 * - whether a place is there, as 0 or 1, which gives the new and the removed;
 * - the summed time of places that took over each other's job, at the run where they did;
 * - the step's kernel time and wall time, for a change that those rows do not account for. */
#include "merge/trend/changes.h"

#include <math.h>

#include "base/idmap.h"
#include "base/sort.h"
#include "merge/trend/pace.h"

#include "stats/median.h"

enum {
    HANDOVER_REACH = 8, /* runs on either side whose times are compared */
    ABSENCE_REACH = 32, /* runs before a place's first and after its last, in which it is absent */
    NEAR_LAUNCHES = 5,  /* runs whose median gives the launches that an impact counts */
};

/* Copies of one table have no noise at all, and any difference would be certain. */
static const double least_noise = 0.001;

struct change_search {
    const struct run_record *record;
    struct shift_rules rules; /* for a series that stands alone */
    struct pace_fit fit;
    struct lasting_changes result;
    struct idmap appearances; /* a run, and a place that appears or disappears there for good */
    struct idmap handed;      /* a run and a place that is part of a handover there */
    struct idmap replaced;    /* the same, for the handovers that last */
};

static bool has(const struct idmap *set, uint32_t run, uint32_t place)
{
    return idmap_get(set, idmap_pair(run, place)) != NO_ID;
}

static void add_change(struct change_search *search, uint32_t run, uint32_t place, double size,
                       double before_ns, double p_value)
{
    ARRAY_PUSH(&search->result.all,
               (struct lasting_change){run, place, size > 0 ? "slower" : "faster",
                                       100 * expm1(size), p_value, before_ns * expm1(size)});
}

/* The shift is of the time less the pace, so the pace's own shift there is added back. A place that
 * only failed to follow the pace has not changed. */
static void add_own_change(struct change_search *search, uint32_t run, uint32_t place,
                           struct shift shift, double launches)
{
    const double *levels = search->fit.pace_levels;
    size_t before = run - MIN(run, 2), after = MIN(run + 1, search->record->runs.count - 1);
    double own = shift.after - shift.before, size = own + levels[after] - levels[before];
    if (own * size > 0 && fabs(size) >= search->rules.least_size)
        add_change(search, run, place, size, exp(shift.before + levels[before]) * launches,
                   shift.p_value);
}

/* The median launches, or time, in a few of the place's runs from its nth on. */
static double usual_amount(const struct run_record *record, uint32_t place, size_t nth,
                           bool as_time)
{
    double values[NEAR_LAUNCHES];
    size_t count = MIN(NEAR_LAUNCHES, record->places.items[place].length - nth);
    for (size_t i = 0; i < count; i++) {
        const struct place_time *cell = record_cell(record, place, nth + i);
        values[i] = cell->launches * (as_time ? cell->typical_ns : 1);
    }
    return median_of(values, count);
}

static void add_place_changes(struct change_search *search, uint32_t place)
{
    const struct shifts *shifts = &search->fit.shifts[place];
    for (size_t i = 0; i < shifts->count; i++) {
        struct shift shift = shifts->items[i];
        uint32_t run = record_cell(search->record, place, shift.at)->run;
        if (!has(&search->replaced, run, place))
            add_own_change(search, run, place, shift,
                           usual_amount(search->record, place, shift.at, false));
    }
}

static void add_appearance(struct change_search *search, uint32_t run, uint32_t place, bool is_new)
{
    idmap_put(&search->appearances, idmap_pair(run, place), 1);
    if (has(&search->handed, run, place))
        return;
    size_t nth = record_first_from(search->record, place, run);
    double ns =
        usual_amount(search->record, place, is_new ? nth : nth - MIN(nth, NEAR_LAUNCHES), true);
    ARRAY_PUSH(&search->result.all, (struct lasting_change){run, place, is_new ? "new" : "removed",
                                                            NAN, NAN, is_new ? ns : -ns});
}

static void find_appearances(struct change_search *search, uint32_t place)
{
    const struct run_record *record = search->record;
    size_t length = record->places.items[place].length;
    if (length == record->runs.count || length < LASTING_AT_END)
        return;
    size_t first = record_cell(record, place, 0)->run;
    size_t end =
        MIN(record_cell(record, place, length - 1)->run + 1 + ABSENCE_REACH, record->runs.count);
    first -= MIN(first, ABSENCE_REACH);
    double *is_there = NEW(double, end - first);
    for (size_t i = 0; i < length; i++)
        is_there[record_cell(record, place, i)->run - first] = 1;
    struct shift_rules rules = {.least_size = 0.5,
                                .alpha = search->rules.alpha,
                                .tests = search->fit.rules.tests,
                                .least_noise = least_noise};
    struct shifts shifts = {0};
    shifts_find(&shifts, is_there, end - first, &rules, NULL);
    for (const struct shift *shift = shifts.items; shift && shift < shifts.items + shifts.count;
         shift++) {
        /* Next to an odd run, the shift may fall beside the run at which the place came or went. */
        bool is_new = shift->after > shift->before;
        size_t at = shift->at;
        while (at + 1 < end - first && (is_there[at] > 0) != is_new)
            at++;
        while (at > 1 && (is_there[at - 1] > 0) == is_new)
            at--;
        add_appearance(search, (uint32_t)(first + at), place, is_new);
    }
    free(shifts.items);
    free(is_there);
}

/* A place's time in a step of the run, or NAN if it is absent. */
static double time_in(const struct run_record *record, uint32_t place, size_t run)
{
    size_t nth = record_first_from(record, place, run);
    const struct place_time *cell =
        nth < record->places.items[place].length ? record_cell(record, place, nth) : NULL;
    return cell && cell->run == run ? cell->typical_ns * cell->launches : NAN;
}

/* Appends the summed time of some handed places in each of these runs that has them all. */
static size_t add_sums(const struct change_search *search, double *values, size_t first_place,
                       size_t end_place, size_t first_run, size_t end_run)
{
    const struct run_record *record = search->record;
    size_t count = 0;
    for (size_t run = first_run; run < MIN(end_run, record->runs.count); run++) {
        double ns = 0;
        for (size_t i = first_place; i < end_place; i++)
            ns += time_in(record, record->handed_places.items[i], run);
        if (!isnan(ns))
            values[count++] = log(ns) - search->fit.paces[run];
    }
    return count;
}

/* The change goes by the place that took over the most time. */
static void test_handover(struct change_search *search, const struct handover *handover)
{
    const struct run_record *record = search->record;
    const uint32_t *places = record->handed_places.items;
    uint32_t run = handover->run, heaviest = places[handover->after];
    for (size_t i = handover->after; i < handover->end; i++)
        if (time_in(record, places[i], run) > time_in(record, heaviest, run))
            heaviest = places[i];
    double values[2 * HANDOVER_REACH];
    struct shift shift = {.at = add_sums(search, values, handover->before, handover->after,
                                         run - MIN(run, HANDOVER_REACH), run)};
    size_t count = shift.at + add_sums(search, values + shift.at, handover->after, handover->end,
                                       run, run + HANDOVER_REACH);
    if (shift_is_real(&shift, values, count, &search->fit.rules))
        add_own_change(search, run, heaviest, shift, 1);
}

static uint32_t group_of(uint32_t *groups, uint32_t place)
{
    while (groups[place] != place)
        place = groups[place] = groups[groups[place]];
    return place;
}

/* Among a few runs, which are configurations rather than a history, every handover makes a group.
 */
static void add_handover(struct change_search *search, const struct handover *handover)
{
    const uint32_t *places = search->record->handed_places.items;
    bool lasts = false;
    for (size_t i = handover->before; i < handover->end; i++)
        lasts |= has(&search->appearances, handover->run, places[i]);
    if (lasts)
        test_handover(search, handover);
    else if (search->record->runs.count > FEW_RUNS)
        return;
    uint32_t *groups = search->result.groups;
    for (size_t i = handover->before; i < handover->end; i++) {
        uint32_t one = group_of(groups, places[i]),
                 other = group_of(groups, places[handover->before]);
        groups[MAX(one, other)] = MIN(one, other);
        if (lasts)
            idmap_put(&search->replaced, idmap_pair(handover->run, places[i]), 1);
    }
}

static void add_pace_changes(struct change_search *search)
{
    const struct recorded_run *runs = search->record->runs.items;
    for (size_t i = 0; i < search->fit.pace_shifts.count; i++) {
        struct shift shift = search->fit.pace_shifts.items[i];
        double steps_ns[LASTING];
        size_t count = MIN(shift.at, LASTING);
        for (size_t run = shift.at - count; run < shift.at; run++)
            steps_ns[shift.at - 1 - run] =
                runs[run].step_ns * exp(search->fit.pace_levels[run] - search->fit.paces[run]);
        add_change(search, (uint32_t)shift.at, OF_WHOLE_STEP, shift.after - shift.before,
                   median_of(steps_ns, count), shift.p_value);
    }
}

/* More layers, many changes too small to show, or a slower host change a total and no place. The
 * rows account for a shift if those between its neighbours add up to half of it or more. */
static void add_total_changes(struct change_search *search, uint32_t total)
{
    const struct run_record *record = search->record;
    size_t runs = record->runs.count;
    double *values = NEW(double, runs), *impacts_ns = NEW(double, runs);
    bool is_known = true;
    for (size_t run = 0; run < runs; run++) {
        const struct recorded_run *own = &record->runs.items[run];
        values[run] = log(total == OF_WALL_TIME ? own->wall_ns : own->step_ns);
        is_known &= isfinite(values[run]) != 0;
    }
    for (size_t i = 0; i < search->result.all.count; i++)
        impacts_ns[search->result.all.items[i].run] += search->result.all.items[i].impact_ns;
    struct shifts shifts = {0};
    if (is_known)
        shifts_find(&shifts, values, runs, &search->rules, NULL);
    for (size_t i = 0; i < shifts.count; i++) {
        struct shift shift = shifts.items[i];
        double explained_ns = 0, change_ns = exp(shift.after) - exp(shift.before);
        size_t end = i + 1 < shifts.count ? shifts.items[i + 1].at : runs;
        for (size_t run = i ? shifts.items[i - 1].at + 1 : 0; run < end; run++)
            explained_ns += impacts_ns[run] * change_ns > 0 ? impacts_ns[run] : 0;
        if (explained_ns / change_ns < 0.5)
            add_change(search, (uint32_t)shift.at, total, shift.after - shift.before,
                       exp(shift.before), shift.p_value);
    }
    free(shifts.items);
    free(impacts_ns);
    free(values);
}

static int by_run_and_impact(const void *left, const void *right)
{
    const struct lasting_change *a = left, *b = right;
    if (a->run != b->run)
        return ORDER(a->run, b->run);
    return fabs(a->impact_ns) != fabs(b->impact_ns) ? ORDER(fabs(b->impact_ns), fabs(a->impact_ns))
                                                    : ORDER(a->place, b->place);
}

struct lasting_changes changes_find(const struct run_record *record,
                                    const struct trend_options *options)
{
    struct change_search search = {
        .record = record,
        .rules = {log1p(options->threshold_pct / 100), options->alpha, 1, least_noise, 0},
        .result.groups = NEW(uint32_t, record->places.count),
    };
    search.fit = pace_fit_of(record, search.rules);
    const struct handover *handovers = record->handovers.items;
    for (size_t h = 0; h < record->handovers.count; h++)
        for (size_t i = handovers[h].before; i < handovers[h].end; i++)
            idmap_put(&search.handed, idmap_pair(handovers[h].run, record->handed_places.items[i]),
                      1);
    for (uint32_t place = 0; place < record->places.count; place++) {
        search.result.groups[place] = place;
        find_appearances(&search, place);
    }
    for (size_t h = 0; h < record->handovers.count; h++)
        add_handover(&search, &handovers[h]);
    for (uint32_t place = 0; place < record->places.count; place++) {
        search.result.groups[place] = group_of(search.result.groups, place);
        add_place_changes(&search, place);
    }
    add_pace_changes(&search);
    add_total_changes(&search, OF_WHOLE_STEP);
    add_total_changes(&search, OF_WALL_TIME);
    if (search.result.all.count)
        qsort(search.result.all.items, search.result.all.count, sizeof *search.result.all.items,
              by_run_and_impact);

    search.result.paces = search.fit.paces;
    search.fit.paces = NULL;
    pace_fit_free(&search.fit);
    idmap_free(&search.appearances);
    idmap_free(&search.handed);
    idmap_free(&search.replaced);
    return search.result;
}

void changes_free(struct lasting_changes *changes)
{
    free(changes->all.items);
    free(changes->paces);
    free(changes->groups);
}
