/* Some few successive symbols occur only once in a pattern, so the distance between two of their
 * occurrences is its period. One pass remembers where each short word was last seen, and measures
 * how far the sequence goes on repeating at that distance. Words of 3 symbols survive noise, and
 * words of 16 tell places apart where there are few names. */
#include "cycle/detect/seed.h"

#include "base/random.h"
#include "base/sort.h"

enum {
    MAX_LENGTH = 512, /* of a comparison, which bounds the work for each item */
    MAX_TABLE_BITS = 17,
    DIAGONAL_COUNT = 256,
};

struct sighting {
    uint32_t check; /* more bits of the word's hash */
    uint32_t after; /* the item after the word; 0 for none */
};

struct diagonal { /* a period whose repeat has been measured up to an item */
    uint32_t period, until;
};

struct scan {
    struct symbols symbols;
    const uint8_t *surprise;
    uint32_t min_surprise;
    struct diagonal diagonals[DIAGONAL_COUNT];
    struct seeds seeds;
};

static void measure(struct scan *scan, uint32_t start, uint32_t period)
{
    const uint32_t *items = scan->symbols.items;
    uint32_t end = start, limit = start + MIN(scan->symbols.count - start, MAX_LENGTH);
    uint32_t surprise = 0;
    for (; end < limit && items[end] == items[end - period]; end++)
        surprise += scan->surprise[end];
    scan->diagonals[period % DIAGONAL_COUNT] = (struct diagonal){period, end};
    /* Chance had `period` earlier places to choose from. */
    uint32_t choice = SEED_UNITS_PER_BIT * (uint32_t)(31 - __builtin_clz(period));
    if (scan->min_surprise == 0 || surprise >= scan->min_surprise + choice)
        ARRAY_PUSH(&scan->seeds, (struct seed){start, period, end - start});
}

static void scan_words(struct scan *scan, uint32_t word_length)
{
    unsigned table_bits = 4;
    while (table_bits < MAX_TABLE_BITS && scan->symbols.count >> (table_bits - 2))
        table_bits++;
    struct sighting *table = NEW(struct sighting, (size_t)1 << table_bits);
    memset(scan->diagonals, 0, sizeof scan->diagonals);

    unsigned shift = (63 + word_length) / word_length; /* so that older symbols drop out */
    uint64_t word = 0;
    for (uint32_t after = 1; after <= scan->symbols.count; after++) {
        word =
            (word << (shift - 1) << 1) + (scan->symbols.items[after - 1] + 1) * 0x9E3779B97F4A7C15U;
        if (after < word_length)
            continue;
        uint64_t hash = random_mix(word);
        struct sighting *slot = &table[hash >> (64 - table_bits)], last = *slot;
        *slot = (struct sighting){(uint32_t)hash, after};
        if (!last.after || last.check != (uint32_t)hash)
            continue;
        uint32_t period = after - last.after;
        struct diagonal known = scan->diagonals[period % DIAGONAL_COUNT];
        if (known.period != period || known.until < after)
            measure(scan, after - word_length, period);
    }
    free(table);
}

/* 0 for the surest. The order matters where there is no time to try all seeds. */
static int rank_of(struct seed seed)
{
    if (seed.length / 2 >= seed.period || seed.length == MAX_LENGTH)
        return 0;
    return seed.length >= MAX_LENGTH / 8 ? 1 : 2;
}

static int compare_seeds(const void *left, const void *right)
{
    const struct seed *a = left, *b = right;
    if (rank_of(*a) != rank_of(*b))
        return ORDER(rank_of(*a), rank_of(*b));
    if (a->period != b->period)
        return ORDER(a->period, b->period);
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(b->length, a->length);
}

static struct seeds sorted(struct seeds seeds)
{
    if (seeds.count)
        qsort(seeds.items, seeds.count, sizeof *seeds.items, compare_seeds);
    return seeds;
}

struct seeds seeds_find(struct symbols symbols, const uint8_t *surprise, uint32_t min_surprise)
{
    struct scan scan = {.symbols = symbols, .surprise = surprise, .min_surprise = min_surprise};
    scan_words(&scan, min_surprise ? 3 : 1);
    scan_words(&scan, 16);
    return sorted(scan.seeds);
}

struct seeds seeds_between_anchors(struct symbols symbols, const bool *is_anchor,
                                   uint32_t name_count)
{
    struct seeds seeds = {0};
    uint32_t last = NO_ID;
    for (uint32_t i = 0; i < symbols.count; i++) {
        if (symbols.items[i] >= name_count || !is_anchor[symbols.items[i]])
            continue;
        if (last != NO_ID)
            ARRAY_PUSH(&seeds, (struct seed){i, i - last, 1});
        last = i;
    }
    return sorted(seeds);
}
