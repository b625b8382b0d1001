#include "cycle/detect/text.h"

#include <math.h>

#include "base/idmap.h"
#include "base/random.h"
#include "cycle/detect/constants.h"

uint64_t ring_hash(struct symbol_ring ring, uint32_t place, uint32_t count)
{
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++)
        hash = (hash << 23 | hash >> 41) ^ random_mix(idmap_pair(i, symbol_at(ring, place + i)));
    return hash;
}

/* Where there are far more names than symbols, names share counters. That only lowers a saving. */
struct symbol_tally tally_symbols(const uint32_t *symbols, uint32_t count)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++)
        most = MAX(most, symbols[i] + 1);
    struct symbol_tally tally = {.size = 1};
    while (tally.size < most && tally.size < 64 * (size_t)count)
        tally.size *= 2;
    tally.counts = NEW(uint32_t, tally.size);
    for (uint32_t i = 0; i < count; i++) {
        tally.counts[symbols[i] & (tally.size - 1)] += symbols[i] != TEXT_END;
        tally.total += symbols[i] != TEXT_END;
    }
    return tally;
}

double tally_bits(const struct symbol_tally *tally, struct symbol_ring ring)
{
    double bits = 0;
    for (uint32_t place = 0; place < ring.length; place++)
        bits += log2((double)tally->total /
                     MAX(tally->counts[ring.symbols[place] & (tally->size - 1)], 1));
    return bits / ring.length;
}

double tally_entropy(const struct symbol_tally *tally)
{
    double bits = 0;
    for (size_t i = 0; i < tally->size; i++)
        if (tally->counts[i])
            bits += tally->counts[i] * log2((double)tally->total / tally->counts[i]);
    return tally->total ? bits / tally->total : 0;
}

/* Puts a symbol before a word. The shift drops the word's last symbol out of the hash. */
static uint64_t word_prepend(uint64_t word, uint32_t symbol, uint32_t word_length)
{
    return (word << (63 / word_length + 1)) + (symbol + 1) * 0x9E3779B97F4A7C15U;
}

static struct word_chain *chain_of(const struct word_index *words, uint64_t word)
{
    return &words->chains[(word ^ word >> 32) * 0xBF58476D1CE4E5B9U >> (64 - words->hash_bits)];
}

struct word_index words_index(const struct text *text, uint32_t word_length)
{
    struct word_index words = {.next = mem_alloc(text->count, sizeof *words.next), .hash_bits = 4};
    while (words.hash_bits < MAX_WORD_BITS && text->count >> (words.hash_bits - 4))
        words.hash_bits++;
    words.chains = NEW(struct word_chain, (size_t)1 << words.hash_bits);
    uint64_t word = 0;
    for (uint32_t item = text->count; item-- > 0;) {
        word = word_prepend(word, text->symbols[item], word_length);
        struct word_chain *chain = chain_of(&words, word);
        words.next[item] = chain->count++ ? chain->first : NO_ID;
        chain->first = item;
    }
    return words;
}

struct word_chain words_find(const struct word_index *words, struct symbol_ring ring,
                             uint32_t place)
{
    uint64_t word = 0;
    for (uint32_t i = SHORT_WORD; i-- > 0;)
        word = word_prepend(word, symbol_at(ring, place + i), SHORT_WORD);
    struct word_chain chain = *chain_of(words, word);
    return chain.count ? chain : (struct word_chain){NO_ID, 0};
}

void words_free(struct word_index *words)
{
    free(words->next);
    free(words->chains);
}
