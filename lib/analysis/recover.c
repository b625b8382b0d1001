/* The one place that works facts out of a table's rows.
 *
 * cyclestats --facts and cycalign --facts state most of them, and a stated fact is taken as it is.
 * A table with the default columns must give the same report, so here they are recovered. No column
 * states held_pct or launch_ratio, since rows may be dropped after the table was made. */
#include "align/options.h"
#include "analysis/results.h"
#include "base/sort.h"

/* An impact is the new total times the scale, less the base total. */
void results_recover_scale(struct results *results)
{
    if (results->scales[SIDE_NEW] > 0)
        return;
    double scaled_ns = 0, recorded_ns = 0;
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct result_row *row = &results->rows.items[i];
        if (!row->has[SIDE_NEW])
            continue;
        scaled_ns += (double)row->impact_ns;
        scaled_ns += row->has[SIDE_BASE] ? (double)row->sides[SIDE_BASE].total_ns : 0;
        recorded_ns += (double)row->sides[SIDE_NEW].total_ns;
    }
    results->scales[SIDE_NEW] = scaled_ns > 0 && recorded_ns > 0 ? scaled_ns / recorded_ns : 1;
}

/* The heaviest row's share of the trace gives the least that the whole can have been. */
static double held_pct(const struct results *results, int side)
{
    const double rounding_pct = 0.005;
    if (!results->sums[side].rows)
        return NAN;
    const struct stats_row *heaviest = &results->sums[side].heaviest->sides[side];
    double held_ns = results->sums[side].total_ns / results->scales[side];
    for (size_t i = 0; i < results->copies[side].count; i++)
        held_ns += (double)results->copies[side].items[i].total_ns;
    return held_ns * (heaviest->pct_of_trace + rounding_pct) / (double)heaviest->total_ns;
}

struct weighted {
    double value, weight;
};

static int compare_weighted(const void *left, const void *right)
{
    double a = ((const struct weighted *)left)->value, b = ((const struct weighted *)right)->value;
    return ORDER(a, b);
}

/* What the scale leaves over, as where a step was cut short: the median ratio of launches, weighted
 * by time, over the groups that pair their kernels one to one. scale_agreement_pct cannot stand in
 * for it: that allows counts to differ by 5%, and the gate's limit is 1%. */
static double launch_ratio(const struct results *results)
{
    struct weighted *ratios = NEW(struct weighted, results->groups.count);
    size_t count = 0;
    double left_ns = 0, ratio = 1;
    for (size_t i = 0; results->layout.by_place && i < results->groups.count; i++) {
        const struct result_sum *base = &results->groups.items[i].sums[SIDE_BASE];
        const struct result_sum *fresh = &results->groups.items[i].sums[SIDE_NEW];
        if (base->rows != fresh->rows || base->launches <= 0 || fresh->launches <= 0)
            continue;
        ratios[count++] = (struct weighted){fresh->launches / base->launches, base->total_ns};
        left_ns += base->total_ns / 2;
    }
    qsort(ratios, count, sizeof *ratios, compare_weighted);
    for (size_t i = 0; i < count && left_ns > 0; i++) {
        ratio = ratios[i].value;
        left_ns -= ratios[i].weight;
    }
    free(ratios);
    return ratio;
}

void results_recover_facts(struct results *results)
{
    struct result_facts *facts = &results->facts;
    for (int side = 0; side < SIDES; side++) {
        struct side_facts *own = &facts->sides[side];
        if (own->devices <= 0) /* each rank of each run has one at least */
            own->devices =
                llround(fmin((double)MAX(own->ranks, 1) * (double)MAX(own->runs, 1), INT32_MAX));
        own->held_pct = held_pct(results, side);
    }
    facts->work_is_counted = facts->scale_basis.len ? !str_is(facts->scale_basis, "none")
                                                    : facts->sides[SIDE_BASE].steps != NA &&
                                                          facts->sides[SIDE_NEW].steps != NA;
    facts->threshold_is_assumed = isnan(facts->threshold_pct);
    if (facts->threshold_is_assumed)
        facts->threshold_pct = COMPARE_DEFAULTS.threshold_pct;
    facts->launch_ratio = launch_ratio(results);
}
