/* What a trend's report says in sentences. */
#include <inttypes.h>

#include "analysis/many_runs/trend.h"
#include "merge/trend/changepoints.h"
#include "merge/trend/trend_table.h"
#include "stats/median.h"

enum {
    MOST_NAMED = 5, /* runs in one remark */
    ODD_SIGMAS = 3,
};

/* Real reruns of one program differ by up to so much. */
static const double rerun_pct = 2;

/* A run is odd if its pace is this far from that of the runs around it, and beyond the noise. */
static const double odd_pace_pct = 5;

static const char *per(const struct trend *trend)
{
    return trend->per_step ? " a step" : "";
}

static const char *called(const struct trend *trend, size_t run)
{
    const struct trend_run *own = &trend->runs.items[run];
    return own->is_just_number ? prose_format("run %" PRId64, own->number) : prose_name(own->brief);
}

static const char *describe_change(const struct trend *trend, const struct trend_change *change)
{
    const char *subject = !change->is_total ? naming_subject(&change->naming)
                          : str_is(change->naming.name, TREND_WALL_TIME) ? "the wall time"
                                                                         : "the whole step";
    const char *what = isnan(change->pct)
                           ? (change->impact_ns < 0 ? "went" : "came")
                           : prose_format("got %s %s", human_percent(fabs(change->pct), false).text,
                                          change->pct < 0 ? "faster" : "slower");
    const struct trend_run *run = &trend->runs.items[change->run];
    const char *name = run->is_just_number ? "" : prose_format(" (%s)", called(trend, change->run));
    return prose_format("%s %s in run %" PRId64 "%s, which %s %s%s", subject, what, run->number,
                        name, change->impact_ns < 0 ? "saves" : "costs",
                        human_time(fabs(change->impact_ns)).text, per(trend));
}

static void conclude_changes(struct trend *trend)
{
    size_t count = trend->changes.count, costly = 0;
    for (size_t run = 0; run < trend->runs.count; run++)
        costly += trend->runs.items[run].slower;
    const char *span =
        !trend->has_times
            ? ""
            : prose_format(" in %s", human_count((double)trend->runs.count, "run", "runs").text);
    if (count == 0) {
        trend->overview.headline = prose_format("No lasting change%s", span);
        return;
    }
    const char *tally = costly ? ", for the worse" : ", for the better";
    if (costly > 0 && costly < count)
        tally = prose_format(": %zu for the worse, %zu for the better", costly, count - costly);
    trend->overview.headline =
        prose_format("%s%s%s", human_count((double)count, "lasting change", "lasting changes").text,
                     span, tally);
    trend->overview.explanation = prose_sentence("%s%s.", count > 1 ? "The largest: " : "",
                                                 describe_change(trend, trend->largest));
}

/* Which run has the least of a time. With `how_much`, says there how that compares. */
static const char *compare_totals(const struct trend *trend, bool of_wall, const char **how_much)
{
    const char *what = of_wall ? "wall time" : "kernel time";
    const struct trend_run *runs = trend->runs.items;
    size_t least = 0, most = 0;
    for (size_t run = 1; run < trend->runs.count; run++) {
        least =
            trend_run_ns(&runs[run], of_wall) < trend_run_ns(&runs[least], of_wall) ? run : least;
        most = trend_run_ns(&runs[run], of_wall) > trend_run_ns(&runs[most], of_wall) ? run : most;
    }
    double least_ns = trend_run_ns(&runs[least], of_wall),
           most_ns = trend_run_ns(&runs[most], of_wall);
    const char *time = prose_format("%s%s", human_time(least_ns).text, per(trend));
    if (trend->runs.count == 1)
        return prose_format("Only one run, whose %s is %s", what, time);
    if (!(most_ns > least_ns * (1 + rerun_pct / 100)))
        return prose_format("The %zu runs have about the same %s, %s", trend->runs.count, what,
                            time);
    if (how_much)
        *how_much = prose_format("That is %s less than %s, which has the most. ",
                                 human_percent(100 * (1 - least_ns / most_ns), false).text,
                                 called(trend, most));
    return prose_sentence("%s has the least %s, %s", called(trend, least), what, time);
}

static void conclude_side_by_side(struct trend *trend)
{
    bool has_wall = true;
    for (size_t run = 0; run < trend->runs.count; run++)
        has_wall &= !isnan(trend->runs.items[run].wall_ns);
    const char *how_much = "";
    trend->overview.headline = compare_totals(trend, has_wall, &how_much);
    if (trend->runs.count == 1) {
        trend->overview.explanation =
            "A trend takes an operand for each run; a folder counts as the ranks of one.";
        return;
    }
    trend->overview.explanation =
        prose_format("%s%s%s", how_much, has_wall ? compare_totals(trend, false, NULL) : "",
                     has_wall ? "." : "The wall time is not known.");
    remarks_add(
        &trend->overview.notes, "untested", SIDES,
        "These times are as measured. To test a difference between two runs, use uplifter diff.");
    if (trend->changes.count)
        remarks_add(
            &trend->overview.notes, "as_history", SIDES,
            "If the runs are one program's history, it has %s.",
            human_count((double)trend->changes.count, "lasting change", "lasting changes").text);
}

static void note_span(struct trend *trend)
{
    double pct = trend->total.latest_pct;
    if (isfinite(pct))
        remarks_add(&trend->overview.notes, "span", SIDES,
                    "Kernel time%s was %s at first, and is %s in the last %d runs (%s).",
                    per(trend), human_time(trend->total.first_ns).text,
                    human_time(trend->total.first_ns * (1 + pct / 100)).text, LASTING,
                    human_percent(pct, true).text);
}

static void note_odd_runs(struct trend *trend)
{
    enum { AROUND = 2 * LASTING - 1 };
    size_t runs = trend->runs.count, count = 0;
    double *paces = NEW(double, runs), around[AROUND];
    for (size_t run = 0; run < runs; run++)
        paces[run] = isnan(trend->runs.items[run].pace_pct) ? 0 : trend->runs.items[run].pace_pct;
    double least_pct = fmax(odd_pace_pct, ODD_SIGMAS * noise_of(paces, runs));
    const char *list = "";
    for (size_t run = runs; run-- > 0;) {
        memcpy(around, paces + MIN(run - MIN(run, AROUND / 2), runs - AROUND), sizeof around);
        double pct = paces[run] - median_of(around, AROUND);
        const struct trend_run *own = &trend->runs.items[run];
        if (fabs(pct) > least_pct && own->slower + own->faster == 0 && count++ < MOST_NAMED)
            list = prose_join(
                prose_format("%s (%s)", called(trend, run), human_percent(pct, true).text), ", ",
                list);
    }
    free(paces);
    if (count)
        remarks_add(&trend->overview.notes, "odd_runs", SIDES,
                    "%s slow or fast throughout, which counts only if it lasts%s %s.",
                    human_count((double)count, "run was", "runs were").text,
                    count > MOST_NAMED ? ". The latest:" : ":", list);
}

static void warn_of_gaps(struct trend *trend)
{
    const struct trend_run *runs = trend->runs.items;
    int64_t missing = runs[trend->runs.count - 1].number - (int64_t)trend->runs.count, first = 1;
    while ((size_t)first <= trend->runs.count && runs[first - 1].number == first)
        first++;
    if (missing > 0)
        remarks_add(&trend->overview.warnings, "run_missing", SIDES,
                    "Run %" PRId64 "%s not in the table; cyctrend names what it cannot read.",
                    first,
                    missing > 1 ? prose_format(" and %" PRId64 " more are", missing - 1) : " is");
}

void trend_conclude(struct trend *trend, const struct caveats *caveats)
{
    caveats_warn(caveats, &trend->overview.warnings);
    trend->overview.explanation = "";
    if (trend->is_side_by_side)
        conclude_side_by_side(trend);
    else
        conclude_changes(trend);
    if (!trend->has_times) {
        remarks_add(&trend->overview.notes, "changes_only", SIDES,
                    "This table has only the changes. For each run's times, use cyctrend --all.");
        return;
    }
    if (trend->is_history) {
        note_span(trend);
        note_odd_runs(trend);
    }
    if (caveats->counts[CAVEAT_FILE_LOST] == 0) /* which names the missing run already */
        warn_of_gaps(trend);
    if (!trend->per_step)
        remarks_add(&trend->overview.notes, "no_steps", SIDES,
                    "The first run marks no steps, so times are those of its whole recording. "
                    "Other runs are scaled to it only where their launches agree on a ratio.");
}
