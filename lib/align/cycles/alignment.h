/* Two rings of places, and which of them go together. Private to lib/align.
 *
 * Places pair one to one, and are then each other's mate. Where several kernels do the job of one,
 * as before a fusion, one of them has the mate and is the leader of the others. An alignment
 * changes no item until it is accepted. */
#ifndef UPLIFTER_ALIGN_CYCLES_ALIGNMENT_H
#define UPLIFTER_ALIGN_CYCLES_ALIGNMENT_H

#include "align/comparison.h"
#include "align/speed.h"

/* A cycle may be written out several times. This is one of its places, in one of those copies. */
struct unrolled_place {
    struct item *item;
    struct unrolled_place *mate;   /* on the other side, or NULL */
    struct unrolled_place *leader; /* itself if it has a mate; NULL if the place is still free */
    bool out_of_order;             /* its neighbours are not those of its leader or mate */
};

struct unrolled { /* a ring: the last place is followed by the first */
    struct unrolled_place *places;
    size_t length;
    size_t period; /* the places are length / period repetitions of the same items */
};

struct alignment {
    struct unrolled sides[SIDES]; /* neither is empty */
    struct speed speed;
};

void alignment_free(struct alignment *alignment);

/* Gives mates to the places that pair in order. */
void alignment_pair_in_order(struct alignment *alignment);

/* From 0 to about 1: how good a pair a place and its mate are. */
double alignment_quality(const struct alignment *alignment, const struct unrolled_place *leader);

/* From 0 to about 1: how much of one side, by time and by places, found how good a partner. */
double alignment_cover(const struct alignment *alignment, enum side side);

/* Makes groups of the items. If `is_whole`, those without a partner are shown in this pair too. */
void alignment_accept(const struct alignment *alignment, bool is_whole);

/* speed_misfit for these times, which are of the places' groups or of parts of them. */
double place_misfit_at(const struct alignment *alignment, const struct unrolled_place *one,
                       double one_ns, const struct unrolled_place *other, double other_ns);

static inline double place_misfit(const struct alignment *alignment,
                                  const struct unrolled_place *one,
                                  const struct unrolled_place *other)
{
    return place_misfit_at(alignment, one, one->item->typical_ns, other, other->item->typical_ns);
}

enum { BACK = -1, FORWARD = 1 }; /* directions */

static inline struct unrolled_place *place_step(const struct unrolled *ring,
                                                struct unrolled_place *place, int direction)
{
    size_t at = (size_t)(place - ring->places) + (direction > 0 ? 1 : ring->length - 1);
    return &ring->places[at < ring->length ? at : at - ring->length];
}

static inline void places_mate(struct unrolled_place *one, struct unrolled_place *other)
{
    one->mate = other;
    other->mate = one;
    one->leader = one;
    other->leader = other;
}

/* Takes a place, and its mate, out of their group. */
static inline void place_release(struct unrolled_place *place)
{
    if (place->mate)
        *place->mate = (struct unrolled_place){.item = place->mate->item};
    *place = (struct unrolled_place){.item = place->item};
}

#endif
