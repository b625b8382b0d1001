/* The cut into cycles may leave a kernel on its own: the one global attention among windowed ones,
 * or the last layer's end in cycle 0. With no neighbours as evidence, it is paired only where one
 * partner stands out. */
#include "align/leftovers/lone_rows.h"

#include <math.h>

#include "align/affinity.h"
#include "align/speed.h"
#include "align/tuning.h"
#include "base/idmap.h"

/* A row of cycle 0 holds all launches of a name, which are one job only if they take as long. */
static bool is_one_job(const struct item *item)
{
    const struct stats_row *row = item->row;
    return row->cycle > 0 || row->count == 1 ||
           (row->min_ns != NA && (double)row->max_ns <= STEADY_SPREAD * (double)row->min_ns);
}

struct lone_row {
    struct item *item;
    struct lone_row *best;
    double score, next_score;
};

static size_t list_lone_landmarks(const struct side_rows *own, struct lone_row rows[MOST_LONE_ROWS])
{
    size_t count = 0;
    for (struct item *item = own->items; item < own->items + own->count; item++) {
        if (item->is_paired || !kernel_is_landmark(item->kernel) || !is_one_job(item))
            continue;
        if (count == MOST_LONE_ROWS)
            return 0;
        rows[count++] = (struct lone_row){.item = item};
    }
    return count;
}

static double score_lone_pair(const struct speed *speed, const struct item *base,
                              const struct item *new)
{
    double balance = closeness(base->launches, new->launches);
    double misfit = speed_misfit(speed, base->kernel, new->kernel, new->log_ns - base->log_ns);
    int affinity = affinity_with_context(base, new, affinity_of(base->kernel, new->kernel));
    if (balance * MOST_IMBALANCE < 1 || affinity < SAME_FAMILY ||
        (misfit > MOST_STRETCH_MISFIT && !items_make_same_call(base, new)))
        return 0;
    return affinity * balance * fmax(1 - misfit / WORST_MISFIT, LEAST_KEPT);
}

static void consider(struct lone_row *lone, struct lone_row *partner, double score)
{
    lone->next_score = fmax(lone->next_score, fmin(lone->score, score));
    lone->best = score > lone->score ? partner : lone->best;
    lone->score = fmax(lone->score, score);
}

static bool stands_out(const struct lone_row *lone)
{
    return lone->score > LONE_ROW_MARGIN * lone->next_score;
}

void pair_lone_landmarks(struct comparison *comparison)
{
    struct lone_row base[MOST_LONE_ROWS], new[MOST_LONE_ROWS];
    size_t base_count = list_lone_landmarks(&comparison->sides[SIDE_BASE], base);
    size_t new_count = list_lone_landmarks(&comparison->sides[SIDE_NEW], new);
    struct speed speed = speed_of_pairs(comparison);
    for (size_t i = 0; i < base_count; i++) {
        for (size_t j = 0; j < new_count; j++) {
            double score = score_lone_pair(&speed, base[i].item, new[j].item);
            consider(&base[i], &new[j], score);
            consider(&new[j], &base[i], score);
        }
    }
    for (struct lone_row *lone = base; lone < base + base_count; lone++)
        if (lone->best && stands_out(lone) && lone->best->best == lone && stands_out(lone->best))
            items_pair(lone->item, lone->best->item);
}

struct shortfalls { /* of one side */
    const struct comparison *comparison;
    double *missing;        /* by group: the launches that this side has fewer than the other */
    uint32_t *series_sizes; /* by series */
    struct idmap first;     /* by name: a paired item of this side */
    uint32_t *next;         /* by item: the next paired one of its name, or NO_ID */
    ARRAY(struct item *) landmarks; /* the other side's, in groups where this side is short */
};

static double *missing_in(const struct shortfalls *shortfalls, struct item *item)
{
    return &shortfalls->missing[item_group_number(shortfalls->comparison, item)];
}

/* The only group that has a row like this one, and room for its launches; or NULL. */
static struct item *find_look_alike(const struct shortfalls *shortfalls, const struct item *item)
{
    struct item *found = NULL;
    /* A row of cycle 0 shows only the commonest of its launches' calls. */
    bool has_one_call = item->row->cycle > 0 || item->row->count == 1;
    uint32_t at = idmap_get(&shortfalls->first, item->kernel->keys[KEY_NAME]);
    for (size_t seen = 0; at != NO_ID; at = shortfalls->next[at]) {
        struct item *other = &shortfalls->comparison->items[at];
        if (++seen > MOST_LONE_ROWS)
            return NULL;
        if ((has_one_call && other->call != item->call) || !items_look_alike(other, item) ||
            shortfalls->series_sizes[other->series] > 1 ||
            *missing_in(shortfalls, other) < SHORTFALL_FIT * item->launches)
            continue;
        if (found && item_group(found) != item_group(other))
            return NULL;
        found = other;
    }
    return found;
}

/* Another kernel may do the job in some layers. Returns the first group of the row's call, or else
 * the only one of its family, that lacks as many launches as the row has; or NULL. */
static struct item *find_replaced(const struct shortfalls *shortfalls, const struct item *item)
{
    struct item *found = NULL;
    if (!kernel_is_landmark(item->kernel) || shortfalls->landmarks.count > MOST_LONE_ROWS)
        return NULL;
    for (size_t i = 0; i < shortfalls->landmarks.count; i++) {
        struct item *other = shortfalls->landmarks.items[i];
        double missing = *missing_in(shortfalls, other);
        if (item->call_is_shared) {
            if (item->call == other->call && missing >= SHORTFALL_FIT * item->launches)
                return other;
        } else if (kernels_share(item->kernel, other->kernel, KEY_FAMILY) &&
                   closeness(missing, item->launches) >= SHORTFALL_FIT) {
            if (found && item_group(found) != item_group(other))
                return NULL;
            found = other;
        }
    }
    return found;
}

static struct shortfalls shortfalls_of(const struct comparison *comparison, enum side side,
                                       const struct job_count *jobs)
{
    size_t count = comparison->item_count;
    struct shortfalls shortfalls = {comparison, NEW(double, count), NEW(uint32_t, count),
                                    .next = NEW(uint32_t, count)};
    for (size_t i = 0; i < count; i++) {
        double more_in_new =
            (double)jobs[i].of[SIDE_NEW] * comparison->scale.factor - (double)jobs[i].of[SIDE_BASE];
        shortfalls.missing[i] = side == SIDE_BASE ? more_in_new : -more_in_new;
    }
    for (uint32_t i = 0; i < count; i++) {
        struct item *item = &comparison->items[i];
        shortfalls.series_sizes[item->series]++;
        if (item->is_paired && item->side == side) {
            shortfalls.next[i] = idmap_get(&shortfalls.first, item->kernel->keys[KEY_NAME]);
            idmap_put(&shortfalls.first, item->kernel->keys[KEY_NAME], i);
        } else if (item->is_paired && kernel_is_landmark(item->kernel) &&
                   *missing_in(&shortfalls, item) > 0) {
            ARRAY_PUSH(&shortfalls.landmarks, item);
        }
    }
    return shortfalls;
}

void join_short_groups(struct comparison *comparison)
{
    struct job_count *jobs = comparison_count_jobs(comparison);
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        const struct side_rows *own = &comparison->sides[side];
        struct shortfalls shortfalls = shortfalls_of(comparison, side, jobs);
        for (struct item *item = own->items; item < own->items + own->count; item++) {
            if (item->is_paired || !is_one_job(item))
                continue;
            struct item *member = find_look_alike(&shortfalls, item);
            member = member ? member : find_replaced(&shortfalls, item);
            if (member) {
                *missing_in(&shortfalls, member) -= item->launches;
                item_join(item, member);
            }
        }
        free(shortfalls.missing);
        free(shortfalls.series_sizes);
        idmap_free(&shortfalls.first);
        free(shortfalls.next);
        free(shortfalls.landmarks.items);
    }
    free(jobs);
}
