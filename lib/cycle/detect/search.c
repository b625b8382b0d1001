/* Cycles are the patterns that give the launches their shortest description (score.c).
 *
 * The search is greedy. A round takes the candidates that save most, and folds each of their stacks
 * into one symbol; the next round searches the shorter text. The body of a pattern is a text too,
 * and is searched in the same way. So it does not matter which comes first: layers are folded and
 * their step is found next, or the step is found and its layers within it, alike in every step. */
#include "cycle/detect/search.h"

#include "cycle/detect/candidates.h"
#include "cycle/detect/constants.h"
#include "cycle/detect/first_place.h"
#include "cycle/detect/folding.h"

static struct forest search(struct text *text, struct catalog *catalog,
                            const struct detect_rules *rules, enum tolerance tolerance);

/* The caller frees the two arrays of `inner`. */
static struct pattern_body search_body(struct catalog *catalog, const struct detect_rules *rules,
                                       struct symbol_ring ring, bool is_marked,
                                       enum tolerance tolerance)
{
    struct text text = {NEW(uint32_t, (size_t)ring.length + 2), .count = ring.length + 2,
                        .is_marked_step = is_marked};
    text.symbols[0] = text.symbols[ring.length + 1] = TEXT_END;
    memcpy(text.symbols + 1, ring.symbols, ring.length * sizeof *ring.symbols);
    struct pattern_body body = {.inner = search(&text, catalog, rules, tolerance)};
    struct symbol_ring folded = {text.symbols + 1, text.count - 2};
    /* If the body is one stack, the longer pattern won by that stack's edits, so they are no noise.
     */
    if (folded.length == 1 && ring.length > 1 && tolerance != TOLERATE_NONE) {
        free(body.inner.reps.items);
        free(body.inner.locations);
        body = search_body(catalog, rules, ring, is_marked, TOLERATE_NONE);
    } else {
        body.pattern = catalog_add(catalog, folded, 0);
    }
    free(text.symbols);
    return body;
}

/* Claims the stacks of the candidate that was scored last. */
static void take(struct folding *folding, const struct scorer *scorer)
{
    struct catalog *catalog = folding->catalog;
    bool is_marked = first_place_by_step_marks(&scorer->walks) != NO_ID;
    uint32_t id = catalog_add(catalog, scorer->walks.ring, scorer->stacks.first_place);
    struct pattern_body body =
        search_body(catalog, scorer->rules, catalog->patterns.items[id], is_marked, TOLERATE_NOISE);
    for (size_t i = 0; i < scorer->stacks.all.count; i++)
        folding_claim(folding, &scorer->walks, scorer->stacks.all.items[i], &body);
    free(body.inner.reps.items);
    free(body.inner.locations);
}

/* A candidate is scored again when its turn comes, since a better one may have taken its
 * launches. If it was a step that lost them, the next round finds it again, and what may lie inside
 * it waits until then: a candidate that saves little, or a short repeat. Returns whether any was
 * taken. */
static bool run_round(struct folding *folding, const struct detect_rules *rules,
                      enum tolerance tolerance)
{
    struct scorer scorer = scorer_start(folding->text, folding->catalog, rules, tolerance);
    struct candidates candidates = candidates_find(&scorer);
    const struct candidate *all = candidates.all.items;
    size_t count = candidates.all.count;
    double least = count ? all[0].saving_bits / ROUND_SHARE : 0;
    uint32_t waiting = 0; /* the longest pattern that lost its launches */
    for (size_t i = 0; i < count && all[i].saving_bits >= least; i++) {
        if (all[i].reps < MIN_INNER_REPS && all[i].ring.length <= waiting / 2 &&
            !catalog_count_stacks(folding->catalog, all[i].ring))
            continue;
        if (score_candidate(&scorer, all[i]) >= least)
            take(folding, &scorer);
        else
            waiting = MAX(waiting, all[i].ring.length);
    }
    candidates_free(&candidates);
    scorer_free(&scorer);
    folding_fold(folding);
    return count > 0;
}

/* What is left over beside a stack is one more repetition if it holds half the pattern; in a body,
 * more than half. This waits until no other pattern wants those items. Where a stack opens or
 * closes a body, the rest of that body is a layer of another kind, and no leftover. */
static void take_leftovers(struct folding *folding)
{
    const struct text *text = folding->text;
    for (uint32_t item = 0; item < text->count; item++) {
        if (!catalog_is_stack(folding->catalog, text->symbols[item]) ||
            (!text->is_recording && (item == 1 || item + 2 == text->count)))
            continue;
        uint32_t id = text->symbols[item] - folding->catalog->name_count, before = 0, after = 0;
        struct symbol_ring ring = folding->catalog->patterns.items[id];
        uint32_t least = (ring.length + 1 + !text->is_recording) / 2;
        while (before < ring.length &&
               text->symbols[item - 1 - before] == ring.symbols[ring.length - 1 - before])
            before++;
        while (after < ring.length && text->symbols[item + 1 + after] == ring.symbols[after])
            after++;
        if (before >= least)
            folding_claim_part(folding, (struct item_span){item - before, item}, id,
                               ring.length - before);
        if (after >= least)
            folding_claim_part(folding, (struct item_span){item + 1, item + 1 + after}, id, 0);
    }
    folding_fold(folding);
}

static struct forest search(struct text *text, struct catalog *catalog,
                            const struct detect_rules *rules, enum tolerance tolerance)
{
    struct folding folding = folding_start(text, catalog);
    if (text->is_recording && rules->is_anchor)
        run_round(&folding, rules, TOLERATE_ANY);
    for (int round = 0; round < MAX_ROUNDS && run_round(&folding, rules, tolerance);)
        round++;
    take_leftovers(&folding);
    return folding_end(&folding);
}

struct forest search_recording(struct text *text, struct catalog *catalog,
                               const struct detect_rules *rules)
{
    return search(text, catalog, rules, TOLERATE_NOISE);
}
