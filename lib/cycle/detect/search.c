/* Each seed offers a pattern, which is followed, put to the vote of its repetitions, and judged.
 * An accepted run is walled off, so later seeds inside it cost nothing.
 *
 * Runs of many repetitions go first, shortest pattern first: noise cannot make or break them. Only
 * if there are none do runs of few repetitions compete, and there the one that explains most wins,
 * which is the step. Looser ways are tried on what is left at the very end. */
#include "base/sort.h"
#include "cycle/detect/edges.h"
#include "cycle/detect/round.h"

/* The comparisons that one pass over a sequence may make. */
enum {
    WORK_FOR_ANY = 50000000,
    WORK_FOR_EACH_ITEM = 100,
};

bool round_is_exhausted(const struct round *round)
{
    return round->ground.work > round->work_limit;
}

void round_renew_work(struct round *round)
{
    round->layout.is_partial |= round_is_exhausted(round);
    round->work_limit =
        round->ground.work + WORK_FOR_ANY + (uint64_t)WORK_FOR_EACH_ITEM * round->ground.count;
}

static bool was_tried(const struct round *round, struct seed seed)
{
    uint32_t last = round->tried[seed.start], margin = seed.period / 16;
    return last >= seed.period - margin && last <= seed.period + margin;
}

static bool is_open(struct round *round, struct seed seed)
{
    round->ground.work += seed.period;
    for (uint32_t i = seed.start - seed.period; i <= seed.start; i++)
        if (round->open[i] == FOLLOW_WALL)
            return false;
    return true;
}

/* A first look, which costs only as much as it finds: does the stretch repeat for long enough?
 * A seed that begins in a claimed run is moved to its other end. */
static bool is_promising(struct round *round, struct seed *seed, enum standard standard)
{
    if (round->open[seed->start - seed->period] == FOLLOW_WALL)
        *seed = (struct seed){seed->start + seed->length - 1, seed->period, 1};
    uint32_t from = seed->start - seed->period;
    uint64_t wanted = standard == STANDARD_MANY ? 3 * (uint64_t)seed->period : seed->period / 2;
    if (round->open[seed->start] == FOLLOW_WALL || round->open[from] == FOLLOW_WALL ||
        wanted + seed->period > round->ground.count || was_tried(round, *seed))
        return false;
    struct symbols stretch = {round->sequence.symbols.items + from, seed->period};
    uint32_t after = follow_reach(&round->ground, stretch, (struct foothold){seed->start, 0}, 1);
    uint32_t before = follow_reach(&round->ground, stretch, (struct foothold){from, 0}, -1);
    if (after + before >= wanted)
        return is_open(round, *seed);
    round_fill(round->tried, (struct extent){seed->start, seed->start + after}, seed->period);
    return false;
}

/* Exchanges the items just outside the extent with those in `outside`. */
static void swap_outside(struct round *round, struct extent extent, uint32_t outside[2])
{
    uint32_t *ends[] = {round->open + extent.from - 1, round->open + extent.to};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        uint32_t item = *ends[i];
        *ends[i] = outside[i];
        outside[i] = item;
    }
}

/* Refines and widens the draft. If its walk has strayed into layers of another kind, that is done
 * between walls that keep it out of them, and the result is true. */
static bool polish(struct round *round, struct foothold foothold, enum standard standard,
                   uint32_t *beat)
{
    struct draft *draft = &round->draft;
    struct extent own = extent_of_kind(&draft->walk, draft_pattern(draft).count, foothold.item);
    bool is_fenced = own.from > draft->walk.from || own.to < draft->walk.to;
    uint32_t outside[] = {FOLLOW_WALL, FOLLOW_WALL};
    if (is_fenced) {
        swap_outside(round, own, outside);
        follow(&round->ground, draft_pattern(draft), foothold, &draft->walk);
    }
    draft_refine(draft, &round->ground);
    if (standard != STANDARD_ANCHORED)
        *beat *= draft_widen(draft, &round->ground);
    if (is_fenced)
        swap_outside(round, own, outside);
    return is_fenced;
}

/* Leaves the seed's pattern and run in round->draft, and returns whether they are accepted. */
static bool try_seed(struct round *round, struct seed seed, enum standard standard)
{
    struct draft *draft = &round->draft;
    struct foothold foothold = {seed.start - seed.period, 0};
    struct symbols stretch = {round->sequence.symbols.items + foothold.item, seed.period};
    draft_start(draft, &round->ground, stretch, foothold);

    uint32_t beat = 1;
    if (polish(round, foothold, standard, &beat) && draft->pattern.count != seed.period) {
        foothold = draft_foothold(draft); /* the fence was set by a pattern that proved wrong */
        follow(&round->ground, draft_pattern(draft), foothold, &draft->walk);
        polish(round, foothold, standard, &beat);
    }
    round_fill(round->tried, (struct extent){draft->walk.from, draft->walk.to}, seed.period);
    if (standard == STANDARD_FEW && judge_wants_exact(&round->judge, &draft->walk))
        draft_keep_exact(draft);
    return judge_accepts(&round->judge, standard, draft, beat);
}

static void accept_in_order(struct round *round, struct seeds seeds, enum standard standard)
{
    for (size_t i = 0; i < seeds.count && !round_is_exhausted(round); i++) {
        struct seed seed = seeds.items[i];
        if (is_promising(round, &seed, standard) && try_seed(round, seed, standard))
            claim_draft(round);
    }
}

struct bid {
    struct seed seed;
    int64_t gain; /* items explained, less what it takes to describe them */
    size_t order;
};

static int compare_bids(const void *left, const void *right)
{
    const struct bid *a = left, *b = right;
    return a->gain != b->gain ? ORDER(b->gain, a->gain) : ORDER(a->order, b->order);
}

static void accept_best_first(struct round *round, struct seeds seeds, enum standard standard)
{
    ARRAY(struct bid) bids = {0};
    for (size_t i = 0; i < seeds.count && !round_is_exhausted(round); i++) {
        struct seed seed = seeds.items[i];
        if (!is_promising(round, &seed, standard) || !try_seed(round, seed, standard))
            continue;
        const struct walk *walk = &round->draft.walk;
        int64_t cost = draft_pattern(&round->draft).count + 2 * (int64_t)walk->misses;
        ARRAY_PUSH(&bids, (struct bid){seed, walk->matches - cost, i});
    }
    if (bids.count)
        qsort(bids.items, bids.count, sizeof *bids.items, compare_bids);
    if (bids.count && standard == STANDARD_FEW && round->judge.setting == SETTING_RECORDING)
        stragglers_gather(round, seeds, MAX(bids.items[0].gain, round->ground.count / 3));
    round_renew_work(round);
    for (size_t i = 0; i < bids.count && !round_is_exhausted(round); i++)
        if (is_open(round, bids.items[i].seed) && try_seed(round, bids.items[i].seed, standard))
            claim_draft(round);
    free(bids.items);
}

static void apply_standard(struct round *round, struct seeds seeds, enum standard standard)
{
    round_fill(round->tried, (struct extent){0, round->ground.count}, 0);
    round_renew_work(round);
    if (standard <= STANDARD_MANY)
        accept_in_order(round, seeds, standard);
    else
        accept_best_first(round, seeds, standard);
    claim_frays(round);
}

static void try_last_resorts(struct round *round, struct seeds seeds)
{
    const size_t *found = &round->layout.runs.count;
    if (round->catalog->entries.count > 0)
        stragglers_admit(round, ADMIT_ANY);
    if (!*found)
        stragglers_match_steps(round);
    if (!*found)
        stragglers_gather(round, seeds, 0);
    if (!*found)
        apply_standard(round, seeds, STANDARD_LOOSE);
}

static void find_runs(struct round *round)
{
    struct symbols symbols = round->sequence.symbols;
    bool is_recording = round->judge.setting == SETTING_RECORDING;
    if (is_recording && round->rules->is_anchor) {
        struct seeds anchored =
            seeds_between_anchors(symbols, round->rules->is_anchor, round->catalog->name_count);
        apply_standard(round, anchored, STANDARD_ANCHORED);
        free(anchored.items);
    }
    struct seeds seeds = seeds_find(symbols, round->judge.surprise, round->judge.min_surprise);
    apply_standard(round, seeds, STANDARD_MANY);
    if (round->layout.runs.count == 0)
        apply_standard(round, seeds, STANDARD_FEW);
    if (round->layout.runs.count > 0)
        stragglers_admit(round, ADMIT_THIS_ROUNDS);
    else if (is_recording && !round_is_exhausted(round))
        try_last_resorts(round, seeds);
    free(seeds.items);
}

struct layout round_search(struct catalog *catalog, const struct rules *rules,
                           struct sequence sequence, enum setting setting)
{
    uint32_t count = sequence.symbols.count;
    uint32_t *walled = mem_alloc((size_t)count + 2, sizeof *walled);
    walled[0] = walled[count + 1] = FOLLOW_WALL;
    memcpy(walled + 1, sequence.symbols.items, count * sizeof *walled);
    struct round round = {
        .catalog = catalog,
        .rules = rules,
        .sequence = sequence,
        .judge = judge_start(catalog, rules, sequence.symbols, setting),
        .ground = {walled + 1, count, catalog->name_count, 0},
        .open = walled + 1,
        .tried = mem_alloc(count, sizeof *round.tried),
        .layout.positions = mem_alloc(count, sizeof *round.layout.positions),
    };
    find_runs(&round);
    round.layout.work = round.ground.work;
    edges_settle(&round.layout, catalog, rules, sequence, setting == SETTING_RECORDING);
    draft_free(&round.draft);
    judge_free(&round.judge);
    free(round.frays.items);
    free(round.saved.items);
    free(round.tried);
    free(walled);
    return round.layout;
}

struct layout search_sequence(struct catalog *catalog, const struct rules *rules,
                              struct sequence sequence)
{
    return round_search(catalog, rules, sequence, SETTING_RECORDING);
}

void layout_free(struct layout *layout)
{
    free(layout->runs.items);
    free(layout->positions);
    *layout = (struct layout){0};
}
