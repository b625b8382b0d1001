/* Judging a group.
 *
 * Each side is reduced to the time that it takes to do the group's job once. Kernels that ran one
 * after the other add up; alternatives, such as the same place in two layers, are averaged by their
 * launches. A pool of unlike kernels has no "once", so its totals are compared at equal work.
 *
 * The two times are tested on trimmed means, which one stalled launch cannot move. Plain means
 * serve where a table has no others, and where alternatives of unlike length face a row that mixes
 * them, as the trimmed mean of a mixture is not the mixture of the trimmed means.
 *
 * A kernel that is started early (dependent launch) waits for the one before it, and its duration
 * includes that wait. So where launches of one stream overlap, the test is on own time. A table
 * without --facts has only exposed time, which knows nothing of streams. That stands in where the
 * kernel is partly exposed on both sides, and proves a change only if the duration moved with it.
 */
#include "align/verdict.h"

#include <math.h>

#include "align/tuning.h"

struct series_sum { /* of one series, in the group that is being judged */
    double launches, typical_ns;
    size_t kernels;
};

struct judge {
    const struct comparison *comparison;
    int64_t tick_ns[SIDES];
    struct series_sum *by_series;
};

struct workload {   /* of one side of a group */
    double jobs;    /* how often it did the job, at the base run's amount of work */
    double kernels; /* for each job */
    bool is_even;   /* its series take about as long as each other */
    bool has_trimmed;
};

static struct workload workload_of(const struct judge *judge, struct item *const *items,
                                   size_t count)
{
    struct workload load = {.has_trimmed = true};
    for (size_t i = 0; i < count; i++)
        judge->by_series[items[i]->series] = (struct series_sum){0};
    for (size_t i = 0; i < count; i++) {
        struct series_sum *series = &judge->by_series[items[i]->series];
        series->launches = fmax(series->launches, items[i]->launches);
        series->typical_ns += items[i]->typical_ns;
        series->kernels++;
        load.has_trimmed = load.has_trimmed && items[i]->row->trimmed_ns != NA;
    }

    double total_ns = 0, distance_ns = 0;
    for (size_t i = 0; i < count; i++) {
        const struct series_sum *series = &judge->by_series[items[i]->series];
        load.jobs += series->launches / (double)series->kernels;
        load.kernels += series->launches;
        total_ns += series->launches * items[i]->typical_ns;
    }
    for (size_t i = 0; i < count; i++) {
        const struct series_sum *series = &judge->by_series[items[i]->series];
        distance_ns += series->launches / (double)series->kernels *
                       fabs(series->typical_ns - total_ns / load.jobs);
    }
    load.kernels /= load.jobs;
    load.is_even = distance_ns <= MOST_UNEVENNESS * total_ns;
    return load;
}

enum time_basis { BY_DURATION, BY_OWN, BY_EXPOSED };

static bool has_own_time(const struct stats_row *row)
{
    return row->own_total_ns != NA && row->own_trimmed_ns != NA;
}

/* The share of the side's time that the basis counts; NAN if some row does not say. */
static double share_counted(const struct job_group *group, enum side side, enum time_basis basis)
{
    double counted_ns = 0, total_ns = 0;
    for (size_t i = 0; i < group->count[side]; i++) {
        const struct stats_row *row = group->items[side][i]->row;
        if (basis == BY_OWN ? !has_own_time(row) : row->exposed_ns == NA)
            return NAN;
        counted_ns += (double)(basis == BY_OWN ? row->own_total_ns : row->exposed_ns);
        total_ns += (double)row->total_ns;
    }
    return total_ns > 0 ? counted_ns / total_ns : 1;
}

static enum time_basis basis_for(const struct job_group *group)
{
    double base = share_counted(group, SIDE_BASE, BY_OWN);
    double new = share_counted(group, SIDE_NEW, BY_OWN);
    if (!isnan(base) && !isnan(new))
        return fmin(base, new) < 1 - LEAST_OVERLAP && fmin(base, new) > 0 ? BY_OWN : BY_DURATION;

    /* Communication is exposed only where nothing else runs. */
    base = share_counted(group, SIDE_BASE, BY_EXPOSED);
    new = share_counted(group, SIDE_NEW, BY_EXPOSED);
    bool shows_a_tail = base >= LEAST_OVERLAP && new >= LEAST_OVERLAP;
    return shows_a_tail && fmin(base, new) < 1 - LEAST_OVERLAP &&
                   group->all[0]->kernel->family != FAMILY_COMMUNICATION
               ? BY_EXPOSED
               : BY_DURATION;
}

static struct estimate estimate_of(const struct judge *judge, const struct item *item,
                                   enum time_basis basis, bool trimmed)
{
    const struct stats_row *row = item->row;
    if (basis == BY_OWN && trimmed)
        return estimate_own(row);
    struct estimate time =
        trimmed ? estimate_trimmed(row) : estimate_plain(row, judge->tick_ns[item->side]);
    if (basis != BY_DURATION && row->total_ns > 0)
        time.mean_ns *=
            (double)(basis == BY_OWN ? row->own_total_ns : row->exposed_ns) / (double)row->total_ns;
    return time;
}

static struct estimate time_of(const struct judge *judge, const struct job_group *group,
                               enum side side, double jobs, enum time_basis basis, bool trimmed)
{
    bool has_runs = false;
    for (size_t i = 0; i < group->count[side]; i++)
        has_runs = has_runs || group->items[side][i]->row->runs > 1;

    struct estimate_sum sum = {0};
    for (size_t i = 0; i < group->count[side]; i++) {
        const struct item *item = group->items[side][i];
        struct estimate part = estimate_of(judge, item, basis, trimmed);
        if (has_runs && part.runs == 1)
            part.error_ns = NAN; /* it is that of launches, and no measure of runs */
        estimate_sum_add(&sum, part, judge->by_series[item->series].launches / jobs);
    }
    return estimate_sum_result(&sum);
}

static bool all_share(const struct job_group *group, enum key key)
{
    for (size_t i = 1; i < group->size; i++)
        if (!kernels_share(group->all[0]->kernel, group->all[i]->kernel, key))
            return false;
    return true;
}

static const char *match_type_of(const struct job_group *group, const struct workload loads[SIDES])
{
    double ratio = loads[SIDE_BASE].kernels / loads[SIDE_NEW].kernels;
    if (ratio > FUSED_RATIO)
        return "fused";
    if (ratio < 1 / FUSED_RATIO)
        return "split";
    if (all_share(group, KEY_STABLE_NAME) && !group->all[0]->kernel->is_nameless)
        return "exact";
    return all_share(group, KEY_SIGNATURE) ? "similar" : "replaced";
}

static void measure(const struct judge *judge, struct job_group *group)
{
    struct workload loads[SIDES];
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        loads[side] = workload_of(judge, group->items[side], group->count[side]);
    struct workload *base = &loads[SIDE_BASE], *new = &loads[SIDE_NEW];
    if (group->all[0]->by_total) {
        new->kernels = new->jobs / base->jobs;
        new->jobs = base->jobs;
    }
    group->match_type = judge->comparison->by_place ? match_type_of(group, loads) : "exact";

    struct estimate plain[SIDES], typical[SIDES];
    bool trimmed = base->is_even && base->has_trimmed && loads[SIDE_NEW].is_even &&
                   loads[SIDE_NEW].has_trimmed;
    enum time_basis basis = basis_for(group);
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        plain[side] = time_of(judge, group, side, loads[side].jobs, BY_DURATION, false);
        typical[side] = time_of(judge, group, side, loads[side].jobs, basis, trimmed);
    }
    group->on_own_time = basis != BY_DURATION;
    group->change_pct = change_pct(plain[SIDE_BASE].mean_ns, plain[SIDE_NEW].mean_ns);
    group->typical = change_between(typical[SIDE_BASE], typical[SIDE_NEW]);

    double duration_gain_ns = plain[SIDE_NEW].mean_ns - plain[SIDE_BASE].mean_ns;
    double gain_ns = typical[SIDE_NEW].mean_ns - typical[SIDE_BASE].mean_ns;
    /* Exposed time proves nothing unless the duration moved half as far, the same way. */
    if (basis == BY_EXPOSED && duration_gain_ns * gain_ns < gain_ns * gain_ns / 2)
        group->typical = (struct change){group->typical.pct, NAN, NAN, NAN};
}

static const char *verdict_of(const struct job_group *group, const struct compare_options *options)
{
    const struct change *change = &group->typical;
    if (fabs(change->pct) <= options->threshold_pct)
        return "same";
    if (!(change->p_value <= options->alpha) || group->doubt >= DOUBT_NAMES)
        return "unsure";
    return change->pct > 0 ? "slower" : "faster";
}

/* Copies are a family of tests of their own, so that kernels get the same verdicts without them. */
static void correct_p_values(struct groups *groups, bool of_copies)
{
    double *p_values = NEW(double, groups->count);
    for (size_t i = 0; i < groups->count; i++) {
        const struct job_group *group = &groups->items[i];
        bool is_tested = group->all[0]->kernel->is_copy == of_copies;
        p_values[i] = is_tested ? group->typical.p_value : NAN;
    }
    significance_correct(p_values, groups->count);
    for (size_t i = 0; i < groups->count; i++)
        if (!isnan(p_values[i]))
            groups->items[i].typical.p_value = p_values[i];
    free(p_values);
}

void groups_judge(struct groups *groups, const struct comparison *comparison)
{
    struct judge judge = {
        .comparison = comparison,
        .tick_ns = {estimate_tick_ns(comparison->sides[SIDE_BASE].table),
                    estimate_tick_ns(comparison->sides[SIDE_NEW].table)},
        .by_series = NEW(struct series_sum, comparison->item_count),
    };
    for (size_t i = 0; i < groups->count; i++) {
        struct job_group *group = &groups->items[i];
        if (group->count[SIDE_BASE] && group->count[SIDE_NEW]) {
            measure(&judge, group);
        } else {
            group->match_type = group->count[SIDE_NEW] ? "new_only" : "removed";
            group->verdict = group->count[SIDE_NEW] ? "new" : "removed";
            group->change_pct = NAN;
            group->typical = (struct change){NAN, NAN, NAN, NAN};
        }
    }
    correct_p_values(groups, false);
    correct_p_values(groups, true);
    for (struct job_group *group = groups->items; group < groups->items + groups->count; group++)
        if (!group->verdict)
            group->verdict = verdict_of(group, &comparison->options);
    free(judge.by_series);
}
