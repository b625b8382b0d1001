/* Doubts about the figures: what the rows cannot show, and what the averages hide. */
#include "analysis/steps.h"
#include "stats/anomaly.h"

static const double MAX_COUNT_RATIO = 1.1;

/* Shares of the kernel time. */
static const double MIN_UNSURE = 0.01;
static const double MIN_UNTESTED = 0.10, MIN_UNEVEN = 0.10;
static const double MIN_STALL = 0.001;

/* A stall: times the average of the other launches, their deviations, and its share of the row. */
static const double STALL_OVER_USUAL = 3, STALL_DEVIATIONS = 4, STALL_OF_ROW = 0.1;

enum { MIN_LAUNCHES_FOR_STALL = 4 };

static const char *at_dispatch(const char *words, int64_t dispatch)
{
    if (dispatch == NA || dispatch == NO_ID)
        return "";
    return prose_format(" %s %lld", words, (long long)dispatch);
}

static struct remark *doubt_at(struct analysis *analysis, const char *kind, int side,
                               int64_t dispatch, const char *text)
{
    const char *run =
        analysis->compared ? prose_format("in %s, ", analysis->sides[side].called) : "";
    struct remark *remark = remarks_add(&analysis->doubts, kind, side, "%s%s", run, text);
    remark->dispatch = dispatch == NO_ID ? NA : dispatch;
    return remark;
}

static bool is_uneven(double ratio)
{
    return fmax(ratio, 1 / ratio) > MAX_COUNT_RATIO;
}

static void doubt_pairing(struct analysis *analysis)
{
    double pct = analysis->paired_pct;
    if (pct < ANALYSIS_MIN_PAIRED_PCT)
        remarks_add(&analysis->doubts, "little_paired", SIDES,
                    "Only %s of the kernel time has a partner in the other run, so the totals say "
                    "more than the rows.",
                    human_percent(pct, false).text);
}

static void doubt_samples(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    double untested_ns = 0, unsure_ns = 0, unsure = 0, all_ns = results->sums[SIDE_BASE].total_ns;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        if (result_is_paired(group->sums) && isnan(group->judgement.p_value))
            untested_ns += group->sums[SIDE_BASE].total_ns;
        if (group->judgement.verdict == RESULT_UNSURE && !result_is_untested(group) &&
            !group->judgement.doubt.len) {
            unsure++;
            unsure_ns += fabs(result_impact_ns(group->sums));
        }
    }
    if (untested_ns > MIN_UNTESTED * all_ns)
        remarks_add(&analysis->doubts, "few_samples", SIDES,
                    "Too few samples: %s of the kernel time is in kernels that ran too seldom for "
                    "a test. Record more steps.",
                    human_percent(100 * untested_ns / all_ns, false).text);
    if (unsure_ns > MIN_UNSURE * all_ns)
        remarks_add(&analysis->doubts, "noise", SIDES,
                    "%s, worth %s, cannot be told from noise. More steps would settle that.",
                    human_count(unsure, "change", "changes").text,
                    human_time(unsure_ns / analysis->divisor).text);
}

/* A row of a table made with --by may hold any number of launches on each side. */
static void doubt_counts(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    double uneven_ns = 0;
    for (size_t i = 0; !results->layout.by_place && i < results->groups.count; i++) {
        const struct result_sum *sums = results->groups.items[i].sums;
        if (result_is_paired(sums) && is_uneven(sums[SIDE_NEW].launches / sums[SIDE_BASE].launches))
            uneven_ns += sums[SIDE_BASE].total_ns;
    }
    if (uneven_ns > MIN_UNEVEN * results->sums[SIDE_BASE].total_ns)
        remarks_add(&analysis->doubts, "uneven_counts", SIDES,
                    "Rows hold more launches on one side. A verdict is on the typical launch, and "
                    "the change is on their sum, so the two may disagree.");
}

/* The average of a row's launches but the slowest, if that one is a stall, else NAN. The mean and
 * the deviation of the others follow exactly from the row's own. */
static double usual_beside_stall_ns(const struct stats_row *row)
{
    if (row->count < MIN_LAUNCHES_FOR_STALL || row->max_ns == NA || row->stddev_ns == NA)
        return NAN;
    double count = (double)row->count, max_ns = (double)row->max_ns;
    double usual_ns = ((double)row->total_ns - max_ns) / (count - 1), excess_ns = max_ns - usual_ns;
    double squares = pow((double)row->stddev_ns, 2) * (count - 1);
    double others_ns =
        sqrt(fmax(0, squares - pow(excess_ns, 2) * (count - 1) / count) / (count - 2));
    bool stalled = usual_ns > 0 && max_ns >= STALL_OVER_USUAL * usual_ns &&
                   excess_ns >= STALL_DEVIATIONS * others_ns &&
                   excess_ns >= STALL_OF_ROW * (double)row->total_ns;
    return stalled ? usual_ns : NAN;
}

/* Only in cycles: elsewhere a row holds launches that do different jobs. */
static void doubt_stalls(struct analysis *analysis, int side, int64_t told_dispatch)
{
    const struct results *results = &analysis->results;
    const struct result_row *worst = NULL;
    double least_ns = MIN_STALL * analysis->sides[side].recorded.kernel_ns;
    double worst_ns = 0, stalls = 0;
    for (size_t i = 0; results->layout.by_place && i < results->rows.count; i++) {
        const struct result_row *row = &results->rows.items[i];
        const struct stats_row *stats = &row->sides[side];
        double excess_ns = (double)stats->max_ns - usual_beside_stall_ns(stats);
        if (stats->cycle <= 0 || !(excess_ns > least_ns) || stats->max_dispatch == told_dispatch)
            continue;
        stalls++;
        if (excess_ns > worst_ns) {
            worst = row;
            worst_ns = excess_ns;
        }
    }
    if (!worst)
        return;
    const struct stats_row *stats = &worst->sides[side];
    const char *more =
        stalls == 1 ? ""
                    : prose_format(" So did %s.", human_count(stalls - 1, "other", "others").text);
    doubt_at(analysis, "stall", side, stats->max_dispatch,
             prose_format("%s stalled%s: %s against its usual %s.%s",
                          prose_name(worst->labels[side]),
                          at_dispatch("at dispatch", stats->max_dispatch),
                          human_time((double)stats->max_ns).text,
                          human_time((double)stats->max_ns - worst_ns).text, more));
}

static void doubt_slip(struct analysis *analysis, int side, const struct anomaly_slip *slip)
{
    if (slip->count == 0)
        return;
    size_t listed = slip->dispatches[0] == NO_ID ? 0 : MIN(slip->count, ANOMALY_MAX_SLIPS);
    const char *where =
        at_dispatch(listed > 1 ? "near dispatches" : "near dispatch", slip->dispatches[0]);
    for (size_t i = 1; i < listed; i++)
        where = prose_format("%s%s%u", where, human_list_separator(i, slip->count),
                             slip->dispatches[i]);
    struct remark *remark =
        doubt_at(analysis, "names_slip", side, slip->dispatches[0],
                 prose_format("the names slip%s%s: from there each duration fits a neighbour's "
                              "name. The figures of cycle %lld are wrong; record it again.",
                              where, listed && listed < slip->count ? " and later" : "",
                              (long long)slip->cycle));
    remark->way_out = "Then try again";
    remark->spares_totals = true;
}

/* What follows "the first" or "the last": "3 of 24 repetitions of cycle 1". */
static const char *name_stretch(const struct anomaly_stretch *stretch)
{
    struct human count = human_number((double)stretch->count, 0, false);
    return prose_format(
        "%s%sof %s %s cycle %lld", stretch->count > 1 ? count.text : "",
        stretch->count > 1 ? " " : "", human_number((double)stretch->of, 0, false).text,
        stretch->over_passes ? "passes through" : "repetitions of", (long long)stretch->cycle);
}

/* Within a step, a cycle's repetitions are layers, and those may differ for good reasons. */
static bool may_be_layers(const struct analysis *analysis, int side,
                          const struct anomaly_stretch *stretch)
{
    return !stretch->over_passes &&
           analysis->sides[side].facts->steps < (int64_t)stretch->of; /* NA too */
}

static void doubt_warm_up_and_drift(struct analysis *analysis, int side,
                                    const struct anomalies *found)
{
    const struct anomaly_stretch *warm_up = &found->warm_up, *drift = &found->drift;
    if (warm_up->cost_ns > 0)
        doubt_at(analysis, "warm_up", side, NA,
                 prose_format("the first %s took %s longer than the rest: warm-up%s.",
                              name_stretch(warm_up), human_percent(warm_up->change_pct, false).text,
                              may_be_layers(analysis, side, warm_up)
                                  ? ", or layers that differ"
                                  : ", which cyclestats --skip leaves out"));
    if (drift->cost_ns > 0)
        doubt_at(
            analysis, "drift", side, NA,
            prose_format("the last %s took %s %s time than the first: drift%s.",
                         name_stretch(drift), human_percent(fabs(drift->change_pct), false).text,
                         drift->change_pct > 0 ? "more" : "less",
                         may_be_layers(analysis, side, drift) ? ", or layers that differ" : ""));
}

static void doubt_slow_layer(struct analysis *analysis, int side, const struct anomaly_layer *layer)
{
    if (layer->cost_ns == 0)
        return;
    const char *when = "", *more = "";
    if (layer->passes > 1)
        when = prose_format(" over %zu passes", layer->passes);
    if (layer->others)
        more = prose_format(" %s slow too.",
                            human_count((double)layer->others, "more is", "more are").text);
    doubt_at(
        analysis, "slow_layer", side, layer->dispatch,
        prose_format(
            "%s %u of %zu in cycle %lld takes %s longer than the others%s, most of all in %s%s.%s",
            layer->passes > 1 ? "layer" : "repetition", layer->rep, layer->of,
            (long long)layer->cycle, human_percent(layer->change_pct, false).text, when,
            prose_name(layer->short_name), at_dispatch("at dispatch", layer->dispatch), more));
}

static void doubt_pause(struct analysis *analysis, int side, const struct anomaly_pause *pause)
{
    if (pause->cost_ns > 0)
        doubt_at(analysis, "pause", side, pause->dispatch,
                 prose_format("one pause of %s%s is %s of the wall time.",
                              human_time(pause->cost_ns).text,
                              at_dispatch("before dispatch", pause->dispatch),
                              human_percent(pause->pct_of_wall, false).text));
}

void analysis_add_doubts(struct analysis *analysis)
{
    int side_count = analysis->results.side_count;
    struct anomalies found[SIDES] = {0};
    for (int side = 0; side < side_count; side++) {
        found[side] = anomalies_find(&analysis->sides[side].history);
        doubt_slip(analysis, side, &found[side].slip);
    }
    if (analysis->compared) {
        doubt_pairing(analysis);
        doubt_samples(analysis);
        doubt_counts(analysis);
    }
    for (int side = side_count - 1; side >= 0; side--) {
        const struct anomaly_layer *layer = &found[side].slow_layer;
        doubt_slow_layer(analysis, side, layer);
        if (found[side].slip.count == 0)
            doubt_stalls(analysis, side, layer->cost_ns > 0 ? (int64_t)layer->dispatch : -1);
        doubt_warm_up_and_drift(analysis, side, &found[side]);
        doubt_pause(analysis, side, &found[side].pause);
    }
}
