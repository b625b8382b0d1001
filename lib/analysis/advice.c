/* What to do first about one run. Each piece of advice has a figure behind it: the most wall time
 * that it can win, on terms that its text states. */
#include "analysis/steps.h"
#include "analysis/wording.h"
#include "base/sort.h"
#include "counter/profiler_command.h"
#include "kernel/traits.h"
#include "trace/host/calls.h"

static const double MIN_GAIN = 0.01, MIN_LONG_GAP = 0.05; /* of the step */
static const double MIN_ACTIVITY = 0.05; /* of the late time, for an activity to be named */

/* Well-tuned kernels reach about this share of a data sheet's limit, and none reaches all of it. */
static const double REACHABLE_PCT = 80;
static const double FAR_FROM_LIMIT_PCT = 60;

/* A launch costs the host tens of microseconds, and a few hundred while stacks are recorded. */
static const double MOST_LAUNCH_COST_NS = 500e3;

enum { MOST_OF_A_KIND = 3, LEAST_TO_FUSE = 3, NAMED_IN_SERIES = 3, NAMED_ACTIVITIES = 2 };

static const struct stats_row *row_of(const struct result_group *group)
{
    return group->subject.stats;
}

static void advise(struct analysis *analysis, const char *kind, double gain_ns,
                   const struct result_group *group, const char *text)
{
    double step_ns = analysis->sides[SIDE_BASE].step_ns;
    if (gain_ns >= MIN_GAIN * step_ns && gain_ns > 0)
        ARRAY_PUSH(&analysis->advice,
                   (struct advice){kind, text, gain_ns, 100 * gain_ns / step_ns, group});
}

/* The part of a row's time that lengthens the step. */
static double exposed_ns(const struct analysis *analysis, const struct stats_row *row)
{
    return analysis_ns(analysis, SIDE_BASE,
                       row->exposed_ns == NA ? row->total_ns : row->exposed_ns);
}

static const char *launched_from(const struct stats_row *row)
{
    if (!row->source.len)
        return "";
    return prose_format(", from %s", wording_source(row->source));
}

/* Those that move data and do little arithmetic on it, so that a fused kernel can move it once. */
static bool is_fusible(const struct stats_row *row)
{
    const uint32_t fusible = FAMILY_BIT(FAMILY_ELEMENTWISE) | FAMILY_BIT(FAMILY_ACTIVATION) |
                             FAMILY_BIT(FAMILY_COPY) | FAMILY_BIT(FAMILY_FILL) |
                             FAMILY_BIT(FAMILY_NORM) | FAMILY_BIT(FAMILY_REDUCTION) |
                             FAMILY_BIT(FAMILY_ROPE) | FAMILY_BIT(FAMILY_SOFTMAX) |
                             FAMILY_BIT(FAMILY_INDEX) | FAMILY_BIT(FAMILY_QUANTISATION);
    return fusible & FAMILY_BIT(family_from_name(row->family)) && !str_is(row->bound, "compute");
}

struct operator_places { /* the places that run one operator on the same shapes, in the same role */
    const struct result_group *heaviest;
    size_t places;
    double ns, at_limit_ns;
};

static void advise_on_limit(struct analysis *analysis, const struct operator_places *alike)
{
    const struct stats_row *row = row_of(alike->heaviest);
    double pct = alike->at_limit_ns / alike->ns;
    struct stats_row all = *row;
    all.pct_of_limit = pct;
    const char *places = alike->places == 1 ? "" : prose_format(", at %zu places,", alike->places);
    if (pct < FAR_FROM_LIMIT_PCT)
        advise(
            analysis, "far_from_limit", alike->ns * (1 - pct / REACHABLE_PCT), alike->heaviest,
            prose_sentence("%s%s takes %s at %s: %s on %s%s. The gain is that of reaching %.0f%%.",
                           wording_subject(alike->heaviest), places, human_time(alike->ns).text,
                           wording_limit(&all), prose_name(row->op), prose_shapes(row->shapes),
                           launched_from(row), REACHABLE_PCT));
}

static void advise_on_limits(struct analysis *analysis)
{
    ARRAY(struct operator_places) all = {0};
    struct intern ids = {0};
    struct strbuf key = {0};
    for (size_t i = 0; i < analysis->ranked.count; i++) {
        const struct result_group *group = analysis->ranked.items[i].group;
        const struct stats_row *row = row_of(group);
        bool has_limit = str_is(row->bound, "compute") || str_is(row->bound, "memory");
        if (!has_limit || isnan(row->pct_of_limit) || group->is_collective)
            continue;
        strbuf_set_len(&key, 0);
        strbuf_printf(&key, "%.*s\t%.*s\t%.*s", STR_ARG(row->role), STR_ARG(row->op),
                      STR_ARG(row->shapes));
        uint32_t id = intern_add(&ids, strbuf_str(&key));
        if (id == all.count)
            ARRAY_PUSH(&all, (struct operator_places){.heaviest = group});
        all.items[id].places++;
        all.items[id].ns += exposed_ns(analysis, row);
        all.items[id].at_limit_ns += exposed_ns(analysis, row) * row->pct_of_limit;
    }
    for (size_t i = 0; i < all.count; i++)
        advise_on_limit(analysis, &all.items[i]);
    strbuf_free(&key);
    intern_free(&ids);
    free(all.items);
}

static void advise_on_series(struct analysis *analysis, const struct result_group *first,
                             size_t count)
{
    const struct result_group *longest = first;
    const char *names = "";
    double ns = 0;
    for (size_t i = 0; i < count; i++) {
        ns += exposed_ns(analysis, row_of(&first[i]));
        longest = row_of(&first[i])->total_ns > row_of(longest)->total_ns ? &first[i] : longest;
        if (i <= NAMED_IN_SERIES)
            names = prose_format("%s%s%s", names, i ? ", " : "",
                                 i < NAMED_IN_SERIES ? prose_name(first[i].subject.label) : "…");
    }
    const char *role = wording_role(row_of(longest)->role);
    advise(analysis, "fuse", ns - exposed_ns(analysis, row_of(longest)), longest,
           prose_format("%zu kernels in a row that mostly move data take %s%s%s (%s to %s): %s%s. "
                        "The gain is that of one fused kernel as long as their longest.",
                        count, human_time(ns).text, *role ? " around the " : "", role,
                        wording_group_place(first), wording_group_place(&first[count - 1]), names,
                        launched_from(row_of(longest))));
}

/* No kernel can span a point at which the host waits for the GPU. */
static size_t count_fusible(const struct result_group *first, size_t most)
{
    size_t count = 0;
    while (count < most && is_fusible(row_of(&first[count])) &&
           (count == 0 || !call_synchronises(row_of(&first[count])->host)))
        count++;
    return count;
}

/* Only in innermost cycles: in any other, whole layers may run between two places. */
static void advise_on_fusion(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    struct idmap parents = {0};
    for (size_t i = 0; i < results->pairs.count; i++)
        idmap_put(&parents, (uint64_t)row_of(results->pairs.items[i].groups)->parent, true);
    for (size_t i = 0; i < results->pairs.count; i++) {
        const struct result_pair *cycle = &results->pairs.items[i];
        if (cycle->number == 0 || idmap_get(&parents, (uint64_t)cycle->number) != NO_ID)
            continue;
        for (size_t start = 0, count; start < cycle->group_count; start += MAX(count, 1)) {
            count = count_fusible(&cycle->groups[start], cycle->group_count - start);
            if (count >= LEAST_TO_FUSE)
                advise_on_series(analysis, &cycle->groups[start], count);
        }
    }
    idmap_free(&parents);
}

static const char *before_row(const struct stats_row *row)
{
    return prose_format("before %s%s%s", prose_name(stats_brief_name(row)), wording_at(row),
                        launched_from(row));
}

/* Whether it is one long gap, and not part of a host that is slow throughout. */
static bool is_long_gap(const struct side_totals *run, const struct host_activity *activity)
{
    return activity->is_one_gap && activity->late_ns >= MIN_LONG_GAP * run->wall_ns;
}

/* " The host is then most often in A (2 ms) and B (1 ms).", of those that get no advice of their
 * own. */
static const char *name_activities(const struct side_totals *run, double late_ns)
{
    const char *list = "";
    for (size_t i = 0, named = 0; i < run->activities.count && named < NAMED_ACTIVITIES; i++) {
        const struct host_activity *activity = &run->activities.items[i];
        if (activity->synchronises || is_long_gap(run, activity) || !activity->name.len ||
            !(activity->late_ns >= MIN_ACTIVITY * late_ns))
            continue;
        list = prose_format("%s%s%s (%s)", list, named++ ? " and " : "",
                            wording_host(activity->name), human_time(activity->late_ns).text);
    }
    return *list ? prose_format(" The host is then most often in %s.", list) : "";
}

/* On one device, as the times are. */
static double launches_in_step(const struct analysis *analysis)
{
    return analysis->sides[SIDE_BASE].recorded.launches / analysis->divisor;
}

static void advise_on_late_launches(struct analysis *analysis, double late_ns)
{
    const struct side_totals *run = &analysis->sides[SIDE_BASE];
    double each_ns = late_ns / launches_in_step(analysis);
    const char *remedy =
        each_ns > MOST_LAUNCH_COST_NS
            ? "Launching alone takes far less, so shorten or overlap the host's other work, unless "
              "it is only start-up."
            : "Replay a graph, or launch fewer kernels. The profiler slows the host too, so check "
              "the step's time without it.";
    advise(analysis, "late_launches", late_ns, NULL,
           prose_format(
               "The host issues launches too late, so the GPU waits %s a launch on average.%s %s",
               human_time(each_ns).text, name_activities(run, late_ns), remedy));
}

static void advise_on_host(struct analysis *analysis)
{
    const struct side_totals *run = &analysis->sides[SIDE_BASE];
    double late_ns = 0;
    for (size_t i = 0; i < run->activities.count; i++) {
        const struct host_activity *activity = &run->activities.items[i];
        const char *name = wording_host(activity->name);
        if (activity->synchronises)
            advise(
                analysis, "synchronisation", activity->late_ns, NULL,
                prose_format("The host waits for the GPU in %s, and the GPU then idles until the "
                             "next launch, most of all %s. Defer or drop the synchronisation, or "
                             "shorten what the host does after it.",
                             name, before_row(activity->worst)));
        else if (is_long_gap(run, activity))
            advise(analysis, "long_gap", activity->late_ns, NULL,
                   prose_format("The GPU waits for the host at one place, %s%s%s. Overlap the "
                                "host's work there with the GPU's, unless it is only start-up.",
                                before_row(activity->worst), *name ? ", while the host is in " : "",
                                name));
        else
            late_ns += activity->late_ns;
    }
    advise_on_late_launches(analysis, late_ns);
}

static void advise_on_queue(struct analysis *analysis)
{
    const struct side_totals *run = &analysis->sides[SIDE_BASE];
    double launches = launches_in_step(analysis);
    advise(analysis, "queued_gaps", run->queued_ns, NULL,
           prose_format(
               "The GPU idles before kernels that were already queued, %s a launch over %s. A "
               "faster host cannot win this; fewer kernels, or fewer waits between streams, can.",
               human_time(run->queued_ns / launches).text,
               human_count(launches, "launch", "launches").text));
}

static void advise_on_communication(struct analysis *analysis)
{
    const struct result_group *worst = NULL;
    for (size_t i = 0; i < analysis->ranked.count; i++) {
        const struct result_group *group = analysis->ranked.items[i].group;
        if (group->is_collective &&
            (!worst || row_of(group)->exposed_ns > row_of(worst)->exposed_ns))
            worst = group;
    }
    if (!worst)
        return;
    const char *rate = wording_limit(row_of(worst));
    advise(analysis, "exposed_communication",
           analysis->sides[SIDE_BASE].parts_ns[WALL_COMMUNICATION], worst,
           prose_format("No computation hides this communication; %s of it is %s%s%s%s. Overlap "
                        "it, and see with cycmerge --spread whether it waits for a late rank.",
                        human_time(exposed_ns(analysis, row_of(worst))).text,
                        prose_name(worst->subject.label), wording_at(row_of(worst)),
                        *rate ? ", " : "", rate));
}

static void advise_on_copies(struct analysis *analysis)
{
    const struct stats_row *copies = analysis->results.copies[SIDE_BASE].items, *worst = copies;
    for (size_t i = 0; i < analysis->results.copies[SIDE_BASE].count; i++)
        worst = copies[i].exposed_ns > worst->exposed_ns ? &copies[i] : worst;
    if (worst)
        advise(analysis, "exposed_copies", analysis->sides[SIDE_BASE].parts_ns[WALL_COPIES], NULL,
               prose_format("No kernel runs during these copies; %s of them is %s%s. Overlap them "
                            "on another stream, or avoid them.",
                            human_time(exposed_ns(analysis, worst)).text,
                            prose_name(worst->kernel_name), launched_from(worst)));
}

static int compare_advice(const void *left, const void *right)
{
    const struct advice *a = left, *b = right;
    return a->gain_ns != b->gain_ns ? ORDER(b->gain_ns, a->gain_ns) : strcmp(a->text, b->text);
}

static void keep_the_best(struct analysis *analysis)
{
    struct advice *all = analysis->advice.items;
    size_t kept = 0;
    ARRAY_SORT(&analysis->advice, compare_advice);
    for (size_t i = 0; i < analysis->advice.count; i++) {
        size_t of_its_kind = 0;
        for (size_t j = 0; j < kept; j++)
            of_its_kind += strcmp(all[j].kind, all[i].kind) == 0;
        if (of_its_kind < MOST_OF_A_KIND)
            all[kept++] = all[i];
    }
    analysis->advice.count = kept;
}

/* A collective's counters say little: it waits for other ranks. */
static void find_counters_command(struct analysis *analysis)
{
    const struct ranked_group *top = analysis->ranked.items, *end = top + analysis->ranked.count;
    while (top < end && top->group->is_collective)
        top++;
    struct strbuf command = {0};
    if (top < end && profiler_command_for_kernel(&command, analysis->sides[SIDE_BASE].facts->gpu,
                                                 row_of(top->group)->kernel_name)) {
        analysis->counters_kernel = wording_subject(top->group);
        analysis->counters_command = intern_keep(&analysis->results.texts, strbuf_str(&command));
    }
    strbuf_free(&command);
}

void analysis_add_advice(struct analysis *analysis)
{
    if (!analysis->results.layout.by_place)
        return;
    advise_on_limits(analysis);
    advise_on_fusion(analysis);
    advise_on_host(analysis);
    advise_on_queue(analysis);
    advise_on_communication(analysis);
    advise_on_copies(analysis);
    keep_the_best(analysis);
    find_counters_command(analysis);
}
