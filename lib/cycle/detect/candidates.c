/* Each seed offers a pattern, the best supported first. Only MAX_TRIES of them may walk over any
 * launch, which keeps a round linear in the text. */
#include "cycle/detect/candidates.h"

#include "base/sort.h"
#include "cycle/detect/consensus.h"
#include "cycle/detect/steps.h"
#include "cycle/detect/tuning.h"

struct proposer {
    struct appraiser *appraiser;
    struct candidates found;
    struct idmap offered; /* by ring_identity */
    uint8_t *tries;       /* by item */
};

static void count_try(struct proposer *proposer, struct span items)
{
    for (uint32_t item = items.from; item < items.to; item++)
        proposer->tries[item] = (uint8_t)MIN(proposer->tries[item] + 1, MAX_TRIES);
}

/* Copies the ring if it is worth keeping. */
static void offer(struct proposer *proposer, struct ring ring, enum candidate_kind kind)
{
    struct appraiser *appraiser = proposer->appraiser;
    size_t offers = proposer->offered.count;
    if (idmap_number(&proposer->offered, ring_identity(ring) + kind) < offers)
        return;
    uint32_t known = kind == CANDIDATE_STEP ? NO_ID : catalog_find(appraiser->catalog, ring);
    struct candidate candidate = {known == NO_ID ? ring : appraiser->catalog->patterns.items[known],
                                  kind, known != NO_ID, 0, 0};
    walks_reset(&appraiser->walks, ring);
    candidate.saving_bits = saving_of(appraiser, candidate);
    for (size_t i = 0; i < appraiser->walks.all.count; i++) {
        struct walk walk = appraiser->walks.all.items[i];
        count_try(proposer, (struct span){walk.from, walk.to});
    }
    if (candidate.saving_bits <= 0)
        return;
    for (size_t i = 0; i < appraiser->stacks.all.count; i++)
        candidate.reps = MAX(candidate.reps, appraiser->stacks.all.items[i].reps);
    uint32_t *copy = mem_alloc(ring.length, sizeof *copy);
    candidate.ring.symbols = memcpy(copy, candidate.ring.symbols, ring.length * sizeof *copy);
    ARRAY_PUSH(&proposer->found.owned, copy);
    ARRAY_PUSH(&proposer->found.all, candidate);
}

static bool is_one_sequence(struct ring ring)
{
    for (uint32_t place = 0; place < ring.length; place++)
        if (ring.symbols[place] == TEXT_END)
            return false;
    return true;
}

static void offer_consensus(struct proposer *proposer, struct seed seed)
{
    struct consensus consensus = consensus_at(&proposer->appraiser->walks, seed);
    struct ring ring = {consensus.symbols, consensus.length};
    count_try(proposer, consensus.walked);
    if (consensus.symbols && is_one_sequence(ring))
        offer(proposer, ring, CANDIDATE_IN_A_ROW);
    free(consensus.symbols);
}

/* The seed's symbols themselves, as far as they agree both ways. */
static void offer_scattered(struct proposer *proposer, struct seed seed)
{
    const uint32_t *symbols = proposer->appraiser->walks.text->symbols;
    struct span same = {seed.item, seed.item};
    while (symbols[same.to] == symbols[same.to + seed.period] && symbols[same.to] != TEXT_END)
        same.to++;
    while (symbols[same.from - 1] == symbols[same.from - 1 + seed.period] &&
           symbols[same.from - 1] != TEXT_END)
        same.from--;
    count_try(proposer, same);
    uint32_t length = same.to - same.from;
    if (length >= MIN_SCATTERED_LENGTH && length < seed.period)
        offer(proposer, (struct ring){symbols + same.from, length}, CANDIDATE_SCATTERED);
}

static void offer_all(struct proposer *proposer, const struct seeds *seeds,
                      enum candidate_kind kind)
{
    const struct text *text = proposer->appraiser->walks.text;
    const struct catalog *catalog = proposer->appraiser->catalog;
    memset(proposer->tries, 0, text->count);
    for (size_t i = 0; i < seeds->all.count; i++) {
        struct seed seed = seeds->all.items[i];
        if (proposer->tries[seed.item + seed.period] < MAX_TRIES)
            (kind == CANDIDATE_IN_A_ROW ? offer_consensus : offer_scattered)(proposer, seed);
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
        struct words long_words = words_index(text, LONG_WORD);
        seeds_add_repeats(&seeds, text, &long_words, appraiser->text_bits);
        words_free(&long_words);
        appraiser->words = words_index(text, SHORT_WORD);
        seeds_add_repeats(&seeds, text, &appraiser->words, appraiser->text_bits);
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

/* Scattered patterns wait until nothing repeats in a row. Else the part that two kinds of layer
 * share would save more than either, and take both apart. */
struct candidates candidates_find(struct appraiser *appraiser)
{
    const struct text *text = appraiser->walks.text;
    appraiser->text_bits = entropy_bits(text->symbols, text->count);
    struct seeds seeds = find_seeds(appraiser);
    struct proposer proposer = {.appraiser = appraiser, .tries = mem_alloc(text->count, 1)};
    struct candidates *found = &proposer.found;
    offer_all(&proposer, &seeds, CANDIDATE_IN_A_ROW);
    if (text->is_recording && appraiser->tolerance != TOLERATE_ANY) {
        struct ring step = text->opens_step ? steps_pattern(text) : (struct ring){0};
        if (step.length)
            offer(&proposer, step, CANDIDATE_STEP);
        if (found->all.count == 0)
            offer_all(&proposer, &seeds, CANDIDATE_SCATTERED);
    }
    if (found->all.count)
        qsort(found->all.items, found->all.count, sizeof *found->all.items, compare_candidates);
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
