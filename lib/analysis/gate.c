/* A regression's cost is its typical change applied to its typical time in the base, so that one
 * stalled launch neither swells it nor hides it. Gains elsewhere do not offset it.
 *
 * cycalign corrects its verdicts for the number of kernels, which in a step of a thousand that was
 * recorded a few times leaves even the heaviest `unsure`. Only a handful of kernels are heavy
 * enough to pass the limit alone, so such a one also counts if its own interval lies above zero.
 *
 * Added launches cost time too, though no kernel is slower. They count net of the launches that
 * went away and of what faster kernels win, since that is how a kernel that was renamed, split or
 * moved to another place appears. */
#include "analysis/gate.h"

#include <math.h>

#include "analysis/prose.h"
#include "base/human.h"
#include "base/sort.h"

static const double MIN_HEAVY = 0.01; /* of the step, however low the limit is */
static const double MIN_ADDED = 1e-4; /* likewise; less is the rounding of change_pct */

enum { NAMED_IN_MESSAGE = 3 };

struct tally { /* over the whole base run */
    double step_ns, limit_ns, heavy_ns;
    double slower_ns, added_ns, untested_ns, unsure_ns, collectives_ns;
};

static double typical_cost_ns(const struct result_group *group)
{
    if (isnan(group->judgement.typical_pct))
        return fmax(0, result_impact_ns(group->sums));
    double typical_ns = 0;
    for (size_t i = 0; i < group->row_count; i++) {
        const struct stats_row *base = &group->rows[i].sides[SIDE_BASE];
        if (group->rows[i].has[SIDE_BASE])
            typical_ns += base->trimmed_ns == NA ? (double)base->total_ns
                                                 : (double)base->trimmed_ns * (double)base->count;
    }
    return typical_ns * group->judgement.typical_pct / 100;
}

/* What a group's launches would add at the base's speed, or all of its change if that is a gain. */
static double added_ns(const struct result_group *group, double work_ratio)
{
    double new_ns = group->sums[SIDE_NEW].total_ns / work_ratio;
    if (group->judgement.verdict != RESULT_FASTER && group->judgement.change_pct > -100)
        new_ns /= 1 + group->judgement.change_pct / 100;
    return new_ns - group->sums[SIDE_BASE].total_ns;
}

static bool is_counted(const struct gate *gate, const struct result_group *group)
{
    return gate->options.count_collectives || !result_is_collective(group);
}

static bool is_regression(const struct result_group *group, double heavy_ns)
{
    if (group->judgement.verdict == RESULT_UNSURE)
        return group->judgement.ci_low_pct > 0 && typical_cost_ns(group) > heavy_ns;
    return group->judgement.verdict == RESULT_SLOWER;
}

static struct tally take_tally(struct gate *gate, const struct story *story)
{
    const struct result_group *groups = story->results->groups.items;
    size_t count = story->results->groups.count;
    struct tally tally = {0};
    for (size_t i = 0; i < count; i++)
        tally.step_ns += is_counted(gate, &groups[i]) ? groups[i].sums[SIDE_BASE].total_ns : 0;
    tally.limit_ns = gate->options.min_impact_pct / 100 * tally.step_ns;
    tally.heavy_ns = fmax(tally.limit_ns, MIN_HEAVY * tally.step_ns);

    for (const struct result_group *group = groups; group < groups + count; group++) {
        double cost_ns = is_regression(group, tally.heavy_ns) ? typical_cost_ns(group) : 0;
        if (!is_counted(gate, group)) {
            tally.collectives_ns += cost_ns;
            continue;
        }
        tally.added_ns += added_ns(group, story->work_ratio);
        tally.slower_ns += cost_ns;
        if (cost_ns > 0)
            ARRAY_PUSH(&gate->regressions,
                       (struct gate_regression){group, cost_ns / story->steps, false});
        else if (result_is_untested(group))
            tally.untested_ns += result_impact_ns(group->sums);
        else if (group->judgement.verdict == RESULT_UNSURE)
            tally.unsure_ns += result_impact_ns(group->sums);
    }
    if (tally.added_ns < MIN_ADDED * tally.step_ns)
        tally.added_ns = 0;
    return tally;
}

/* Shares the cost of added launches among the groups that added them, for the list of causes. */
static void blame_added_launches(struct gate *gate, const struct story *story,
                                 const struct tally *tally)
{
    size_t first = gate->regressions.count;
    double gross_ns = 0;
    for (size_t i = 0; i < story->results->groups.count; i++) {
        const struct result_group *group = &story->results->groups.items[i];
        double ns = added_ns(group, story->work_ratio);
        bool runs_more = ns > 0.01 * group->sums[SIDE_NEW].total_ns; /* than rounding explains */
        if (!runs_more || is_regression(group, tally->heavy_ns) || !is_counted(gate, group))
            continue;
        gross_ns += ns;
        ARRAY_PUSH(&gate->regressions, (struct gate_regression){group, ns, true});
    }
    for (size_t i = first; i < gate->regressions.count; i++)
        gate->regressions.items[i].cost_ns *= fmin(tally->added_ns / gross_ns, 1) / story->steps;
}

static int compare_regressions(const void *left, const void *right)
{
    const struct gate_regression *a = left, *b = right;
    if (a->cost_ns != b->cost_ns)
        return ORDER(b->cost_ns, a->cost_ns);
    return ORDER(a->group, b->group);
}

static bool refuse(const struct story *story, const char *prose, const char *way_out,
                   struct error *err)
{
    struct strbuf cause = {0};
    prose_add_plain(&cause, prose);
    error_set(err, "%.*s: the gate cannot judge this. %s %s", STR_ARG(story->results->name),
              cause.ptr, way_out);
    strbuf_free(&cause);
    return false;
}

static bool is_sound(struct gate *gate, const struct story *story, struct error *err)
{
    const struct story_remark *remark;
    if (!story->compared)
        return refuse(story, "It is one run, not a comparison.",
                      "Pass it and a baseline through cycalign first", err);
    for (int side = 0; side < SIDES; side++)
        if (!(story->sides[side].kernel_ns > 0))
            return refuse(
                story,
                prose_sentence(&gate->texts, "%s has no kernel time.", story->sides[side].called),
                "Check its trace with trace2seq --info", err);
    if ((remark = story_find_remark(&story->warnings, "rows_missing")))
        return refuse(story, remark->text, "Give the gate whole tables", err);
    double paired_pct = story_paired_pct(story, gate->options.count_collectives);
    if (paired_pct < STORY_MIN_PAIRED_PCT)
        return refuse(story,
                      prose_format(&gate->texts,
                                   "Only %s of the kernel time is paired, and it needs %.0f%%.",
                                   human_percent(paired_pct, false).text, STORY_MIN_PAIRED_PCT),
                      "Read the report without --fail-on, and renew the baseline if the work has "
                      "changed",
                      err);
    if ((remark = story_find_remark(&story->warnings, "unequal_work")))
        return refuse(story, remark->text, "Record whole steps, or give cycalign --scale", err);
    if ((remark = story_find_remark(&story->doubts, "names_slip")))
        return refuse(story, remark->text, "Then try again", err);
    return true;
}

static const char *share(struct gate *gate, const struct story *story, double run_ns)
{
    double ns = run_ns / story->steps;
    return prose_format(&gate->texts, "%s, or %s%% of %s", human_time(ns).text,
                        human_number(100 * ns / gate->step_ns, 2, false).text,
                        story->per_step ? "a step's kernel time" : "the kernel time");
}

static void add_sentences(struct gate *gate, const struct story *story, const struct tally *tally)
{
    const char *cost = "no regression was found";
    if (gate->cost_ns > 0)
        cost = prose_format(&gate->texts, "regressions cost %s",
                            share(gate, story, tally->slower_ns + tally->added_ns));
    gate->verdict =
        prose_format(&gate->texts, "The gate %s: %s; the limit is %g%%.",
                     gate->failed ? "fails" : "passes", cost, gate->options.min_impact_pct);

    struct strbuf note = {0};
    if (tally->collectives_ns > tally->limit_ns)
        strbuf_printf(&note, "Not counted: %s in slower collectives (--count-collectives). ",
                      human_time(tally->collectives_ns / story->steps).text);
    if (tally->unsure_ns > tally->limit_ns)
        strbuf_printf(&note, "Not counted: %s that cannot be told from noise.",
                      human_time(tally->unsure_ns / story->steps).text);
    gate->note = prose_format(&gate->texts, "%.*s", STR_ARG(str_trim(strbuf_str(&note))));
    strbuf_free(&note);
}

bool gate_judge(struct gate *gate, const struct story *story, const struct gate_options *options,
                struct error *err)
{
    *gate = (struct gate){.options = *options};
    if (!is_sound(gate, story, err))
        return false;
    struct tally tally = take_tally(gate, story);
    gate->step_ns = tally.step_ns / story->steps;
    gate->cost_ns = (tally.slower_ns + tally.added_ns) / story->steps;
    gate->failed = tally.slower_ns + tally.added_ns > tally.limit_ns;
    if (!gate->failed && tally.untested_ns > tally.limit_ns)
        return refuse(story,
                      prose_format(&gate->texts, "Kernels that ran too seldom for a test lose %s.",
                                   share(gate, story, tally.untested_ns)),
                      "Record more steps", err);

    if (tally.added_ns > 0)
        blame_added_launches(gate, story, &tally);
    if (gate->regressions.count)
        qsort(gate->regressions.items, gate->regressions.count, sizeof *gate->regressions.items,
              compare_regressions);
    add_sentences(gate, story, &tally);
    return true;
}

void gate_report_failure(const struct gate *gate, struct error *err)
{
    struct strbuf names = {0};
    for (size_t i = 0; i < MIN(gate->regressions.count, NAMED_IN_MESSAGE); i++) {
        const struct gate_regression *regression = &gate->regressions.items[i];
        strbuf_printf(&names, "%s%.*s (%s)", i ? ", " : ": ",
                      STR_BRIEF(result_subject(regression->group->sums).label),
                      human_time(regression->cost_ns).text);
    }
    if (gate->regressions.count > NAMED_IN_MESSAGE)
        strbuf_printf(&names, " and %zu more", gate->regressions.count - NAMED_IN_MESSAGE);
    error_negative(err, "the gate fails: regressions cost %.2f%%, over the limit of %g%%%s",
                   100 * gate->cost_ns / gate->step_ns, gate->options.min_impact_pct,
                   strbuf_str(&names).ptr);
    strbuf_free(&names);
}

void gate_free(struct gate *gate)
{
    free(gate->regressions.items);
    intern_free(&gate->texts);
    *gate = (struct gate){0};
}
