/* The gate: whether the new run is slower beyond doubt. It judges the rows, and the step's total,
 * and leaves the words to gate_verdict.c.
 *
 * A row costs what the low end of its interval proves, applied to its typical time in the base. So
 * one stalled launch neither swells it nor hides it. Gains elsewhere do not offset it. cycalign's
 * interval takes launches as its samples; where the table gives the noise between steps too, the
 * wider of the two holds.
 *
 * cycalign corrects its verdicts for the number of kernels, which in a step of a thousand that was
 * recorded a few times leaves even the heaviest `unsure`. Only a handful of kernels are heavy
 * enough to pass the limit alone, so such a one counts too.
 *
 * Added launches cost time, though no kernel is slower. They count net of the launches that went
 * away and of what faster kernels win, since that is how a kernel that was renamed, split or moved
 * to another place appears. A wrong pairing must not invent them, so they count only as far as the
 * launches of each name, wherever they are, have grown too. A row whose pairing is unsure counts
 * only in the total, and there only as far as the kernel time has grown: what a wrong pairing adds
 * to one row, it takes from another.
 *
 * The total catches many small losses, each within the threshold. No single recording shows what
 * all its launches share, such as the day's clock speed, so the noise between reruns is allowed for
 * beside the measured noise, unless each side has several runs. */
#include "analysis/steps.h"
#include "base/sort.h"
#include "stats/significance.h"

static const double RERUN_NOISE_PCT = 2.5;    /* real reruns differ by up to 2% in total */
static const double MIN_HEAVY = 0.01;         /* of the step, however low the limit is */
static const double MIN_ADDED = 1e-4;         /* likewise; less is the rounding of change_pct */
static const double MIN_MORE_LAUNCHES = 0.01; /* of a row; likewise */

enum { RUNS_THAT_SHOW_NOISE = 3 };

struct gate_sums { /* over the whole base run */
    double step_ns, limit_ns, heavy_ns;
    double slower_ns, added_ns, unsure_ns, collectives_ns;
    double typical_ns;             /* the sum of the base's typical times */
    double tested_ns, untested_ns; /* its change, in the rows with a test and in those without */
    double doubted_ns;             /* the part of tested_ns in rows whose pairing is unsure */
    double grown_ns;               /* the change of the measured kernel time, however rows pair */
    double margin_squares;
    const struct result_group *heaviest; /* of those that were tested */
};

/* From each side's standard error between steps or runs. NAN if either is unknown. */
static double margin_between_steps_pct(const struct analysis *analysis, double base_se_pct,
                                       double new_se_pct)
{
    const struct side_facts *sides = analysis->results.facts.sides;
    return change_margin_pct(base_se_pct, new_se_pct,
                             MIN(sides[SIDE_BASE].samples, sides[SIDE_NEW].samples));
}

/* A group's kernels share a step, so their errors move together. */
static double step_error_pct(const struct result_group *group, int side)
{
    double weighted = 0, total_ns = 0;
    for (size_t i = 0; i < group->row_count; i++) {
        const struct stats_row *row = &group->rows[i].sides[side];
        if (group->rows[i].has[side]) {
            weighted += row->step_se_pct * (double)row->total_ns;
            total_ns += (double)row->total_ns;
        }
    }
    return weighted / total_ns;
}

static double margin_pct(const struct analysis *analysis, const struct result_group *group)
{
    return fmax(group->judgement.typical_pct - group->judgement.ci_low_pct,
                margin_between_steps_pct(analysis, step_error_pct(group, SIDE_BASE),
                                         step_error_pct(group, SIDE_NEW)));
}

static double typical_base_ns(const struct result_group *group)
{
    double typical_ns = 0;
    for (size_t i = 0; i < group->row_count; i++) {
        const struct stats_row *base = &group->rows[i].sides[SIDE_BASE];
        int64_t launch_ns = group->judgement.on_own_time && base->own_trimmed_ns != NA
                                ? base->own_trimmed_ns
                                : base->trimmed_ns;
        if (group->rows[i].has[SIDE_BASE])
            typical_ns +=
                launch_ns == NA ? (double)base->total_ns : (double)launch_ns * (double)base->count;
    }
    return typical_ns;
}

/* What a group is proven to cost; 0 if it is no regression. */
static double proven_cost_ns(const struct analysis *analysis, const struct result_group *group,
                             double heavy_ns)
{
    const struct result_judgement *judgement = &group->judgement;
    bool is_slower = judgement->verdict == RESULT_SLOWER;
    if (judgement->doubt.len)
        return 0;
    if (is_slower && isnan(judgement->typical_pct))
        return fmax(0, result_impact_ns(group->sums));
    if (!is_slower && !(judgement->verdict == RESULT_UNSURE && judgement->ci_low_pct > 0))
        return 0;
    double proven_pct = judgement->typical_pct - fmax(margin_pct(analysis, group), 0);
    double cost_ns = typical_base_ns(group) * proven_pct / 100;
    return cost_ns > (is_slower ? 0 : heavy_ns) ? cost_ns : 0;
}

/* What a group's launches would add at the base's speed, or all of its change if that is a gain. */
static double added_ns(const struct analysis *analysis, const struct result_group *group)
{
    double new_ns = group->sums[SIDE_NEW].total_ns / analysis->results.facts.launch_ratio;
    if (group->judgement.verdict != RESULT_FASTER && group->judgement.change_pct > -100)
        new_ns /= 1 + group->judgement.change_pct / 100;
    return new_ns - group->sums[SIDE_BASE].total_ns;
}

static bool is_counted(const struct gate *gate, const struct result_group *group)
{
    return gate->options.count_collectives || !group->is_collective;
}

static void add_to_total(struct gate_sums *sums, const struct result_group *group)
{
    const struct result_judgement *judgement = &group->judgement;
    double typical_ns = typical_base_ns(group);
    double change_ns = typical_ns * judgement->typical_pct / 100;
    sums->typical_ns += typical_ns;
    if (isnan(change_ns))
        return;
    if (isnan(judgement->p_value) || isnan(judgement->ci_low_pct)) {
        sums->untested_ns += change_ns;
        return;
    }
    sums->tested_ns += change_ns;
    sums->doubted_ns += judgement->doubt.len ? change_ns : 0;
    sums->margin_squares += pow(typical_ns * (judgement->typical_pct - judgement->ci_low_pct), 2);
    if (!sums->heaviest || typical_ns > typical_base_ns(sums->heaviest))
        sums->heaviest = group;
}

static struct gate_sums sum_rows(struct analysis *analysis)
{
    struct gate *gate = &analysis->gate;
    const struct result_group *groups = analysis->results.groups.items;
    size_t count = analysis->results.groups.count;
    struct gate_sums sums = {0};
    for (size_t i = 0; i < count; i++)
        sums.step_ns += is_counted(gate, &groups[i]) ? groups[i].sums[SIDE_BASE].total_ns : 0;
    sums.limit_ns = gate->options.min_impact_pct / 100 * sums.step_ns;
    sums.heavy_ns = fmax(sums.limit_ns, MIN_HEAVY * sums.step_ns);

    for (const struct result_group *group = groups; group < groups + count; group++) {
        double cost_ns = proven_cost_ns(analysis, group, sums.heavy_ns);
        if (!is_counted(gate, group)) {
            sums.collectives_ns += cost_ns;
            continue;
        }
        add_to_total(&sums, group);
        sums.grown_ns += result_impact_ns(group->sums);
        sums.added_ns += added_ns(analysis, group);
        sums.slower_ns += cost_ns;
        if (cost_ns > 0)
            ARRAY_PUSH(&gate->regressions,
                       (struct gate_regression){group, cost_ns / analysis->divisor, false});
        else if (group->judgement.verdict == RESULT_UNSURE || group->judgement.doubt.len)
            sums.unsure_ns += result_impact_ns(group->sums);
    }
    sums.tested_ns -= fmax(sums.doubted_ns - fmax(sums.grown_ns, 0), 0);
    sums.added_ns =
        fmin(sums.added_ns,
             results_added_by_name_ns(&analysis->results, analysis->results.facts.launch_ratio,
                                      gate->options.count_collectives));
    if (sums.added_ns < MIN_ADDED * sums.step_ns)
        sums.added_ns = 0;
    return sums;
}

/* Shares the cost of added launches among the groups that added them, for the list of causes. */
static void blame_added_launches(struct analysis *analysis, const struct gate_sums *sums)
{
    struct gate *gate = &analysis->gate;
    size_t first = gate->regressions.count;
    double gross_ns = 0;
    for (size_t i = 0; i < analysis->results.groups.count; i++) {
        const struct result_group *group = &analysis->results.groups.items[i];
        double ns = added_ns(analysis, group);
        if (!(ns > MIN_MORE_LAUNCHES * group->sums[SIDE_NEW].total_ns) ||
            !is_counted(gate, group) || proven_cost_ns(analysis, group, sums->heavy_ns) > 0)
            continue;
        gross_ns += ns;
        ARRAY_PUSH(&gate->regressions, (struct gate_regression){group, ns, true});
    }
    for (size_t i = first; i < gate->regressions.count; i++)
        gate->regressions.items[i].cost_ns *=
            fmin(sums->added_ns / gross_ns, 1) / analysis->divisor;
}

static int compare_regressions(const void *left, const void *right)
{
    const struct gate_regression *a = left, *b = right;
    if (a->cost_ns != b->cost_ns)
        return ORDER(b->cost_ns, a->cost_ns);
    return ORDER(a->group, b->group);
}

/* Judges total_pct with its margin. If that fails and costs more than the rows, it gives the cost.
 */
static void judge_total(struct analysis *analysis)
{
    struct gate *gate = &analysis->gate;
    const struct side_facts *sides = analysis->results.facts.sides;
    int64_t runs = MIN(sides[SIDE_BASE].runs, sides[SIDE_NEW].runs);
    double noise_pct = runs >= RUNS_THAT_SHOW_NOISE ? 0 : RERUN_NOISE_PCT;
    double proven_ns = (gate->total_pct - gate->total_margin_pct) / 100 * gate->step_ns;
    gate->least_seen_pct = fmax(gate->options.min_impact_pct + gate->total_margin_pct,
                                hypot(noise_pct, gate->total_margin_pct));
    if (gate->total_pct > gate->least_seen_pct && proven_ns > gate->cost_ns) {
        gate->failed = gate->by_total = true;
        gate->cost_ns = proven_ns;
    }
}

static void judge_wall(struct analysis *analysis)
{
    struct gate *gate = &analysis->gate;
    const struct side_totals *base = &analysis->sides[SIDE_BASE],
                             *fresh = &analysis->sides[SIDE_NEW];
    double margin =
        margin_between_steps_pct(analysis, base->facts->wall_se_pct, fresh->facts->wall_se_pct);
    gate->has_margin_between_steps = !isnan(margin);
    gate->step_ns = base->wall_ns;
    gate->total_pct = 100 * (fresh->wall_ns / base->wall_ns - 1);
    gate->total_margin_pct = fmax(margin, 0);
    judge_total(analysis);
}

static double least_seen_in_row_pct(const struct analysis *analysis, const struct gate_sums *sums)
{
    if (!sums->heaviest)
        return NAN;
    return fmax(analysis->results.facts.threshold_pct,
                100 * sums->limit_ns / typical_base_ns(sums->heaviest) +
                    margin_pct(analysis, sums->heaviest));
}

static void judge_kernels(struct analysis *analysis)
{
    struct gate *gate = &analysis->gate;
    struct gate_sums sums = sum_rows(analysis);
    gate->step_ns = sums.step_ns / analysis->divisor;
    gate->cost_ns = (sums.slower_ns + sums.added_ns) / analysis->divisor;
    gate->failed = sums.slower_ns + sums.added_ns > sums.limit_ns;
    if (sums.added_ns > 0)
        blame_added_launches(analysis, &sums);
    ARRAY_SORT(&gate->regressions, compare_regressions);

    const struct side_facts *sides = analysis->results.facts.sides;
    double margin = margin_between_steps_pct(analysis, sides[SIDE_BASE].total_se_pct,
                                             sides[SIDE_NEW].total_se_pct);
    gate->has_margin_between_steps = !isnan(margin);
    gate->total_pct = 100 * sums.tested_ns / sums.typical_ns;
    gate->total_margin_pct = isnan(margin) ? sqrt(sums.margin_squares) / sums.typical_ns : margin;
    judge_total(analysis);

    double with_untested_pct = 100 * (sums.tested_ns + sums.untested_ns) / sums.typical_ns;
    gate->lacks_samples = !gate->failed && with_untested_pct > gate->least_seen_pct;
    gate->least_seen_in_row_pct = least_seen_in_row_pct(analysis, &sums);
    gate->untested_ns = sums.untested_ns / analysis->divisor;
    if (sums.collectives_ns > sums.limit_ns)
        gate->collectives_ns = sums.collectives_ns / analysis->divisor;
    if (sums.unsure_ns > sums.limit_ns && !gate->by_total)
        gate->unsure_ns = sums.unsure_ns / analysis->divisor;
}

void analysis_add_gate(struct analysis *analysis)
{
    struct gate *gate = &analysis->gate;
    if (gate->options.mode == GATE_SLOWER)
        judge_kernels(analysis);
    else
        judge_wall(analysis);
    gate->cost_pct = 100 * gate->cost_ns / gate->step_ns;
}
