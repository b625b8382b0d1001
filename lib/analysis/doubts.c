/* Where a story misleads: warnings on what was compared, and doubts about the figures. */
#include <math.h>

#include "analysis/prose.h"
#include "analysis/story.h"
#include "base/human.h"
#include "stats/anomaly.h"

static const double MIN_HELD_PCT = 99.5;
static const double MAX_WORK_RATIO = 1.1;
static const double MIN_OTHER_SHAPES =
    0.25; /* of the kernel time, as are those down to MIN_STALL */
static const double MIN_UNSURE = 0.01;
static const double MIN_UNTESTED = 0.10, MIN_UNEVEN = 0.10;
static const double MIN_STALL = 0.001;
static const double STALL_OVER_USUAL = 3, STALL_DEVIATIONS = 4, STALL_OF_ROW = 0.1;

enum { MIN_LAUNCHES_FOR_STALL = 4 };

/* "In the new run, ", or nothing where there is one run. */
static const char *in_run(struct story *story, int side)
{
    return story->compared ? prose_format(&story->texts, "in %s, ", story->sides[side].called) : "";
}

static const char *at_dispatch(struct story *story, const char *words, int64_t dispatch)
{
    if (dispatch == NA || dispatch == NO_ID)
        return "";
    return prose_format(&story->texts, " %s %lld", words, (long long)dispatch);
}

static void doubt_at(struct story *story, const char *kind, int side, int64_t dispatch,
                     const char *text)
{
    text = prose_sentence(&story->texts, "%s%s", in_run(story, side), text);
    story_remark(&story->doubts, kind, side, text)->dispatch = dispatch == NO_ID ? NA : dispatch;
}

static void warn_of_gpus(struct story *story)
{
    struct str base = story->sides[SIDE_BASE].gpu, fresh = story->sides[SIDE_NEW].gpu;
    if (base.len && fresh.len && !str_equal(base, fresh))
        story_remark(&story->warnings, "different_gpus", SIDES,
                     "The GPUs differ, so a change may be the hardware's and not the code's.");
}

static void warn_of_cut_table(struct story *story, int side)
{
    const struct story_side *about = &story->sides[side];
    if (about->held_pct < MIN_HELD_PCT)
        story_remark(&story->warnings, "rows_missing", side,
                     prose_format(&story->texts,
                                  "Rows are missing: the table holds only %s%% of the kernel time "
                                  "of %s.",
                                  human_number(floor(about->held_pct), 0, false).text,
                                  about->called));
}

static bool is_uneven(double ratio)
{
    return fmax(ratio, 1 / ratio) > MAX_WORK_RATIO;
}

static void warn_of_work(struct story *story)
{
    const char *fresh = story->sides[SIDE_NEW].called;
    double scale = story->results->scales[SIDE_NEW];
    bool both_in_steps = story->sides[SIDE_BASE].steps != NA && story->sides[SIDE_NEW].steps != NA;
    if (is_uneven(story->work_ratio))
        story_remark(&story->warnings, "unequal_work", SIDES,
                     prose_format(&story->texts,
                                  "The work differs: the paired kernels run %s times as often in "
                                  "%s. A step may be cut short, or the model another.",
                                  human_number(story->work_ratio, 2, false).text, fresh));
    if (!both_in_steps && fabs(scale - 1) >= 0.005)
        story_remark(&story->warnings, "scaled", SIDE_NEW,
                     prose_format(&story->texts,
                                  "Steps are not marked in both runs, so the times of %s are "
                                  "scaled by %s to the same work.",
                                  fresh, human_number(scale, scale < 0.1 ? 4 : 2, false).text));
}

static void warn_of_shapes(struct story *story)
{
    const struct results *results = story->results;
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
        story_remark(&story->warnings, "different_shapes", SIDES,
                     prose_format(&story->texts,
                                  "The shapes differ for %s of the kernel time, as in %s: %s "
                                  "became %s.",
                                  human_percent(100 * share, false).text,
                                  prose_name(&story->texts, example->op),
                                  prose_shapes(&story->texts, example[SIDE_BASE].shapes),
                                  prose_shapes(&story->texts, example[SIDE_NEW].shapes)));
}

static void doubt_pairing(struct story *story)
{
    double pct = story_paired_pct(story, true);
    if (pct < STORY_MIN_PAIRED_PCT)
        story_remark(&story->doubts, "little_paired", SIDES,
                     prose_format(&story->texts,
                                  "Only %s of the kernel time has a partner in the other run, so "
                                  "the totals say more than the rows.",
                                  human_percent(pct, false).text));
}

static void doubt_samples(struct story *story)
{
    const struct results *results = story->results;
    double untested_ns = 0, unsure_ns = 0, unsure = 0, all_ns = results->sums[SIDE_BASE].total_ns;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        if (result_is_paired(group->sums) && isnan(group->judgement.p_value))
            untested_ns += group->sums[SIDE_BASE].total_ns;
        if (group->judgement.verdict == RESULT_UNSURE && !result_is_untested(group)) {
            unsure++;
            unsure_ns += fabs(result_impact_ns(group->sums));
        }
    }
    if (untested_ns > MIN_UNTESTED * all_ns)
        story_remark(&story->doubts, "few_samples", SIDES,
                     prose_format(&story->texts,
                                  "Too few samples: %s of the kernel time is in kernels that ran "
                                  "too seldom for a test. Record more steps.",
                                  human_percent(100 * untested_ns / all_ns, false).text));
    if (unsure_ns > MIN_UNSURE * all_ns)
        story_remark(&story->doubts, "noise", SIDES,
                     prose_format(&story->texts,
                                  "%s, worth %s, cannot be told from noise. More steps would "
                                  "settle that.",
                                  human_count(unsure, "change", "changes").text,
                                  human_time(unsure_ns / story->steps).text));
}

/* A row of a table made with --by may hold any number of launches on each side. */
static void doubt_counts(struct story *story)
{
    const struct results *results = story->results;
    double uneven_ns = 0;
    for (size_t i = 0; !results->layout.by_place && i < results->groups.count; i++) {
        const struct result_sum *sums = results->groups.items[i].sums;
        if (result_is_paired(sums) && is_uneven(sums[SIDE_NEW].launches / sums[SIDE_BASE].launches))
            uneven_ns += sums[SIDE_BASE].total_ns;
    }
    if (uneven_ns > MIN_UNEVEN * results->sums[SIDE_BASE].total_ns)
        story_remark(&story->doubts, "uneven_counts", SIDES,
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
static void doubt_stalls(struct story *story, int side, int64_t told_dispatch)
{
    const struct results *results = story->results;
    const struct result_row *worst = NULL;
    double least_ns = MIN_STALL * results->sums[side].total_ns / results->scales[side];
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
    const char *more = stalls == 1 ? ""
                                   : prose_format(&story->texts, " So did %s.",
                                                  human_count(stalls - 1, "other", "others").text);
    doubt_at(story, "stall", side, stats->max_dispatch,
             prose_format(&story->texts, "%s stalled%s: %s against its usual %s.%s",
                          prose_name(&story->texts, worst->labels[side]),
                          at_dispatch(story, "at dispatch", stats->max_dispatch),
                          human_time((double)stats->max_ns).text,
                          human_time((double)stats->max_ns - worst_ns).text, more));
}

static void doubt_slip(struct story *story, int side, const struct anomaly_slip *slip)
{
    if (slip->count == 0)
        return;
    size_t listed = slip->dispatches[0] == NO_ID ? 0 : MIN(slip->count, ANOMALY_MAX_SLIPS);
    const char *where =
        at_dispatch(story, listed > 1 ? "near dispatches" : "near dispatch", slip->dispatches[0]);
    for (size_t i = 1; i < listed; i++)
        where = prose_format(&story->texts, "%s%s%u", where, i + 1 == slip->count ? " and " : ", ",
                             slip->dispatches[i]);
    doubt_at(story, "names_slip", side, slip->dispatches[0],
             prose_format(&story->texts,
                          "the names slip%s%s: from there each duration fits a neighbour's name. "
                          "The figures of cycle %lld are wrong; record it again.",
                          where, listed && listed < slip->count ? " and later" : "",
                          (long long)slip->cycle));
}

/* What follows "the first" or "the last": "3 of 24 repetitions of cycle 1". */
static const char *stretch(struct story *story, const struct anomaly_trend *trend)
{
    struct human count = human_number((double)trend->count, 0, false);
    return prose_format(
        &story->texts, "%s%sof %s %s cycle %lld", trend->count > 1 ? count.text : "",
        trend->count > 1 ? " " : "", human_number((double)trend->of, 0, false).text,
        trend->over_passes ? "passes through" : "repetitions of", (long long)trend->cycle);
}

/* Within a step, a cycle's repetitions are layers, and those may differ for good reasons. */
static bool may_be_layers(const struct story *story, int side, const struct anomaly_trend *trend)
{
    return !trend->over_passes && story->sides[side].steps < (int64_t)trend->of; /* NA too */
}

static void doubt_trends(struct story *story, int side, const struct anomalies *found)
{
    const struct anomaly_trend *warm_up = &found->warm_up, *drift = &found->drift;
    if (warm_up->cost_ns > 0)
        doubt_at(story, "warm_up", side, NA,
                 prose_format(
                     &story->texts, "the first %s took %s longer than the rest: warm-up%s.",
                     stretch(story, warm_up), human_percent(warm_up->change_pct, false).text,
                     may_be_layers(story, side, warm_up) ? ", or layers that differ"
                                                         : ", which cyclestats --skip leaves out"));
    if (drift->cost_ns > 0)
        doubt_at(story, "drift", side, NA,
                 prose_format(&story->texts, "the last %s took %s %s time than the first: drift%s.",
                              stretch(story, drift),
                              human_percent(fabs(drift->change_pct), false).text,
                              drift->change_pct > 0 ? "more" : "less",
                              may_be_layers(story, side, drift) ? ", or layers that differ" : ""));
}

static void doubt_slow_layer(struct story *story, int side, const struct anomaly_layer *layer)
{
    if (layer->cost_ns == 0)
        return;
    const char *when = "", *more = "";
    if (layer->passes > 1)
        when = prose_format(&story->texts, " over %zu passes", layer->passes);
    if (layer->others)
        more = prose_format(&story->texts, " %s slow too.",
                            human_count((double)layer->others, "more is", "more are").text);
    doubt_at(story, "slow_layer", side, layer->dispatch,
             prose_format(&story->texts,
                          "%s %u of %zu in cycle %lld takes %s longer than the others%s, most of "
                          "all in %s%s.%s",
                          layer->passes > 1 ? "layer" : "repetition", layer->rep, layer->of,
                          (long long)layer->cycle, human_percent(layer->change_pct, false).text,
                          when, prose_name(&story->texts, layer->short_name),
                          at_dispatch(story, "at dispatch", layer->dispatch), more));
}

static void doubt_pause(struct story *story, int side, const struct anomaly_pause *pause)
{
    if (pause->cost_ns > 0)
        doubt_at(story, "pause", side, pause->dispatch,
                 prose_format(&story->texts, "one pause of %s%s is %s of the wall time.",
                              human_time(pause->cost_ns).text,
                              at_dispatch(story, "before dispatch", pause->dispatch),
                              human_percent(pause->pct_of_wall, false).text));
}

void story_add_doubts(struct story *story)
{
    int side_count = story->results->side_count;
    struct anomalies found[SIDES] = {0};
    for (int side = 0; side < side_count; side++) {
        if (story->sides[side].history)
            found[side] = anomalies_find(story->sides[side].history);
        warn_of_cut_table(story, side);
        doubt_slip(story, side, &found[side].slip);
    }
    if (story->compared) {
        warn_of_gpus(story);
        warn_of_work(story);
        warn_of_shapes(story);
        doubt_pairing(story);
        doubt_samples(story);
        doubt_counts(story);
    }
    for (int side = side_count - 1; side >= 0; side--) {
        const struct anomaly_layer *layer = &found[side].slow_layer;
        doubt_slow_layer(story, side, layer);
        if (found[side].slip.count == 0)
            doubt_stalls(story, side, layer->cost_ns > 0 ? (int64_t)layer->dispatch : -1);
        doubt_trends(story, side, &found[side]);
        doubt_pause(story, side, &found[side].pause);
    }
}
