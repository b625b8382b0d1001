/* The places of each group, in order: its pattern's, and those that it takes over from the cycles
 * inside it. Until they are numbered, places are slots, and a slot need never be filled. */
#ifndef UPLIFTER_CYCLE_LABEL_SLOTS_H
#define UPLIFTER_CYCLE_LABEL_SLOTS_H

#include "base/idmap.h"

struct slot_block {       /* the slots of one pattern, or of one inserted launch */
    uint32_t after;       /* the slot that they follow; NO_ID for a group's own pattern */
    uint32_t kind, order; /* tell apart and sort the blocks that follow one slot */
    uint32_t length;
    uint32_t min_launches; /* with which a slot becomes a place */
    uint32_t first;        /* set by slots_block */
};

struct slots { /* all zero is empty */
    ARRAY(struct slot_block) blocks;
    ARRAY(uint32_t) counts; /* each one's launches, which the caller counts */
    struct idmap block_ids;
};

/* The first slot of the block, which is added if it is new. */
uint32_t slots_block(struct slots *slots, struct slot_block block);

/* Turns each slot's count into its index or NO_ID. A block that follows no slot has its group as
 * `kind`, and that group's number of places goes to `lengths`. Nothing may be added afterwards. */
void slots_number(struct slots *slots, uint32_t *lengths);

void slots_free(struct slots *slots);

#endif
