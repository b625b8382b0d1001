/* A text is described by its patterns, their stacks, the edits in those, and the launches left
 * over.
 *
 *   saving = (matches - misses) x bits a launch - edits x (EDIT_BITS + log2 length)
 *            - stacks x log2 of the text's length - the pattern itself - the price of a cycle
 *
 * Patterns are compared at the bits that their names have in the whole text. But each must also pay
 * at the entropy of its own names alone. That is never more, so no source of independent names
 * gives a cycle, whichever names are common in that part of the trace. */
#include "cycle/detect/saving.h"

#include <math.h>

#include "cycle/detect/constants.h"
#include "cycle/detect/opening.h"
#include "cycle/detect/unordered.h"

struct appraiser appraiser_start(const struct text *text, const struct catalog *catalog,
                                 const struct detect_rules *rules, enum tolerance tolerance)
{
    struct appraiser appraiser = {
        catalog, rules, tolerance, .tally = tally_symbols(text->symbols, text->count),
        .walks = {text, .positions = mem_alloc(text->count, sizeof(uint32_t))}};
    appraiser.text_bits = tally_entropy(&appraiser.tally);
    return appraiser;
}

static double stack_bits_of(const struct appraiser *appraiser, struct symbol_ring ring)
{
    return (double)STACK_BITS * catalog_count_stacks(appraiser->catalog, ring) / ring.length;
}

static double launch_bits(const struct appraiser *appraiser, struct symbol_ring ring)
{
    if (ring.length == 1)
        return appraiser->rules->min_length == 1 && !catalog_count_stacks(appraiser->catalog, ring);
    struct symbol_tally own = tally_symbols(ring.symbols, ring.length);
    double bits = tally_entropy(&own);
    free(own.counts);
    return bits + stack_bits_of(appraiser, ring);
}

/* A stack's position, and its edits. */
static double stack_cost(const struct text *text, struct symbol_ring ring, uint32_t edits)
{
    return log2(text->count - 2) + edits * (EDIT_BITS + log2(ring.length));
}

bool saving_is_likely(const struct appraiser *appraiser, struct symbol_ring ring, uint32_t items,
                      uint32_t edits)
{
    return ((double)items - ring.length) * launch_bits(appraiser, ring) >
           stack_cost(appraiser->walks.text, ring, edits);
}

/* A user who gives a limit wants whatever reaches it. */
static double cycle_bits(const struct appraiser *appraiser)
{
    uint32_t count = appraiser->walks.text->count;
    if (appraiser->rules->min_reps || appraiser->rules->min_length)
        return 0;
    return MAX(CHANCE_FACTOR * log2(count - 2),
               MIN(CYCLE_BITS, count * appraiser->text_bits / CYCLE_SHARE));
}

/* A pattern that holds a stack is longer than that stack's, which was long enough. */
static bool is_long_enough(const struct appraiser *appraiser, struct symbol_ring ring)
{
    const struct detect_rules *rules = appraiser->rules;
    uint32_t wanted =
        rules->min_length || !rules->min_reps ? rules->min_length : DEFAULT_MIN_LENGTH;
    return ring.length >= wanted || catalog_count_stacks(appraiser->catalog, ring) > 0;
}

/* The places that so many repetitions pass, if the last is nearly whole. */
static uint64_t places_in(struct symbol_ring ring, uint32_t reps)
{
    return (uint64_t)reps * ring.length - ring.length / SHORTFALL_SHARE;
}

/* How many repetitions a new pattern needs, given the places that its longest stack passes. */
static uint32_t reps_wanted(const struct text *text, enum candidate_kind kind, uint64_t longest)
{
    if (kind == CANDIDATE_SCATTERED)
        return MIN_SCATTERED_REPS;
    if (text->is_recording)
        return 2;
    return text->is_marked_step && 2 * longest >= text->count ? MIN_STEP_LAYERS : MIN_INNER_REPS;
}

static bool repeats_enough(const struct appraiser *appraiser, struct candidate candidate)
{
    const struct text *text = appraiser->walks.text;
    uint64_t longest = 0, total = 0;
    for (size_t i = 0; i < appraiser->stacks.all.count; i++) {
        struct stack stack = appraiser->stacks.all.items[i];
        longest = MAX(longest, stack.matches + stack.misses);
        total += stack.matches + stack.misses;
    }
    uint32_t wanted = appraiser->rules->min_reps ? appraiser->rules->min_reps
                                                 : reps_wanted(text, candidate.kind, longest);
    return (candidate.is_known && text->is_recording) ||
           (candidate.kind == CANDIDATE_IN_A_ROW ? longest : total) >=
               places_in(candidate.ring, wanted);
}

/* Returns the bits that the stacks need beside their edits. */
static double find_stacks(struct appraiser *appraiser, struct candidate candidate)
{
    struct walks *walks = &appraiser->walks;
    if (candidate.kind == CANDIDATE_STEP)
        return unordered_match(&appraiser->stacks, walks);
    uint32_t reps = candidate.kind == CANDIDATE_IN_A_ROW ? 2 : 1;
    follow_everywhere(walks, &appraiser->words, (uint32_t)places_in(candidate.ring, reps));
    appraiser->stacks.opening =
        candidate.is_known || walks->all.count == 0
            ? 0
            : opening_choose(walks, appraiser->catalog, appraiser->rules->is_anchor);
    stacks_cut(&appraiser->stacks, walks, appraiser->catalog, appraiser->tolerance);
    return 0;
}

double saving_of(struct appraiser *appraiser, struct candidate candidate)
{
    struct symbol_ring ring = candidate.ring;
    struct stacks *stacks = &appraiser->stacks;
    const struct text *text = appraiser->walks.text;
    double bits = launch_bits(appraiser, ring);
    stacks->all.count = 0;
    walks_reset(&appraiser->walks, ring);
    if (bits == 0 || !is_long_enough(appraiser, ring))
        return 0;
    double cost = find_stacks(appraiser, candidate);
    double launches = 0; /* that need no longer be named */
    size_t kept = 0;
    for (size_t i = 0; i < stacks->all.count; i++) {
        struct stack stack = stacks->all.items[i];
        double explained = (double)stack.matches - stack.misses;
        double stack_bits = stack_cost(text, ring, stack.edits);
        if (explained * bits > stack_bits) {
            stacks->all.items[kept++] = stack;
            launches += explained;
            cost += stack_bits;
        }
    }
    stacks->all.count = kept;
    if (!candidate.is_known || !text->is_recording) {
        launches -= ring.length;
        cost += cycle_bits(appraiser);
    }
    if (launches * bits <= cost || !repeats_enough(appraiser, candidate))
        return 0;
    return launches *
               MAX(bits, tally_bits(&appraiser->tally, ring) + stack_bits_of(appraiser, ring)) -
           cost;
}

void appraiser_free(struct appraiser *appraiser)
{
    words_free(&appraiser->words);
    free(appraiser->tally.counts);
    free(appraiser->stacks.all.items);
    walks_free(&appraiser->walks);
}
