/* Two sequences of places, and which of them go together. Private to lib/align.
 *
 * An alignment changes no item until it is accepted. */
#ifndef UPLIFTER_ALIGN_CYCLES_ALIGNMENT_H
#define UPLIFTER_ALIGN_CYCLES_ALIGNMENT_H

#include "align/model.h"
#include "align/speed.h"

struct slot { /* a place, in one repetition */
    struct item *item;
    struct slot *mate;   /* on the other side, or NULL */
    struct slot *anchor; /* on this side: the slot with a mate whose job it shares; or NULL */
    bool out_of_order;   /* its neighbours are not those of its anchor or mate */
};

struct unrolled { /* a ring: the last slot is followed by the first */
    struct slot *slots;
    size_t length;
    size_t period; /* the slots are length / period repetitions of the same items */
};

struct alignment {
    struct unrolled sides[SIDES]; /* neither is empty */
    struct speed speed;
};

void alignment_free(struct alignment *alignment);

/* Gives mates to the slots that pair in order. */
void alignment_pair_in_order(struct alignment *alignment);

/* From 0 to about 1: how good a pair a slot and its mate are. */
double alignment_quality(const struct alignment *alignment, const struct slot *anchor);

/* From 0 to about 1: how much of one side, by time and by places, found how good a partner. */
double alignment_cover(const struct alignment *alignment, enum side side);

/* Makes groups of the items. If `is_whole`, those without a partner are shown in this pair too. */
void alignment_accept(const struct alignment *alignment, bool is_whole);

/* speed_misfit for these times, which are of the slots' groups or of parts of them. */
double slot_misfit_at(const struct alignment *alignment, const struct slot *one, double one_ns,
                      const struct slot *other, double other_ns);

static inline double slot_misfit(const struct alignment *alignment, const struct slot *one,
                                 const struct slot *other)
{
    return slot_misfit_at(alignment, one, one->item->typical_ns, other, other->item->typical_ns);
}

enum { BACK = -1, ON = 1 }; /* directions */

static inline struct slot *slot_step(const struct unrolled *ring, struct slot *slot, int direction)
{
    size_t at = (size_t)(slot - ring->slots) + (direction > 0 ? 1 : ring->length - 1);
    return &ring->slots[at < ring->length ? at : at - ring->length];
}

static inline void slots_mate(struct slot *one, struct slot *other)
{
    one->mate = other;
    other->mate = one;
    one->anchor = one;
    other->anchor = other;
}

/* Takes a slot, and its mate, out of their group. */
static inline void slot_release(struct slot *slot)
{
    if (slot->mate)
        *slot->mate = (struct slot){.item = slot->mate->item};
    *slot = (struct slot){.item = slot->item};
}

#endif
