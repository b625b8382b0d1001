/* Each seed offers a pattern, the best supported first. Only MAX_TRIES of them may walk over any
 * launch, which keeps a round linear in the text. */
#include "cycle/detect/candidates.h"

#include "base/sort.h"
#include "cycle/detect/consensus.h"
#include "cycle/detect/constants.h"
#include "cycle/detect/unordered.h"

struct tries { /* of one item */
    uint8_t count;
    uint8_t
        period; /* the last that explained it, cut to a byte; another seed would find the same */
};

struct proposer {
    struct appraiser *appraiser;
    struct candidates found;
    struct idmap offered; /* by ring_identity */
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

/* Takes the candidate that the appraiser has just judged, and copies its ring. */
static void keep(struct proposer *proposer, struct candidate candidate)
{
    const struct appraiser *appraiser = proposer->appraiser;
    for (size_t i = 0; i < appraiser->stacks.all.count; i++) {
        struct stack stack = appraiser->stacks.all.items[i];
        note_period(proposer, stack.items, candidate.ring.length);
        candidate.reps += stack.reps;
    }
    uint32_t stack_count = (uint32_t)MAX(appraiser->stacks.all.count, 1);
    candidate.reps = (candidate.reps + stack_count / 2) / stack_count;
    uint32_t *copy = mem_alloc(candidate.ring.length, sizeof *copy);
    memcpy(copy, candidate.ring.symbols, candidate.ring.length * sizeof *copy);
    candidate.ring.symbols = copy;
    ARRAY_PUSH(&proposer->found.owned, copy);
    ARRAY_PUSH(&proposer->found.all, candidate);
}

/* Returns false if the ring was offered before. */
static bool offer(struct proposer *proposer, struct symbol_ring ring, enum candidate_kind kind)
{
    struct appraiser *appraiser = proposer->appraiser;
    size_t offers = proposer->offered.count;
    if (idmap_number(&proposer->offered, ring_identity(ring) + kind) < offers)
        return false;
    uint32_t known = kind == CANDIDATE_STEP ? NO_ID : catalog_find(appraiser->catalog, ring);
    struct candidate candidate = {known == NO_ID ? ring : appraiser->catalog->patterns.items[known],
                                  kind, .is_known = known != NO_ID};
    candidate.saving_bits = saving_of(appraiser, candidate);
    for (size_t i = 0; i < appraiser->walks.all.count; i++) {
        struct walk walk = appraiser->walks.all.items[i];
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

static void offer_consensus(struct proposer *proposer, struct seed seed)
{
    struct consensus consensus = consensus_at(&proposer->appraiser->walks, seed);
    struct symbol_ring ring = {consensus.symbols, consensus.length};
    note_period(proposer, consensus.walked, seed.period);
    bool is_likely = consensus.symbols && is_one_sequence(ring) &&
                     saving_is_likely(proposer->appraiser, ring,
                                      consensus.walked.to - consensus.walked.from, consensus.edits);
    if (!is_likely || !offer(proposer, ring, CANDIDATE_IN_A_ROW) ||
        proposer->appraiser->walks.all.count == 0)
        count_try(proposer, consensus.walked);
    free(consensus.symbols);
}

/* The seed's symbols themselves, as far as they agree both ways. */
static void offer_scattered(struct proposer *proposer, struct seed seed)
{
    const uint32_t *symbols = proposer->appraiser->walks.text->symbols;
    struct item_span same = {seed.item, seed.item};
    while (symbols[same.to] == symbols[same.to + seed.period] && symbols[same.to] != TEXT_END)
        same.to++;
    while (symbols[same.from - 1] == symbols[same.from - 1 + seed.period] &&
           symbols[same.from - 1] != TEXT_END)
        same.from--;
    count_try(proposer, same);
    uint32_t length = same.to - same.from;
    if (length >= MIN_SCATTERED_LENGTH && length < seed.period)
        offer(proposer, (struct symbol_ring){symbols + same.from, length}, CANDIDATE_SCATTERED);
}

static void offer_all(struct proposer *proposer, const struct seeds *seeds,
                      enum candidate_kind kind)
{
    const struct text *text = proposer->appraiser->walks.text;
    const struct catalog *catalog = proposer->appraiser->catalog;
    memset(proposer->tries, 0, text->count * sizeof *proposer->tries);
    const uint64_t *work = &proposer->appraiser->walks.work;
    uint64_t max_work =
        *work + LEAST_WORK + (uint64_t)(MAX_WORK * proposer->appraiser->text_bits * text->count);
    for (size_t i = 0; i < seeds->all.count && *work < max_work; i++) {
        struct seed seed = seeds->all.items[i];
        struct tries tries = proposer->tries[seed.item + seed.period];
        if (tries.count == MAX_TRIES || (tries.count && tries.period == (uint8_t)seed.period))
            continue;
        if (kind == CANDIDATE_SCATTERED)
            offer_scattered(proposer, seed);
        else if (seed.support >= seed.period / SUPPORT_SHARE)
            offer_consensus(proposer, seed);
    }
    for (size_t id = 0; text->is_recording && id < catalog->patterns.count; id++)
        offer(proposer, catalog->patterns.items[id], kind);
}

static struct seeds find_seeds(struct appraiser *appraiser)
{
    const struct text *text = appraiser->walks.text;
    struct seeds seeds = {0};
    if (appraiser->tolerance == TOLERATE_ANY) {
        seeds_add_anchored(&seeds, text, appraiser->rules->is_anchor);
        appraiser->words = words_index(text, SHORT_WORD);
    } else {
        bool is_limited = appraiser->rules->min_reps || appraiser->rules->min_length;
        double bits = is_limited ? CYCLE_BITS : appraiser->text_bits;
        struct word_index long_words = words_index(text, LONG_WORD);
        seeds_add_repeats(&seeds, text, &long_words, bits);
        words_free(&long_words);
        appraiser->words = words_index(text, SHORT_WORD);
        seeds_add_repeats(&seeds, text, &appraiser->words, bits);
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
struct candidates candidates_find(struct appraiser *appraiser)
{
    const struct text *text = appraiser->walks.text;
    struct seeds seeds = find_seeds(appraiser);
    struct proposer proposer = {.appraiser = appraiser,
                                .tries = mem_alloc(text->count, sizeof(struct tries))};
    struct candidates *found = &proposer.found;
    offer_all(&proposer, &seeds, CANDIDATE_IN_A_ROW);
    if (text->is_recording && appraiser->tolerance != TOLERATE_ANY) {
        struct symbol_ring step =
            text->opens_step ? unordered_pattern(text) : (struct symbol_ring){0};
        if (step.length)
            offer(&proposer, step, CANDIDATE_STEP);
        if (found->all.count == 0)
            offer_all(&proposer, &seeds, CANDIDATE_SCATTERED);
    }
    if (found->all.count)
        rank(found);
    free(proposer.tries);
    idmap_free(&proposer.offered);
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
