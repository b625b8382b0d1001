/* Some word occurs only once in a pattern, so the distance to its next occurrence is the period. */
#include "cycle/detect/seeds.h"

#include <math.h>

#include "base/sort.h"
#include "cycle/detect/constants.h"

/* Of the seeds with the same period and first symbols, the longest stands for all. */
static void add(struct seeds *seeds, const struct text *text, struct seed seed)
{
    uint32_t support = idmap_get(&seeds->supports, seed.period);
    idmap_put(&seeds->supports, seed.period, seed.length + (support == NO_ID ? 0 : support));
    struct symbol_ring stretch = {text->symbols + seed.item, seed.period};
    uint64_t content = ring_hash(stretch, 0, MIN(MIN(seed.length, seed.period), LONG_WORD));
    uint32_t id = idmap_number(&seeds->by_content, content + seed.period);
    if (id == seeds->all.count)
        ARRAY_PUSH(&seeds->all, seed);
    else if (seed.length > seeds->all.items[id].length)
        seeds->all.items[id] = seed;
}

static uint32_t repeat_length(const struct text *text, uint32_t item, uint32_t period)
{
    const uint32_t *first = text->symbols + item, *second = first + period;
    uint32_t length = 0;
    while (length < MAX_SEED && first[length] == second[length] && first[length] != TEXT_END)
        length++;
    return length;
}

void seeds_add_repeats(struct seeds *seeds, const struct text *text, const struct word_index *words,
                       double bits)
{
    struct {
        uint32_t period, end;
    } measured[256] = {0}; /* by period, so that a repeat is not measured again at each word */
    double position_bits = log2(text->count);
    for (uint32_t item = 0; item < text->count; item++) {
        uint32_t period = words->next[item] - item, slot = period % COUNT_OF(measured);
        if (words->next[item] == NO_ID ||
            (measured[slot].period == period && item < measured[slot].end))
            continue;
        uint32_t length = repeat_length(text, item, period);
        if (length < SHORT_WORD)
            continue;
        measured[slot].period = period;
        measured[slot].end = item + length;
        int period_bits = length >= period ? 0 : 31 - __builtin_clz(period);
        if (length == MAX_SEED || length * bits >= position_bits + period_bits)
            add(seeds, text, (struct seed){item, period, length, 0});
    }
}

void seeds_add_anchored(struct seeds *seeds, const struct text *text, const bool *is_anchor)
{
    for (uint32_t item = 0, last = NO_ID; item < text->count; item++) {
        if (text->symbols[item] == TEXT_END) {
            last = NO_ID;
        } else if (is_anchor[text->symbols[item]]) {
            if (last != NO_ID)
                add(seeds, text, (struct seed){last, item - last, item - last, 0});
            last = item;
        }
    }
}

static int compare_seeds(const void *left, const void *right)
{
    const struct seed *a = left, *b = right;
    if (a->support != b->support)
        return ORDER(b->support, a->support);
    if (a->period != b->period)
        return ORDER(a->period, b->period);
    return a->length != b->length ? ORDER(b->length, a->length) : ORDER(a->item, b->item);
}

void seeds_sort(struct seeds *seeds)
{
    for (size_t i = 0; i < seeds->all.count; i++)
        seeds->all.items[i].support = idmap_get(&seeds->supports, seeds->all.items[i].period);
    if (seeds->all.count)
        qsort(seeds->all.items, seeds->all.count, sizeof *seeds->all.items, compare_seeds);
}

void seeds_free(struct seeds *seeds)
{
    free(seeds->all.items);
    idmap_free(&seeds->by_content);
    idmap_free(&seeds->supports);
}
