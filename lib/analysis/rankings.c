/* Where the kernel time is, or where it moved: by family, by role, by row and by cycle. */
#include "analysis/steps.h"
#include "analysis/wording.h"
#include "base/sort.h"

static const double MIN_ROW_SHARE = 0.005;   /* of the kernel time, for a row that is `same` */
static const double MIN_EXPOSED = 0.9;       /* of a row's change, or it is overlapped */
static const double MIN_BESIDE_FIRST = 0.02; /* of the first row's weight, or it is negligible */
static const double MAX_SHARE_WITHOUT_FAMILY = 0.2, MAX_SHARE_WITHOUT_ROLE = 0.5;
static const double MIN_SHARE_WITH_LIMIT = 0.8; /* of a role's time, to give its share of a limit */

/* For one run the new side is 0, so the size of the change is the time itself. */
static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    double a_ns = fabs(a->ns[SIDE_NEW] - a->ns[SIDE_BASE]);
    double b_ns = fabs(b->ns[SIDE_NEW] - b->ns[SIDE_BASE]);
    if (a_ns != b_ns)
        return ORDER(b_ns, a_ns);
    if (a->ns[SIDE_BASE] != b->ns[SIDE_BASE])
        return ORDER(b->ns[SIDE_BASE], a->ns[SIDE_BASE]);
    return strcmp(a->name, b->name);
}

struct share *shares_find(struct shares *shares, const char *name)
{
    uint32_t id = intern_add(&shares->ids, str_of(name));
    if (id == shares->count)
        ARRAY_PUSH(shares, (struct share){.name = name, .pct_of_limit = NAN});
    return &shares->items[id];
}

void shares_sort(struct shares *shares)
{
    intern_free(&shares->ids);
    ARRAY_SORT(shares, compare_shares);
}

static void sum_families(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    double unknown_ns = 0;
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct result_row *row = &results->rows.items[i];
        for (int side = 0; side < SIDES; side++) {
            if (!row->has[side])
                continue;
            struct str family = row->sides[side].family;
            double ns = analysis_ns(analysis, side, row->sides[side].total_ns);
            shares_find(&analysis->families, wording_family(family))->ns[side] += ns;
            unknown_ns += family.len ? 0 : ns;
        }
    }
    double all_ns = analysis->sides[SIDE_BASE].kernel_ns + analysis->sides[SIDE_NEW].kernel_ns;
    if (!(unknown_ns <= MAX_SHARE_WITHOUT_FAMILY * all_ns))
        analysis->families.count = 0;
    shares_sort(&analysis->families);
}

/* A group counts as a whole, so a fusion's gain is not split among what it replaced. */
static void sum_roles(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    struct rated {
        double ns, at_limit_ns;
    } *rated = NEW(struct rated, results->groups.count); /* by share */
    double unknown_ns = 0, computing_ns = 0;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        const struct result_subject *subject = &group->subject;
        struct side_times times = analysis_times(analysis, group->sums);
        bool is_unpaired = analysis_counts_as_unpaired(analysis, group);
        struct share *share =
            shares_find(&analysis->roles, is_unpaired ? ANALYSIS_UNPAIRED
                                                      : wording_share(group, !analysis->compared));
        for (int side = 0; side < SIDES; side++) {
            double ns = times.ns[side];
            share->ns[side] += ns;
            computing_ns += group->is_collective ? 0 : ns;
            unknown_ns += group->is_collective || (subject->role.len && !is_unpaired) ? 0 : ns;
        }
        if (!analysis->compared && !isnan(subject->stats->pct_of_limit)) {
            double ns = times.ns[SIDE_BASE];
            rated[share - analysis->roles.items].ns += ns;
            rated[share - analysis->roles.items].at_limit_ns += ns * subject->stats->pct_of_limit;
        }
    }
    for (size_t i = 0; i < analysis->roles.count; i++)
        if (rated[i].ns >= MIN_SHARE_WITH_LIMIT * analysis->roles.items[i].ns[SIDE_BASE])
            analysis->roles.items[i].pct_of_limit = rated[i].at_limit_ns / rated[i].ns;
    free(rated);
    if (!(unknown_ns < MAX_SHARE_WITHOUT_ROLE * computing_ns))
        analysis->roles.count = 0;
    shares_sort(&analysis->roles);
}

/* The size of a group's change. A collective, and a kernel that starts early and waits, count only
 * as far as no other kernel hides them. */
static double weight_ns(const struct analysis *analysis, const struct result_group *group)
{
    double size_ns = fabs(result_impact_ns(group->sums));
    bool waits = group->is_collective || group->judgement.on_own_time;
    if (!analysis->compared || !analysis->results.layout.by_place || !waits)
        return size_ns;
    return fmin(size_ns, fabs(group->exposed_change_ns));
}

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked_group *a = left, *b = right;
    return a->weight_ns != b->weight_ns ? ORDER(b->weight_ns, a->weight_ns)
                                        : ORDER(a->group, b->group);
}

static const char *explain_ranking(struct analysis *analysis, const struct result_group *largest)
{
    double size_ns = fabs(result_impact_ns(largest->sums));
    double counted_ns = weight_ns(analysis, largest);
    bool is_first = analysis->ranked.count && analysis->ranked.items[0].group == largest;
    if (is_first || counted_ns >= size_ns)
        return "";
    return prose_format("The largest change of kernel time is %s%s in %s. It ranks lower, as other "
                        "kernels hide all but %s of it.",
                        result_impact_ns(largest->sums) > 0 ? "+" : "-",
                        human_time(size_ns / analysis->divisor).text, wording_subject(largest),
                        human_time(counted_ns / analysis->divisor).text);
}

/* A change that cycalign has not confirmed gets a row only where it explains a share of the whole,
 * as a few percent of a heavy kernel may. */
static void rank_groups(struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    const struct result_group *largest = results->groups.items;
    double least_ns = MIN_ROW_SHARE * results->sums[SIDE_BASE].total_ns;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        double size_ns = fabs(result_impact_ns(group->sums));
        struct ranked_group ranked = {.group = group, .weight_ns = weight_ns(analysis, group)};
        ranked.is_overlapped = ranked.weight_ns < MIN_EXPOSED * size_ns;
        if (!analysis->compared || result_is_confirmed(group) || ranked.weight_ns > least_ns)
            ARRAY_PUSH(&analysis->ranked, ranked);
        if (size_ns > fabs(result_impact_ns(largest->sums)))
            largest = group;
        analysis->verdict_counts[group->judgement.verdict]++;
        analysis->moved_ns += size_ns;
    }
    ARRAY_SORT(&analysis->ranked, compare_ranked);
    struct ranked_group *ranked = analysis->ranked.items;
    for (size_t i = 0; i < analysis->ranked.count; i++)
        ranked[i].is_negligible = ranked[i].weight_ns < MIN_BESIDE_FIRST * ranked[0].weight_ns;
    bool matters = fabs(result_impact_ns(largest->sums)) > least_ns;
    analysis->ranking_note = matters ? explain_ranking(analysis, largest) : "";
}

static int compare_cycles(const void *left, const void *right)
{
    const struct result_pair *a = *(const struct result_pair *const *)left;
    const struct result_pair *b = *(const struct result_pair *const *)right;
    double a_ns = a->sums[SIDE_BASE].total_ns + a->sums[SIDE_NEW].total_ns;
    double b_ns = b->sums[SIDE_BASE].total_ns + b->sums[SIDE_NEW].total_ns;
    return a_ns != b_ns ? ORDER(b_ns, a_ns) : ORDER(a, b);
}

void analysis_add_rankings(struct analysis *analysis)
{
    sum_families(analysis);
    if (analysis->results.layout.extras & STATS_ROLES)
        sum_roles(analysis);
    rank_groups(analysis);
    for (size_t i = 0; i < analysis->results.pairs.count; i++)
        ARRAY_PUSH(&analysis->cycles, &analysis->results.pairs.items[i]);
    ARRAY_SORT(&analysis->cycles, compare_cycles);
}
