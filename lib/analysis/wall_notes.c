/* Notes on the wall time: why it disagrees with the kernel time, and why the GPU idles. */
#include "analysis/steps.h"
#include "analysis/wording.h"
#include "kernel/kernel.h"

static const double MIN_CHANGE_PCT = 1;       /* a smaller change has no sign */
static const double MIN_DISAGREEMENT_PCT = 5; /* between the two changes, in points */
static const double MIN_DISAGREEMENT = 0.4;   /* and as a share of the larger change */
static const double MIN_TERM = 0.25;          /* of the kernel time's change, to be the cause */
static const double MIN_HIDDEN = 0.05;        /* of the wall time, as are the next two */
static const double MIN_LATE = 0.25;
static const double MIN_IDLE = 0.25;
static const double MIN_ACTIVITY = 0.2; /* of the late time, for an activity to be named */

static double change_pct_of(double base, double fresh)
{
    return 100 * (fresh / base - 1);
}

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* The kernel time in which another kernel was running already. */
static double overlap_ns(const struct side_totals *side)
{
    return side->kernel_ns - side->parts_ns[WALL_COMPUTATION] -
           or_zero(side->parts_ns[WALL_COMMUNICATION]);
}

/* Wall time is kernel time, less overlap, plus copies and idle time. So a disagreement comes from
 * a change in one of those, or else from kernels being a small part of the whole. */
static const char *why_they_disagree(struct analysis *analysis)
{
    const struct side_totals *base = &analysis->sides[SIDE_BASE],
                             *fresh = &analysis->sides[SIDE_NEW];
    double early_ns = or_zero(fresh->early_ns - base->early_ns);
    const struct {
        const char *what;
        double change_ns;
    } terms[] = {
        {"idle time", fresh->parts_ns[WALL_IDLE] - base->parts_ns[WALL_IDLE]},
        {"the time in copies", or_zero(fresh->parts_ns[WALL_COPIES] - base->parts_ns[WALL_COPIES])},
        {"the time in which kernels have started early and only wait", early_ns},
        {"the overlap of kernels", overlap_ns(fresh) - overlap_ns(base) - early_ns},
    };
    size_t largest = 0;
    for (size_t i = 1; i < COUNT_OF(terms); i++)
        if (fabs(terms[i].change_ns) > fabs(terms[largest].change_ns))
            largest = i;
    double kernel_change_ns = fresh->kernel_ns - base->kernel_ns;
    bool same_sign = kernel_change_ns * (fresh->wall_ns - base->wall_ns) > 0;
    if (same_sign && base->wall_ns > base->kernel_ns &&
        fabs(terms[largest].change_ns) < MIN_TERM * fabs(kernel_change_ns))
        return prose_format(
            "kernels run for only %s of the base's wall time",
            human_percent(100 * (base->kernel_ns - overlap_ns(base)) / base->wall_ns, false).text);
    return prose_format("%s %s by %s", terms[largest].what,
                        terms[largest].change_ns > 0 ? "grew" : "fell",
                        human_time(fabs(terms[largest].change_ns)).text);
}

static void note_disagreement(struct analysis *analysis)
{
    const struct side_totals *sides = analysis->sides;
    double kernel_pct = change_pct_of(sides[SIDE_BASE].kernel_ns, sides[SIDE_NEW].kernel_ns);
    double wall_pct = change_pct_of(sides[SIDE_BASE].wall_ns, sides[SIDE_NEW].wall_ns);
    double larger_pct = fmax(fabs(kernel_pct), fabs(wall_pct));
    if (!isfinite(kernel_pct + wall_pct))
        return;
    if (kernel_pct * wall_pct < 0 && fmin(fabs(kernel_pct), fabs(wall_pct)) >= MIN_CHANGE_PCT) {
        int heavier = kernel_pct > 0 ? SIDE_NEW : SIDE_BASE;
        double more_pct = change_pct_of(sides[!heavier].kernel_ns, sides[heavier].kernel_ns);
        remarks_add(&analysis->overview.notes, "wrong_sign", heavier,
                    "Kernel time alone gives the wrong sign: %s has %s more of it, and the shorter "
                    "%s. From base to new, %s.",
                    sides[heavier].called, human_percent(more_pct, false).text,
                    analysis->per_step ? "step" : "run", why_they_disagree(analysis));
    } else if (fabs(kernel_pct - wall_pct) >=
               fmax(MIN_DISAGREEMENT_PCT, MIN_DISAGREEMENT * larger_pct)) {
        remarks_add(&analysis->overview.notes, "disagreement", SIDES,
                    "Kernel time changes by %s but wall time by %s, because %s.",
                    human_percent(kernel_pct, true).text, human_percent(wall_pct, true).text,
                    why_they_disagree(analysis));
    }
}

static const char *main_activity(const struct side_totals *run)
{
    const struct host_activity *first = run->activities.items;
    if (!first || !first->name.len || !(first->late_ns / run->late_ns >= MIN_ACTIVITY))
        return "";
    return prose_format(", about %s of that %swith the host in %s",
                        human_percent(100 * (first->late_ns / run->late_ns), false).text,
                        first->is_one_gap ? "at one place, " : "", wording_host(first->name));
}

/* An idle GPU is no evidence against the host: the next kernel may long have been queued. */
static void note_idle_time(struct analysis *analysis, int side)
{
    const struct side_totals *run = &analysis->sides[side];
    double idle_ns = run->parts_ns[WALL_IDLE];
    if (run->late_ns >= MIN_LATE * run->wall_ns && run->wall_ns > 0) {
        remarks_add(&analysis->overview.notes, "host_bound", side,
                    "%s is bound by its host: for %s of the time the GPU waits for a launch that "
                    "came late%s.",
                    run->called, human_percent(100 * run->late_ns / run->wall_ns, false).text,
                    main_activity(run));
        return;
    }
    if (!(idle_ns >= MIN_IDLE * run->wall_ns && idle_ns > 0))
        return;
    const char *why = "The table cannot tell why; trace2seq --waits --copies can.";
    if (run->late_ns + run->queued_ns >= idle_ns / 2)
        why = prose_format(
            "For %s of that the next kernel was already queued, and for %s its launch came late.",
            human_percent(100 * run->queued_ns / idle_ns, false).text,
            human_percent(100 * run->late_ns / idle_ns, false).text);
    else if (!isnan(run->late_ns))
        why = "The trace cannot tell why: it lacks the launch calls, or other launches ran then.";
    remarks_add(&analysis->overview.notes, "idle", side, "In %s the GPU idles %s of the time. %s",
                run->called, human_percent(100 * idle_ns / run->wall_ns, false).text, why);
}

static void note_overlap(struct analysis *analysis)
{
    double hidden_ns[SIDES] = {0};
    for (size_t i = 0; i < analysis->families.count; i++)
        for (int side = 0; side < analysis->results.side_count; side++)
            if (strcmp(analysis->families.items[i].name, FAMILY_NAME_COMMUNICATION) == 0)
                hidden_ns[side] = analysis->families.items[i].ns[side] -
                                  analysis->sides[side].parts_ns[WALL_COMMUNICATION];
    if (!(fmax(hidden_ns[SIDE_BASE], hidden_ns[SIDE_NEW]) >
          MIN_HIDDEN * analysis->sides[SIDE_BASE].wall_ns))
        return;
    const char *amount = prose_of(human_time(hidden_ns[SIDE_BASE]));
    if (analysis->compared)
        amount =
            prose_format("%s (base) and %s (new)", amount, human_time(hidden_ns[SIDE_NEW]).text);
    remarks_add(&analysis->overview.notes, "overlap", analysis->compared ? SIDES : SIDE_BASE,
                "Other kernels hide a further %s of communication.", amount)
        ->is_minor = true;
}

static void note_early_starts(struct analysis *analysis)
{
    const struct side_totals *run = &analysis->sides[SIDE_BASE];
    if (run->early_ns > MIN_HIDDEN * run->wall_ns)
        remarks_add(&analysis->overview.notes, "early_start", SIDE_BASE,
                    "For %s of the kernel time, kernels have started before the previous one on "
                    "their stream has ended, and may only be waiting.",
                    human_percent(100 * run->early_ns / run->kernel_ns, false).text);
}

void analysis_add_wall_notes(struct analysis *analysis)
{
    if (analysis->compared)
        note_disagreement(analysis);
    analysis->times_disagree = analysis->overview.notes.count > 0;
    for (int side = 0; side < analysis->results.side_count; side++)
        note_idle_time(analysis, side);
    note_overlap(analysis);
    if (!analysis->compared)
        note_early_starts(analysis);
}
