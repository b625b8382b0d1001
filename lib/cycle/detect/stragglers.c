/* Repetitions that no seed leads to: those that stand alone, and those in no fixed order. */
#include <math.h>

#include "base/random.h"
#include "cycle/detect/round.h"
#include "cycle/detect/tally.h"

void stragglers_admit(struct round *round, enum admission admission)
{
    struct idmap tried_until = {0}; /* by pattern */
    for (size_t i = 0; i < round->layout.runs.count; i++)
        idmap_put(&tried_until, round->layout.runs.items[i].pattern, 0);
    round_renew_work(round);
    struct walk *walk = &round->draft.walk;
    for (uint32_t i = 0; i + CATALOG_WORD_LENGTH <= round->ground.count; i++) {
        if (round->open[i] == FOLLOW_WALL || round_is_exhausted(round))
            continue;
        struct spot spot = catalog_find_word(round->catalog, round->open + i);
        if (spot.pattern == NO_ID)
            continue;
        uint32_t until = idmap_get(&tried_until, spot.pattern);
        if (until == NO_ID ? admission != ADMIT_ANY : i < until)
            continue;
        struct symbols pattern = catalog_symbols(round->catalog, spot.pattern);
        follow(&round->ground, pattern, (struct foothold){i, spot.place}, walk);
        idmap_put(&tried_until, spot.pattern, walk->to);
        if (judge_admits(&round->judge, pattern, walk, admission != ADMIT_THIS_ROUNDS))
            claim_walk(round, (struct spot){spot.pattern, 0}, pattern, walk);
    }
    idmap_free(&tried_until);
    claim_frays(round);
}

static struct symbols repeat_of(const struct round *round, struct seed seed)
{
    return (struct symbols){round->sequence.symbols.items + seed.start, seed.length};
}

/* A seed that ends before its period does is a stretch that came back after something else. */
void stragglers_gather(struct round *round, struct seeds seeds, int64_t rival)
{
    struct idmap counts = {0};
    struct seed best = {0};
    uint32_t best_count = 0;
    for (size_t i = 0; i < seeds.count; i++) {
        struct seed seed = seeds.items[i];
        if (seed.length >= seed.period || (i > 0 && seeds.items[i - 1].start == seed.start))
            continue;
        struct symbols repeat = repeat_of(round, seed);
        uint64_t hash = 0;
        for (uint32_t j = 0; j < repeat.count; j++)
            hash = random_mix(hash + repeat.items[j] + 1);
        uint32_t count = 1 + tally_count(&counts, hash);
        if ((uint64_t)count * seed.length > (uint64_t)best_count * best.length &&
            judge_accepts_scattered(&round->judge, repeat, count)) {
            best = seed;
            best_count = count;
        }
    }
    idmap_free(&counts);
    if (best_count == 0 || (int64_t)(best_count - 1) * best.length <= rival)
        return;
    struct symbols pattern = repeat_of(round, best);
    struct spot spot = catalog_add(round->catalog, pattern);
    follow(&round->ground, pattern, (struct foothold){best.start, 0}, &round->draft.walk);
    claim_walk(round, spot, pattern, &round->draft.walk);
    stragglers_admit(round, ADMIT_SCATTERED);
}

static uint32_t end_of_step(const struct round *round, uint32_t from)
{
    uint32_t to = from + 1;
    while (to < round->ground.count && !round->sequence.opens_step[to])
        to++;
    return to;
}

struct model { /* a step that others are matched with */
    struct symbols symbols;
    struct idmap first_place; /* of each symbol */
    uint32_t *next_place;     /* of the same symbol, or NO_ID */
    double chance_misses;     /* how many a random draw of as many launches would leave */
};

static struct model model_step(const struct round *round, uint32_t from)
{
    struct symbols symbols = {round->sequence.symbols.items + from,
                              end_of_step(round, from) - from};
    struct model model = {symbols, {0}, NEW(uint32_t, symbols.count), 0};
    for (uint32_t place = symbols.count; place-- > 0;) {
        model.next_place[place] = idmap_get(&model.first_place, symbols.items[place]);
        idmap_put(&model.first_place, symbols.items[place], place);
    }
    for (uint32_t place = 0; place < symbols.count; place++) {
        if (idmap_get(&model.first_place, symbols.items[place]) != place)
            continue;
        double count = 0;
        for (uint32_t same = place; same != NO_ID; same = model.next_place[same])
            count++;
        model.chance_misses += sqrt(count * (1 - count / symbols.count)) / 2;
    }
    return model;
}

/* The nth launch of a kernel takes the nth place of that kernel. Returns how many found one. */
static uint32_t match_step(struct round *round, const struct model *model, struct extent step,
                           uint32_t first_position)
{
    struct idmap last_place = {0};
    uint32_t matches = 0;
    for (uint32_t i = step.from; i < step.to; i++) {
        uint32_t symbol = round->sequence.symbols.items[i], last = idmap_get(&last_place, symbol);
        uint32_t place =
            last == NO_ID ? idmap_get(&model->first_place, symbol) : model->next_place[last];
        round->layout.positions[i] = place == NO_ID ? NO_ID : first_position + place;
        if (place != NO_ID) {
            idmap_put(&last_place, symbol, place);
            matches++;
        }
    }
    idmap_free(&last_place);
    return matches;
}

static bool is_like(const struct model *model, struct extent step, uint32_t matches)
{
    uint32_t misses = MAX(step.to - step.from, model->symbols.count) - matches;
    return misses <= matches / 10 && misses < model->chance_misses / 3;
}

void stragglers_match_steps(struct round *round)
{
    uint32_t count = round->ground.count, middle = count / 2;
    if (!round->sequence.opens_step)
        return;
    while (middle > 0 && !round->sequence.opens_step[middle])
        middle--;
    struct model model = model_step(round, middle);
    ARRAY(struct extent) alike = {0};
    for (struct extent step = {0}; step.to < count; step.from = step.to) {
        step.to = end_of_step(round, step.from);
        if (is_like(&model, step, match_step(round, &model, step, 0)))
            ARRAY_PUSH(&alike, step);
    }
    uint32_t like_count = (uint32_t)alike.count;
    if (judge_accepts_steps(&round->judge, model.symbols, like_count)) {
        struct spot spot = catalog_add(round->catalog, model.symbols);
        struct entry *entry = &round->catalog->entries.items[spot.pattern];
        if (entry->first_place == NO_ID)
            entry->first_place = spot.place;
        for (uint32_t i = 0; i < like_count; i++) {
            struct extent step = alike.items[i];
            match_step(round, &model, step, i * model.symbols.count + spot.place);
            if (i == 0 || alike.items[i - 1].to != step.from)
                ARRAY_PUSH(&round->layout.runs, (struct run){spot.pattern, step.from, 0});
            round->layout.runs.items[round->layout.runs.count - 1].to = step.to;
        }
    }
    free(alike.items);
    free(model.next_place);
    idmap_free(&model.first_place);
}
