/* A pattern is a ring, and its rows should read as the model runs. The evidence for where it
 * starts, best first:
 *
 *   the profiler's step marks, if most repetitions have one at the same place;
 *   for a step, the recording's ends, since profilers mostly start and stop between steps;
 *   where the stacks start, so that a final norm is left over after the last layer;
 *   where the first stack ends, if the recording cut its start. */
#include "cycle/detect/first_place.h"

#include "cycle/detect/stacks.h"

uint32_t first_place_by_step_marks(const struct walks *walks)
{
    const bool *opens_step = walks->text->opens_step;
    if (!opens_step)
        return NO_ID;
    uint32_t length = walks->ring.length, *votes = NEW(uint32_t, length), best = 0, items = 0;
    for (size_t i = 0; i < walks->all.count; i++) {
        struct walk walk = walks->all.items[i];
        items += walk.to - walk.from;
        for (uint32_t item = walk.from; item < walk.to; item++) {
            if (!opens_step[item] || walks->positions[item] == NO_ID)
                continue;
            uint32_t place = walks->positions[item] % length;
            best = ++votes[place] > votes[best] ? place : best;
        }
    }
    bool is_step = votes[best] > 0 && 2 * votes[best] >= items / length;
    free(votes);
    return is_step ? best : NO_ID;
}

/* By place, whether it lies within the ring's own layers: the word around it occurs again. NULL if
 * the ring has no layers, folded or not. The caller frees the result. */
static bool *find_layers(struct symbol_ring ring, const struct catalog *catalog)
{
    bool *in_layers = NEW(bool, ring.length), has_layers = false;
    struct idmap seen = {0};
    for (uint32_t first = 0; first < ring.length; first++) {
        uint64_t word = ring_hash(ring, first, LONG_WORD);
        uint32_t place = (first + LONG_WORD / 2) % ring.length, other = idmap_get(&seen, word);
        if (other != NO_ID)
            has_layers = in_layers[place] = in_layers[other] = true;
        idmap_put(&seen, word, place);
        has_layers |= catalog_is_stack(catalog, ring.symbols[first]);
    }
    idmap_free(&seen);
    if (!has_layers)
        free(in_layers);
    return has_layers ? in_layers : NULL;
}

/* A recording that starts or stops among the layers was cut in mid-step. If both ends were, the
 * step opens where those layers end, half a word after the first place that is not within them. */
static uint32_t by_recording(const struct walks *walks, const struct catalog *catalog)
{
    const struct text *text = walks->text;
    struct walk first = walks->all.items[0];
    struct walk last = walks->all.items[walks->all.count - 1];
    bool starts = text_is_cut_at(text, first.from - 1), ends = text_is_cut_at(text, last.to);
    bool *in_layers = starts || ends ? find_layers(walks->ring, catalog) : NULL;
    if (!in_layers)
        return NO_ID;
    uint32_t start = walk_start_place(walks, first), end = walk_end_place(walks, last);
    uint32_t first_place = NO_ID, length = walks->ring.length;
    if (starts && !in_layers[start] && !catalog_is_stack(catalog, text->symbols[first.from]))
        first_place = start;
    else if (ends && !in_layers[end] && !catalog_is_stack(catalog, text->symbols[last.to - 1]))
        first_place = end;
    for (uint32_t i = 1; starts && ends && first_place == NO_ID && i < length; i++)
        if (!in_layers[(start + i) % length])
            first_place = (start + i + (in_layers[start] ? LONG_WORD / 2 - 1 : 0)) % length;
    free(in_layers);
    return first_place;
}

/* A walk has most whole repetitions if they open anywhere from its start to its end, both taken as
 * places; or from its end to its start, if that completes one more with a few misses. This takes
 * the first start that suits most walks, or an end that suits still more. */
static uint32_t by_starts(const struct walks *walks)
{
    uint32_t length = walks->ring.length, *suits = NEW(uint32_t, length), best = NO_ID;
    for (size_t i = 0; i < walks->all.count; i++) {
        struct walk walk = walks->all.items[i];
        uint32_t start = walk_start_place(walks, walk), end = walk_end_place(walks, walk);
        uint32_t shortfall = (start + length - end) % length;
        bool is_short = shortfall <= free_misses(length);
        uint32_t count = is_short ? shortfall : length - shortfall;
        for (uint32_t n = 0; n <= count && !text_is_cut_at(walks->text, walk.from - 1); n++)
            suits[((is_short ? end : start) + n) % length]++;
    }
    for (int of_ends = 0; of_ends < 2; of_ends++) {
        for (size_t i = 0; i < walks->all.count; i++) {
            uint32_t place =
                (of_ends ? walk_end_place : walk_start_place)(walks, walks->all.items[i]);
            if (suits[place] > (best == NO_ID ? 0 : suits[best]) &&
                !text_is_cut_at(walks->text, walks->all.items[i].from - 1))
                best = place;
        }
    }
    free(suits);
    return best;
}

/* A walk passes over a short head and tail as if they were noise, and the next stack starts after
 * them. They are the largest insertion, if it has whole stacks between its occurrences. It
 * overrules `by_start` if it comes more often than a walk starts; with no start at all, if it is
 * long. */
static uint32_t by_insertion(const struct walks *walks, uint32_t by_start)
{
    uint32_t length = walks->ring.length, count = 0, last_item = 0;
    struct edit largest = {0};
    for (size_t i = 0; i < walks->edits.count; i++) {
        struct edit edit = walks->edits.items[i];
        if (edit.inserted + largest.lost > largest.inserted + edit.lost)
            largest = edit;
    }
    uint32_t least = by_start == NO_ID ? MAX(2, length / BOUNDARY_SHARE) : 2;
    if (largest.inserted < largest.lost + least || largest.missing > FREE_MISSES)
        return by_start;
    struct edit cleanest = largest;
    for (size_t i = 0; i < walks->edits.count; i++) {
        struct edit edit = walks->edits.items[i];
        if (edit.position % length != largest.position % length || 2 * edit.extra < largest.extra)
            continue;
        if (count++ > 0 && edit.item - last_item < (uint64_t)MIN_INNER_REPS * length)
            return by_start;
        last_item = edit.item;
        cleanest = edit.extra < cleanest.extra ? edit : cleanest;
    }
    uint32_t overlap = edit_overlap(walks, cleanest);
    uint32_t start = (cleanest.position + cleanest.missing - overlap) % length;
    if (by_start == NO_ID)
        return start;
    return count > walks->all.count && (by_start + length - start) % length > overlap ? start
                                                                                      : by_start;
}

static uint32_t by_first_walk(const struct walks *walks)
{
    struct walk walk = walks->all.items[0];
    return text_is_cut_at(walks->text, walk.to) ? walk_start_place(walks, walk)
                                                : walk_end_place(walks, walk);
}

uint32_t first_place_choose(const struct walks *walks, const struct catalog *catalog,
                            const bool *is_anchor)
{
    uint32_t first_place = first_place_by_step_marks(walks);
    first_place = first_place != NO_ID ? first_place : by_recording(walks, catalog);
    first_place = first_place != NO_ID ? first_place : by_insertion(walks, by_starts(walks));
    first_place = first_place != NO_ID ? first_place : by_first_walk(walks);
    for (uint32_t i = 0; is_anchor && i < walks->ring.length; i++) {
        uint32_t symbol = symbol_at(walks->ring, first_place + i);
        if (!catalog_is_stack(catalog, symbol) && is_anchor[symbol])
            return (first_place + i) % walks->ring.length;
    }
    return first_place;
}
