/* Following a pattern through a sequence, past launches that were added, lost or swapped. */
#ifndef UPLIFTER_CYCLE_DETECT_FOLLOW_H
#define UPLIFTER_CYCLE_DETECT_FOLLOW_H

#include "cycle/detect/sequence.h"

/* Stands for an item that no walk may touch. */
#define FOLLOW_WALL NO_ID

struct ground {
    const uint32_t *items; /* with a wall before the first and after the last */
    uint32_t count;
    uint32_t name_count;
    uint64_t work; /* grows by about one for each comparison */
};

struct foothold { /* an item, and the place in the pattern that it is taken to fill */
    uint32_t item, place;
};

/* A position counts places on through the repetitions: repetition * length + place. */

struct edit { /* `item_count` items stand where the pattern has `place_count` places */
    uint32_t item, position;
    uint8_t item_count, place_count, misses;
};

struct walk {          /* all zero is ready for use; walk_free ends it */
    uint32_t from, to; /* the items covered; the first and the last one match */
    uint32_t first_place, position_count;
    uint32_t matches, misses; /* a miss is an item or a place that found no partner */
    ARRAY(struct edit) edits; /* in order */
};

/* How many items the pattern explains from the foothold on (direction 1), or before it (-1). */
uint32_t follow_reach(struct ground *ground, struct symbols pattern, struct foothold foothold,
                      int direction);

/* Fills walk with the run around the foothold, which may be empty. */
void follow(struct ground *ground, struct symbols pattern, struct foothold foothold,
            struct walk *walk);

/* Sets the position of each item of the walk, or NO_ID for a stray one. An item that stands in
 * for another gets that one's position. */
void walk_place(const struct ground *ground, struct symbols pattern, const struct walk *walk,
                uint32_t *positions);

/* The item at a position of the walk, or the first of an edit that hides that position. */
uint32_t walk_item_at(const struct walk *walk, uint32_t position);

void walk_free(struct walk *walk);

#endif
