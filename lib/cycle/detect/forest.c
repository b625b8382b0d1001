/* Cycles are the patterns that give the launches their shortest description (saving.c).
 *
 * The search is greedy. A round takes the candidates that save most, and folds each of their stacks
 * into one symbol; the next round searches the shorter text. The body of a pattern is a text too,
 * and is searched in the same way. So it does not matter which comes first: layers are folded and
 * their step is found next, or the step is found and its layers within it, alike in every step. */
#include "cycle/detect/forest.h"

#include "cycle/detect/candidates.h"
#include "cycle/detect/tuning.h"

static const struct location nowhere = {NO_ID, NO_ID};

struct search { /* of one text */
    struct text *text;
    struct catalog *catalog;
    const struct detect_rules *rules;
    enum tolerance tolerance;
    struct forest forest;
    /* By item: its number among the text's first symbols or, from leaf_count up, the first
     * repetition of the stack that was folded there. */
    uint32_t *origins;
    uint32_t leaf_count;
};

static void search_text(struct search *search);

static void search_free(struct search *search)
{
    free(search->origins);
    free(search->forest.reps.items);
    free(search->forest.locations);
}

static bool is_leaf(const struct search *search, uint32_t item)
{
    return search->origins[item] < search->leaf_count;
}

static void locate(struct search *search, uint32_t item, struct location location)
{
    if (is_leaf(search, item)) {
        search->forest.locations[search->origins[item]] = location;
        return;
    }
    struct forest_rep *reps = search->forest.reps.items;
    uint32_t rep = search->origins[item] - search->leaf_count;
    do
        reps[rep++].parent = location;
    while (rep < search->forest.reps.count && reps[rep].ordinal > 0);
}

static void claim_item(struct search *search, uint32_t item, struct location location)
{
    locate(search, item, location);
    search->text->symbols[item] = TEXT_CLAIMED;
    search->origins[item] = NO_ID;
}

/* A pattern with its own cycles found. */
struct body {
    uint32_t pattern;    /* as it is once they are folded */
    struct forest inner; /* by place before that; a `rep` of NO_ID is the pattern's own */
};

static struct body search_body(const struct search *outer, struct ring ring,
                               enum tolerance tolerance)
{
    struct text text = {NEW(uint32_t, (size_t)ring.length + 2), NULL, ring.length + 2, false};
    text.symbols[0] = text.symbols[ring.length + 1] = TEXT_END;
    memcpy(text.symbols + 1, ring.symbols, ring.length * sizeof *ring.symbols);
    struct search search = {&text, outer->catalog, outer->rules, .tolerance = tolerance};
    search_text(&search);
    struct ring folded = {text.symbols + 1, text.count - 2};
    /* If one stack is all of it, its edits are what made the longer pattern the better one. */
    if (folded.length == 1 && ring.length > 1 && tolerance != TOLERATE_NONE) {
        search_free(&search);
        free(text.symbols);
        return search_body(outer, ring, TOLERATE_NONE);
    }
    for (uint32_t place = 0; place < folded.length; place++)
        locate(&search, place + 1, (struct location){NO_ID, place});
    struct body body = {catalog_add(outer->catalog, folded, 0), search.forest};
    free(search.origins);
    free(text.symbols);
    return body;
}

struct planting { /* the ids of a stack's repetitions, and of the first that lies within them */
    uint32_t first_own, first_inner, inner_count;
};

/* Where a location in the body lies in one repetition of the stack. */
static struct location within(struct planting ids, uint32_t ordinal, struct location in_body)
{
    uint32_t rep = in_body.rep == NO_ID ? ids.first_own + ordinal
                                        : ids.first_inner + ordinal * ids.inner_count + in_body.rep;
    return (struct location){rep, in_body.place};
}

static struct planting add_reps(struct forest *forest, const struct body *body, uint32_t count)
{
    struct planting ids = {0, (uint32_t)forest->reps.count, (uint32_t)body->inner.reps.count};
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

/* A stack that was inserted stands in for the place that is skipped, or else follows the last. */
static uint32_t position_of_inserted(const struct walks *walks, struct stack stack, uint32_t item,
                                     uint32_t last)
{
    while (item < stack.items.to && walks->positions[item] == NO_ID)
        item++;
    bool skips = item == stack.items.to || walks->positions[item] > last + 1;
    return MAX(last + skips, stack.position);
}

/* Locates the stack's items. Its first item keeps the stack's origin, until the text is folded. */
static void plant(struct search *search, const struct walks *walks, struct stack stack,
                  const struct body *body)
{
    struct planting ids = add_reps(&search->forest, body, stack.reps);
    uint32_t length = walks->ring.length, end = stack.reps * length;
    uint32_t last = stack.position - (stack.position > 0);
    for (uint32_t item = stack.items.from; item < stack.items.to; item++) {
        uint32_t position = walks->positions[item];
        bool has_place = position != NO_ID && position - stack.position < end;
        if (has_place)
            last = position;
        else
            position = !catalog_is_stack(search->catalog, search->text->symbols[item])
                           ? MAX(last, stack.position)
                           : position_of_inserted(walks, stack, item, last);
        uint32_t offset = MIN(position - stack.position, end - 1);
        struct location location =
            within(ids, offset / length, body->inner.locations[offset % length]);
        if (catalog_is_stack(search->catalog, search->text->symbols[item]))
            location.place = location.place == NO_ID ? 0 : location.place;
        else if (!has_place)
            location.place = NO_ID;
        claim_item(search, item, location);
    }
    search->origins[stack.items.from] = search->leaf_count + ids.first_own;
}

static void claim(struct search *search, const struct appraiser *appraiser)
{
    uint32_t id = catalog_add(search->catalog, appraiser->walks.ring, appraiser->stacks.opening);
    struct body body = search_body(search, search->catalog->patterns.items[id], TOLERATE_NOISE);
    for (size_t i = 0; i < appraiser->stacks.all.count; i++)
        plant(search, &appraiser->walks, appraiser->stacks.all.items[i], &body);
    free(body.inner.reps.items);
    free(body.inner.locations);
}

static void fold_claimed(struct search *search)
{
    struct text *text = search->text;
    uint32_t count = 0;
    for (uint32_t item = 0; item < text->count; item++) {
        uint32_t symbol = text->symbols[item], origin = search->origins[item];
        if (symbol == TEXT_CLAIMED && origin == NO_ID)
            continue;
        if (symbol == TEXT_CLAIMED)
            symbol = search->catalog->name_count +
                     search->forest.reps.items[origin - search->leaf_count].pattern;
        if (text->opens_step)
            text->opens_step[count] = text->opens_step[item];
        search->origins[count] = origin;
        text->symbols[count++] = symbol;
    }
    text->count = count;
}

/* A candidate is appraised again when its turn comes, since a better one may have taken its
 * launches. One that saves much less than the best waits for the next round: it may lie inside a
 * step that shows only then. Returns whether any was taken. */
static bool run_round(struct search *search, enum tolerance tolerance)
{
    struct appraiser appraiser = {
        search->catalog, search->rules, tolerance,
        .walks = {search->text, .positions = mem_alloc(search->text->count, sizeof(uint32_t))}};
    struct candidates candidates = candidates_find(&appraiser);
    bool found = candidates.all.count > 0;
    double least = found ? candidates.all.items[0].saving_bits / ROUND_SHARE : 0;
    for (size_t i = 0; i < candidates.all.count && candidates.all.items[i].saving_bits >= least;
         i++)
        if (saving_of(&appraiser, candidates.all.items[i]) >= least)
            claim(search, &appraiser);
    if (found)
        fold_claimed(search);
    candidates_free(&candidates);
    words_free(&appraiser.words);
    free(appraiser.tally.counts);
    free(appraiser.stacks.all.items);
    free(appraiser.walks.positions);
    walks_free(&appraiser.walks);
    return found;
}

/* Claims the items on one side of a folded stack as one more repetition, if they match half its
 * pattern or more. `direction` is 1 or -1. */
static void claim_leftover(struct search *search, uint32_t stack, int direction)
{
    uint32_t *symbols = search->text->symbols, id = symbols[stack] - search->catalog->name_count;
    struct ring pattern = search->catalog->patterns.items[id];
    uint32_t count = 0;
    while (count < pattern.length &&
           (direction > 0
                ? symbols[stack + 1 + count] == pattern.symbols[count]
                : symbols[stack - 1 - count] == pattern.symbols[pattern.length - 1 - count]))
        count++;
    if (2 * count < pattern.length + !search->text->is_recording)
        return;
    uint32_t first = direction > 0 ? stack + 1 : stack - count,
             rep = (uint32_t)search->forest.reps.count;
    uint32_t place = direction > 0 ? 0 : pattern.length - count;
    ARRAY_PUSH(&search->forest.reps, (struct forest_rep){id, 0, nowhere});
    for (uint32_t i = 0; i < count; i++)
        claim_item(search, first + i, (struct location){rep, place + i});
    search->origins[first] = search->leaf_count + rep;
}

/* Leftovers wait until no other pattern wants them. Where a stack opens or closes a body, the rest
 * of that body is a layer of another kind, and no leftover. */
static void claim_leftovers(struct search *search)
{
    const struct text *text = search->text;
    for (uint32_t item = 0; item < text->count; item++) {
        if (!catalog_is_stack(search->catalog, text->symbols[item]) ||
            (!text->is_recording && (item == 1 || item + 2 == text->count)))
            continue;
        claim_leftover(search, item, -1);
        claim_leftover(search, item, 1);
    }
    fold_claimed(search);
}

static void search_text(struct search *search)
{
    const struct text *text = search->text;
    search->origins = mem_alloc(text->count, sizeof *search->origins);
    for (uint32_t item = 0; item < text->count; item++)
        search->origins[item] = text->symbols[item] == TEXT_END ? NO_ID : search->leaf_count++;
    search->forest.locations = mem_alloc(search->leaf_count, sizeof *search->forest.locations);
    if (text->is_recording && search->rules->is_anchor)
        run_round(search, TOLERATE_ANY);
    for (int round = 0; round < MAX_ROUNDS && run_round(search, search->tolerance);)
        round++;
    claim_leftovers(search);
}

struct forest forest_find(struct text *text, struct catalog *catalog,
                          const struct detect_rules *rules)
{
    struct search search = {text, catalog, rules, .tolerance = TOLERATE_NOISE};
    search_text(&search);
    for (uint32_t item = 0; item < text->count; item++)
        if (is_leaf(&search, item))
            locate(&search, item, nowhere);
    free(search.origins);
    return search.forest;
}
