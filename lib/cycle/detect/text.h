/* What the detector works on: launches as small integers, and an index of their words. A word is a
 * few symbols in a row. */
#ifndef UPLIFTER_CYCLE_DETECT_TEXT_H
#define UPLIFTER_CYCLE_DETECT_TEXT_H

#include "base/intern.h"

/* A symbol is a kernel name's id or, from the number of names up, a stack folded into one. A stack
 * is the repetitions of one pattern in a row. These two match nothing: */
#define TEXT_END UINT32_MAX           /* before, between and after the sequences */
#define TEXT_CLAIMED (UINT32_MAX - 1) /* about to be folded */

struct text { /* a position in it is an item */
    uint32_t *symbols;
    bool *opens_step; /* by item; NULL where steps are unknown */
    uint32_t count;
    bool is_recording;   /* or else the body of a pattern, whose ends cut nothing */
    bool is_marked_step; /* the body of a step that the profiler marked */
};

struct item_span {
    uint32_t from, to;
};

struct symbol_ring { /* a pattern: its first place follows its last. Owns nothing. */
    const uint32_t *symbols;
    uint32_t length;
};

static inline bool text_is_unclaimed(const struct text *text, uint32_t item)
{
    return text->symbols[item] < TEXT_CLAIMED;
}

/* Whether the recording starts or stops at this item. */
static inline bool text_is_cut_at(const struct text *text, uint32_t item)
{
    return text->is_recording && text->symbols[item] == TEXT_END;
}

static inline uint32_t symbol_at(struct symbol_ring ring, uint32_t position)
{
    return ring.symbols[position < ring.length ? position : position % ring.length];
}

/* A hash of `count` symbols, from a place on. */
uint64_t ring_hash(struct symbol_ring ring, uint32_t place, uint32_t count);

struct symbol_tally { /* how often each symbol occurs; its owner frees `counts` */
    uint32_t *counts;
    size_t size;
    uint32_t total;
};

/* Leaves out TEXT_END. */
struct symbol_tally tally_symbols(const uint32_t *symbols, uint32_t count);

/* The mean bits of a symbol, were they drawn at random in the tally's proportions: of the ring's
 * symbols, and of the tally's own. */
double tally_bits(const struct symbol_tally *tally, struct symbol_ring ring);
double tally_entropy(const struct symbol_tally *tally);

/* Hash chains, as in LZ77: each item leads to the next at which a word with its hash starts. */
struct word_index {
    uint32_t *next; /* by item; NO_ID at a chain's end */
    struct word_chain {
        uint32_t first, count;
    } * chains;
    unsigned hash_bits;
};

/* The caller ends the result with words_free. */
struct word_index words_index(const struct text *text, uint32_t word_length);

/* In an index of SHORT_WORD, the chain for the word that starts at this place. */
struct word_chain words_find(const struct word_index *words, struct symbol_ring ring,
                             uint32_t place);

void words_free(struct word_index *words);

#endif
