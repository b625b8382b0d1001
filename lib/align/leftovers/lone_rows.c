/* A cut may leave a kernel on its own: the one global attention among windowed ones, or the last
 * layer's end in cycle 0. With no neighbours to vouch for it, it needs a partner that stands out.
 */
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

struct single {
    struct item *item;
    struct single *best;
    double score, next_score;
};

static size_t list_singles(const struct side_rows *own, struct single singles[MOST_SINGLES])
{
    size_t count = 0;
    for (struct item *item = own->items; item < own->items + own->count; item++) {
        if (item->is_paired || !kernel_is_landmark(item->kernel) || !is_one_job(item))
            continue;
        if (count == MOST_SINGLES)
            return 0;
        singles[count++] = (struct single){.item = item};
    }
    return count;
}

static double score_single(const struct speed *speed, const struct item *base,
                           const struct item *new)
{
    double balance = closeness(base->launches, new->launches);
    double misfit = speed_misfit(speed, base->kernel, new->kernel, new->log_ns - base->log_ns);
    int affinity = affinity_with_context(base, new, affinity_of(base->kernel, new->kernel));
    if (balance * MOST_IMBALANCE < 1 || affinity < SAME_FAMILY ||
        (misfit > MOST_PROOF_MISFIT && !items_make_same_call(base, new)))
        return 0;
    return affinity * balance * fmax(1 - misfit / WORST_MISFIT, LEAST_KEPT);
}

static void consider(struct single *single, struct single *partner, double score)
{
    single->next_score = fmax(single->next_score, fmin(single->score, score));
    single->best = score > single->score ? partner : single->best;
    single->score = fmax(single->score, score);
}

static bool stands_out(const struct single *single)
{
    return single->score > SINGLE_MARGIN * single->next_score;
}

void pair_singles(struct comparison *comparison)
{
    struct single base[MOST_SINGLES], new[MOST_SINGLES];
    size_t base_count = list_singles(&comparison->sides[SIDE_BASE], base);
    size_t new_count = list_singles(&comparison->sides[SIDE_NEW], new);
    struct speed speed = speed_of_pairs(comparison);
    for (size_t i = 0; i < base_count; i++) {
        for (size_t j = 0; j < new_count; j++) {
            double score = score_single(&speed, base[i].item, new[j].item);
            consider(&base[i], &new[j], score);
            consider(&new[j], &base[i], score);
        }
    }
    for (struct single *single = base; single < base + base_count; single++)
        if (single->best && stands_out(single) && single->best->best == single &&
            stands_out(single->best))
            items_pair(single->item, single->best->item);
}

/* For each paired item, the next one of the same name in `next`; the first is in the result. */
static struct idmap index_paired(const struct side_rows *own, uint32_t *next)
{
    struct idmap first = {0};
    for (uint32_t i = 0; i < own->count; i++) {
        if (own->items[i].is_paired) {
            next[i] = idmap_get(&first, own->items[i].kernel->keys[KEY_NAME]);
            idmap_put(&first, own->items[i].kernel->keys[KEY_NAME], i);
        }
    }
    return first;
}

struct twins {
    const struct comparison *comparison;
    struct idmap first;
    uint32_t *next, *series_sizes;
    double *missing; /* by group: the launches that this side has fewer than the other */
    ARRAY(struct item *) vacancies;
};

/* The only group that has this row's like, and room for its launches; or NULL. */
static struct item *find_twin(const struct twins *twins, const struct item *item)
{
    struct item *items = twins->comparison->sides[item->side].items, *found = NULL;
    uint32_t at = idmap_get(&twins->first, item->kernel->keys[KEY_NAME]);
    bool has_one_call =
        item->row->cycle > 0 || item->row->count == 1; /* else it shows the commonest */
    for (size_t seen = 0; at != NO_ID; at = twins->next[at]) {
        struct item *twin = &items[at];
        if (++seen > MOST_SINGLES)
            return NULL;
        if ((has_one_call && twin->call != item->call) || !items_look_alike(twin, item) ||
            twins->series_sizes[twin->series] > 1 ||
            twins->missing[item_group_number(twins->comparison, twin)] <
                VACANCY_FIT * item->launches)
            continue;
        if (found && item_group(found) != item_group(twin))
            return NULL;
        found = twin;
    }
    return found;
}

/* Lists the other side's landmarks whose groups this side is short of. */
static void list_vacancies(struct twins *twins, const struct side_rows *other)
{
    for (struct item *item = other->items; item < other->items + other->count; item++)
        if (item->is_paired && kernel_is_landmark(item->kernel) &&
            twins->missing[item_group_number(twins->comparison, item)] > 0)
            ARRAY_PUSH(&twins->vacancies, item);
}

/* Another kernel may do the job in some layers. Returns the only group of the row's call, or else
 * of its family, that lacks as many launches as the row has; or NULL. */
static struct item *find_vacancy(const struct twins *twins, const struct item *item)
{
    struct item *found = NULL;
    if (!kernel_is_landmark(item->kernel) || twins->vacancies.count > MOST_SINGLES)
        return NULL;
    for (size_t i = 0; i < twins->vacancies.count; i++) {
        struct item *other = twins->vacancies.items[i];
        double missing = twins->missing[item_group_number(twins->comparison, other)];
        bool fits = item->call_is_shared
                        ? item->call == other->call && missing >= VACANCY_FIT * item->launches
                        : kernels_share(item->kernel, other->kernel, KEY_FAMILY) &&
                              closeness(missing, item->launches) >= VACANCY_FIT;
        if (fits && found && item_group(found) != item_group(other) && !item->call_is_shared)
            return NULL;
        found = fits && !found ? other : found;
    }
    return found;
}

static void join_twins_of(const struct comparison *comparison, enum side side,
                          const struct job_count *jobs)
{
    const struct side_rows *own = &comparison->sides[side];
    size_t count = comparison->item_count;
    struct twins twins = {comparison, .next = NEW(uint32_t, own->count),
                          .series_sizes = NEW(uint32_t, count), .missing = NEW(double, count)};
    twins.first = index_paired(own, twins.next);
    for (size_t i = 0; i < own->count; i++)
        twins.series_sizes[own->items[i].series]++;
    for (size_t i = 0; i < count; i++)
        twins.missing[i] = (side == SIDE_BASE ? 1 : -1) *
                           ((double)jobs[i].of[SIDE_NEW] * comparison->scale.factor -
                            (double)jobs[i].of[SIDE_BASE]);
    list_vacancies(&twins, &comparison->sides[other_side(side)]);
    for (struct item *item = own->items; item < own->items + own->count; item++) {
        if (item->is_paired || !is_one_job(item))
            continue;
        struct item *twin = find_twin(&twins, item);
        twin = twin ? twin : find_vacancy(&twins, item);
        if (twin) {
            twins.missing[item_group_number(comparison, twin)] -= item->launches;
            item_join(item, twin);
        }
    }
    idmap_free(&twins.first);
    free(twins.vacancies.items);
    free(twins.next);
    free(twins.series_sizes);
    free(twins.missing);
}

void join_twins(struct comparison *comparison)
{
    struct job_count *jobs = comparison_count_jobs(comparison);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        join_twins_of(comparison, side, jobs);
    free(jobs);
}
