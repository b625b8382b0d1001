#include "align/groups.h"

#include <math.h>

#include "align/tuning.h"
#include "base/sort.h"

static int by_group(const void *left, const void *right)
{
    const struct item *a = *(struct item *const *)left, *b = *(struct item *const *)right;
    return a->group_link != b->group_link ? ORDER(a->group_link, b->group_link) : ORDER(a, b);
}

/* A group that spans cycles is shown in the one that launches it most. */
static void find_home(struct job_group *group)
{
    struct item **first = group->all, **end = first + group->size;
    double most = 0, launches = 0;
    for (struct item **item = first; item < end; item++) {
        bool goes_on = item > first && item[-1]->home == (*item)->home;
        launches = (goes_on ? launches : 0) + (*item)->launches;
        if ((*item)->home && launches > most) {
            most = launches;
            group->home = (*item)->home;
        }
    }
    group->position = INFINITY;
    for (struct item **item = first; item < end; item++)
        if ((*item)->home == group->home)
            group->position = fmin(group->position, (*item)->position);
}

/* Where one side does the job far more often, one launch of it is hardly the same work. */
static void find_doubt(struct job_group *group, struct job_count jobs, double scale)
{
    double base = (double)jobs.of[SIDE_BASE], new = (double)jobs.of[SIDE_NEW] * scale;
    double balance = base > 0 && new > 0 ? closeness(base, new) : 1;
    group->is_uneven = balance < 1 - SCALE_TOLERANCE;
    if (balance * MOST_IMBALANCE < 1)
        group->doubt = DOUBT_COUNTS;
    for (size_t i = 0; i < group->size; i++)
        group->doubt = MAX(group->doubt, group->all[i]->doubt);
}

struct name_use {
    double launches[SIDES];              /* in the whole run, at equal work */
    const struct job_group *seen[SIDES]; /* the last group that had it */
};

static struct name_use *count_names(const struct comparison *comparison)
{
    struct name_use *uses = NEW(struct name_use, intern_count(&comparison->names));
    for (size_t i = 0; i < comparison->item_count; i++) {
        const struct item *item = &comparison->items[i];
        uses[item->kernel->keys[KEY_NAME]].launches[item->side] += item->launches;
    }
    return uses;
}

/* A kernel that both runs launch equally often was neither added nor removed. Where one side of a
 * group has it beside a kernel of both, it is there because the runs were cut differently. */
static bool has_stray(const struct job_group *group, struct name_use *uses)
{
    struct item *const *items = group->all;
    for (size_t i = 0; i < group->size; i++)
        uses[items[i]->kernel->keys[KEY_NAME]].seen[items[i]->side] = group;
    bool shares = false, strays = false;
    for (size_t i = 0; i < group->size; i++) {
        const struct name_use *use = &uses[items[i]->kernel->keys[KEY_NAME]];
        if (use->seen[SIDE_BASE] == use->seen[SIDE_NEW])
            shares = true;
        else if (!items[i]->kernel->is_nameless)
            strays |= fabs(use->launches[SIDE_NEW] - use->launches[SIDE_BASE]) <
                      SAME_RATIO * items[i]->launches;
    }
    return shares && strays;
}

/* The cycles that have a partner come first, then those of one side. */
static void number_pairs(struct groups *groups, const struct comparison *comparison)
{
    enum pair_kind { UNUSED, ONE_SIDED, TWO_SIDED };
    enum pair_kind *kinds = NEW(enum pair_kind, comparison->cycle_count);
    for (struct job_group *group = groups->items; group < groups->items + groups->count; group++) {
        if (!group->home)
            continue;
        enum pair_kind *kind = &kinds[group->home - comparison->cycles];
        bool has_both = group->count[SIDE_BASE] && group->count[SIDE_NEW];
        *kind = MAX(*kind, has_both || group->home->is_paired ? TWO_SIDED : ONE_SIDED);
    }
    size_t *numbers = NEW(size_t, comparison->cycle_count), last = 0;
    for (enum pair_kind kind = TWO_SIDED; kind > UNUSED; kind--)
        for (size_t i = 0; i < comparison->cycle_count; i++)
            if (kinds[i] == kind)
                numbers[i] = ++last;
    for (struct job_group *group = groups->items; group < groups->items + groups->count; group++)
        group->pair = group->home ? numbers[group->home - comparison->cycles] : 0;
    free(numbers);
    free(kinds);
}

static int by_place(const void *left, const void *right)
{
    const struct job_group *a = left, *b = right;
    if (a->pair != b->pair)
        return !a->pair || (b->pair && a->pair > b->pair) ? 1 : -1;
    if (a->position != b->position)
        return ORDER(a->position, b->position);
    return ORDER(a->all, b->all);
}

struct groups groups_collect(struct comparison *comparison)
{
    size_t count = comparison->item_count;
    struct groups groups = {NEW(struct job_group, count), 0, NEW(struct item *, count)};
    for (size_t i = 0; i < count; i++) {
        groups.members[i] = &comparison->items[i];
        groups.members[i]->group_link = item_group(groups.members[i]);
    }
    qsort(groups.members, count, sizeof *groups.members, by_group);
    struct job_count *jobs = comparison_count_jobs(comparison);
    struct name_use *uses = count_names(comparison);
    for (struct item **first = groups.members, **end = first + count; first < end;) {
        struct job_group *group = &groups.items[groups.count++];
        while (first + group->size < end && first[group->size]->group_link == first[0]->group_link)
            group->count[first[group->size++]->side]++;
        group->all = group->items[SIDE_BASE] = first;
        group->items[SIDE_NEW] = first + group->count[SIDE_BASE];
        find_home(group);
        find_doubt(group, jobs[item_group_number(comparison, *first)], comparison->scale.factor);
        if (has_stray(group, uses))
            group->doubt = DOUBT_ORDER;
        first += group->size;
    }
    free(uses);
    free(jobs);
    number_pairs(&groups, comparison);
    qsort(groups.items, groups.count, sizeof *groups.items, by_place);
    return groups;
}

void groups_free(struct groups *groups)
{
    free(groups->items);
    free(groups->members);
}
