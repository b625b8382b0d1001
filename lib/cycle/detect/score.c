/* Minimum description length. A text is described by its patterns, their stacks, the edits in
 * those, and the launches left over. A candidate's score is the bits that it saves:
 *
 *   saving = (matches - misses) x bits a launch - edits x (EDIT_BITS + log2 length)
 *            - stacks x log2 of the text's length - the pattern itself - the price of a cycle
 *
 * Patterns are ranked with the bits that their names have in the whole text. But each must also
 * save bits at the entropy of its own names alone, which is never more. So names drawn at random
 * give no cycle, whichever of them are common in that part of the trace. */
#include "cycle/detect/score.h"

#include <math.h>

#include "cycle/detect/constants.h"
#include "cycle/detect/first_place.h"
#include "cycle/detect/unordered_steps.h"

struct scorer scorer_start(const struct text *text, const struct catalog *catalog,
                           const struct detect_rules *rules, enum tolerance tolerance)
{
    struct scorer scorer = {catalog, rules, tolerance,
                            .tally = tally_symbols(text->symbols, text->count),
                            .walks = {text, .positions = mem_alloc(text->count, sizeof(uint32_t))}};
    scorer.text_bits = tally_entropy(&scorer.tally);
    return scorer;
}

static double stack_bits_of(const struct scorer *scorer, struct symbol_ring ring)
{
    return (double)STACK_BITS * catalog_count_stacks(scorer->catalog, ring) / ring.length;
}

static double launch_bits(const struct scorer *scorer, struct symbol_ring ring)
{
    if (ring.length == 1)
        return scorer->rules->min_length == 1 && !catalog_count_stacks(scorer->catalog, ring);
    struct symbol_tally own = tally_symbols(ring.symbols, ring.length);
    double bits = tally_entropy(&own);
    free(own.counts);
    return bits + stack_bits_of(scorer, ring);
}

/* A stack's position, and its edits. */
static double stack_cost(const struct text *text, struct symbol_ring ring, uint32_t edits)
{
    return log2(text->count - 2) + edits * (EDIT_BITS + log2(ring.length));
}

bool score_may_be_positive(const struct scorer *scorer, struct symbol_ring ring, uint32_t items,
                           uint32_t edits)
{
    return ((double)items - ring.length) * launch_bits(scorer, ring) >
           stack_cost(scorer->walks.text, ring, edits);
}

/* A user who gives a limit wants whatever reaches it. */
static double cycle_bits(const struct scorer *scorer)
{
    uint32_t count = scorer->walks.text->count;
    if (scorer->rules->min_reps || scorer->rules->min_length)
        return 0;
    return MAX(CHANCE_FACTOR * log2(count - 2),
               MIN(CYCLE_BITS, count * scorer->text_bits / CYCLE_SHARE));
}

/* A pattern that holds a stack is longer than that stack's, which was long enough. */
static bool is_long_enough(const struct scorer *scorer, struct symbol_ring ring)
{
    const struct detect_rules *rules = scorer->rules;
    uint32_t wanted =
        rules->min_length || !rules->min_reps ? rules->min_length : DEFAULT_MIN_LENGTH;
    return ring.length >= wanted || catalog_count_stacks(scorer->catalog, ring) > 0;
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

static bool repeats_enough(const struct scorer *scorer, struct candidate candidate)
{
    const struct text *text = scorer->walks.text;
    uint64_t longest = 0, total = 0;
    for (size_t i = 0; i < scorer->stacks.all.count; i++) {
        struct stack stack = scorer->stacks.all.items[i];
        longest = MAX(longest, stack.matches + stack.misses);
        total += stack.matches + stack.misses;
    }
    uint32_t wanted = scorer->rules->min_reps ? scorer->rules->min_reps
                                              : reps_wanted(text, candidate.kind, longest);
    return (candidate.is_known && text->is_recording) ||
           (candidate.kind == CANDIDATE_IN_A_ROW ? longest : total) >=
               places_in(candidate.ring, wanted);
}

/* Returns the bits that the stacks need beside their edits. */
static double find_stacks(struct scorer *scorer, struct candidate candidate)
{
    struct walks *walks = &scorer->walks;
    if (candidate.kind == CANDIDATE_STEP)
        return unordered_steps_match(&scorer->stacks, walks);
    uint32_t reps = candidate.kind == CANDIDATE_IN_A_ROW ? 2 : 1;
    walk_everywhere(walks, &scorer->words, (uint32_t)places_in(candidate.ring, reps));
    scorer->stacks.first_place =
        candidate.is_known || walks->all.count == 0
            ? 0
            : first_place_choose(walks, scorer->catalog, scorer->rules->is_anchor);
    stacks_cut(&scorer->stacks, walks, scorer->catalog, scorer->tolerance);
    return 0;
}

double score_candidate(struct scorer *scorer, struct candidate candidate)
{
    struct symbol_ring ring = candidate.ring;
    struct stacks *stacks = &scorer->stacks;
    const struct text *text = scorer->walks.text;
    double bits = launch_bits(scorer, ring);
    stacks->all.count = 0;
    walks_reset(&scorer->walks, ring);
    if (bits == 0 || !is_long_enough(scorer, ring))
        return 0;
    double cost = find_stacks(scorer, candidate);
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
        cost += cycle_bits(scorer);
    }
    if (launches * bits <= cost || !repeats_enough(scorer, candidate))
        return 0;
    return launches * MAX(bits, tally_bits(&scorer->tally, ring) + stack_bits_of(scorer, ring)) -
           cost;
}

void scorer_free(struct scorer *scorer)
{
    words_free(&scorer->words);
    free(scorer->tally.counts);
    free(scorer->stacks.all.items);
    walks_free(&scorer->walks);
}
