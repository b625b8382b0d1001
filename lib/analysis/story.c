/* The sums of a story. Its sentences are in headline.c and doubts.c. */
#include "analysis/story.h"

#include <math.h>

#include "analysis/prose.h"
#include "base/human.h"
#include "base/sort.h"
#include "kernel/kernel.h"

static const double MIN_ROW_SHARE = 0.005; /* of the kernel time, for a row that is `same` */
static const double MAX_SHARE_WITHOUT_FAMILY = 0.2;

/* A row's share is rounded to two decimals, so it gives the least that the whole can have been. */
static double held_pct(const struct results *results, int side)
{
    const struct stats_row *heaviest = &results->sums[side].heaviest->sides[side];
    double whole_ns = (double)heaviest->total_ns / (heaviest->pct_of_trace + 0.005);
    double pct = results->sums[side].total_ns / results->scales[side] / whole_ns;
    return pct > 100 ? 100 : pct;
}

/* Of a file's path, its name without the endings; any other name as it is. */
static struct str stem_of(struct str name)
{
    static const char *const endings[] = {".gz",  ".zst",    ".json", ".trace",  ".pt",
                                          ".tsv", ".csv",    ".db",   ".sqlite", ".pftrace",
                                          ".pb",  ".xplane", ".rpd"};
    struct str stem = name;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(stem, endings[i]))
            stem.len -= strlen(endings[i]);
    const char *slash = stem.len < name.len ? memrchr(stem.ptr, '/', stem.len) : NULL;
    stem = str_slice(stem, slash ? (size_t)(slash + 1 - stem.ptr) : 0, stem.len);
    return stem.len ? stem : name;
}

/* What sentences call a side: its stem if that tells it from the other, else its name without the
 * folders that the two share. */
static struct str brief_name(struct str name, struct str other)
{
    if (!str_equal(stem_of(name), stem_of(other)))
        return stem_of(name);
    size_t shared = 0;
    for (size_t i = 0; i + 1 < MIN(name.len, other.len) && name.ptr[i] == other.ptr[i]; i++)
        shared = name.ptr[i] == '/' ? i + 1 : shared;
    return str_slice(name, shared, name.len);
}

static void describe_side(struct story *story, int side, const struct story_sources *sources)
{
    static const char *const unnamed[] = {"the base run", "the new run"};
    const struct results *results = story->results;
    struct story_side *about = &story->sides[side];
    *about = (struct story_side){
        .name = str_of(sources->names[side] ? sources->names[side] : ""),
        .called = story->compared ? unnamed[side] : "the run",
        .steps = NA,
        .runs = NA,
        .held_pct = NAN,
        .history = sources->histories[side],
    };
    struct str other = str_of(sources->names[!side] ? sources->names[!side] : "");
    about->brief = brief_name(about->name, other);
    if (about->name.len && !(story->compared && str_equal(about->name, other)))
        about->called = prose_name(&story->texts, about->brief);
    if (!results->sums[side].rows)
        return;
    const struct stats_row *heaviest = &results->sums[side].heaviest->sides[side];
    about->gpu = heaviest->gpu;
    about->rank = results_has_key(results, "rank") ? STR("") : heaviest->rank;
    about->steps = heaviest->steps > 0 ? heaviest->steps : NA;
    about->runs = heaviest->runs;
    about->held_pct = held_pct(results, side);
}

static void choose_steps(struct story *story)
{
    double steps = number_or_nan(story->sides[SIDE_BASE].steps);
    if (isnan(steps) && story->compared)
        steps = number_or_nan(story->sides[SIDE_NEW].steps) * story->results->scales[SIDE_NEW];
    story->per_step = steps > 0 && !results_has_key(story->results, "step");
    story->steps = story->per_step ? steps : 1;
}

static void sum_side(struct story *story, int side)
{
    const struct results *results = story->results;
    struct story_side *about = &story->sides[side];
    double to_step = results->scales[side] / story->steps;
    bool families_known = true;
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct stats_row *row = &results->rows.items[i].sides[side];
        if (!results->rows.items[i].has[side])
            continue;
        bool communicates = str_is(row->family, FAMILY_COMMUNICATION);
        about->parts_ns[communicates ? WALL_COMMUNICATION : WALL_COMPUTATION] +=
            number_or_nan(row->exposed_ns) * to_step;
        about->parts_ns[WALL_IDLE] += number_or_nan(row->idle_ns) * to_step;
        families_known &= row->family.len > 0;
    }
    about->launches = results->sums[side].launches / story->steps;
    about->kernel_ns = results->sums[side].total_ns / story->steps;
    double busy_ns = about->parts_ns[WALL_COMPUTATION] + about->parts_ns[WALL_COMMUNICATION];
    about->wall_ns = results->sums[side].rows ? busy_ns + about->parts_ns[WALL_IDLE] : NAN;
    if (!families_known || isnan(about->wall_ns)) {
        about->parts_ns[WALL_COMPUTATION] = busy_ns;
        about->parts_ns[WALL_COMMUNICATION] = NAN;
    }
}

/* For one run the new side is 0, so the size of the change is the time itself. */
static int compare_families(const void *left, const void *right)
{
    const struct story_family *a = left, *b = right;
    double a_ns = fabs(a->ns[SIDE_NEW] - a->ns[SIDE_BASE]);
    double b_ns = fabs(b->ns[SIDE_NEW] - b->ns[SIDE_BASE]);
    if (a_ns != b_ns)
        return ORDER(b_ns, a_ns);
    if (a->ns[SIDE_BASE] != b->ns[SIDE_BASE])
        return ORDER(b->ns[SIDE_BASE], a->ns[SIDE_BASE]);
    return str_compare(a->name, b->name);
}

static void sum_families(struct story *story)
{
    const struct results *results = story->results;
    struct intern ids = {0};
    double unknown_ns = 0;
    for (size_t i = 0; i < SIDES * results->rows.count; i++) {
        const struct result_row *row = &results->rows.items[i / SIDES];
        size_t side = i % SIDES;
        if (!row->has[side])
            continue;
        struct str family = row->sides[side].family;
        struct str name = family.len ? family : STR("mixed");
        uint32_t id = intern_add(&ids, name);
        if (id == story->families.count)
            ARRAY_PUSH(&story->families, (struct story_family){.name = name});
        double ns = (double)row->sides[side].total_ns * results->scales[side] / story->steps;
        story->families.items[id].ns[side] += ns;
        unknown_ns += family.len ? 0 : ns;
    }
    intern_free(&ids);
    double all_ns = story->sides[SIDE_BASE].kernel_ns + story->sides[SIDE_NEW].kernel_ns;
    if (unknown_ns > MAX_SHARE_WITHOUT_FAMILY * all_ns)
        story->families.count = 0;
    if (story->families.count)
        qsort(story->families.items, story->families.count, sizeof *story->families.items,
              compare_families);
}

/* The size of a group's change. A collective counts only as far as no computation hides it. */
static double weight_ns(const struct story *story, const struct result_group *group)
{
    double size_ns = fabs(result_impact_ns(group->sums)), exposed_ns = 0;
    if (!story->compared || !story->results->layout.by_place || !result_is_collective(group))
        return size_ns;
    for (size_t i = 0; i < group->row_count; i++)
        for (int side = 0; side < SIDES; side++)
            if (group->rows[i].has[side])
                exposed_ns += number_or_nan(group->rows[i].sides[side].exposed_ns) *
                              (side == SIDE_NEW ? story->results->scales[side] : -1);
    return fmin(size_ns, fabs(exposed_ns));
}

static int compare_ranks(const void *left, const void *right)
{
    const struct story_rank *a = left, *b = right;
    return a->weight_ns != b->weight_ns ? ORDER(b->weight_ns, a->weight_ns)
                                        : ORDER(a->group, b->group);
}

/* A change that cycalign has not confirmed gets a row only where it explains a share of the whole,
 * as a few percent of a heavy kernel may. */
static void rank_groups(struct story *story)
{
    const struct results *results = story->results;
    double least_ns = MIN_ROW_SHARE * results->sums[SIDE_BASE].total_ns;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        enum result_verdict verdict = group->judgement.verdict;
        bool confirmed = verdict != RESULT_SAME && verdict != RESULT_UNSURE;
        struct story_rank rank = {group, weight_ns(story, group)};
        if (!story->compared || confirmed || rank.weight_ns > least_ns)
            ARRAY_PUSH(&story->ranked, rank);
    }
    if (story->ranked.count)
        qsort(story->ranked.items, story->ranked.count, sizeof *story->ranked.items, compare_ranks);
}

struct weighted {
    double value, weight;
};

static int compare_weighted(const void *left, const void *right)
{
    double a = ((const struct weighted *)left)->value, b = ((const struct weighted *)right)->value;
    return ORDER(a, b);
}

/* The median, weighted by time, over the groups that pair their kernels one to one. */
static double work_ratio(const struct results *results)
{
    struct weighted *ratios = NEW(struct weighted, results->groups.count);
    size_t count = 0;
    double left_ns = 0, ratio = 1;
    for (size_t i = 0; results->layout.by_place && i < results->groups.count; i++) {
        const struct result_sum *base = &results->groups.items[i].sums[SIDE_BASE];
        const struct result_sum *fresh = &results->groups.items[i].sums[SIDE_NEW];
        if (base->rows != fresh->rows || base->launches <= 0 || fresh->launches <= 0)
            continue;
        ratios[count++] = (struct weighted){fresh->launches / base->launches, base->total_ns};
        left_ns += base->total_ns / 2;
    }
    qsort(ratios, count, sizeof *ratios, compare_weighted);
    for (size_t i = 0; i < count && left_ns > 0; i++) {
        ratio = ratios[i].value;
        left_ns -= ratios[i].weight;
    }
    free(ratios);
    return ratio;
}

void story_make(struct story *story, const struct results *results,
                const struct story_sources *sources)
{
    *story = (struct story){.results = results, .compared = results->side_count == SIDES};
    for (int side = 0; side < SIDES; side++)
        describe_side(story, side, sources);
    choose_steps(story);
    for (int side = 0; side < results->side_count; side++)
        sum_side(story, side);
    sum_families(story);
    rank_groups(story);
    story->work_ratio = work_ratio(results);
    story_add_headline(story);
    story_add_doubts(story);
}

void story_free(struct story *story)
{
    free(story->warnings.items);
    free(story->wall_notes.items);
    free(story->doubts.items);
    free(story->families.items);
    free(story->ranked.items);
    intern_free(&story->texts);
    *story = (struct story){0};
}

bool story_has_wall(const struct story *story)
{
    return !isnan(story->sides[SIDE_BASE].wall_ns + story->sides[SIDE_NEW].wall_ns);
}

double story_step_ns(const struct story *story, int side)
{
    return story_has_wall(story) ? story->sides[side].wall_ns : story->sides[side].kernel_ns;
}

double story_paired_pct(const struct story *story, bool with_collectives)
{
    double paired_ns[SIDES] = {0}, all_ns[SIDES] = {0}, pct = 100;
    for (size_t i = 0; i < story->results->groups.count; i++) {
        const struct result_group *group = &story->results->groups.items[i];
        if (!with_collectives && result_is_collective(group))
            continue;
        for (int side = 0; side < SIDES; side++) {
            all_ns[side] += group->sums[side].total_ns;
            paired_ns[side] += result_is_paired(group->sums) ? group->sums[side].total_ns : 0;
        }
    }
    for (int side = 0; side < SIDES; side++)
        pct = fmin(pct, all_ns[side] > 0 ? 100 * paired_ns[side] / all_ns[side] : 0);
    return pct;
}

struct story_remark *story_remark(struct story_remarks *remarks, const char *kind, int side,
                                  const char *text)
{
    ARRAY_PUSH(remarks, (struct story_remark){kind, text, side, NA});
    return &remarks->items[remarks->count - 1];
}

const struct story_remark *story_find_remark(const struct story_remarks *remarks, const char *kind)
{
    for (size_t i = 0; i < remarks->count; i++)
        if (strcmp(remarks->items[i].kind, kind) == 0)
            return &remarks->items[i];
    return NULL;
}
