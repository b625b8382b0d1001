/* Warnings on what was compared: the scale and its evidence, whatever makes the sides unlike, and
 * the earlier filters' caveats. */
#include "analysis/steps.h"

static const double MIN_HELD_PCT = 99.5;
static const double MAX_LAUNCH_RATIO = 1.1;
static const double MIN_OTHER_SHAPES = 0.25;  /* of the kernel time */
static const double MAX_UNEVEN_IF_CUT = 0.01; /* likewise */

static const char *scale_evidence(struct analysis *analysis)
{
    const struct result_facts *facts = &analysis->results.facts;
    struct human base = human_number(number_or_nan(facts->scale_counts[SIDE_BASE]), 0, false);
    struct human fresh = human_number(number_or_nan(facts->scale_counts[SIDE_NEW]), 0, false);
    if (str_is(facts->scale_basis, "option"))
        return "as --scale asked";
    if (str_is(facts->scale_basis, "steps"))
        return prose_format("as it has %s marked steps against %s", fresh.text, base.text);
    if (str_is(facts->scale_basis, "repetitions"))
        return prose_format("as its work repeats %s times against %s, and %s of the paired time "
                            "agrees on that ratio",
                            fresh.text, base.text,
                            human_percent(facts->scale_agreement_pct, false).text);
    return "to the same work; cycalign --facts gives the evidence";
}

static void warn_of_scale(struct analysis *analysis)
{
    const struct side_totals *fresh = &analysis->sides[SIDE_NEW];
    double scale = analysis->results.scales[SIDE_NEW];
    double recorded_ns = analysis->has_wall
                             ? fresh->recorded.wall_ns / (double)fresh->facts->devices
                             : fresh->recorded.kernel_ns;
    if (!analysis->is_scaled)
        return;
    remarks_add(&analysis->overview.warnings, "scaled", SIDE_NEW,
                "The times of %s are scaled by %s, %s. It recorded %s of %s time.", fresh->called,
                human_number(scale, scale < 0.1 ? 4 : 2, false).text, scale_evidence(analysis),
                human_time(recorded_ns).text, analysis->has_wall ? "wall" : "kernel");
}

static void warn_of_gpus(struct analysis *analysis)
{
    struct str base = analysis->sides[SIDE_BASE].facts->gpu,
               fresh = analysis->sides[SIDE_NEW].facts->gpu;
    if (base.len && fresh.len && !str_equal(base, fresh))
        remarks_add(&analysis->overview.warnings, "different_gpus", SIDES,
                    "The GPUs differ, so a change may be the hardware's and not the code's.");
}

static void warn_of_missing_rows(struct analysis *analysis, int side)
{
    double pct = analysis->sides[side].facts->held_pct;
    if (pct < MIN_HELD_PCT)
        remarks_add(&analysis->overview.warnings, "rows_missing", side,
                    "Rows are missing: the table holds only %s%% of the kernel time of %s.",
                    human_number(floor(pct), 0, false).text, analysis->sides[side].called)
            ->way_out = "Give the gate whole tables";
}

static void warn_of_ranks(struct analysis *analysis)
{
    const struct side_facts *base = analysis->sides[SIDE_BASE].facts;
    const struct side_facts *fresh = analysis->sides[SIDE_NEW].facts;
    if (base->ranks && fresh->ranks && base->ranks != fresh->ranks)
        remarks_add(&analysis->overview.warnings, "ranks_differ",
                    fresh->ranks < base->ranks ? SIDE_NEW : SIDE_BASE,
                    "A rank may be missing: %s has %s (%s), and %s has %lld (%s).",
                    analysis->sides[SIDE_BASE].called,
                    human_count((double)base->ranks, "rank", "ranks").text, prose_name(base->rank),
                    analysis->sides[SIDE_NEW].called, (long long)fresh->ranks,
                    prose_name(fresh->rank))
            ->way_out = "Give both sides the same ranks";
}

/* A saved table holds the launches outside steps, which uplifter leaves out of a trace. So a single
 * caveat on launches that were left out may be the cause. */
static void warn_of_work(struct analysis *analysis, const struct caveats *caveats)
{
    double ratio = analysis->results.facts.launch_ratio;
    const char *or_else = caveats->counts[CAVEAT_LEFT_OUT] != 1
                              ? ""
                              : " Or one side is a table that kept the launches which the other "
                                "left out: then give --all-launches.";
    if (fmax(ratio, 1 / ratio) > MAX_LAUNCH_RATIO)
        remarks_add(&analysis->overview.warnings, "unequal_work", SIDES,
                    "The work differs: the paired kernels run %s times as often in %s. A step may "
                    "be cut short, or the model another.%s",
                    human_number(ratio, 2, false).text, analysis->sides[SIDE_NEW].called, or_else)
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
        remarks_add(&analysis->overview.warnings, "different_shapes", SIDES,
                    "The shapes differ for %s of the kernel time, as in %s: %s became %s.",
                    human_percent(100 * share, false).text, prose_name(example->op),
                    prose_shapes(example[SIDE_BASE].shapes),
                    prose_shapes(example[SIDE_NEW].shapes));
}

/* The side whose file, or a file in whose folder, the text opens with; else SIDES. */
static int side_named(const struct analysis *analysis, struct str text)
{
    int found = SIDES;
    for (int side = 0; side < SIDES; side++) {
        struct str name = analysis->sides[side].name;
        if (name.len == 0 || text.len <= name.len || memcmp(text.ptr, name.ptr, name.len) != 0 ||
            !(strchr(":/", text.ptr[name.len]) || str_ends(name, "/")))
            continue;
        if (found != SIDES)
            return SIDES;
        found = side;
    }
    return found;
}

static const char *way_out_for_gate(const struct analysis *analysis, enum caveat kind)
{
    const struct results *results = &analysis->results;
    if (kind == CAVEAT_FILE_LOST || kind == CAVEAT_RANKS_DIFFER)
        return "Record every rank again, or take the same ones from both sides";
    if (kind == CAVEAT_SCALE)
        return "Mark the steps, or give --scale";
    if (kind == CAVEAT_CUT && !results->facts.work_is_counted)
        return "Nothing shows that the sides hold equal work, so record it again";
    if (kind == CAVEAT_CUT && analysis->compared &&
        fabs(results_added_by_name_ns(results, 1, false)) >
            MAX_UNEVEN_IF_CUT * results->sums[SIDE_BASE].total_ns)
        return "The sides' launches differ, and the cut may have taken them, so record it again";
    return NULL;
}

static void warn_of_caveat(struct analysis *analysis, const struct caveat_line *line)
{
    int side = analysis->compared ? side_named(analysis, line->text) : SIDE_BASE;
    const char *text = side == SIDES ? caveat_sentence(line, STR(""), STR(""))
                                     : caveat_sentence(line, analysis->sides[side].name,
                                                       analysis->sides[side].brief);
    remarks_add(&analysis->overview.warnings, caveat_word(line->kind), side, "%s", text)->way_out =
        way_out_for_gate(analysis, line->kind);
}

void analysis_add_warnings(struct analysis *analysis, const struct caveats *caveats)
{
    if (analysis->compared)
        warn_of_scale(analysis);
    for (int side = 0; side < analysis->results.side_count; side++)
        warn_of_missing_rows(analysis, side);
    if (analysis->compared) {
        warn_of_ranks(analysis);
        warn_of_work(analysis, caveats);
        warn_of_gpus(analysis);
        warn_of_shapes(analysis);
    }
    for (size_t i = 0; i < caveats->quoted.count; i++)
        warn_of_caveat(analysis, &caveats->quoted.items[i]);
    caveats_warn_of_rest(caveats, &analysis->overview.warnings);
}
