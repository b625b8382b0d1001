/* Each seed proposes a pattern, the best supported first, and each pattern is scored. Only
 * MAX_TRIES of them may walk over any launch, which keeps a round linear in the text. */
#include "cycle/detect/candidates.h"

#include "base/sort.h"
#include "cycle/detect/consensus.h"
#include "cycle/detect/constants.h"
#include "cycle/detect/unordered_steps.h"

struct tries { /* of one item */
    uint8_t count;
    /* The low byte of the last period that was tried here; another seed of it would find the same.
     */
    uint8_t period;
};

struct proposer {
    struct scorer *scorer;
    struct candidates found;
    struct idmap proposed; /* by ring_identity */
    struct tries *tries;
};

static void count_try(struct proposer *proposer, struct item_span items)
{
    for (struct tries *at = proposer->tries + items.from; at < proposer->tries + items.to; at++)
        at->count = (uint8_t)MIN(at->count + 1, MAX_TRIES);
}

static void note_period(struct proposer *proposer, struct item_span items, uint32_t period)
{
    for (struct tries *at = proposer->tries + items.from; at < proposer->tries + items.to; at++)
        at->period = (uint8_t)period;
}

/* Takes the candidate that the scorer has just judged, and copies its ring. */
static void keep(struct proposer *proposer, struct candidate candidate)
{
    const struct scorer *scorer = proposer->scorer;
    for (size_t i = 0; i < scorer->stacks.all.count; i++) {
        struct stack stack = scorer->stacks.all.items[i];
        note_period(proposer, stack.items, candidate.ring.length);
        candidate.reps += stack.reps;
    }
    uint32_t stack_count = (uint32_t)MAX(scorer->stacks.all.count, 1);
    candidate.reps = (candidate.reps + stack_count / 2) / stack_count;
    uint32_t *copy = mem_alloc(candidate.ring.length, sizeof *copy);
    memcpy(copy, candidate.ring.symbols, candidate.ring.length * sizeof *copy);
    candidate.ring.symbols = copy;
    ARRAY_PUSH(&proposer->found.owned, copy);
    ARRAY_PUSH(&proposer->found.all, candidate);
}

/* Returns false if the ring was proposed before. */
static bool propose(struct proposer *proposer, struct symbol_ring ring, enum candidate_kind kind)
{
    struct scorer *scorer = proposer->scorer;
    size_t earlier = proposer->proposed.count;
    if (idmap_number(&proposer->proposed, ring_identity(ring) + kind) < earlier)
        return false;
    uint32_t known = kind == CANDIDATE_STEP ? NO_ID : catalog_find(scorer->catalog, ring);
    struct candidate candidate = {known == NO_ID ? ring : scorer->catalog->patterns.items[known],
                                  kind, .is_known = known != NO_ID};
    candidate.saving_bits = score_candidate(scorer, candidate);
    for (size_t i = 0; i < scorer->walks.all.count; i++) {
        struct walk walk = scorer->walks.all.items[i];
        count_try(proposer, (struct item_span){walk.from, walk.to});
    }
    if (candidate.saving_bits > 0)
        keep(proposer, candidate);
    return true;
}

static bool is_one_sequence(struct symbol_ring ring)
{
    for (uint32_t place = 0; place < ring.length; place++)
        if (ring.symbols[place] == TEXT_END)
            return false;
    return true;
}

static void propose_consensus(struct proposer *proposer, struct seed seed)
{
    struct consensus consensus = consensus_at(&proposer->scorer->walks, seed);
    struct symbol_ring ring = {consensus.symbols, consensus.length};
    note_period(proposer, consensus.walked, seed.period);
    bool is_promising =
        consensus.symbols && is_one_sequence(ring) &&
        score_may_be_positive(proposer->scorer, ring, consensus.walked.to - consensus.walked.from,
                              consensus.edits);
    if (!is_promising || !propose(proposer, ring, CANDIDATE_IN_A_ROW) ||
        proposer->scorer->walks.all.count == 0)
        count_try(proposer, consensus.walked);
    free(consensus.symbols);
}

/* The seed's symbols themselves, as far as they agree both ways. */
static void propose_scattered(struct proposer *proposer, struct seed seed)
{
    const uint32_t *symbols = proposer->scorer->walks.text->symbols;
    struct item_span same = {seed.item, seed.item};
    while (symbols[same.to] == symbols[same.to + seed.period] && symbols[same.to] != TEXT_END)
        same.to++;
    while (symbols[same.from - 1] == symbols[same.from - 1 + seed.period] &&
           symbols[same.from - 1] != TEXT_END)
        same.from--;
    count_try(proposer, same);
    uint32_t length = same.to - same.from;
    if (length >= MIN_SCATTERED_LENGTH && length < seed.period)
        propose(proposer, (struct symbol_ring){symbols + same.from, length}, CANDIDATE_SCATTERED);
}

static void propose_all(struct proposer *proposer, const struct seeds *seeds,
                        enum candidate_kind kind)
{
    const struct text *text = proposer->scorer->walks.text;
    const struct catalog *catalog = proposer->scorer->catalog;
    memset(proposer->tries, 0, text->count * sizeof *proposer->tries);
    const uint64_t *work = &proposer->scorer->walks.work;
    uint64_t max_work =
        *work + LEAST_WORK + (uint64_t)(MAX_WORK * proposer->scorer->text_bits * text->count);
    for (size_t i = 0; i < seeds->all.count && *work < max_work; i++) {
        struct seed seed = seeds->all.items[i];
        struct tries tries = proposer->tries[seed.item + seed.period];
        if (tries.count == MAX_TRIES || (tries.count && tries.period == (uint8_t)seed.period))
            continue;
        if (kind == CANDIDATE_SCATTERED)
            propose_scattered(proposer, seed);
        else if (seed.support >= seed.period / SUPPORT_SHARE)
            propose_consensus(proposer, seed);
    }
    for (size_t id = 0; text->is_recording && id < catalog->patterns.count; id++)
        propose(proposer, catalog->patterns.items[id], kind);
}

static struct seeds find_seeds(struct scorer *scorer)
{
    const struct text *text = scorer->walks.text;
    struct seeds seeds = {0};
    if (scorer->tolerance == TOLERATE_ANY) {
        seeds_add_anchored(&seeds, text, scorer->rules->is_anchor);
        scorer->words = words_index(text, SHORT_WORD);
    } else {
        bool is_limited = scorer->rules->min_reps || scorer->rules->min_length;
        double bits = is_limited ? CYCLE_BITS : scorer->text_bits;
        struct word_index long_words = words_index(text, LONG_WORD);
        seeds_add_repeats(&seeds, text, &long_words, bits);
        words_free(&long_words);
        scorer->words = words_index(text, SHORT_WORD);
        seeds_add_repeats(&seeds, text, &scorer->words, bits);
    }
    seeds_sort(&seeds);
    return seeds;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->saving_bits != b->saving_bits)
        return ORDER(b->saving_bits, a->saving_bits);
    if (a->ring.length != b->ring.length)
        return ORDER(a->ring.length, b->ring.length);
    return memcmp(a->ring.symbols, b->ring.symbols, a->ring.length * sizeof *a->ring.symbols);
}

/* A walk along steps takes other layers, or another number of them, for noise. So the layers go
 * first where they alone save half as much. */
static bool must_precede(struct candidate layer, struct candidate step)
{
    return 2 * layer.saving_bits >= step.saving_bits && layer.reps >= MIN_INNER_REPS &&
           layer.ring.length <= step.ring.length / MIN_INNER_REPS;
}

static void rank(struct candidates *found)
{
    struct candidate *all = found->all.items;
    qsort(all, found->all.count, sizeof *all, compare_candidates);
    size_t first = 0;
    for (size_t i = 1; i < found->all.count; i++)
        if (must_precede(all[i], all[first]))
            first = i;
    struct candidate leader = all[first];
    memmove(all + 1, all, first * sizeof *all);
    all[0] = leader;
}

/* Scattered patterns wait until nothing repeats in a row. Else the part that two kinds of layer
 * share would save more than either, and take both apart. */
struct candidates candidates_find(struct scorer *scorer)
{
    const struct text *text = scorer->walks.text;
    struct seeds seeds = find_seeds(scorer);
    struct proposer proposer = {.scorer = scorer,
                                .tries = mem_alloc(text->count, sizeof(struct tries))};
    struct candidates *found = &proposer.found;
    propose_all(&proposer, &seeds, CANDIDATE_IN_A_ROW);
    if (text->is_recording && scorer->tolerance != TOLERATE_ANY) {
        struct symbol_ring step =
            text->opens_step ? unordered_step_pattern(text) : (struct symbol_ring){0};
        if (step.length)
            propose(&proposer, step, CANDIDATE_STEP);
        if (found->all.count == 0)
            propose_all(&proposer, &seeds, CANDIDATE_SCATTERED);
    }
    if (found->all.count)
        rank(found);
    free(proposer.tries);
    idmap_free(&proposer.proposed);
    seeds_free(&seeds);
    return proposer.found;
}

void candidates_free(struct candidates *candidates)
{
    for (size_t i = 0; i < candidates->owned.count; i++)
        free(candidates->owned.items[i]);
    free(candidates->owned.items);
    free(candidates->all.items);
}
