/* Groups: one kernel on one side that does the work of several on the other.
 *
 * Alignment gave the one kernel a single mate, and left the others free beside it. A free slot
 * joins a neighbouring pair, in this order, if it is
 *
 *   - another kernel of the same call, or a helper of its neighbour, as a split-K reduction is of
 * its GEMM;
 *   - in a gap with kernels whose names say nothing;
 *   - a piece that the neighbour's mate holds, as a fused norm holds a mean; a run of free slots
 *     between two such pairs is parted where the evidence is strongest;
 *   - a sibling that was merged, as the K projection is into a QKV projection;
 *   - a piece that a kernel a little later names;
 *   - an activation after a GEMM that changed.
 *
 * Anything else stays alone, and is reported as new or removed. */
#include "align/cycles/fusion.h"

#include "align/affinity.h"
#include "align/tuning.h"

struct walk {
    const struct alignment *alignment;
    const struct unrolled *ring;
    enum side side;
};

static const struct kernel *kernel_in(const struct slot *slot)
{
    return slot->item->kernel;
}

static bool is_exact(const struct slot *anchor)
{
    return kernels_are_same(kernel_in(anchor), kernel_in(anchor->mate));
}

/* The next slot that is in order; the same one if there is no other. */
static struct slot *neighbour(const struct walk *walk, struct slot *slot, int direction)
{
    struct slot *next = slot_step(walk->ring, slot, direction);
    while (next != slot && next->out_of_order)
        next = slot_step(walk->ring, next, direction);
    return next;
}

/* A helper serves something else if its call is another; or if its neighbour is quite unchanged,
 * and the other side runs the helper too. */
static bool serves_another(const struct slot *slot, const struct slot *anchor)
{
    const struct item *helper = slot->item, *main = anchor->item;
    if (helper->tensors && main->tensors)
        return helper->call != main->call;
    return helper->has_like_name && items_look_alike(main, anchor->mate->item);
}

/* Whether a free slot, which lies in `direction` from the anchor, serves it. */
static bool helps(const struct slot *slot, const struct slot *anchor, int direction)
{
    const struct kernel *helper = kernel_in(slot), *main = kernel_in(anchor);
    if (serves_another(slot, anchor) && helper->work != WORK_FILL)
        return false;
    bool computes = kernel_is_landmark(main) && main->work != WORK_COMMUNICATION;
    if (helper->part == (direction == ON ? PART_FINISHES : PART_PREPARES))
        return computes || kernels_share(helper, main, KEY_FAMILY);
    return computes && !is_exact(anchor) && direction == BACK && helper->work == WORK_FILL;
}

/* A library may serve one call with several kernels. One that comes twice is two calls. */
static bool is_same_call(const struct slot *slot, const struct slot *anchor, int direction)
{
    (void)direction;
    const struct item *item = slot->item;
    return items_make_same_call(item, anchor->item) && item->kernel != kernel_in(anchor) &&
           !item->kernel->is_copy;
}

/* Some helpers, such as a change of layout, run before a convolution and after it alike. */
static bool helps_either_way(const struct slot *slot, const struct slot *anchor, int direction)
{
    (void)direction;
    return kernel_in(slot)->part != PART_WHOLE && kernel_in(slot)->work == WORK_CONVOLUTION &&
           kernel_in(anchor)->work == WORK_CONVOLUTION && !serves_another(slot, anchor);
}

/* An activation cannot vanish. If no name accounts for it, it is the epilogue of a new GEMM. */
static bool is_epilogue(const struct slot *slot, const struct slot *anchor, int direction)
{
    enum work main = kernel_in(anchor)->work;
    return direction == ON && kernel_in(slot)->work == WORK_ACTIVATION && !is_exact(anchor) &&
           (main == WORK_GEMM || main == WORK_CONVOLUTION);
}

typedef bool belongs_test(const struct slot *slot, const struct slot *anchor, int direction);

/* Grows each group at both ends, for as long as the next slot is free and belongs to it. */
static void grow_groups(const struct walk *walk, belongs_test *belongs)
{
    for (int direction = ON; direction >= BACK; direction -= 2) {
        for (size_t i = 0; i < walk->ring->length; i++) {
            struct slot *edge = &walk->ring->slots[i];
            if (!edge->anchor || edge->out_of_order)
                continue;
            for (struct slot *slot = neighbour(walk, edge, direction);
                 !slot->anchor && belongs(slot, edge->anchor, direction);
                 slot = neighbour(walk, slot, direction))
                slot->anchor = edge->anchor;
        }
    }
}

/* Attention that runs an operator at a time is a softmax between two GEMMs, with scaling, masks and
 * copies in between. */
static void gather_attention(const struct walk *walk, struct slot *softmax, int direction)
{
    struct slot *gemm = neighbour(walk, softmax, direction);
    while (!gemm->anchor && !kernel_is_landmark(kernel_in(gemm)))
        gemm = neighbour(walk, gemm, direction);
    if (gemm->anchor || kernel_in(gemm)->work != WORK_GEMM)
        return;
    for (struct slot *slot = softmax; slot != gemm; slot->anchor = softmax)
        slot = neighbour(walk, slot, direction);
}

static enum hold hold_of(const struct walk *walk, const struct slot *anchor,
                         const struct slot *slot)
{
    const struct kernel *whole = kernel_in(anchor->mate), *partner = kernel_in(anchor);
    double whole_ns = anchor->mate->item->typical_ns, piece_ns = slot->item->typical_ns;
    if ((kernels_share(whole, partner, KEY_JOB) && !whole->is_nameless) || whole == partner ||
        (whole->is_nameless && kernel_is_landmark(partner)) ||
        (piece_ns > whole_ns &&
         slot_misfit(walk->alignment, slot, anchor->mate) > HEAVIEST_PIECE_MISFIT))
        return HOLD_NONE;

    /* Where one norm answers another, a copy beside it is not part of the norm. */
    enum hold hold = affinity_hold(whole, kernel_in(slot));
    bool is_answered = kernels_share(whole, partner, KEY_FAMILY) && !whole->is_fusion;
    return hold == HOLD_NAMED || !is_answered ? hold : HOLD_NONE;
}

/* Fills evidence[n] with the sum of the holds on the n free slots next to `edge`. Returns the
 * greatest n for which all of them are held. */
static size_t weigh_pieces(const struct walk *walk, struct slot *edge, int direction, int *evidence)
{
    size_t count = 0;
    evidence[0] = 0;
    for (struct slot *slot = neighbour(walk, edge, direction);
         !slot->anchor && count < LONGEST_FUSION; slot = neighbour(walk, slot, direction)) {
        enum hold hold = hold_of(walk, edge->anchor, slot);
        if (hold == HOLD_NONE)
            break;
        evidence[count + 1] = evidence[count] + (int)hold;
        count++;
    }
    return count;
}

static void take_pieces(const struct walk *walk, struct slot *edge, int direction, size_t count)
{
    for (struct slot *slot = edge; count > 0; count--) {
        slot = neighbour(walk, slot, direction);
        slot->anchor = edge->anchor;
    }
}

/* Parts the free slots after `left` between its group and the next. A tie goes to the next, as a
 * copy or a cast more often prepares an input than tidies an output. */
static void part_pieces(const struct walk *walk, struct slot *left)
{
    size_t free_count = 0;
    struct slot *right = neighbour(walk, left, ON);
    for (; !right->anchor; right = neighbour(walk, right, ON))
        free_count++;

    int for_left[LONGEST_FUSION + 1], for_right[LONGEST_FUSION + 1];
    size_t left_most = weigh_pieces(walk, left, ON, for_left);
    size_t right_most = weigh_pieces(walk, right, BACK, for_right), best = 0;
    for (size_t count = 1; count <= left_most; count++)
        if (for_left[count] + for_right[MIN(right_most, free_count - count)] >
            for_left[best] + for_right[MIN(right_most, free_count - best)])
            best = count;
    take_pieces(walk, left, ON, best);
    take_pieces(walk, right, BACK, MIN(right_most, free_count - best));
}

static void gather_pieces(const struct walk *walk)
{
    struct slot *first = walk->ring->slots, *end = first + walk->ring->length;
    for (struct slot *slot = first; slot < end; slot++) {
        if (slot->mate && !slot->out_of_order && kernel_in(slot)->work == WORK_SOFTMAX &&
            (kernel_in(slot->mate)->work == WORK_ATTENTION ||
             affinity_is_attention(slot->item, slot->mate->item))) {
            gather_attention(walk, slot, BACK);
            gather_attention(walk, slot, ON);
        }
    }
    for (struct slot *slot = first; slot < end; slot++)
        if (slot->anchor && !slot->out_of_order)
            part_pieces(walk, slot);
}

/* Whether the anchor's mate names the slot's family, and nothing in its group answers for that. */
static bool is_missed(const struct walk *walk, struct slot *anchor, const struct slot *slot)
{
    const struct kernel *piece = kernel_in(slot);
    for (int direction = ON; direction >= BACK; direction -= 2)
        for (struct slot *member = anchor, *last = NULL; member->anchor == anchor && last != anchor;
             last = member = neighbour(walk, member, direction))
            if (kernel_in(member)->work == piece->work)
                return false;
    return hold_of(walk, anchor, slot) == HOLD_NAMED;
}

/* A compiler may put off a piece, as it does the SiLU that eager code runs between the gate and up
 * projections. Only a name can vouch for that. */
static void gather_postponed(const struct walk *walk)
{
    for (size_t i = 0; i < walk->ring->length; i++) {
        struct slot *slot = &walk->ring->slots[i], *later = slot;
        for (int step = 0; step < REACH && !slot->anchor; step++) {
            later = slot_step(walk->ring, later, ON);
            if (later->anchor && !later->out_of_order && is_missed(walk, later->anchor, slot)) {
                slot->anchor = later->anchor;
                slot->out_of_order = true;
            }
        }
    }
}

static bool are_siblings(const struct kernel *a, const struct kernel *b)
{
    return kernel_is_landmark(a) && kernel_is_landmark(b) && a->work == b->work;
}

/* A call that the other side makes somewhere, or that keeps its shapes, was not merged. */
static bool is_unmerged(const struct slot *slot, const struct slot *anchor)
{
    const struct item *item = anchor->item;
    return slot->item->call != item->call &&
           (slot->item->has_like_call || items_make_same_call(item, anchor->mate->item));
}

/* The time of the anchor's group on its own side, as far as a sibling can be from it. */
static double group_ns(const struct unrolled *ring, struct slot *anchor)
{
    double total_ns = anchor->item->typical_ns;
    size_t reach = MIN(2 * REACH, (ring->length - 1) / 2);
    for (int direction = ON; direction >= BACK; direction -= 2) {
        struct slot *slot = anchor;
        for (size_t i = 0; i < reach; i++) {
            slot = slot_step(ring, slot, direction);
            total_ns += slot->anchor == anchor ? slot->item->typical_ns : 0;
        }
    }
    return total_ns;
}

struct merger {
    struct slot *anchor;
    double gain; /* by how much the times fit better; above 0 if the slot should join */
    bool is_adjacent;
};

/* The pair into which a free slot may have been merged, looking one way. */
static struct merger find_merger(const struct walk *walk, struct slot *free_slot, int direction)
{
    struct merger merger = {.is_adjacent = true};
    struct slot *slot = free_slot;
    for (int i = 0; i < REACH && !merger.anchor; i++) {
        slot = slot_step(walk->ring, slot, direction);
        bool is_sibling = are_siblings(kernel_in(free_slot), kernel_in(slot));
        if (is_sibling && slot->anchor && !is_unmerged(free_slot, slot->anchor) &&
            are_siblings(kernel_in(slot), kernel_in(slot->anchor)))
            merger.anchor = slot->anchor;
        else if (!is_sibling && kernel_is_landmark(kernel_in(slot)))
            break;
        else if (!is_sibling && kernel_in(slot)->part == PART_WHOLE)
            merger.is_adjacent = false;
    }
    if (!merger.anchor)
        return merger;

    const struct alignment *alignment = walk->alignment;
    const struct slot *anchor = merger.anchor;
    double own_ns = group_ns(walk->ring, merger.anchor);
    double other_ns = group_ns(&alignment->sides[other_side(walk->side)], merger.anchor->mate);
    merger.gain = slot_misfit_at(alignment, anchor, own_ns, anchor->mate, other_ns) -
                  slot_misfit_at(alignment, anchor, own_ns + free_slot->item->typical_ns,
                                 anchor->mate, other_ns);

    /* Small GEMMs take about as long merged as one of them did, so a new kernel next door needs no
     * proof by its time. An unchanged one does. */
    bool is_likely = merger.is_adjacent && !is_exact(merger.anchor);
    merger.gain += is_likely ? MERGED_NEXT_DOOR : -MERGED_ELSEWHERE;
    return merger;
}

/* The families that have a kernel with no partner. */
static uint32_t free_families(const struct unrolled *ring)
{
    uint32_t families = 0;
    for (const struct slot *slot = ring->slots; slot < ring->slots + ring->length; slot++)
        if (!slot->anchor && kernel_in(slot)->part == PART_WHOLE)
            families |= WORK_BIT(kernel_in(slot)->work);
    return families;
}

static void gather_siblings(const struct walk *walk, uint32_t reordered)
{
    /* There and back, so that a long row of them reaches its pair from either end. */
    size_t length = walk->ring->length;
    for (size_t i = 0; i < 2 * length; i++) {
        struct slot *slot = &walk->ring->slots[i < length ? i : 2 * length - 1 - i];
        if (slot->anchor || reordered & WORK_BIT(kernel_in(slot)->work))
            continue;
        struct merger before = find_merger(walk, slot, BACK), after = find_merger(walk, slot, ON);
        struct merger best = before.gain >= after.gain ? before : after;
        if (best.gain > 0) {
            slot->anchor = best.anchor;
            slot->out_of_order = !best.is_adjacent;
        }
    }
}

static bool is_mere_piece(const struct kernel *piece, const struct kernel *whole)
{
    enum hold hold = affinity_hold(whole, piece);
    return piece->is_primitive && !whole->is_fusion && piece->work != whole->work &&
           (hold == HOLD_IMPLIED || hold == HOLD_POSSIBLE);
}

/* A norm was paired with a multiplication as the first of its pieces. If it found no second, that
 * was a coincidence. */
static void release_lone_pieces(const struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    bool *has_company = NEW(bool, base->length);
    for (const struct unrolled *ring = base; ring < base + SIDES; ring++)
        for (struct slot *slot = ring->slots; slot < ring->slots + ring->length; slot++)
            if (slot->anchor && !slot->mate)
                has_company[(ring == base ? slot->anchor : slot->anchor->mate) - base->slots] =
                    true;
    for (size_t i = 0; i < base->length; i++) {
        struct slot *slot = &base->slots[i];
        if (slot->mate && !has_company[i] &&
            (is_mere_piece(kernel_in(slot), kernel_in(slot->mate)) ||
             is_mere_piece(kernel_in(slot->mate), kernel_in(slot))))
            slot_release(slot);
    }
    free(has_company);
}

/* Two GEMMs and their two reductions are judged as one job, unless the reduction is the same kernel
 * and nothing shows that work has moved between them. */
static void release_helpers(const struct alignment *alignment)
{
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    for (struct slot *slot = base->slots; slot < base->slots + base->length; slot++) {
        if (!slot->mate || kernel_in(slot)->part == PART_WHOLE)
            continue;
        int direction = kernel_in(slot)->part == PART_FINISHES ? ON : BACK;
        struct slot *main = slot_step(base, slot, -direction);
        bool is_unchanged =
            main->mate && is_exact(slot) &&
            (is_exact(main) || slot_misfit(alignment, slot, slot->mate) < MOVED_MISFIT);
        if (main->mate && kernel_in(main)->part == PART_WHOLE && helps(slot, main, direction) &&
            !is_unchanged && slot->mate - main->mate == direction &&
            helps(slot->mate, main->mate, direction))
            slot_release(slot);
    }
}

struct gap { /* one side's slots between two sure pairs, less the helpers of those */
    struct slot *slots[LONGEST_FUSION], *longest;
    size_t count, mated;
    bool has_nameless;
};

static bool is_sure(const struct slot *slot)
{
    return slot->mate && !slot->out_of_order &&
           (!affinity_is_guess(slot->item, slot->mate->item) ||
            affinity_is_attention(slot->item, slot->mate->item) ||
            kernel_is_landmark(kernel_in(slot)) || kernel_is_landmark(kernel_in(slot->mate)));
}

/* The gap after a sure pair. It is empty if it is too long, or holds a landmark. */
static struct gap gap_after(const struct unrolled *ring, struct slot *sure)
{
    struct gap gap = {0};
    for (struct slot *slot = slot_step(ring, sure, ON); !is_sure(slot);
         slot = slot_step(ring, slot, ON)) {
        if (slot->out_of_order || kernel_in(slot)->is_copy ||
            (slot->anchor && is_sure(slot->anchor)))
            continue;
        if (gap.count == LONGEST_FUSION || kernel_is_landmark(kernel_in(slot)) ||
            (slot->anchor && !slot->mate))
            return (struct gap){0};
        gap.slots[gap.count++] = slot;
        gap.mated += slot->mate != NULL;
        gap.has_nameless |= kernel_in(slot)->is_nameless;
        if (!gap.longest || slot->item->typical_ns > gap.longest->item->typical_ns)
            gap.longest = slot;
    }
    return gap;
}

/* Nothing says which of a dozen operators went into which of three kernels called "triton_". But
 * together they do the work between the same two neighbours, so they are one group. */
static void gather_nameless(const struct alignment *alignment)
{
    const struct unrolled *sides = alignment->sides;
    for (size_t i = 0; i < sides[SIDE_BASE].length; i++) {
        struct slot *sure = &sides[SIDE_BASE].slots[i];
        if (!is_sure(sure) || is_sure(slot_step(&sides[SIDE_BASE], sure, ON)))
            continue;
        struct gap gaps[SIDES] = {gap_after(&sides[SIDE_BASE], sure),
                                  gap_after(&sides[SIDE_NEW], sure->mate)};
        const struct gap *base = &gaps[SIDE_BASE], *fresh = &gaps[SIDE_NEW];
        if (!base->count || !fresh->count || !(base->has_nameless || fresh->has_nameless) ||
            (base->mated == base->count && fresh->mated == fresh->count))
            continue;
        for (size_t at = 0; at < base->count; at++)
            slot_release(base->slots[at]);
        for (size_t at = 0; at < fresh->count; at++)
            slot_release(fresh->slots[at]);
        slots_mate(base->longest, fresh->longest);
        for (const struct gap *gap = gaps; gap < gaps + SIDES; gap++)
            for (size_t at = 0; at < gap->count; at++)
                gap->slots[at]->anchor = gap->longest;
    }
}

void align_helpers(struct alignment *alignment)
{
    release_helpers(alignment);
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        struct walk walk = {alignment, &alignment->sides[side], side};
        grow_groups(&walk, is_same_call);
        grow_groups(&walk, helps);
    }
}

void align_fusions(struct alignment *alignment)
{
    const struct unrolled *sides = alignment->sides;
    const struct walk walks[SIDES] = {{alignment, &sides[SIDE_BASE], SIDE_BASE},
                                      {alignment, &sides[SIDE_NEW], SIDE_NEW}};
    align_helpers(alignment);
    gather_nameless(alignment);
    for (const struct walk *walk = walks; walk < walks + SIDES; walk++)
        gather_pieces(walk);
    /* Where both sides have GEMMs left over, those changed places, and were not merged. */
    uint32_t reordered = free_families(&sides[SIDE_BASE]) & free_families(&sides[SIDE_NEW]);
    for (const struct walk *walk = walks; walk < walks + SIDES; walk++) {
        gather_siblings(walk, reordered);

        /* With the siblings out of the way, more slots lie next to their groups. */
        grow_groups(walk, helps);
        grow_groups(walk, helps_either_way);
        gather_pieces(walk);
        gather_postponed(walk);
        if (!(reordered & WORK_BIT(WORK_ACTIVATION)))
            grow_groups(walk, is_epilogue);
    }
    release_lone_pieces(alignment);
}
