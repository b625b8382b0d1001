/* The k-th launch of a name in a step takes the k-th place of that name. A jump between successive
 * places costs bits as its logarithm, so steps that are only alike in their counts, as
 * random ones are, save nothing. */
#include "cycle/detect/unordered_steps.h"

#include <math.h>

#include "cycle/detect/constants.h"

/* The step that starts at or after this item. It is empty at the end of the text. */
static struct item_span next_step(const struct text *text, uint32_t item)
{
    while (item < text->count && !text_is_unclaimed(text, item))
        item++;
    uint32_t to = MIN(item + 1, text->count);
    while (to < text->count && text_is_unclaimed(text, to) && !text->opens_step[to])
        to++;
    return (struct item_span){item, to};
}

struct symbol_ring unordered_step_pattern(const struct text *text)
{
    struct symbol_ring best = {0};
    struct item_span last = {0, 0};
    for (struct item_span step = next_step(text, 0); step.from < step.to;
         last = step, step = next_step(text, step.to)) {
        uint32_t length = step.to - step.from, before = last.to - last.from;
        bool is_alike = MAX(length, before) - MIN(length, before) <= length / MATCHES_PER_MISS;
        if (last.to == step.from && is_alike && length > best.length)
            best = (struct symbol_ring){text->symbols + step.from, length};
    }
    return best;
}

struct name_places {    /* of the pattern */
    struct idmap first; /* by symbol */
    uint32_t *next;     /* by place: the next with its symbol, or NO_ID */
    uint32_t *vacant;   /* at a symbol's first place: its first that this step has not filled */
};

/* Returns the step as a stack of one, and adds the cost of its order to `*bits`. */
static struct stack match_step(struct walks *walks, struct name_places *places, struct stack stack,
                               double *bits)
{
    for (uint32_t place = 0; place < walks->ring.length; place++)
        places->vacant[place] = place;
    for (uint32_t item = stack.items.from, expected = 0; item < stack.items.to; item++) {
        uint32_t first = idmap_get(&places->first, walks->text->symbols[item]);
        uint32_t place = first == NO_ID ? NO_ID : places->vacant[first];
        walks->positions[item] = place == NO_ID ? NO_ID : stack.position + place;
        if (place == NO_ID)
            continue;
        places->vacant[first] = places->next[place];
        *bits += 1 + log2(1 + fabs((double)place - expected));
        expected = place + 1;
        stack.matches++;
    }
    stack.misses = walks->ring.length - stack.matches;
    return stack;
}

double unordered_steps_match(struct stacks *stacks, struct walks *walks)
{
    struct symbol_ring ring = walks->ring;
    struct name_places places = {{0}, NEW(uint32_t, ring.length), NEW(uint32_t, ring.length)};
    for (uint32_t place = ring.length; place-- > 0;) {
        places.next[place] = idmap_get(&places.first, ring.symbols[place]);
        idmap_put(&places.first, ring.symbols[place], place);
    }
    stacks->all.count = stacks->first_place = 0;
    double total_bits = 0;
    for (struct item_span step = next_step(walks->text, 0); step.from < step.to;
         step = next_step(walks->text, step.to)) {
        if (step.to - step.from < ring.length / 2)
            continue;
        double bits = 0;
        struct stack stack = match_step(walks, &places, (struct stack){step, .reps = 1}, &bits);
        if (stack.misses <= stack.matches / MATCHES_PER_MISS) {
            ARRAY_PUSH(&stacks->all, stack);
            total_bits += bits;
        }
    }
    idmap_free(&places.first);
    free(places.next);
    free(places.vacant);
    return total_bits;
}
