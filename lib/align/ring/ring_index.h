/* Finds among many rings the few that are worth aligning with a given one. */
#ifndef UPLIFTER_ALIGN_RING_RING_INDEX_H
#define UPLIFTER_ALIGN_RING_RING_INDEX_H

#include "align/ring/ring.h"

enum { RING_INDEX_MOST_FOUND = 4 };

struct ring_index;

/* Keeps no argument. An empty ring is never found. The caller frees the result. */
struct ring_index *ring_index_new(const struct ring *rings, size_t count);

/* Fills `found` with rings that share a name with this one, the likeliest first, and returns how
 * many. `taken` says which to pass over, or is NULL. */
size_t ring_index_find(struct ring_index *index, struct ring ring, const bool *taken,
                       uint32_t found[RING_INDEX_MOST_FOUND]);

/* Accepts NULL. */
void ring_index_free(struct ring_index *index);

#endif
