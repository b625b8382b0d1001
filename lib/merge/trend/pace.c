/* The logarithm of a time is its run's pace, plus its place's level, plus noise. Paces and levels
 * are fitted in turn, as in Tukey's median polish: a pace is the median of its run's distances from
 * their levels, and a place's levels are the segments of what the paces leave. */
#include "merge/trend/pace.h"
#include <math.h>

#include "stats/median.h"

enum {
    ROUNDS = 3,
    LEAST_PLACES = 3, /* with fewer, a run's pace cannot be told from a place's time */
    NEAR_RUNS = 5,    /* on either side of a shift, to see whether a place follows it */
};

/* A place follows a shift if its measured time moves by this share of it. */
static const double least_following = 0.5;

/* A shift of the pace is the whole step's only if places with this share of the time follow it. */
static const double following_share = 2.0 / 3;

struct fitting {
    const struct run_record *record;
    struct pace_fit fit;
    double *times, *levels; /* by cell */
    bool *computes;         /* by place */
    double *values;         /* room for a run or a place */
};

/* Copies and collectives depend on links and on other ranks, not on the GPU's pace. */
static bool computes(const struct stats_row *row)
{
    return !stats_is_copy(row) && !str_is(row->family, FAMILY_NAME_COMMUNICATION);
}

/* Fills work->values with a place's times, less the paces. Returns how many there are. */
static size_t load_place(struct fitting *fitting, uint32_t place)
{
    const struct run_record *record = fitting->record;
    const struct tracked_place *own = &record->places.items[place];
    for (size_t i = 0; i < own->length; i++) {
        uint32_t cell = record->by_place[own->first_index + i];
        fitting->values[i] =
            fitting->times[cell] - fitting->fit.paces[record->cells.items[cell].run];
    }
    return own->length;
}

/* A place that only one run has is at its level whatever the pace. */
static void fit_pace(struct fitting *fitting, size_t run)
{
    const struct run_record *record = fitting->record;
    size_t count = 0;
    for (size_t cell = record->runs.items[run].first_cell; cell < record->runs.items[run].end_cell;
         cell++) {
        uint32_t place = record->cells.items[cell].place;
        if (fitting->computes[place] && record->places.items[place].length > 1 &&
            !isnan(fitting->levels[cell]))
            fitting->values[count++] = fitting->times[cell] - fitting->levels[cell];
    }
    fitting->fit.paces[run] = count < LEAST_PLACES ? 0 : median_of(fitting->values, count);
}

/* At first each place's level is its time in the last run that had it, less that run's pace. Its
 * median over all runs would serve badly once most places have changed, each in its own run. */
static void start_paces(struct fitting *fitting)
{
    const struct run_record *record = fitting->record;
    double *last = NEW(double, record->places.count);
    for (uint32_t place = 0; place < record->places.count; place++) {
        fitting->computes[place] = computes(record_label(record, place));
        last[place] = NAN;
    }
    for (size_t run = 0; run < record->runs.count; run++) {
        const struct recorded_run *own = &record->runs.items[run];
        for (size_t cell = own->first_cell; cell < own->end_cell; cell++)
            fitting->levels[cell] = last[record->cells.items[cell].place];
        fit_pace(fitting, run);
        for (size_t cell = own->first_cell; cell < own->end_cell; cell++)
            last[record->cells.items[cell].place] = fitting->times[cell] - fitting->fit.paces[run];
    }
    free(last);
}

/* The median of a place's times in the runs from `first` up to `end`, or NAN. */
static double level_in(struct fitting *fitting, uint32_t place, size_t first, size_t end)
{
    const struct run_record *record = fitting->record;
    size_t count = 0, length = record->places.items[place].length;
    for (size_t i = record_first_from(record, place, first); i < length; i++) {
        const struct place_time *cell = record_cell(record, place, i);
        if (cell->run >= end)
            break;
        fitting->values[count++] = fitting->times[cell - record->cells.items];
    }
    return count ? median_of(fitting->values, count) : NAN;
}

/* How far the place's measured time moved at a run, by the runs near it from `first` up to `end`;
 * NAN if it is absent on one side. */
static double moved_at(struct fitting *fitting, uint32_t place, size_t first, size_t run,
                       size_t end)
{
    return level_in(fitting, place, run, MIN(end, run + NEAR_RUNS)) -
           level_in(fitting, place, MAX(first, run - MIN(run, NEAR_RUNS)), run);
}

static bool is_throughout(struct fitting *fitting, size_t nth)
{
    const struct run_record *record = fitting->record;
    const struct shifts *shifts = &fitting->fit.pace_shifts;
    const struct shift *shift = &shifts->items[nth];
    size_t first = nth ? shift[-1].at : 0, end = nth + 1 < shifts->count ? shift[1].at : SIZE_MAX;
    const struct recorded_run *run = &record->runs.items[shift->at];
    double all_ns = 0, following_ns = 0;
    for (size_t i = run->first_cell; i < run->end_cell; i++) {
        const struct place_time *cell = &record->cells.items[i];
        double moved = moved_at(fitting, cell->place, first, shift->at, end);
        if (isnan(moved) || !fitting->computes[cell->place])
            continue;
        double ns = cell->typical_ns * cell->launches;
        all_ns += ns;
        following_ns += moved / (shift->after - shift->before) > least_following ? ns : 0;
    }
    return following_ns > following_share * all_ns;
}

/* Many small kernels that change together move the median, but not the step. Such a shift is taken
 * out of the paces, so that those places show it. */
static void find_pace_shifts(struct fitting *fitting, struct shift_rules rules)
{
    struct pace_fit *fit = &fitting->fit;
    size_t runs = fitting->record->runs.count, kept = 0;
    shifts_find(&fit->pace_shifts, fit->paces, runs, &rules, fit->pace_levels);
    struct shift *shifts = fit->pace_shifts.items;
    bool *stays = NEW(bool, fit->pace_shifts.count);
    for (size_t i = 0; i < fit->pace_shifts.count; i++)
        stays[i] = is_throughout(fitting, i);
    double removed = 0;
    for (size_t run = 0, next = 0; run < runs; run++) {
        if (next < fit->pace_shifts.count && shifts[next].at == run) {
            if (stays[next])
                shifts[kept++] = shifts[next];
            else
                removed += shifts[next].after - shifts[next].before;
            next++;
        }
        fitting->values[run] = fit->paces[run] -= removed;
        fit->pace_levels[run] -= removed;
    }
    fit->pace_shifts.count = kept;
    free(stays);
    double median = median_of(fitting->values, runs);
    for (size_t run = 0; run < runs; run++) {
        fit->paces[run] -= median;
        fit->pace_levels[run] -= median;
    }
}

/* Sets how many places are long enough to test, and their median noise. */
static void survey_places(struct fitting *fitting)
{
    double *noises = NEW(double, fitting->record->places.count);
    size_t count = 0;
    for (uint32_t place = 0; place < fitting->record->places.count; place++) {
        size_t length = load_place(fitting, place);
        if (length >= (size_t)2 * LASTING_AT_END)
            noises[count++] = noise_of(fitting->values, length);
    }
    fitting->fit.rules.tests = (double)MAX(count, 1);
    fitting->fit.rules.usual_noise = count < LEAST_PLACES ? 0 : median_of(noises, count);
    free(noises);
}

/* A place that stood still while the pace moved has not changed. */
static void drop_unmoved(struct fitting *fitting, uint32_t place)
{
    const struct run_record *record = fitting->record;
    struct shifts *shifts = &fitting->fit.shifts[place];
    size_t kept = 0, first = 0;
    for (size_t i = 0; i < shifts->count; i++) {
        struct shift shift = shifts->items[i];
        size_t run = record_cell(record, place, shift.at)->run;
        size_t end = i + 1 < shifts->count
                         ? record_cell(record, place, shifts->items[i + 1].at)->run
                         : SIZE_MAX;
        if (!(moved_at(fitting, place, first, run, end) / (shift.after - shift.before) <
              least_following))
            shifts->items[kept++] = shift;
        first = run;
    }
    shifts->count = kept;
}

static void set_levels(struct fitting *fitting, uint32_t place)
{
    const struct tracked_place *own = &fitting->record->places.items[place];
    const struct shifts *shifts = &fitting->fit.shifts[place];
    load_place(fitting, place);
    for (size_t i = 0, first = 0; i <= shifts->count; i++) {
        size_t end = i < shifts->count ? shifts->items[i].at : own->length;
        double level = median_of(fitting->values + first, end - first);
        for (; first < end; first++)
            fitting->levels[fitting->record->by_place[own->first_index + first]] = level;
    }
}

static void fit_levels(struct fitting *fitting)
{
    const struct run_record *record = fitting->record;
    survey_places(fitting);
    for (uint32_t place = 0; place < record->places.count; place++) {
        struct shift_rules rules = fitting->fit.rules;
        size_t length = load_place(fitting, place);
        rules.least_noise = fmax(rules.least_noise, record_cell(record, place, length - 1)->error);
        shifts_find(&fitting->fit.shifts[place], fitting->values, length, &rules, NULL);
        drop_unmoved(fitting, place);
        set_levels(fitting, place);
    }
}

struct pace_fit pace_fit_of(const struct run_record *record, struct shift_rules rules)
{
    size_t runs = record->runs.count, places = record->places.count;
    struct fitting fitting = {
        .record = record,
        .fit = {.paces = NEW(double, runs),
                .pace_levels = NEW(double, runs),
                .shifts = NEW(struct shifts, places),
                .rules = rules,
                .place_count = places},
        .times = NEW(double, record->cells.count),
        .levels = NEW(double, record->cells.count),
        .computes = NEW(bool, places),
        .values = NEW(double, MAX(runs, places)),
    };
    for (size_t cell = 0; cell < record->cells.count; cell++)
        fitting.times[cell] = log(record->cells.items[cell].typical_ns);
    start_paces(&fitting);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t run = 0; round > 0 && run < runs; run++)
            fit_pace(&fitting, run);
        find_pace_shifts(&fitting, rules);
        fit_levels(&fitting);
    }
    free(fitting.times);
    free(fitting.levels);
    free(fitting.computes);
    free(fitting.values);
    return fitting.fit;
}

void pace_fit_free(struct pace_fit *fit)
{
    for (size_t place = 0; place < fit->place_count; place++)
        free(fit->shifts[place].items);
    free(fit->shifts);
    free(fit->pace_shifts.items);
    free(fit->paces);
    free(fit->pace_levels);
}
