/* What becomes of an accepted run. Its pattern is searched first, as a sequence of its own: that
 * has no noise, and what is found in it is copied to every repetition, so all steps are cut alike.
 */
#include "base/random.h"
#include "cycle/detect/round.h"
#include "cycle/detect/tally.h"

static void keep_fray(struct round *round, struct extent extent)
{
    if (extent.from == extent.to)
        return;
    ARRAY_PUSH(&round->frays,
               (struct fray){(uint32_t)round->layout.runs.count - 1, extent, round->saved.count});
    for (uint32_t i = extent.from; i < extent.to; i++)
        ARRAY_PUSH(&round->saved, round->layout.positions[i]);
}

/* The odd end of a stack of layers may be the start of the next stack. That of a step is not. */
static struct extent find_core(const struct round *round, struct symbols pattern,
                               const struct walk *walk)
{
    bool is_step = catalog_weigh(round->catalog, pattern) >= JUDGE_STEP_LENGTH;
    return is_step ? (struct extent){walk->from, walk->to} : extent_of_core(walk, pattern.count);
}

void claim_walk(struct round *round, struct spot spot, struct symbols pattern,
                const struct walk *walk)
{
    struct layout *layout = &round->layout;
    walk_place(&round->ground, pattern, walk, layout->positions);
    for (uint32_t i = walk->from; i < walk->to; i++)
        if (layout->positions[i] != NO_ID)
            layout->positions[i] += spot.place;

    struct extent core = find_core(round, pattern, walk);
    ARRAY_PUSH(&layout->runs, (struct run){spot.pattern, core.from, core.to});
    keep_fray(round, (struct extent){walk->from, core.from});
    bool *is_head = extent_find_heads(walk, pattern.count, round->sequence);
    for (size_t i = 0; i < walk->edits.count; i++) {
        struct edit edit = walk->edits.items[i];
        if (!is_head[i] || edit.item <= core.from || edit.item + edit.item_count >= core.to)
            continue;
        layout->runs.items[layout->runs.count - 1].to = edit.item;
        ARRAY_PUSH(&layout->runs, (struct run){spot.pattern, edit.item + edit.item_count, core.to});
    }
    free(is_head);
    keep_fray(round, (struct extent){core.to, walk->to});
    round_fill(round->open, core, FOLLOW_WALL);
}

void claim_frays(struct round *round)
{
    for (size_t i = 0; i < round->frays.count; i++) {
        struct fray fray = round->frays.items[i];
        struct run *run = &round->layout.runs.items[fray.run];
        struct extent taken = {run->to, run->to};
        if (fray.extent.to == run->from) {
            while (run->from > fray.extent.from && round->open[run->from - 1] != FOLLOW_WALL)
                run->from--;
            taken = (struct extent){run->from, fray.extent.to};
        } else {
            while (run->to < fray.extent.to && round->open[run->to] != FOLLOW_WALL)
                run->to++;
            taken.to = run->to;
        }
        for (uint32_t item = taken.from; item < taken.to; item++)
            round->layout.positions[item] =
                round->saved.items[fray.first_saved + item - fray.extent.from];
        round_fill(round->open, taken, FOLLOW_WALL);
    }
    round->frays.count = round->saved.count = 0;
}

/* The same for the same symbols in any order. */
static uint64_t sum_symbols(struct symbols pattern)
{
    uint64_t sum = 0;
    for (uint32_t place = 0; place < pattern.count; place++)
        sum += random_mix(pattern.items[place] + 1);
    return sum;
}

/* Where about half the repetitions need an edit, the vote may fall either way. So a run goes to a
 * known pattern that suits it almost as well as its own, or that differs only in its order. */
static bool claim_for_relative(struct round *round)
{
    enum { MAX_TRIES = 4 };
    const struct walk *own = &round->draft.walk;
    uint32_t length = draft_pattern(&round->draft).count, reps = own->position_count / length;
    uint32_t from = draft_foothold(&round->draft).item, last = NO_ID, tries = 0;
    uint64_t sum = sum_symbols(draft_pattern(&round->draft));
    struct walk walk = {0};
    bool suits = false;
    for (uint32_t i = from; i + CATALOG_WORD_LENGTH <= MIN(own->to, from + length); i++) {
        struct spot spot = catalog_find_word(round->catalog, round->open + i);
        if (spot.pattern == NO_ID || spot.pattern == last)
            continue;
        last = spot.pattern;
        struct symbols known = catalog_symbols(round->catalog, spot.pattern);
        if (known.count > (own->to - own->from) / 2)
            continue;
        follow(&round->ground, known, (struct foothold){i, spot.place}, &walk);
        uint32_t allowance = sum_symbols(known) == sum           ? own->matches / 8
                             : known.count > length + length / 4 ? 0
                                                                 : reps / 2;
        suits = walk.matches >= own->matches - own->matches / 8 &&
                walk.misses <= own->misses + allowance;
        if (suits)
            claim_walk(round, (struct spot){spot.pattern, 0}, known, &walk);
        if (suits || ++tries == MAX_TRIES)
            break;
    }
    walk_free(&walk);
    return suits;
}

static uint64_t pair_ending_at(struct symbols pattern, uint32_t place)
{
    return idmap_pair(pattern.items[(place ? place : pattern.count) - 1], pattern.items[place]);
}

/* Where the rarest pair of neighbours meet, which is least likely to be inside an inner run. A
 * stray launch makes rare pairs too, so the pairs around it break a tie. */
static uint32_t rarest_place(struct symbols pattern)
{
    enum { REACH = 4 };
    struct idmap counts = {0};
    for (uint32_t place = 0; place < pattern.count; place++)
        tally_count(&counts, pair_ending_at(pattern, place));
    uint32_t best = 0;
    uint64_t best_rank = UINT64_MAX;
    for (uint32_t place = 0; place < pattern.count; place++) {
        uint32_t around = 0;
        for (uint32_t i = 0; i <= 2 * REACH; i++) {
            uint32_t near =
                (uint32_t)((place + i + (uint64_t)REACH * (pattern.count - 1)) % pattern.count);
            around += idmap_get(&counts, pair_ending_at(pattern, near));
        }
        uint64_t rank = idmap_pair(idmap_get(&counts, pair_ending_at(pattern, place)), around);
        if (rank < best_rank) {
            best = place;
            best_rank = rank;
        }
    }
    idmap_free(&counts);
    return best;
}

static enum setting setting_of_draft(const struct round *round)
{
    enum { FRAYED_ITEMS = 4 }; /* that a fault at the very end keeps from a walk */
    const struct walk *walk = &round->draft.walk;
    uint64_t steps = 0, reps = walk->position_count / draft_pattern(&round->draft).count;
    for (uint32_t i = walk->from; round->sequence.opens_step && i < walk->to; i++)
        steps += round->sequence.opens_step[i];
    if (steps > 0 && 2 * steps >= reps)
        return SETTING_STEP;
    uint32_t count = round->ground.count;
    bool reaches_an_end = walk->from < FRAYED_ITEMS || count - walk->to < FRAYED_ITEMS;
    return round->judge.setting == SETTING_RECORDING && reaches_an_end &&
                   walk->to - walk->from > count / 2
               ? SETTING_MAIN_LOOP
               : SETTING_BLOCK;
}

/* Copies the runs found in the draft's pattern, opened at `opening`, to each of its repetitions. */
static void copy_inner_runs(struct round *round, const struct layout *inner, uint32_t opening)
{
    struct symbols pattern = draft_pattern(&round->draft);
    const struct walk *walk = &round->draft.walk;
    uint32_t *run_at = NEW(uint32_t, pattern.count), *positions = round->layout.positions;
    round_fill(run_at, (struct extent){0, pattern.count}, NO_ID);
    for (uint32_t i = 0; i < inner->runs.count; i++)
        round_fill(run_at, (struct extent){inner->runs.items[i].from, inner->runs.items[i].to}, i);
    walk_place(&round->ground, pattern, walk, positions);

    uint64_t current = UINT64_MAX;
    for (uint32_t i = walk->from; i < walk->to; i++) {
        if (positions[i] == NO_ID)
            continue;
        uint32_t position = positions[i] + pattern.count - opening;
        uint32_t place = position % pattern.count;
        positions[i] = run_at[place] == NO_ID ? NO_ID : inner->positions[place];
        if (positions[i] == NO_ID)
            continue;
        uint32_t id = inner->runs.items[run_at[place]].pattern;
        positions[i] += round->catalog->entries.items[id].first_place;
        uint64_t copy = idmap_pair(position / pattern.count, run_at[place]);
        if (copy != current)
            ARRAY_PUSH(&round->layout.runs, (struct run){id, i, i});
        current = copy;
        round->layout.runs.items[round->layout.runs.count - 1].to = i + 1;
    }
    round_fill(round->open, (struct extent){walk->from, walk->to}, FOLLOW_WALL);
    free(run_at);
}

/* Once they are folded, a later round finds the draft's own pattern again. */
static bool claim_inner_runs(struct round *round)
{
    struct symbols pattern = draft_pattern(&round->draft);
    if (pattern.count < 2)
        return false;
    uint32_t opening = rarest_place(pattern), *opened = NEW(uint32_t, pattern.count);
    for (uint32_t i = 0; i < pattern.count; i++)
        opened[i] = pattern.items[(opening + i) % pattern.count];
    struct layout inner =
        round_search(round->catalog, round->rules, (struct sequence){{opened, pattern.count}, NULL},
                     setting_of_draft(round));
    round->ground.work += inner.work + 100 * (uint64_t)pattern.count;
    bool found = inner.runs.count > 0;
    if (found)
        copy_inner_runs(round, &inner, opening);
    layout_free(&inner);
    free(opened);
    return found;
}

void claim_draft(struct round *round)
{
    struct symbols pattern = draft_pattern(&round->draft);
    bool is_new = catalog_find(round->catalog, pattern).pattern == NO_ID;
    if (is_new && (claim_for_relative(round) || claim_inner_runs(round)))
        return;
    claim_walk(round, catalog_add(round->catalog, pattern), pattern, &round->draft.walk);
}
