/* Warnings on what was compared: the scale and its evidence, and whatever makes the sides unlike.
 */
#include "analysis/prose.h"
#include "analysis/steps.h"
#include "base/human.h"

static const double MIN_HELD_PCT = 99.5;
static const double MAX_LAUNCH_RATIO = 1.1;
static const double MIN_OTHER_SHAPES = 0.25; /* of the kernel time */

static const char *scale_evidence(struct analysis *analysis)
{
    const struct result_facts *facts = &analysis->results.facts;
    struct human base = human_number(number_or_nan(facts->scale_counts[SIDE_BASE]), 0, false);
    struct human fresh = human_number(number_or_nan(facts->scale_counts[SIDE_NEW]), 0, false);
    if (str_is(facts->scale_basis, "option"))
        return "as --scale asked";
    if (str_is(facts->scale_basis, "steps"))
        return prose_format(&analysis->texts, "as it has %s marked steps against %s", fresh.text,
                            base.text);
    if (str_is(facts->scale_basis, "repetitions"))
        return prose_format(&analysis->texts,
                            "as its work repeats %s times against %s, and %s of the paired time "
                            "agrees on that ratio",
                            fresh.text, base.text,
                            human_percent(facts->scale_agreement_pct, false).text);
    return "to the same work; cycalign --facts gives the evidence";
}

static void warn_of_scale(struct analysis *analysis)
{
    const struct side_totals *fresh = &analysis->sides[SIDE_NEW];
    double scale = analysis->results.scales[SIDE_NEW];
    bool has_wall = analysis_has_wall(analysis);
    if (!analysis->is_scaled)
        return;
    remarks_add(&analysis->warnings, "scaled", SIDE_NEW,
                prose_format(&analysis->texts,
                             "The times of %s are scaled by %s, %s. It recorded %s of %s time.",
                             fresh->called, human_number(scale, scale < 0.1 ? 4 : 2, false).text,
                             scale_evidence(analysis),
                             human_time(has_wall ? fresh->recorded.wall_ns / (double)fresh->devices
                                                 : fresh->recorded.kernel_ns)
                                 .text,
                             has_wall ? "wall" : "kernel"));
}

static void warn_of_gpus(struct analysis *analysis)
{
    struct str base = analysis->sides[SIDE_BASE].gpu, fresh = analysis->sides[SIDE_NEW].gpu;
    if (base.len && fresh.len && !str_equal(base, fresh))
        remarks_add(&analysis->warnings, "different_gpus", SIDES,
                    "The GPUs differ, so a change may be the hardware's and not the code's.");
}

/* A row's share is rounded to two decimals, so it gives the least that the whole can have been. */
static double held_pct(const struct analysis *analysis, int side)
{
    const struct results *results = &analysis->results;
    if (!results->sums[side].rows)
        return NAN;
    const struct stats_row *heaviest = &results->sums[side].heaviest->sides[side];
    double held_ns = analysis->sides[side].recorded.kernel_ns;
    for (size_t i = 0; i < results->copies[side].count; i++)
        held_ns += (double)results->copies[side].items[i].total_ns;
    return held_ns * (heaviest->pct_of_trace + 0.005) / (double)heaviest->total_ns;
}

static void warn_of_missing_rows(struct analysis *analysis, int side)
{
    double pct = held_pct(analysis, side);
    if (pct < MIN_HELD_PCT)
        remarks_add(&analysis->warnings, "rows_missing", side,
                    prose_format(&analysis->texts,
                                 "Rows are missing: the table holds only %s%% of the kernel time "
                                 "of %s.",
                                 human_number(floor(pct), 0, false).text,
                                 analysis->sides[side].called))
            ->way_out = "Give the gate whole tables";
}

static void warn_of_ranks(struct analysis *analysis)
{
    const struct side_totals *base = &analysis->sides[SIDE_BASE],
                             *fresh = &analysis->sides[SIDE_NEW];
    if (base->ranks && fresh->ranks && base->ranks != fresh->ranks)
        remarks_add(
            &analysis->warnings, "ranks_differ", fresh->ranks < base->ranks ? SIDE_NEW : SIDE_BASE,
            prose_format(&analysis->texts,
                         "A rank may be missing: %s has %s (%s), and %s has %lld (%s).",
                         base->called, human_count((double)base->ranks, "rank", "ranks").text,
                         prose_name(&analysis->texts, base->rank), fresh->called,
                         (long long)fresh->ranks, prose_name(&analysis->texts, fresh->rank)))
            ->way_out = "Give both sides the same ranks";
}

static void warn_of_work(struct analysis *analysis)
{
    double ratio = analysis->launch_ratio;
    if (fmax(ratio, 1 / ratio) > MAX_LAUNCH_RATIO)
        remarks_add(&analysis->warnings, "unequal_work", SIDES,
                    prose_format(&analysis->texts,
                                 "The work differs: the paired kernels run %s times as often in "
                                 "%s. A step may be cut short, or the model another.",
                                 human_number(ratio, 2, false).text,
                                 analysis->sides[SIDE_NEW].called))
            ->way_out = "Record whole steps, or give cycalign --scale";
}

static void warn_of_shapes(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    const struct stats_row *example = NULL;
    double differing_ns = 0;
    for (size_t i = 0; results->layout.by_place && i < results->rows.count; i++) {
        const struct stats_row *sides = results->rows.items[i].sides;
        const struct stats_row *base = &sides[SIDE_BASE], *fresh = &sides[SIDE_NEW];
        if (!base->shapes.len || !fresh->shapes.len || !str_equal(base->op, fresh->op) ||
            str_equal(base->shapes, fresh->shapes))
            continue;
        differing_ns += (double)base->total_ns;
        if (!example || base->total_ns > example->total_ns)
            example = sides;
    }
    double share = differing_ns / results->sums[SIDE_BASE].total_ns;
    if (example && share >= MIN_OTHER_SHAPES)
        remarks_add(&analysis->warnings, "different_shapes", SIDES,
                    prose_format(&analysis->texts,
                                 "The shapes differ for %s of the kernel time, as in %s: %s became "
                                 "%s.",
                                 human_percent(100 * share, false).text,
                                 prose_name(&analysis->texts, example->op),
                                 prose_shapes(&analysis->texts, example[SIDE_BASE].shapes),
                                 prose_shapes(&analysis->texts, example[SIDE_NEW].shapes)));
}

void analysis_add_warnings(struct analysis *analysis)
{
    if (analysis->compared)
        warn_of_scale(analysis);
    for (int side = 0; side < analysis->results.side_count; side++)
        warn_of_missing_rows(analysis, side);
    if (analysis->compared) {
        warn_of_ranks(analysis);
        warn_of_work(analysis);
        warn_of_gpus(analysis);
        warn_of_shapes(analysis);
    }
}
