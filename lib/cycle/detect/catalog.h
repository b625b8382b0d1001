/* The patterns found so far. Each has an id, and a stack of it folds into the symbol name_count +
 * id. */
#ifndef UPLIFTER_CYCLE_DETECT_CATALOG_H
#define UPLIFTER_CYCLE_DETECT_CATALOG_H

#include "base/idmap.h"
#include "cycle/detect/text.h"

struct catalog { /* set name_count, and leave the rest zero */
    uint32_t name_count;
    ARRAY(struct symbol_ring) patterns; /* by id, each from its first place */

    /* private */
    ARRAY(uint32_t *) owned;
    struct idmap by_symbols, by_ring;
};

/* Equal for patterns that differ only in where they open. */
uint64_t ring_identity(struct symbol_ring ring);

/* The id of the first pattern that is a rotation of this one, or NO_ID. */
uint32_t catalog_find(const struct catalog *catalog, struct symbol_ring ring);

/* The id of the pattern that opens at this place of the ring, which is copied if it is new. */
uint32_t catalog_add(struct catalog *catalog, struct symbol_ring ring, uint32_t first_place);

static inline bool catalog_is_stack(const struct catalog *catalog, uint32_t symbol)
{
    return symbol >= catalog->name_count && symbol < TEXT_CLAIMED;
}

uint32_t catalog_count_stacks(const struct catalog *catalog, struct symbol_ring ring);

void catalog_free(struct catalog *catalog);

#endif
