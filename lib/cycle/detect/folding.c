#include "cycle/detect/folding.h"

#include "base/sort.h"

static const struct location nowhere = {NO_ID, NO_ID};
static const struct location no_launch = {NO_ID, NO_ID - 1}; /* of TEXT_END */

struct folding folding_start(struct text *text, struct catalog *catalog)
{
    return (struct folding){text, catalog,
                            .forest.locations = mem_alloc(text->count, sizeof(struct location)),
                            .first_count = text->count};
}

static uint32_t origin_of(const struct folding *folding, uint32_t item)
{
    return folding->origins ? folding->origins[item] : item;
}

static void locate(struct folding *folding, uint32_t item, struct location location)
{
    uint32_t origin = origin_of(folding, item);
    if (origin < folding->first_count) {
        folding->forest.locations[origin] = location;
        return;
    }
    struct forest_rep *reps = folding->forest.reps.items;
    uint32_t rep = origin - folding->first_count;
    do
        reps[rep++].parent = location;
    while (rep < folding->forest.reps.count && reps[rep].ordinal > 0);
}

struct stack_ids { /* the ids of a stack's repetitions, and of the first that lies within them */
    uint32_t first_own, first_inner, inner_count;
};

/* Where a location in the body lies in one repetition of the stack. */
static struct location within(struct stack_ids ids, uint32_t ordinal, struct location in_body)
{
    uint32_t rep = in_body.rep == NO_ID ? ids.first_own + ordinal
                                        : ids.first_inner + ordinal * ids.inner_count + in_body.rep;
    return (struct location){rep, in_body.place};
}

static struct stack_ids add_reps(struct forest *forest, const struct pattern_body *body,
                                 uint32_t count)
{
    struct stack_ids ids = {0, (uint32_t)forest->reps.count, (uint32_t)body->inner.reps.count};
    ids.first_own = ids.first_inner + count * ids.inner_count;
    for (uint32_t ordinal = 0; ordinal < count; ordinal++) {
        for (uint32_t i = 0; i < ids.inner_count; i++) {
            struct forest_rep rep = body->inner.reps.items[i];
            rep.parent = within(ids, ordinal, rep.parent);
            ARRAY_PUSH(&forest->reps, rep);
        }
    }
    for (uint32_t ordinal = 0; ordinal < count; ordinal++)
        ARRAY_PUSH(&forest->reps, (struct forest_rep){body->pattern, ordinal, nowhere});
    return ids;
}

/* Whether the walk skips the place after `offset` where it inserts this item. */
static bool skips_place(const struct walks *walks, struct stack stack, uint32_t item,
                        uint32_t offset)
{
    while (item < stack.items.to && walks->positions[item] == NO_ID)
        item++;
    return item == stack.items.to || walks->positions[item] > stack.position + offset + 1;
}

/* An inserted launch has no place, and lies in the repetition of the item before it. An inserted
 * stack needs a place: the one that it stands in for, or else the one before. */
void folding_claim(struct folding *folding, const struct walks *walks, struct stack stack,
                   const struct pattern_body *body)
{
    struct stack_ids ids = add_reps(&folding->forest, body, stack.reps);
    uint32_t *symbols = folding->text->symbols, length = walks->ring.length,
             end = stack.reps * length;
    for (uint32_t item = stack.items.from, offset = 0; item < stack.items.to; item++) {
        uint32_t position = walks->positions[item];
        bool has_place = position != NO_ID && position - stack.position < end;
        bool is_stack = catalog_is_stack(folding->catalog, symbols[item]);
        if (has_place)
            offset = position - stack.position;
        else if (is_stack && offset + 1 < end && skips_place(walks, stack, item, offset))
            offset++;
        struct location location =
            within(ids, offset / length, body->inner.locations[offset % length]);
        if (is_stack && location.place == NO_ID)
            location.place = 0;
        if (!is_stack && !has_place)
            location.place = NO_ID;
        locate(folding, item, location);
        symbols[item] = TEXT_CLAIMED;
    }
    ARRAY_PUSH(&folding->claims, (struct folding_claim){stack.items, ids.first_own});
}

void folding_claim_part(struct folding *folding, struct item_span items, uint32_t pattern,
                        uint32_t place)
{
    uint32_t rep = (uint32_t)folding->forest.reps.count;
    ARRAY_PUSH(&folding->forest.reps, (struct forest_rep){pattern, 0, nowhere});
    for (uint32_t item = items.from; item < items.to; item++) {
        locate(folding, item, (struct location){rep, place++});
        folding->text->symbols[item] = TEXT_CLAIMED;
    }
    ARRAY_PUSH(&folding->claims, (struct folding_claim){items, rep});
}

static int compare_claims(const void *left, const void *right)
{
    const struct folding_claim *a = left, *b = right;
    return ORDER(a->items.from, b->items.from);
}

void folding_fold(struct folding *folding)
{
    if (folding->claims.count == 0)
        return;
    struct text *text = folding->text;
    const struct folding_claim *claim = folding->claims.items;
    qsort(folding->claims.items, folding->claims.count, sizeof *claim, compare_claims);
    uint32_t *origins = mem_alloc(text->count, sizeof *origins), count = 0;
    for (uint32_t item = 0; item < text->count; count++) {
        if (text->opens_step)
            text->opens_step[count] = text->opens_step[item];
        if (text->symbols[item] != TEXT_CLAIMED) {
            origins[count] = origin_of(folding, item);
            text->symbols[count] = text->symbols[item++];
            continue;
        }
        origins[count] = folding->first_count + claim->rep;
        text->symbols[count] =
            folding->catalog->name_count + folding->forest.reps.items[claim->rep].pattern;
        item = claim++->items.to;
    }
    free(folding->origins);
    folding->origins = origins;
    folding->claims.count = 0;
    text->count = count;
}

struct forest folding_end(struct folding *folding)
{
    const struct text *text = folding->text;
    for (uint32_t item = 0; item < text->count; item++) {
        struct location own = {NO_ID, text->is_recording ? NO_ID : item - 1};
        locate(folding, item, text->symbols[item] == TEXT_END ? no_launch : own);
    }
    struct location *locations = folding->forest.locations;
    for (uint32_t item = 0, count = 0; item < folding->first_count; item++)
        if (locations[item].place != no_launch.place)
            locations[count++] = locations[item];
    free(folding->origins);
    free(folding->claims.items);
    return folding->forest;
}
