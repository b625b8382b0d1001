/* Groups: one kernel on one side that does the work of several on the other.
 *
 * Alignment gave the one kernel a single mate, and left the others free beside it. A free place
 * joins a neighbouring pair, in this order, if it is
 *
 *   - another kernel of the same call, or a helper of its neighbour, as a split-K reduction is of
 *     its GEMM;
 *   - in a gap with kernels whose names say nothing;
 *   - a piece that the neighbour's mate holds, as a fused norm holds a mean; free places
 *     between two such pairs are divided where the evidence is strongest;
 *   - a sibling that was merged, as the K projection is into a QKV projection;
 *   - a piece that a kernel a little later names;
 *   - an activation after a GEMM that changed.
 *
 * Anything else stays alone, and is reported as new or removed. */
#include "align/cycles/fusion.h"

#include "align/affinity.h"
#include "align/tuning.h"

struct fusion_walk {
    const struct alignment *alignment;
    const struct unrolled *ring;
    enum side side;
};

static const struct kernel *kernel_in(const struct unrolled_place *place)
{
    return place->item->kernel;
}

static bool is_exact(const struct unrolled_place *leader)
{
    return kernels_are_same(kernel_in(leader), kernel_in(leader->mate));
}

/* The next place that is in order; the same one if there is no other. */
static struct unrolled_place *neighbour(const struct fusion_walk *walk,
                                        struct unrolled_place *place, int direction)
{
    struct unrolled_place *next = place_step(walk->ring, place, direction);
    while (next != place && next->out_of_order)
        next = place_step(walk->ring, next, direction);
    return next;
}

/* A helper serves something else if its call is another; or if its neighbour is quite unchanged,
 * and the other side runs the helper too. */
static bool serves_another(const struct unrolled_place *place, const struct unrolled_place *leader)
{
    const struct item *helper = place->item, *main = leader->item;
    if (helper->tensors && main->tensors)
        return helper->call != main->call;
    return helper->name_is_shared && items_look_alike(main, leader->mate->item);
}

/* Whether a free place, which lies in `direction` from the leader, serves it. */
static bool helps(const struct unrolled_place *place, const struct unrolled_place *leader,
                  int direction)
{
    const struct kernel *helper = kernel_in(place), *main = kernel_in(leader);
    if (serves_another(place, leader) && helper->family != FAMILY_FILL)
        return false;
    bool computes = kernel_is_landmark(main) && main->family != FAMILY_COMMUNICATION;
    if (helper->part == (direction == FORWARD ? PART_FINISHES : PART_PREPARES))
        return computes || kernels_share(helper, main, KEY_FAMILY);
    return computes && !is_exact(leader) && direction == BACK && helper->family == FAMILY_FILL;
}

/* A library may serve one call with several kernels. One that comes twice is two calls. */
static bool is_same_call(const struct unrolled_place *place, const struct unrolled_place *leader,
                         int direction)
{
    (void)direction;
    const struct item *item = place->item;
    return items_make_same_call(item, leader->item) && item->kernel != kernel_in(leader) &&
           !item->kernel->is_copy;
}

/* Some helpers, such as a change of layout, run before a convolution and after it alike. */
static bool helps_either_way(const struct unrolled_place *place,
                             const struct unrolled_place *leader, int direction)
{
    (void)direction;
    return kernel_in(place)->part != PART_WHOLE && kernel_in(place)->family == FAMILY_CONVOLUTION &&
           kernel_in(leader)->family == FAMILY_CONVOLUTION && !serves_another(place, leader);
}

/* An activation cannot vanish. If no name accounts for it, it is the epilogue of a new GEMM. */
static bool is_epilogue(const struct unrolled_place *place, const struct unrolled_place *leader,
                        int direction)
{
    enum family main = kernel_in(leader)->family;
    return direction == FORWARD && kernel_in(place)->family == FAMILY_ACTIVATION &&
           !is_exact(leader) && (main == FAMILY_GEMM || main == FAMILY_CONVOLUTION);
}

typedef bool belongs_test(const struct unrolled_place *place, const struct unrolled_place *leader,
                          int direction);

/* Grows each group at both ends, for as long as the next place is free and belongs to it. */
static void grow_groups(const struct fusion_walk *walk, belongs_test *belongs)
{
    for (int direction = FORWARD; direction >= BACK; direction -= 2) {
        for (size_t i = 0; i < walk->ring->length; i++) {
            struct unrolled_place *edge = &walk->ring->places[i];
            if (!edge->leader || edge->out_of_order)
                continue;
            for (struct unrolled_place *place = neighbour(walk, edge, direction);
                 !place->leader && belongs(place, edge->leader, direction);
                 place = neighbour(walk, place, direction))
                place->leader = edge->leader;
        }
    }
}

/* Attention that runs an operator at a time is a softmax between two GEMMs, with scaling, masks and
 * copies in between. */
static void gather_attention(const struct fusion_walk *walk, struct unrolled_place *softmax,
                             int direction)
{
    struct unrolled_place *gemm = neighbour(walk, softmax, direction);
    while (!gemm->leader && !kernel_is_landmark(kernel_in(gemm)))
        gemm = neighbour(walk, gemm, direction);
    if (gemm->leader || kernel_in(gemm)->family != FAMILY_GEMM)
        return;
    for (struct unrolled_place *place = softmax; place != gemm; place->leader = softmax)
        place = neighbour(walk, place, direction);
}

static enum fusion_sign sign_of(const struct fusion_walk *walk, const struct unrolled_place *leader,
                                const struct unrolled_place *place)
{
    const struct kernel *whole = kernel_in(leader->mate), *partner = kernel_in(leader);
    double whole_ns = leader->mate->item->typical_ns, piece_ns = place->item->typical_ns;
    if ((kernels_share(whole, partner, KEY_JOB) && !whole->is_nameless) || whole == partner ||
        (whole->is_nameless && kernel_is_landmark(partner)) ||
        (piece_ns > whole_ns &&
         place_misfit(walk->alignment, place, leader->mate) > HEAVIEST_PIECE_MISFIT))
        return FUSION_NONE;

    /* Where one norm pairs with another, a copy beside it is not part of the norm. */
    enum fusion_sign sign = affinity_fusion_sign(whole, kernel_in(place));
    bool is_answered = kernels_share(whole, partner, KEY_FAMILY) && !whole->is_fusion;
    return sign == FUSION_NAMED || !is_answered ? sign : FUSION_NONE;
}

/* Fills evidence[n] with the sum of the signs of the n free places next to `edge`. Returns the
 * greatest n for which all of them are held. */
static size_t weigh_pieces(const struct fusion_walk *walk, struct unrolled_place *edge,
                           int direction, int *evidence)
{
    size_t count = 0;
    evidence[0] = 0;
    for (struct unrolled_place *place = neighbour(walk, edge, direction);
         !place->leader && count < LONGEST_FUSION; place = neighbour(walk, place, direction)) {
        enum fusion_sign sign = sign_of(walk, edge->leader, place);
        if (sign == FUSION_NONE)
            break;
        evidence[count + 1] = evidence[count] + (int)sign;
        count++;
    }
    return count;
}

static void take_pieces(const struct fusion_walk *walk, struct unrolled_place *edge, int direction,
                        size_t count)
{
    for (struct unrolled_place *place = edge; count > 0; count--) {
        place = neighbour(walk, place, direction);
        place->leader = edge->leader;
    }
}

/* Divides the free places after `left` between its group and the next. A tie goes to the next, as a
 * copy or a cast more often prepares an input than tidies an output. */
static void divide_pieces(const struct fusion_walk *walk, struct unrolled_place *left)
{
    size_t free_count = 0;
    struct unrolled_place *right = neighbour(walk, left, FORWARD);
    for (; !right->leader; right = neighbour(walk, right, FORWARD))
        free_count++;

    int for_left[LONGEST_FUSION + 1], for_right[LONGEST_FUSION + 1];
    size_t left_most = weigh_pieces(walk, left, FORWARD, for_left);
    size_t right_most = weigh_pieces(walk, right, BACK, for_right), best = 0;
    for (size_t count = 1; count <= left_most; count++)
        if (for_left[count] + for_right[MIN(right_most, free_count - count)] >
            for_left[best] + for_right[MIN(right_most, free_count - best)])
            best = count;
    take_pieces(walk, left, FORWARD, best);
    take_pieces(walk, right, BACK, MIN(right_most, free_count - best));
}

static void gather_pieces(const struct fusion_walk *walk)
{
    struct unrolled_place *first = walk->ring->places, *end = first + walk->ring->length;
    for (struct unrolled_place *place = first; place < end; place++) {
        if (place->mate && !place->out_of_order && kernel_in(place)->family == FAMILY_SOFTMAX &&
            (kernel_in(place->mate)->family == FAMILY_ATTENTION ||
             affinity_is_attention(place->item, place->mate->item))) {
            gather_attention(walk, place, BACK);
            gather_attention(walk, place, FORWARD);
        }
    }
    for (struct unrolled_place *place = first; place < end; place++)
        if (place->leader && !place->out_of_order)
            divide_pieces(walk, place);
}

/* Whether the leader's mate names the place's family, and nothing in its group is of it. */
static bool is_missing_piece(const struct fusion_walk *walk, struct unrolled_place *leader,
                             const struct unrolled_place *place)
{
    const struct kernel *piece = kernel_in(place);
    for (int direction = FORWARD; direction >= BACK; direction -= 2)
        for (struct unrolled_place *member = leader, *last = NULL;
             member->leader == leader && last != leader;
             last = member = neighbour(walk, member, direction))
            if (kernel_in(member)->family == piece->family)
                return false;
    return sign_of(walk, leader, place) == FUSION_NAMED;
}

/* A compiler may put off a piece, as it does the SiLU that eager code runs between the gate and up
 * projections. Only a name is evidence for that. */
static void gather_postponed(const struct fusion_walk *walk)
{
    for (size_t i = 0; i < walk->ring->length; i++) {
        struct unrolled_place *place = &walk->ring->places[i], *later = place;
        for (int step = 0; step < FUSION_REACH && !place->leader; step++) {
            later = place_step(walk->ring, later, FORWARD);
            if (later->leader && !later->out_of_order &&
                is_missing_piece(walk, later->leader, place)) {
                place->leader = later->leader;
                place->out_of_order = true;
            }
        }
    }
}

static bool are_siblings(const struct kernel *a, const struct kernel *b)
{
    return kernel_is_landmark(a) && kernel_is_landmark(b) && a->family == b->family;
}

/* A call that the other side makes somewhere, or that keeps its shapes, was not merged. */
static bool is_unmerged(const struct unrolled_place *place, const struct unrolled_place *leader)
{
    const struct item *item = leader->item;
    return place->item->call != item->call &&
           (place->item->call_is_shared || items_make_same_call(item, leader->mate->item));
}

/* The time of the leader's group on its own side, as far as a sibling can be from it. */
static double group_ns(const struct unrolled *ring, struct unrolled_place *leader)
{
    double total_ns = leader->item->typical_ns;
    size_t reach = MIN(2 * FUSION_REACH, (ring->length - 1) / 2);
    for (int direction = FORWARD; direction >= BACK; direction -= 2) {
        struct unrolled_place *place = leader;
        for (size_t i = 0; i < reach; i++) {
            place = place_step(ring, place, direction);
            total_ns += place->leader == leader ? place->item->typical_ns : 0;
        }
    }
    return total_ns;
}

struct merge_choice {
    struct unrolled_place *leader;
    double gain; /* by how much the times fit better; above 0 if the place should join */
    bool is_adjacent;
};

/* The pair into which a free place may have been merged, looking one way. */
static struct merge_choice find_merger(const struct fusion_walk *walk,
                                       struct unrolled_place *free_place, int direction)
{
    struct merge_choice choice = {.is_adjacent = true};
    struct unrolled_place *place = free_place;
    for (int i = 0; i < FUSION_REACH && !choice.leader; i++) {
        place = place_step(walk->ring, place, direction);
        bool is_sibling = are_siblings(kernel_in(free_place), kernel_in(place));
        if (is_sibling && place->leader && !is_unmerged(free_place, place->leader) &&
            are_siblings(kernel_in(place), kernel_in(place->leader)))
            choice.leader = place->leader;
        else if (!is_sibling && kernel_is_landmark(kernel_in(place)))
            break;
        else if (!is_sibling && kernel_in(place)->part == PART_WHOLE)
            choice.is_adjacent = false;
    }
    if (!choice.leader)
        return choice;

    const struct alignment *alignment = walk->alignment;
    const struct unrolled_place *leader = choice.leader;
    double own_ns = group_ns(walk->ring, choice.leader);
    double other_ns = group_ns(&alignment->sides[other_side(walk->side)], choice.leader->mate);
    choice.gain = place_misfit_at(alignment, leader, own_ns, leader->mate, other_ns) -
                  place_misfit_at(alignment, leader, own_ns + free_place->item->typical_ns,
                                  leader->mate, other_ns);

    /* Small GEMMs take about as long merged as one of them did, so a new kernel beside it needs no
     * proof by its time. An unchanged one does. */
    bool is_likely = choice.is_adjacent && !is_exact(choice.leader);
    choice.gain += is_likely ? MERGED_ADJACENT : -MERGED_ELSEWHERE;
    return choice;
}

/* The families that have a kernel with no partner. */
static uint32_t free_families(const struct unrolled *ring)
{
    uint32_t families = 0;
    for (const struct unrolled_place *place = ring->places; place < ring->places + ring->length;
         place++)
        if (!place->leader && kernel_in(place)->part == PART_WHOLE)
            families |= FAMILY_BIT(kernel_in(place)->family);
    return families;
}

static void gather_siblings(const struct fusion_walk *walk, uint32_t reordered)
{
    /* There and back, so that a long row of them reaches its pair from either end. */
    size_t length = walk->ring->length;
    for (size_t i = 0; i < 2 * length; i++) {
        struct unrolled_place *place = &walk->ring->places[i < length ? i : 2 * length - 1 - i];
        if (place->leader || reordered & FAMILY_BIT(kernel_in(place)->family))
            continue;
        struct merge_choice before = find_merger(walk, place, BACK),
                            after = find_merger(walk, place, FORWARD);
        struct merge_choice best = before.gain >= after.gain ? before : after;
        if (best.gain > 0) {
            place->leader = best.leader;
            place->out_of_order = !best.is_adjacent;
        }
    }
}

static bool is_mere_piece(const struct kernel *piece, const struct kernel *whole)
{
    enum fusion_sign sign = affinity_fusion_sign(whole, piece);
    return piece->is_primitive && !whole->is_fusion && piece->family != whole->family &&
           (sign == FUSION_IMPLIED || sign == FUSION_POSSIBLE);
}

/* A norm was paired with a multiplication as the first of its pieces. If it found no second, that
 * was a coincidence. */
static void release_lone_pieces(const struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    bool *has_followers = NEW(bool, base->length);
    for (const struct unrolled *ring = base; ring < base + SIDES; ring++)
        for (struct unrolled_place *place = ring->places; place < ring->places + ring->length;
             place++)
            if (place->leader && !place->mate)
                has_followers[(ring == base ? place->leader : place->leader->mate) - base->places] =
                    true;
    for (size_t i = 0; i < base->length; i++) {
        struct unrolled_place *place = &base->places[i];
        if (place->mate && !has_followers[i] &&
            (is_mere_piece(kernel_in(place), kernel_in(place->mate)) ||
             is_mere_piece(kernel_in(place->mate), kernel_in(place))))
            place_release(place);
    }
    free(has_followers);
}

/* Two GEMMs and their two reductions are judged as one job, unless the reduction is the same kernel
 * and nothing shows that work has moved between them. */
static void release_helpers(const struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    for (struct unrolled_place *place = base->places; place < base->places + base->length;
         place++) {
        if (!place->mate || kernel_in(place)->part == PART_WHOLE)
            continue;
        int direction = kernel_in(place)->part == PART_FINISHES ? FORWARD : BACK;
        struct unrolled_place *main = place_step(base, place, -direction);
        bool is_unchanged =
            main->mate && is_exact(place) &&
            (is_exact(main) || place_misfit(alignment, place, place->mate) < MOVED_MISFIT);
        if (main->mate && kernel_in(main)->part == PART_WHOLE && helps(place, main, direction) &&
            !is_unchanged && place->mate - main->mate == direction &&
            helps(place->mate, main->mate, direction))
            place_release(place);
    }
}

struct place_gap { /* one side's places between two sure pairs, less the helpers of those */
    struct unrolled_place *places[LONGEST_FUSION], *longest;
    size_t count, mated;
    bool has_nameless;
};

static bool is_sure(const struct unrolled_place *place)
{
    return place->mate && !place->out_of_order &&
           (!affinity_is_guess(place->item, place->mate->item) ||
            affinity_is_attention(place->item, place->mate->item) ||
            kernel_is_landmark(kernel_in(place)) || kernel_is_landmark(kernel_in(place->mate)));
}

/* The gap after a sure pair. It is empty if it is too long, or holds a landmark. */
static struct place_gap gap_after(const struct unrolled *ring, struct unrolled_place *sure)
{
    struct place_gap gap = {0};
    for (struct unrolled_place *place = place_step(ring, sure, FORWARD); !is_sure(place);
         place = place_step(ring, place, FORWARD)) {
        if (place->out_of_order || kernel_in(place)->is_copy ||
            (place->leader && is_sure(place->leader)))
            continue;
        if (gap.count == LONGEST_FUSION || kernel_is_landmark(kernel_in(place)) ||
            (place->leader && !place->mate))
            return (struct place_gap){0};
        gap.places[gap.count++] = place;
        gap.mated += place->mate != NULL;
        gap.has_nameless |= kernel_in(place)->is_nameless;
        if (!gap.longest || place->item->typical_ns > gap.longest->item->typical_ns)
            gap.longest = place;
    }
    return gap;
}

/* Nothing says which of a dozen operators went into which of three kernels called "triton_". But
 * together they do the work between the same two neighbours, so they are one group. */
static void gather_nameless(const struct alignment *alignment)
{
    const struct unrolled *sides = alignment->sides;
    for (size_t i = 0; i < sides[SIDE_BASE].length; i++) {
        struct unrolled_place *sure = &sides[SIDE_BASE].places[i];
        if (!is_sure(sure) || is_sure(place_step(&sides[SIDE_BASE], sure, FORWARD)))
            continue;
        struct place_gap gaps[SIDES] = {gap_after(&sides[SIDE_BASE], sure),
                                        gap_after(&sides[SIDE_NEW], sure->mate)};
        const struct place_gap *base = &gaps[SIDE_BASE], *fresh = &gaps[SIDE_NEW];
        if (!base->count || !fresh->count || !(base->has_nameless || fresh->has_nameless) ||
            (base->mated == base->count && fresh->mated == fresh->count))
            continue;
        for (size_t at = 0; at < base->count; at++)
            place_release(base->places[at]);
        for (size_t at = 0; at < fresh->count; at++)
            place_release(fresh->places[at]);
        places_mate(base->longest, fresh->longest);
        for (const struct place_gap *gap = gaps; gap < gaps + SIDES; gap++)
            for (size_t at = 0; at < gap->count; at++)
                gap->places[at]->leader = gap->longest;
    }
}

void align_helpers(struct alignment *alignment)
{
    release_helpers(alignment);
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        struct fusion_walk walk = {alignment, &alignment->sides[side], side};
        grow_groups(&walk, is_same_call);
        grow_groups(&walk, helps);
    }
}

void align_fusions(struct alignment *alignment)
{
    const struct unrolled *sides = alignment->sides;
    const struct fusion_walk walks[SIDES] = {{alignment, &sides[SIDE_BASE], SIDE_BASE},
                                             {alignment, &sides[SIDE_NEW], SIDE_NEW}};
    align_helpers(alignment);
    gather_nameless(alignment);
    for (const struct fusion_walk *walk = walks; walk < walks + SIDES; walk++)
        gather_pieces(walk);
    /* Where both sides have GEMMs left over, those changed places, and were not merged. */
    uint32_t reordered = free_families(&sides[SIDE_BASE]) & free_families(&sides[SIDE_NEW]);
    for (const struct fusion_walk *walk = walks; walk < walks + SIDES; walk++) {
        gather_siblings(walk, reordered);

        /* With the siblings out of the way, more places lie next to their groups. */
        grow_groups(walk, helps);
        grow_groups(walk, helps_either_way);
        gather_pieces(walk);
        gather_postponed(walk);
        if (!(reordered & FAMILY_BIT(FAMILY_ACTIVATION)))
            grow_groups(walk, is_epilogue);
    }
    release_lone_pieces(alignment);
}
