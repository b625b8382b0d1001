/* Which of many rings are worth aligning with a given one. */
#ifndef UPLIFTER_ALIGN_RING_SHORTLIST_H
#define UPLIFTER_ALIGN_RING_SHORTLIST_H

#include "align/ring/ring.h"

enum { SHORTLIST_LENGTH = 4 };

struct shortlist;

/* Keeps no argument. An empty ring is never found. The caller frees the result. */
struct shortlist *shortlist_new(const struct ring *rings, size_t count);

/* Fills `found` with rings that share a name with this one, the likeliest first, and returns how
 * many. `taken` says which to pass over, or is NULL. */
size_t shortlist_find(struct shortlist *list, struct ring ring, const bool *taken,
                      uint32_t found[SHORTLIST_LENGTH]);

/* Accepts NULL. */
void shortlist_free(struct shortlist *list);

#endif
