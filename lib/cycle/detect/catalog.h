/* The patterns found so far, in all sequences. A pattern is the same however it is rotated. */
#ifndef UPLIFTER_CYCLE_DETECT_CATALOG_H
#define UPLIFTER_CYCLE_DETECT_CATALOG_H

#include "base/idmap.h"
#include "cycle/detect/sequence.h"

enum { CATALOG_WORD_LENGTH = 3 };

struct entry {
    uint32_t *symbols; /* in their least rotation; owned */
    uint32_t length;
    uint32_t first_place;  /* where a repetition starts; NO_ID until that is settled */
    uint32_t run_launches; /* in its longest run */
    uint32_t first_word;   /* private */
};

struct catalog { /* set name_count, and leave the rest zero */
    uint32_t name_count;
    ARRAY(struct entry) entries; /* a pattern's id is its index */

    /* private */
    struct idmap by_hash, by_word;
    uint32_t word_count;
};

struct spot { /* a place in a pattern; NO_ID for none */
    uint32_t pattern, place;
};

/* Each returns the pattern that these symbols are a rotation of, and the place of the first. */
struct spot catalog_find(const struct catalog *catalog, struct symbols symbols);
struct spot catalog_add(struct catalog *catalog, struct symbols symbols);

/* Where the first pattern that holds this word of CATALOG_WORD_LENGTH symbols has it. */
struct spot catalog_find_word(const struct catalog *catalog, const uint32_t *word);

static inline struct symbols catalog_symbols(const struct catalog *catalog, uint32_t pattern)
{
    const struct entry *entry = &catalog->entries.items[pattern];
    return (struct symbols){entry->symbols, entry->length};
}

static inline bool catalog_is_fold(const struct catalog *catalog, uint32_t symbol)
{
    return symbol >= catalog->name_count;
}

/* How many launches a symbol stands for. */
static inline uint32_t catalog_launches(const struct catalog *catalog, uint32_t symbol)
{
    if (!catalog_is_fold(catalog, symbol))
        return 1;
    return catalog->entries.items[symbol - catalog->name_count].run_launches;
}

/* The same for several. */
uint64_t catalog_weigh(const struct catalog *catalog, struct symbols symbols);

void catalog_free(struct catalog *catalog);

#endif
