#include "align/cycles/alignment.h"

#include <math.h>

#include "align/affinity.h"
#include "align/ring/ring.h"
#include "align/tuning.h"
#include "base/idmap.h"

void alignment_free(struct alignment *alignment)
{
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        free(alignment->sides[side].places);
    *alignment = (struct alignment){0};
}

double place_misfit_at(const struct alignment *alignment, const struct unrolled_place *one,
                       double one_ns, const struct unrolled_place *other, double other_ns)
{
    double ratio = one->item->side == SIDE_NEW ? one_ns / other_ns : other_ns / one_ns;
    return speed_misfit(&alignment->speed, one->item->kernel, other->item->kernel,
                        logf((float)ratio));
}

/* A row joins one group, so two that have theirs cannot pair. */
static int affinity_if_free(const struct item *a, const struct item *b)
{
    if (a->is_paired && b->is_paired)
        return 0;
    return affinity_with_context(a, b, affinity_of(a->kernel, b->kernel));
}

/* The affinity, less as the times fit worse. A kernel that is the same keeps some at any time. */
static int score_pair(void *context, size_t row, size_t column)
{
    const struct alignment *alignment = context;
    const struct item *base = alignment->sides[SIDE_BASE].places[row].item;
    const struct item *new = alignment->sides[SIDE_NEW].places[column].item;
    int affinity = affinity_if_free(base, new);
    if (!affinity || affinity_is_attention(base, new))
        return MAX(affinity - PAIR_COST, 0);
    float misfit =
        speed_misfit(&alignment->speed, base->kernel, new->kernel, new->log_ns - base->log_ns);
    float kept = MAX(1 - misfit / WORST_MISFIT, affinity >= AFFINITY_STABLE ? LEAST_KEPT : 0);
    return MAX((int)((float)affinity * kept) - PAIR_COST, 0);
}

/* A single kernel on each side between two pairs has the same place, whatever its time. */
static void fill_single_gaps(const struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE], *new = base + SIDE_NEW;
    for (struct unrolled_place *place = base->places; place < base->places + base->length;
         place++) {
        const struct unrolled_place *before = place_step(base, place, BACK),
                                    *after = place_step(base, place, FORWARD);
        if (place->mate || !before->mate || !after->mate)
            continue;
        struct unrolled_place *other = place_step(new, before->mate, FORWARD);
        if (!other->mate && place_step(new, other, FORWARD) == after->mate &&
            affinity_if_free(place->item, other->item))
            places_mate(place, other);
    }
}

/* The name by which band.c finds seeds. Shapes keep them from joining blocks of the same names.
 * Where the whole grid is large, a kernel that the other side lacks goes by its family. */
static uint32_t seed_name(const struct item *item, bool is_large)
{
    uint32_t name =
        item->kernel->keys[is_large && !item->name_is_shared ? KEY_FAMILY : KEY_STABLE_NAME];
    return item->call_is_shared ? name ^ ~item->call << 16 : name;
}

void alignment_pair_in_order(struct alignment *alignment)
{
    struct ring_problem problem = {
        .score = score_pair, .context = alignment, .break_cost = BREAK_COST};
    bool is_large =
        alignment->sides[SIDE_BASE].length * alignment->sides[SIDE_NEW].length > SMALL_GRID_CELLS;
    uint8_t *gap_costs[SIDES];
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        const struct unrolled *own = &alignment->sides[side];
        problem.rings[side] = (struct ring){NEW(struct ring_place, own->length), own->length};
        problem.periods[side] = own->period;
        problem.gap_costs[side] = gap_costs[side] = NEW(uint8_t, own->length);
        for (size_t i = 0; i < own->length; i++) {
            const struct item *item = own->places[i].item;
            problem.rings[side].places[i].name = seed_name(item, is_large);
            gap_costs[side][i] = kernel_is_landmark(item->kernel) ? LANDMARK_GAP_COST : GAP_COST;
        }
    }
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    uint32_t *mates = NEW(uint32_t, base->length);
    ring_align(&problem, mates);
    for (size_t i = 0; i < base->length; i++)
        if (mates[i] != NO_ID)
            places_mate(&base->places[i], &alignment->sides[SIDE_NEW].places[mates[i]]);
    fill_single_gaps(alignment);
    free(mates);
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        free(problem.rings[side].places);
        free(gap_costs[side]);
    }
}

double alignment_quality(const struct alignment *alignment, const struct unrolled_place *leader)
{
    const struct item *one = leader->item, *other = leader->mate->item;
    const struct kernel *a = one->kernel, *b = other->kernel;
    if (a->is_nameless || b->is_nameless ||
        (a->is_known && b->is_known && !kernels_share(a, b, KEY_FAMILY)))
        return FUSION_QUALITY;
    double affinity =
        affinity_with_context(one, other, a == b ? AFFINITY_EXACT : affinity_of(a, b));
    double misfit = fmin(place_misfit(alignment, leader, leader->mate) / WORST_MISFIT, 1);
    return affinity / AFFINITY_EXACT * (1 - MISFIT_IN_QUALITY * misfit) *
           (leader->out_of_order ? MOVED_QUALITY : 1);
}

double alignment_cover(const struct alignment *alignment, enum side side)
{
    const struct unrolled *own = &alignment->sides[side];
    double covered_places = 0, places = 0, covered_ns = 0, all_ns = 0;
    for (const struct unrolled_place *place = own->places; place < own->places + own->length;
         place++) {
        const struct kernel *kernel = place->item->kernel;
        double quality = place->leader ? alignment_quality(alignment, place->leader) : 0;
        if (!place->mate && kernel_is_landmark(kernel))
            quality *= MERGED_QUALITY;
        double weight = kernel_is_landmark(kernel) ? LANDMARK_WEIGHT : 1;
        double ns = kernel->family == FAMILY_COMMUNICATION ? 1 : place->item->typical_ns;
        covered_places += quality * weight;
        places += weight;
        covered_ns += quality * ns;
        all_ns += ns;
    }
    return (covered_places / places + covered_ns / all_ns) / 2;
}

/* A place with no mate is shown after the last one before it that has a mate. */
static void set_positions(const struct alignment *alignment, enum side side, bool is_whole)
{
    const struct unrolled *own = &alignment->sides[side];
    const struct unrolled *other = &alignment->sides[other_side(side)];
    const struct item *beside = other->places[other->length - 1].item;
    size_t start = 0, distance = 0;
    while (start < own->length && (!own->places[start].mate || own->places[start].out_of_order))
        start++;
    for (size_t i = 0; i < own->length; i++, distance++) {
        const struct unrolled_place *place = &own->places[(start + i) % own->length];
        if (place->mate && !place->out_of_order) {
            beside = place->mate->item;
            distance = 0;
        }
        if (!place->leader && !is_whole)
            continue;
        place->item->home = beside->home;
        place->item->position =
            place->mate ? place->mate->item->position
                        : beside->position + (double)(distance + 1) / (double)(own->length + 2);
    }
}

static bool has_paired_items(const struct unrolled *own)
{
    for (size_t i = 0; i < own->period; i++)
        if (own->places[i].item->is_paired)
            return true;
    return false;
}

/* The first place of the repetition whose places have mates and leaders as most others do. */
static size_t typical_repetition(const struct unrolled *own)
{
    struct idmap firsts = {0};
    uint32_t *counts = NEW(uint32_t, own->length), best = 0;
    for (uint32_t first = 0; first < own->length; first += (uint32_t)own->period) {
        uint64_t pattern = 0;
        for (size_t i = first; i < first + own->period; i++)
            pattern = pattern * 5 + (own->places[i].mate != NULL) + (own->places[i].leader != NULL);
        if (idmap_get(&firsts, pattern) == NO_ID)
            idmap_put(&firsts, pattern, first);
        uint32_t like = idmap_get(&firsts, pattern);
        counts[like]++;
        best = counts[like] > counts[best] ? like : best;
    }
    idmap_free(&firsts);
    free(counts);
    return best;
}

/* A row joins only one group, or two jobs would become one. */
static void join_place(const struct unrolled_place *place)
{
    struct item *leader = place->leader->item, *mate = place->leader->mate->item;
    if (!leader->is_paired || !mate->is_paired)
        items_pair(leader, mate);
    if (!place->item->is_paired) {
        item_join(place->item, leader);
        place->item->series = place->item->is_variant ? place->item->series : leader->series;
    }
}

/* Where one kernel is the mate of look-alike rows in several layers, which have groups already,
 * those are one job. A few kernels are no layer, and would fit many places in one. */
static void merge_look_alikes(const struct unrolled *repeated)
{
    size_t landmarks = 0;
    for (size_t i = 0; i < repeated->period; i++)
        landmarks += kernel_is_landmark(repeated->places[i].item->kernel);
    for (size_t i = 0; i < repeated->period && landmarks >= FEWEST_STRETCH_PAIRS; i++) {
        struct item *first = NULL;
        for (size_t at = i; at < repeated->length; at += repeated->period) {
            const struct unrolled_place *mate = repeated->places[at].mate;
            if (!mate || !mate->item->is_paired)
                continue;
            first = first ? first : mate->item;
            if (first->call == mate->item->call && items_look_alike(first, mate->item))
                item_join(mate->item, first);
        }
    }
}

/* Fusion leaves kernels over on one side. Both have many where the order differs. */
static bool is_disordered(const struct alignment *alignment)
{
    for (const struct unrolled *own = alignment->sides; own < alignment->sides + SIDES; own++) {
        size_t unpaired = 0;
        for (size_t i = 0; i < own->length; i++)
            unpaired += !own->places[i].leader;
        if (unpaired < FEWEST_UNPAIRED || (double)unpaired < UNPAIRED_SHARE * (double)own->length)
            return false;
    }
    return true;
}

static bool is_guess(const struct unrolled_place *place)
{
    return place->mate && affinity_is_guess(place->item, place->mate->item);
}

/* A guess between two sure pairs is no doubt, as its place is evidence enough. */
static void note_doubts(const struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    bool disordered = is_disordered(alignment);
    for (struct unrolled_place *place = base->places; place < base->places + base->length;
         place++) {
        struct item *item = place->item;
        if (!place->mate || kernels_are_same(item->kernel, place->mate->item->kernel) ||
            items_make_same_call(item, place->mate->item))
            continue;
        if (disordered)
            item->doubt = DOUBT_ORDER;
        else if (is_guess(place) && (is_guess(place_step(base, place, BACK)) ||
                                     is_guess(place_step(base, place, FORWARD))))
            item->doubt = DOUBT_NAMES;
    }
}

void alignment_accept(const struct alignment *alignment, bool is_whole)
{
    const struct unrolled *sides = alignment->sides;
    set_positions(alignment, has_paired_items(&sides[SIDE_NEW]) ? SIDE_BASE : SIDE_NEW, is_whole);
    note_doubts(alignment);
    enum side side = sides[SIDE_NEW].period < sides[SIDE_NEW].length ? SIDE_NEW : SIDE_BASE;
    if (is_whole)
        merge_look_alikes(&sides[side]);
    for (int turn = 0; turn < SIDES; turn++, side = other_side(side)) {
        const struct unrolled *own = &sides[side];
        for (size_t i = 0, first = typical_repetition(own); i < own->length; i++)
            if (own->places[(first + i) % own->length].leader)
                join_place(&own->places[(first + i) % own->length]);
    }
}
