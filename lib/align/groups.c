#include "align/groups.h"

#include <math.h>

#include "align/tuning.h"
#include "base/sort.h"

static int by_group(const void *left, const void *right)
{
    const struct item *a = *(struct item *const *)left, *b = *(struct item *const *)right;
    const struct item *one = a->joined, *other = b->joined;
    if (one->side != other->side)
        return ORDER(one->side, other->side);
    if (one != other)
        return ORDER(one, other);
    if (a->side != b->side)
        return ORDER(a->side, b->side);
    return ORDER(a, b);
}

/* A group that spans cycles is shown in the one that launches it most. */
static void find_home(struct job_group *group)
{
    struct item **first = group->items[SIDE_BASE];
    struct item **end = first + group->count[SIDE_BASE] + group->count[SIDE_NEW];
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
static void find_doubt(struct job_group *group, const struct model *model,
                       int64_t *const jobs[SIDES])
{
    struct item **items = group->items[SIDE_BASE];
    size_t number = item_group_number(model, items[0]);
    double base = (double)jobs[SIDE_BASE][number];
    double new = (double)jobs[SIDE_NEW][number] * model->scale.factor;
    group->is_uneven = base > 0 && new > 0 && closeness(base, new) < 1 - SCALE_TOLERANCE;
    if (base > 0 && new > 0 && closeness(base, new) * MOST_IMBALANCE < 1)
        group->doubt = DOUBT_COUNTS;
    for (size_t i = 0; i < group->count[SIDE_BASE] + group->count[SIDE_NEW]; i++)
        group->doubt = MAX(group->doubt, items[i]->doubt);
}

struct name_use {
    double launches[SIDES];              /* in the whole run, at equal work */
    const struct job_group *seen[SIDES]; /* the last group that had it */
};

static struct name_use *count_names(const struct model *model)
{
    struct name_use *uses = NEW(struct name_use, intern_count(&model->names));
    for (const struct side_rows *run = model->runs; run < model->runs + SIDES; run++)
        for (const struct item *item = run->items; item < run->items + run->count; item++)
            uses[item->kernel->keys[KEY_NAME]].launches[item->side] += item->launches;
    return uses;
}

/* A kernel that both runs launch equally often was neither added nor removed. Where one side of a
 * group has it beside a kernel of both, it is there because the runs were cut differently. */
static bool has_stray(const struct job_group *group, struct name_use *uses)
{
    struct item *const *items = group->items[SIDE_BASE];
    size_t count = group->count[SIDE_BASE] + group->count[SIDE_NEW];
    for (size_t i = 0; i < count; i++)
        uses[items[i]->kernel->keys[KEY_NAME]].seen[items[i]->side] = group;
    bool shares = false, strays = false;
    for (size_t i = 0; i < count; i++) {
        const struct name_use *use = &uses[items[i]->kernel->keys[KEY_NAME]];
        if (use->seen[SIDE_BASE] == use->seen[SIDE_NEW])
            shares = true;
        else if (!items[i]->kernel->is_nameless)
            strays |= fabs(use->launches[SIDE_NEW] - use->launches[SIDE_BASE]) <
                      SAME_RATIO * items[i]->launches;
    }
    return shares && strays;
}

static size_t cycle_index(const struct model *model, const struct side_cycle *cycle)
{
    size_t before = cycle->side == SIDE_NEW ? model->runs[SIDE_BASE].cycles.count : 0;
    return before + (size_t)(cycle - model->runs[cycle->side].cycles.items);
}

/* The cycles that have a partner come first, then those of one side. */
static void number_pairs(struct groups *groups, const struct model *model)
{
    enum standing { UNUSED, ONE_SIDED, TWO_SIDED };
    size_t count = model->runs[SIDE_BASE].cycles.count + model->runs[SIDE_NEW].cycles.count;
    enum standing *standings = NEW(enum standing, count);
    for (struct job_group *group = groups->items; group < groups->items + groups->count; group++) {
        if (!group->home)
            continue;
        enum standing *standing = &standings[cycle_index(model, group->home)];
        bool has_both = group->count[SIDE_BASE] && group->count[SIDE_NEW];
        *standing = MAX(*standing, has_both || group->home->is_paired ? TWO_SIDED : ONE_SIDED);
    }
    size_t *numbers = NEW(size_t, count), last = 0;
    for (enum standing standing = TWO_SIDED; standing > UNUSED; standing--)
        for (size_t i = 0; i < count; i++)
            if (standings[i] == standing)
                numbers[i] = ++last;
    for (struct job_group *group = groups->items; group < groups->items + groups->count; group++)
        group->pair = group->home ? numbers[cycle_index(model, group->home)] : 0;
    free(numbers);
    free(standings);
}

static int by_place(const void *left, const void *right)
{
    const struct job_group *a = left, *b = right;
    if (a->pair != b->pair)
        return !a->pair || (b->pair && a->pair > b->pair) ? 1 : -1;
    if (a->position != b->position)
        return ORDER(a->position, b->position);
    return ORDER(a->items[SIDE_BASE], b->items[SIDE_BASE]);
}

struct groups groups_collect(struct model *model)
{
    size_t count = model->runs[SIDE_BASE].count + model->runs[SIDE_NEW].count;
    struct groups groups = {NEW(struct job_group, count), 0, NEW(struct item *, count)};
    struct item **end = groups.members;
    for (const struct side_rows *run = model->runs; run < model->runs + SIDES; run++) {
        for (struct item *item = run->items; item < run->items + run->count; item++) {
            item->joined = item_group(item);
            *end++ = item;
        }
    }
    qsort(groups.members, count, sizeof *groups.members, by_group);

    int64_t *jobs[SIDES] = {model_count_jobs(model, SIDE_BASE), model_count_jobs(model, SIDE_NEW)};
    struct name_use *uses = count_names(model);
    for (struct item **member = groups.members; member < end;) {
        struct job_group *group = &groups.items[groups.count++];
        struct item **first = member;
        for (; member < end && (*member)->joined == (*first)->joined; member++)
            group->count[(*member)->side]++;
        group->items[SIDE_BASE] = first;
        group->items[SIDE_NEW] = first + group->count[SIDE_BASE];
        find_home(group);
        find_doubt(group, model, jobs);
        if (has_stray(group, uses))
            group->doubt = DOUBT_ORDER;
    }
    free(uses);
    free(jobs[SIDE_BASE]);
    free(jobs[SIDE_NEW]);
    number_pairs(&groups, model);
    qsort(groups.items, groups.count, sizeof *groups.items, by_place);
    return groups;
}

void groups_free(struct groups *groups)
{
    free(groups->items);
    free(groups->members);
}
