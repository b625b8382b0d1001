/* Numbering the places of each cycle. Beside its pattern's, a cycle may get places for launches of
 * the cycles inside it: those that most steps insert, or all with --level outer. Which these are is
 * known only once all launches were seen. So each starts as a draft, and gets an index only if
 * enough launches fall on it. */
#ifndef UPLIFTER_CYCLE_LABEL_DRAFT_PLACES_H
#define UPLIFTER_CYCLE_LABEL_DRAFT_PLACES_H

#include "base/idmap.h"

struct draft_block {      /* the drafts of one pattern, or of one inserted launch */
    uint32_t after;       /* the draft that they follow; NO_ID for a group's own pattern */
    uint32_t kind, order; /* tell apart and sort the blocks that follow one draft */
    uint32_t length;
    uint32_t min_launches; /* with which a draft becomes a place */
    uint32_t first;        /* set by drafts_block */
};

struct draft_places { /* all zero is empty */
    ARRAY(struct draft_block) blocks;
    ARRAY(uint32_t) counts; /* each one's launches, which the caller counts */
    struct idmap block_ids;
};

/* The first draft of the block, which is added if it is new. */
uint32_t drafts_block(struct draft_places *drafts, struct draft_block block);

/* Turns each draft's count into its index or NO_ID. A block that follows no draft has its group as
 * `kind`, and that group's number of places goes to `lengths`. Nothing may be added afterwards. */
void drafts_number(struct draft_places *drafts, uint32_t *lengths);

void drafts_free(struct draft_places *drafts);

#endif
