/* The sentences that open a report: how long a step takes, and where the time went. */
#include "analysis/steps.h"
#include "analysis/wording.h"

static const double MIN_CHANGE_PCT = 1;       /* below it, the runs take about as long */
static const double ROUNDS_TO_ALL_PCT = 99.5; /* "100% less" would be no time at all */
static const double MIN_CAUSE = 0.005;        /* of the step */
static const double MIN_BESIDE_LARGEST = 0.1; /* a cause's size, beside the largest */
static const double OUTSIZED_PCT = 200;       /* three times as long */
static const double MIN_OUTSIZED = 0.002;     /* of the kernel time */
static const double MIN_NAMED_SHARE = 0.01;   /* of the kernel time */

enum { NAMED_CAUSES = 2, NAMED_SHARES = 3 };

/* The costliest kernel that takes several times as long as it did, whatever the total does. A
 * collective may only have waited longer. */
static const char *outsized_loss(struct analysis *analysis, bool total_is_worse)
{
    const struct results *results = &analysis->results;
    const struct ranked_group *worst = NULL;
    size_t count = 0;
    for (size_t i = 0; i < analysis->ranked.count; i++) {
        const struct ranked_group *ranked = &analysis->ranked.items[i];
        const struct result_judgement *judgement = &ranked->group->judgement;
        bool counts = judgement->verdict == RESULT_SLOWER || result_is_untested(ranked->group);
        if (counts && judgement->typical_pct >= OUTSIZED_PCT && !judgement->doubt.len &&
            !ranked->group->is_collective && result_impact_ns(ranked->group->sums) > 0 &&
            ranked->weight_ns >= MIN_OUTSIZED * results->sums[SIDE_BASE].total_ns) {
            worst = worst ? worst : ranked;
            count++;
        }
    }
    if (!worst)
        return "";
    double factor = 1 + worst->group->judgement.typical_pct / 100;
    const char *work = wording_work_change(worst->group);
    const char *others =
        count == 1
            ? ""
            : prose_format(" %s three times as long or more.",
                           human_count((double)count - 1, "other takes", "others take").text);
    return prose_format(
        " %s %s takes %s times as long%s%s%s, which costs %s%s.%s",
        total_is_worse ? "Note that" : "But", wording_subject(worst->group),
        human_number(factor, factor < 10, false).text, *work ? " (" : "", work, *work ? ")" : "",
        human_time(worst->weight_ns / analysis->divisor).text,
        result_is_untested(worst->group) ? ", though it ran too seldom for a test" : "", others);
}

static const char *kernel_time_apart(struct analysis *analysis)
{
    const struct side_totals *sides = analysis->sides;
    double pct = 100 * (sides[SIDE_NEW].kernel_ns / sides[SIDE_BASE].kernel_ns - 1);
    if (!analysis->times_disagree)
        return "";
    return prose_format(" It has %s %s kernel time.", human_percent(fabs(pct), false).text,
                        pct > 0 ? "more" : "less");
}

/* What leaves the gate without an answer also leaves the headline unsure. */
static const char *doubt_of_equal_work(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->overview.warnings.count; i++)
        if (analysis->overview.warnings.items[i].way_out)
            return " The sides may not hold equal work: see the warning below.";
    return "";
}

static const char *comparison_headline(struct analysis *analysis)
{
    const char *base = analysis->sides[SIDE_BASE].called, *fresh = analysis->sides[SIDE_NEW].called;
    double base_ns = analysis->sides[SIDE_BASE].step_ns;
    double new_ns = analysis->sides[SIDE_NEW].step_ns, pct = 100 * (new_ns / base_ns - 1);
    const char *verb = analysis->has_wall ? "takes" : "has";
    const char *what = analysis->has_wall ? "time" : "kernel time";
    if (!isfinite(pct) || !analysis->results.sums[SIDE_NEW].rows)
        return prose_sentence("%s has no kernel time, so nothing is compared.",
                              isfinite(pct) ? fresh : base);
    const char *how = prose_format("about the same %s as", what);
    if (fabs(pct) >= MIN_CHANGE_PCT)
        how = prose_format("%s %s %s than",
                           pct <= -ROUNDS_TO_ALL_PCT ? "over 99%"
                                                     : human_percent(fabs(pct), false).text,
                           pct > 0 ? "more" : "less", what);
    return prose_sentence("%s %s %s %s%s: %s%s%s against %s.%s%s%s", fresh, verb, how, base,
                          analysis->is_scaled ? " for equal work" : "", human_time(new_ns).text,
                          analysis->per_step ? " a step" : "",
                          analysis->is_scaled ? " (scaled)" : "", human_time(base_ns).text,
                          kernel_time_apart(analysis), doubt_of_equal_work(analysis),
                          outsized_loss(analysis, pct >= MIN_CHANGE_PCT));
}

/* A cause is a share whose base is 0. */
static void add_cause(struct shares *causes, const char *where, double change_ns)
{
    if (!isnan(change_ns))
        shares_find(causes, where)->ns[SIDE_NEW] += change_ns;
}

/* A group is one cause, whatever it holds: its part of the model, or else its family. */
static const char *cause_of(const struct analysis *analysis, const struct result_group *group)
{
    struct str family = group->subject.stats->family;
    if (analysis_counts_as_unpaired(analysis, group))
        return ANALYSIS_UNPAIRED;
    if (analysis->roles.count)
        return wording_share(group, false);
    if (!analysis->families.count)
        return "kernels";
    for (const struct result_row *row = group->rows; row < group->rows + group->row_count; row++)
        for (int side = 0; side < SIDES; side++)
            if (row->has[side] && !str_equal(row->sides[side].family, family))
                return str_is(row->match_type, "fused") ? "fused kernels" : "replaced kernels";
    return prose_format("%s kernels", wording_family(family));
}

/* Where the wall time is known, each kernel counts for the time that no other hides, so the causes
 * add up to the headline's change. The largest comes first. */
static struct shares find_causes(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    const double *base = analysis->sides[SIDE_BASE].parts_ns;
    const double *fresh = analysis->sides[SIDE_NEW].parts_ns;
    struct shares causes = {0};
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        double ns = analysis->has_wall ? group->exposed_change_ns : result_impact_ns(group->sums);
        add_cause(&causes,
                  analysis->has_wall && group->is_collective ? "exposed communication"
                                                             : cause_of(analysis, group),
                  ns / analysis->divisor);
    }
    if (analysis->has_wall) {
        add_cause(&causes, "memory copies", fresh[WALL_COPIES] - base[WALL_COPIES]);
        add_cause(&causes, "idle time", fresh[WALL_IDLE] - base[WALL_IDLE]);
    }
    shares_sort(&causes);
    return causes;
}

/* "loses 2 ms in A and 1 ms in B", or nothing. */
static const char *name_causes(const struct shares *causes, bool losses, double least_ns)
{
    const char *list = "";
    for (size_t i = 0, named = 0; i < causes->count && named < NAMED_CAUSES; i++) {
        double ns = causes->items[i].ns[SIDE_NEW];
        if ((ns > 0) == losses && fabs(ns) > least_ns)
            list = prose_format("%s%s%s in %s", list, named++ ? " and " : "",
                                human_time(fabs(ns)).text, causes->items[i].name);
    }
    return *list ? prose_format("%s %s", losses ? "loses" : "wins", list) : "";
}

/* The tables of kernel time count each kernel in full, so they differ where kernels overlap. */
static bool computation_overlaps(const struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    double hidden_ns = 0;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        if (!group->is_collective)
            hidden_ns += result_impact_ns(group->sums) - group->exposed_change_ns;
    }
    return fabs(hidden_ns) > MIN_CAUSE * results->sums[SIDE_BASE].total_ns;
}

static const char *comparison_explanation(struct analysis *analysis)
{
    if (!analysis->results.sums[SIDE_BASE].rows || !analysis->results.sums[SIDE_NEW].rows)
        return "";
    struct shares causes = find_causes(analysis);
    double base_ns = analysis->sides[SIDE_BASE].step_ns;
    double largest_ns = causes.count ? fabs(causes.items[0].ns[SIDE_NEW]) : 0;
    double least_ns = fmax(MIN_CAUSE * base_ns, MIN_BESIDE_LARGEST * largest_ns);
    bool loses = analysis->sides[SIDE_NEW].step_ns >= base_ns;
    const char *named = prose_join(name_causes(&causes, loses, least_ns), ", and ",
                                   name_causes(&causes, !loses, least_ns));
    free(causes.items);
    if (!*named)
        return "No part of the time has moved by much.";
    return prose_format("It %s%s.", named,
                        computation_overlaps(analysis) ? ", counting overlapped time once" : "");
}

static const char *run_headline(struct analysis *analysis)
{
    return prose_sentence(
        "%s %s %s%s%s.", analysis->sides[SIDE_BASE].called, analysis->has_wall ? "takes" : "has",
        human_time(analysis->sides[SIDE_BASE].step_ns).text,
        analysis->has_wall ? "" : " of kernel time", analysis->per_step ? " a step" : "");
}

static const char *run_explanation(struct analysis *analysis)
{
    const struct side_totals *run = &analysis->sides[SIDE_BASE];
    const struct shares *shares = analysis->roles.count ? &analysis->roles : &analysis->families;
    const char *busy = "", *list = "";
    if (run->wall_ns > 0)
        busy = prose_format(
            "The GPU is busy for %s of it.",
            human_percent(100 - 100 * run->parts_ns[WALL_IDLE] / run->wall_ns, false).text);
    size_t named = run->kernel_ns > 0 ? MIN(shares->count, NAMED_SHARES) : 0;
    while (named > 0 && shares->items[named - 1].ns[SIDE_BASE] < MIN_NAMED_SHARE * run->kernel_ns)
        named--;
    for (size_t i = 0; i < named; i++)
        list = prose_format(
            "%s%s%s %s", list, human_list_separator(i, named),
            human_percent(100 * shares->items[i].ns[SIDE_BASE] / run->kernel_ns, false).text,
            shares->items[i].name);
    return prose_join(busy, " ", named ? prose_format("Its kernel time is %s.", list) : "");
}

static const char *terms(const struct analysis *analysis)
{
    const struct result_facts *facts = &analysis->results.facts;
    const char *place =
        analysis->results.layout.by_place
            ? "A place such as 2:7 is kernel 7, from 0, of cycle 2, a pattern that repeats."
            : "";
    if (!analysis->compared)
        return place;
    const char *threshold = prose_format(
        facts->threshold_is_assumed ? "(%g%% by default)" : "of %g%%", facts->threshold_pct);
    return prose_join(
        place, " ",
        prose_format("Typical is the change of a launch's time without outliers; the true one lies "
                     "in the interval, with 95%% confidence. Same: within the threshold %s, even "
                     "if real. Unsure: past it, but perhaps noise or a wrong pairing.",
                     threshold));
}

void analysis_add_headline(struct analysis *analysis)
{
    bool compared = analysis->compared;
    analysis->overview.headline = compared ? comparison_headline(analysis) : run_headline(analysis);
    analysis->overview.explanation =
        compared ? comparison_explanation(analysis) : run_explanation(analysis);
    analysis->terms = terms(analysis);
}
