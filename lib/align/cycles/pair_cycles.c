/* Which places of which cycles go together.
 *
 * The objective is that of ring.c, over both runs at once: cover the launches of both sides with
 * stretches of pairs that earn most, and answer no launch twice. It is pursued greedily. In each
 * round, whatever a cycle has left to offer is tried against the likeliest offers of the other
 * side, and the best trials are accepted. A cycle may so gain several partners, which makes the
 * result independent of how each run was cut into cycles. */
#include "align/cycles/pair_cycles.h"

#include "align/cycles/cycle_match.h"
#include "align/ring/ring_index.h"
#include "align/tuning.h"
#include "base/idmap.h"
#include "base/sort.h"

/* Offers are looked up by their names, and by their families for sides that share no name. */
static const enum key lookups[] = {KEY_STABLE_NAME, KEY_FAMILY};
enum { LOOKUPS = COUNT_OF(lookups), MOST_TRIED = 3 * RING_INDEX_MOST_FOUND };

struct cycle_state {
    uint32_t version; /* no other cycle has it, and it changes with what this one offers */
    bool waits;       /* for the next round */
};

struct offer_list { /* one side's offers in a round */
    ARRAY(struct offer) offers;
    struct ring_index *lists[LOOKUPS]; /* made when first needed */
};

struct rounds {
    struct comparison *comparison;
    struct cycle_state *states[SIDES];
    uint32_t versions;
    struct idmap failed; /* pairs of offers that were tried in vain */
    const struct side_cycle *heaviest[SIDES];

    struct speed speed;
    struct offer_list offer_lists[SIDES];
    ARRAY(struct trial) trials;
};

static struct cycle_state *state_of(const struct rounds *rounds, const struct side_cycle *cycle)
{
    return &rounds->states[cycle->side][cycle - rounds->comparison->sides[cycle->side].cycles];
}

/* The range stands in it as one more place, to tell cycles apart that differ in nothing else. */
static struct ring ring_of(struct comparison *comparison, const struct offer *offer, enum key key)
{
    const struct side_cycle *cycle = offer->cycle;
    struct ring ring = {NEW(struct ring_place, offer->length + 1), 0};
    for (const struct item *item = cycle->items; item < cycle->items + cycle->length; item++)
        if (offer_holds(offer, item))
            ring.places[ring.length++] = (struct ring_place){item->kernel->keys[key], item->log_ns};
    if (cycle->items->row->range.len)
        ring.places[ring.length++].name = intern_add(&comparison->texts, cycle->items->row->range);
    return ring;
}

static struct ring_index *list_offers(struct comparison *comparison,
                                      const struct offer_list *offered, enum key key)
{
    struct ring *rings = NEW(struct ring, offered->offers.count);
    for (size_t i = 0; i < offered->offers.count; i++)
        rings[i] = ring_of(comparison, &offered->offers.items[i], key);
    struct ring_index *list = ring_index_new(rings, offered->offers.count);
    for (size_t i = 0; i < offered->offers.count; i++)
        free(rings[i].places);
    free(rings);
    return list;
}

/* Returns whether the trial was perfect. */
static bool try_pair(struct rounds *rounds, const struct offer *own, const struct offer *other)
{
    struct offer offers[SIDES];
    uint32_t ids[SIDES];
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        offers[side] = side == own->cycle->side ? *own : *other;
        ids[side] = 2 * state_of(rounds, offers[side].cycle)->version + offers[side].is_again;
    }
    uint64_t key = idmap_pair(ids[SIDE_BASE], ids[SIDE_NEW]);
    if (idmap_get(&rounds->failed, key) != NO_ID)
        return false;
    struct trial trial = trial_run(rounds->comparison, offers, &rounds->speed, false);

    /* The heaviest cycles of two runs that someone compares need less to go on. */
    if (!trial.is_whole && trial.likeness >= LEAST_LIKENESS_OF_HEAVIEST && !own->cycle->is_paired &&
        !other->cycle->is_paired && offers[SIDE_BASE].cycle == rounds->heaviest[SIDE_BASE] &&
        offers[SIDE_NEW].cycle == rounds->heaviest[SIDE_NEW] && !trial.is_convincing) {
        alignment_free(&trial.alignment);
        trial = trial_run(rounds->comparison, offers, &rounds->speed, true);
    }
    if (!trial.is_convincing) {
        idmap_put(&rounds->failed, key, 1);
        alignment_free(&trial.alignment);
        return false;
    }
    ARRAY_PUSH(&rounds->trials, trial);
    return trial_is_perfect(&trial);
}

struct tried_offers {
    uint32_t ids[MOST_TRIED];
    size_t count;
};

/* The base side has tried the new side's unpaired places, so the new side tries only repetitions.
 */
static bool try_once(struct rounds *rounds, const struct offer *own, struct tried_offers *tried,
                     uint32_t id)
{
    for (size_t i = 0; i < tried->count; i++)
        if (tried->ids[i] == id)
            return false;
    tried->ids[tried->count++] = id;
    const struct offer *other = &rounds->offer_lists[other_side(own->cycle->side)].offers.items[id];
    return (own->cycle->side == SIDE_BASE || other->is_again) && try_pair(rounds, own, other);
}

static void try_offer(struct rounds *rounds, const struct offer *own)
{
    struct offer_list *offered = &rounds->offer_lists[other_side(own->cycle->side)];
    struct tried_offers tried = {0};
    for (size_t k = 0; k < LOOKUPS; k++) {
        if (!offered->lists[k])
            offered->lists[k] = list_offers(rounds->comparison, offered, lookups[k]);
        uint32_t found[RING_INDEX_MOST_FOUND];
        struct ring ring = ring_of(rounds->comparison, own, lookups[k]);
        size_t count = ring_index_find(offered->lists[k], ring, NULL, found);
        free(ring.places);
        for (size_t i = 0; i < count; i++)
            if (try_once(rounds, own, &tried, found[i]))
                return;
    }
    for (uint32_t i = 0; offered->offers.count <= MOST_TRIED && i < offered->offers.count; i++)
        try_once(rounds, own, &tried, i);
}

/* Returns whether any cycle offers its repetitions again. */
static bool collect_offers(struct rounds *rounds, enum side side)
{
    const struct side_rows *own = &rounds->comparison->sides[side];
    bool any_again = false;
    for (size_t c = 0; c < own->cycle_count; c++) {
        rounds->states[side][c].waits = false;
        for (int is_again = 0; is_again < 2; is_again++) {
            struct offer offer = offer_of(&own->cycles[c], is_again);
            if (offer.length)
                ARRAY_PUSH(&rounds->offer_lists[side].offers, offer);
            any_again |= offer.length && is_again;
        }
    }
    return any_again;
}

static void clear_offers(struct offer_list *offered)
{
    for (size_t k = 0; k < LOOKUPS; k++) {
        ring_index_free(offered->lists[k]);
        offered->lists[k] = NULL;
    }
    offered->offers.count = 0;
}

static int by_merit(const void *left, const void *right)
{
    const struct trial *a = left, *b = right;
    if (a->merit != b->merit)
        return ORDER(b->merit, a->merit);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        if (a->offers[side].cycle != b->offers[side].cycle)
            return ORDER(a->offers[side].cycle, b->offers[side].cycle);
    return ORDER(2 * a->offers[SIDE_BASE].is_again + a->offers[SIDE_NEW].is_again,
                 2 * b->offers[SIDE_BASE].is_again + b->offers[SIDE_NEW].is_again);
}

/* A cycle whose best partner was taken waits, as that may have more to offer in the next round. */
static void accept_best(struct rounds *rounds)
{
    struct trial *trials = rounds->trials.items;
    qsort(trials, rounds->trials.count, sizeof *trials, by_merit);
    for (struct trial *trial = trials; trial < trials + rounds->trials.count; trial++) {
        struct cycle_state *base = state_of(rounds, trial->offers[SIDE_BASE].cycle);
        struct cycle_state *new = state_of(rounds, trial->offers[SIDE_NEW].cycle);
        if (!base->waits && !new->waits) {
            trial_accept(trial);
            base->version = rounds->versions++;
            new->version = rounds->versions++;
        }
        base->waits = new->waits = true;
        alignment_free(&trial->alignment);
    }
}

/* Returns whether any pair was made. */
static bool run_round(struct rounds *rounds)
{
    rounds->speed = speed_of_pairs(rounds->comparison);
    rounds->trials.count = 0;
    bool base_offers_again = collect_offers(rounds, SIDE_BASE);
    collect_offers(rounds, SIDE_NEW);
    for (enum side side = SIDE_BASE; side <= (base_offers_again ? SIDE_NEW : SIDE_BASE); side++)
        for (size_t i = 0; i < rounds->offer_lists[side].offers.count; i++)
            if (!rounds->offer_lists[side].offers.items[i].is_again)
                try_offer(rounds, &rounds->offer_lists[side].offers.items[i]);
    clear_offers(&rounds->offer_lists[SIDE_BASE]);
    clear_offers(&rounds->offer_lists[SIDE_NEW]);
    if (rounds->trials.count)
        accept_best(rounds);
    return rounds->trials.count > 0;
}

static void pair_by_likeness(struct comparison *comparison)
{
    struct rounds rounds = {.comparison = comparison};
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        const struct side_rows *own = &comparison->sides[side];
        rounds.states[side] = NEW(struct cycle_state, own->cycle_count);
        double most_ns = 0;
        for (size_t c = 0; c < own->cycle_count; c++) {
            double total_ns = offer_of(&own->cycles[c], false).total_ns;
            rounds.heaviest[side] = total_ns > most_ns ? &own->cycles[c] : rounds.heaviest[side];
            most_ns = MAX(most_ns, total_ns);
            rounds.states[side][c].version = rounds.versions++;
        }
    }
    for (int round = 0; round < MOST_ROUNDS && run_round(&rounds); round++)
        continue;
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        free(rounds.states[side]);
        free(rounds.offer_lists[side].offers.items);
    }
    free(rounds.trials.items);
    idmap_free(&rounds.failed);
}

static void pair_chosen(struct comparison *comparison, struct side_cycle *base,
                        struct side_cycle *new)
{
    struct offer offers[SIDES] = {offer_of(base, false), offer_of(new, false)};
    struct trial trial = trial_run(comparison, offers, &(struct speed){0}, true);
    trial_accept(&trial);
    alignment_free(&trial.alignment);
}

static void pair_by_number(struct comparison *comparison)
{
    const struct side_rows *base = &comparison->sides[SIDE_BASE], *new = base + SIDE_NEW;
    for (size_t i = 0, j = 0; i < base->cycle_count && j < new->cycle_count;) {
        struct side_cycle *one = &base->cycles[i], *other = &new->cycles[j];
        int64_t one_number = one->items[0].row->cycle, other_number = other->items[0].row->cycle;
        if (one_number == other_number)
            pair_chosen(comparison, one, other);
        i += one_number <= other_number;
        j += other_number <= one_number;
    }
}

/* Whoever compares two such tables has chosen the pair already. */
static bool is_one_cycle(const struct side_rows *own)
{
    return own->cycle_count == 1 && own->cycles[0].length == own->count;
}

void pair_cycles(struct comparison *comparison)
{
    const struct side_rows *base = &comparison->sides[SIDE_BASE],
                           *new = &comparison->sides[SIDE_NEW];
    if (is_one_cycle(base) && is_one_cycle(new))
        pair_chosen(comparison, base->cycles, new->cycles);
    else if (comparison->options.pair_by == PAIR_BY_NUMBER)
        pair_by_number(comparison);
    else
        pair_by_likeness(comparison);
}
