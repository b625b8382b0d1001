/* The state of one round of the search, which search.c, claim.c and stragglers.c share. */
#ifndef UPLIFTER_CYCLE_DETECT_ROUND_H
#define UPLIFTER_CYCLE_DETECT_ROUND_H

#include "cycle/detect/extent.h"
#include "cycle/detect/judge.h"
#include "cycle/detect/search.h"
#include "cycle/detect/seed.h"

struct fray { /* an end of a run that stays open to other patterns until the round is over */
    uint32_t run;
    struct extent extent;
    size_t first_saved; /* its positions, in the round's `saved` */
};

struct round {
    struct catalog *catalog;
    const struct rules *rules;
    struct sequence sequence;
    struct judge judge;
    struct ground ground;
    uint32_t *open;  /* the ground's items: the sequence, with walls where runs were accepted */
    uint32_t *tried; /* for each item, the period of the last seed that was followed over it */
    uint64_t work_limit;
    struct draft draft;
    struct layout layout; /* positions count from the catalog's first symbol until it is over */
    ARRAY(struct fray) frays;
    ARRAY(uint32_t) saved;
};

static inline void round_fill(uint32_t *items, struct extent extent, uint32_t value)
{
    for (uint32_t i = extent.from; i < extent.to; i++)
        items[i] = value;
}

/* search.c */

/* A round of its own, in a sequence that may be one repetition of an enclosing pattern. */
struct layout round_search(struct catalog *catalog, const struct rules *rules,
                           struct sequence sequence, enum setting setting);

/* Whether so much was compared that no more should be tried. It keeps hostile input linear. */
bool round_is_exhausted(const struct round *round);

/* Grants the work of one more pass over the sequence. */
void round_renew_work(struct round *round);

/* claim.c */

/* Adds the walk to the layout. `spot` is where the catalog has the pattern's first symbol. */
void claim_walk(struct round *round, struct spot spot, struct symbols pattern,
                const struct walk *walk);

/* Adds the accepted draft or, if its pattern has inner runs, those. */
void claim_draft(struct round *round);

/* Gives the runs those of their ends that no other has taken. */
void claim_frays(struct round *round);

/* stragglers.c */

enum admission { ADMIT_THIS_ROUNDS, ADMIT_SCATTERED, ADMIT_ANY }; /* which patterns */

/* Claims runs too short to be accepted by themselves. */
void stragglers_admit(struct round *round, enum admission admission);

/* Claims the stretch that recurs most, however far apart, if it explains more than `rival` items.
 */
void stragglers_gather(struct round *round, struct seeds seeds, int64_t rival);

/* Claims the trace's own steps if they hold the same kernels, in whatever order. */
void stragglers_match_steps(struct round *round);

#endif
