/* A walk compares items with places, and wraps round at the pattern's end. At a mismatch it jumps
 * to the nearest point where they agree again. Matches raise its score and edits lower it; it
 * stops when the score has fallen too far, and the run ends where the score was highest.
 *
 * It also stops at a gap: a long insertion after several repetitions, with one more beyond it. That
 * is the end of one step and the start of the next, which the search must see to find the steps. */
#include "cycle/detect/follow.h"

enum {
    MATCH_GAIN = 4,
    MISS_COST = 8,
    INSERTION_COST = 1, /* for each further item: an intruder often comes with company */
    MIN_AGREEMENT = 3,
    LOOK_AHEAD = 24,
    SHORT_JUMP = 32, /* items */
    LONG_JUMP = 64,
    SLACK = 2, /* how much longer than the nearest a better jump may be */
    BUCKET_BITS = 7,
    WINDOW = LONG_JUMP + LOOK_AHEAD,
    MIN_GAP = 4,
    LONGEST_LAYER = 400,
};

struct walker {
    struct ground *ground;
    struct symbols pattern;
    int direction;
    const uint32_t *item; /* the next to compare */
    uint32_t place;
};

struct window { /* what lies ahead of a walker, in its direction */
    uint32_t items[WINDOW], places[WINDOW];
    uint32_t item_count;
};

struct jump {
    uint32_t items, places;
};

struct progress {
    int64_t score;
    uint32_t items, places, matches, misses;
    size_t edit_count;
};

static uint32_t next_place(const struct walker *walker, uint32_t place)
{
    if (walker->direction > 0)
        return place + 1 == walker->pattern.count ? 0 : place + 1;
    return (place ? place : walker->pattern.count) - 1;
}

static uint32_t pass_matches(struct walker *walker)
{
    uint32_t count = 0;
    for (; *walker->item == walker->pattern.items[walker->place]; count++) {
        walker->item += walker->direction;
        walker->place = next_place(walker, walker->place);
    }
    return count;
}

static void look_ahead(const struct walker *walker, struct window *window)
{
    const uint32_t *item = walker->item;
    uint32_t place = walker->place, count = 0;
    for (; count < WINDOW && *item != FOLLOW_WALL; count++, item += walker->direction)
        window->items[count] = *item;
    window->item_count = count;
    for (uint32_t i = 0; i < WINDOW; i++, place = next_place(walker, place))
        window->places[i] = walker->pattern.items[place];
}

/* Pairs skipped items with skipped places of the same symbol: they only changed their order.
 * Returns how many, and sets each item's partner, or NO_ID. */
static uint32_t pair_moved(const struct window *window, struct jump jump, uint32_t *partners)
{
    uint64_t taken = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < jump.items; i++) {
        partners[i] = NO_ID;
        for (uint32_t j = 0; j < jump.places && partners[i] == NO_ID; j++) {
            if (window->items[i] != window->places[j] || (taken >> j & 1))
                continue;
            partners[i] = j;
            taken |= (uint64_t)1 << j;
            count++;
        }
    }
    return count;
}

static uint32_t count_misses(struct jump jump, uint32_t moved)
{
    return MAX(jump.items, jump.places) - moved;
}

static int64_t jump_cost(struct jump jump, uint32_t moved)
{
    if (jump.places == 0)
        return MISS_COST + INSERTION_COST * (int64_t)(jump.items - 1);
    return MAX(MATCH_GAIN, MISS_COST * (int64_t)count_misses(jump, moved));
}

struct choice {
    struct jump jump;
    int64_t worth;
    bool found;
};

static uint32_t measure_agreement(const struct window *window, struct jump jump)
{
    uint32_t agreement = 0, limit = MIN(LOOK_AHEAD, window->item_count - jump.items);
    while (agreement < limit &&
           window->items[jump.items + agreement] == window->places[jump.places + agreement])
        agreement++;
    return agreement;
}

/* Inside a stretch of equal kernels several jumps agree at first, so look further. */
static void consider(struct ground *ground, const struct window *window, struct jump jump,
                     struct choice *best)
{
    uint32_t agreement = measure_agreement(window, jump);
    int64_t worth = MATCH_GAIN * (int64_t)agreement - MAX(jump.items, jump.places);
    ground->work += 8 + agreement;
    if (agreement < MIN_AGREEMENT || (best->found && worth - MATCH_GAIN <= best->worth))
        return;
    uint32_t partners[LONG_JUMP];
    worth -= jump_cost(jump, pair_moved(window, jump, partners));
    ground->work += jump.items * jump.places;
    if (!best->found || worth > best->worth)
        *best = (struct choice){jump, worth, true};
}

static uint8_t bucket_of(uint32_t symbol)
{
    return (uint8_t)(symbol * 0x9E3779B1U >> (32 - BUCKET_BITS));
}

static uint64_t bits_up_to(uint32_t last)
{
    return last >= 63 ? UINT64_MAX : ((uint64_t)2 << last) - 1;
}

/* For each number of items skipped, sets a bit for each number of places after which three symbols
 * may agree. Returns how far the nearest jump goes that does agree, or NO_ID. */
static uint32_t find_jumps(const struct window *window, uint32_t max_items, uint32_t max_lost,
                           uint64_t *jumps)
{
    uint64_t places_of[1 << BUCKET_BITS] = {0};
    for (uint32_t j = 0; j < LONG_JUMP; j++)
        places_of[bucket_of(window->places[j])] |= (uint64_t)1 << j;
    uint32_t nearest = NO_ID - SLACK;
    for (uint32_t i = 0; i <= MIN(max_items, nearest + SLACK); i++) {
        jumps[i] = places_of[bucket_of(window->items[i])] &
                   places_of[bucket_of(window->items[i + 1])] >> 1 &
                   places_of[bucket_of(window->items[i + 2])] >> 2 & bits_up_to(i + max_lost);
        for (uint64_t left = jumps[i]; left && i < nearest; left &= left - 1) {
            struct jump jump = {i, (uint32_t)__builtin_ctzll(left)};
            if (jump.places >= nearest)
                break;
            if (measure_agreement(window, jump) >= MIN_AGREEMENT)
                nearest = MAX(jump.items, jump.places);
        }
    }
    return nearest > LONG_JUMP ? NO_ID : nearest;
}

static struct choice choose_jump(const struct walker *walker, const struct window *window)
{
    struct choice best = {0};
    if (window->item_count < MIN_AGREEMENT)
        return best;
    uint32_t length = walker->pattern.count;
    uint32_t max_items =
        MIN(window->item_count - MIN_AGREEMENT, MIN(MAX(length, SHORT_JUMP), LONG_JUMP));
    /* To lose more than half a repetition is rather to have one less, and an insertion. */
    uint64_t jumps[LONG_JUMP + 1];
    uint32_t nearest = find_jumps(window, max_items, length / 2, jumps);
    for (uint32_t i = 0; nearest != NO_ID && i <= MIN(max_items, nearest + SLACK); i++)
        for (uint64_t left = jumps[i] & bits_up_to(nearest + SLACK); left; left &= left - 1)
            consider(walker->ground, window, (struct jump){i, (uint32_t)__builtin_ctzll(left)},
                     &best);
    return best;
}

static bool is_fold(const struct ground *ground, uint32_t symbol)
{
    return symbol >= ground->name_count;
}

/* Whether a layer would have to pass over a whole run of other layers. */
static bool is_blocked(const struct walker *walker, const struct window *window, struct jump jump)
{
    bool meets_fold = false;
    for (uint32_t i = 0; i < jump.items; i++)
        meets_fold |= is_fold(walker->ground, window->items[i]);
    for (uint32_t j = 0; meets_fold && j < WINDOW; j++)
        if (is_fold(walker->ground, window->places[j]))
            return false;
    return meets_fold && walker->pattern.count <= WINDOW;
}

/* Whether the jump passes over what could be the head of a step, or a step of another kind. A
 * burst of communication has too few names for that, and a long pattern is a step itself. */
static bool is_gap(const struct walker *walker, const struct window *window, struct jump jump)
{
    if (jump.items < MIN_GAP)
        return false;
    uint32_t partners[LONG_JUMP], names = 0;
    uint32_t moved = pair_moved(window, jump, partners);
    if (jump.items < jump.places + MIN_GAP - 1 && jump.items - moved < 2 * MIN_GAP)
        return false;
    int extra_folds = 0;
    for (uint32_t i = 0; i < jump.items; i++) {
        uint32_t same = 0;
        while (window->items[same] != window->items[i])
            same++;
        names += same == i && partners[i] == NO_ID;
        extra_folds += is_fold(walker->ground, window->items[i]);
    }
    for (uint32_t j = 0; j < jump.places; j++)
        extra_folds -= is_fold(walker->ground, window->places[j]);
    return extra_folds > 0 || (names >= MIN_GAP && walker->pattern.count <= LONGEST_LAYER);
}

static void take_jump(struct walker *walker, const struct window *window, struct jump jump,
                      struct progress *progress)
{
    uint32_t partners[LONG_JUMP];
    uint32_t moved = pair_moved(window, jump, partners);
    progress->score -= jump_cost(jump, moved);
    progress->items += jump.items;
    progress->places += jump.places;
    progress->matches += moved;
    progress->misses += MAX(1, count_misses(jump, moved));
    progress->edit_count++;
    walker->item += walker->direction * (ptrdiff_t)jump.items;
    for (uint32_t j = 0; j < jump.places; j++)
        walker->place = next_place(walker, walker->place);
}

/* Returns the progress at the best score. Where `walk` is given, the walker starts at the start of
 * its run, and the edits go to it; else an unknown number of repetitions lie behind. */
static struct progress advance(struct walker walker, struct walk *walk)
{
    uint64_t several = 2 * (uint64_t)walker.pattern.count;
    int64_t max_fall = MATCH_GAIN * (int64_t)MIN(MAX(walker.pattern.count, 24), 128);
    struct progress now = {0}, best = {0}, before_gap = {0};
    uint32_t matches_at_gap = 0;
    bool is_past_gap = false;
    for (;;) {
        uint32_t count = pass_matches(&walker);
        walker.ground->work += count + 5 * WINDOW;
        now.score += MATCH_GAIN * (int64_t)count;
        now.items += count;
        now.places += count;
        now.matches += count;
        if (is_past_gap &&
            (now.matches - matches_at_gap >= walker.pattern.count || *walker.item == FOLLOW_WALL))
            return before_gap;
        if (now.score > best.score)
            best = now;

        struct window window;
        look_ahead(&walker, &window);
        struct choice choice = choose_jump(&walker, &window);

        if (!choice.found || now.score < best.score - max_fall ||
            is_blocked(&walker, &window, choice.jump))
            return best;
        if (is_gap(&walker, &window, choice.jump)) {
            if (!is_past_gap)
                before_gap = best;
            is_past_gap |= !walk || now.matches - matches_at_gap >= several;
            matches_at_gap = now.matches;
        }
        struct progress before = now;
        take_jump(&walker, &window, choice.jump, &now);
        if (walk)
            ARRAY_PUSH(&walk->edits,
                       (struct edit){walk->from + before.items, walk->first_place + before.places,
                                     (uint8_t)choice.jump.items, (uint8_t)choice.jump.places,
                                     (uint8_t)(now.misses - before.misses)});
    }
}

static struct walker walker_at(struct ground *ground, struct symbols pattern,
                               struct foothold foothold, int direction)
{
    struct walker walker = {ground, pattern, direction, ground->items + foothold.item,
                            foothold.place};
    if (direction < 0) {
        walker.item--;
        walker.place = next_place(&walker, walker.place);
    }
    return walker;
}

uint32_t follow_reach(struct ground *ground, struct symbols pattern, struct foothold foothold,
                      int direction)
{
    return advance(walker_at(ground, pattern, foothold, direction), NULL).items;
}

static void follow_forward(struct ground *ground, struct symbols pattern, struct foothold start,
                           struct walk *walk)
{
    walk->from = start.item;
    walk->first_place = start.place;
    walk->edits.count = 0;
    struct progress done = advance(walker_at(ground, pattern, start, 1), walk);
    walk->to = start.item + done.items;
    walk->position_count = done.places;
    walk->matches = done.matches;
    walk->misses = done.misses;
    walk->edits.count = done.edit_count;
}

/* Edits are recorded in one direction only, so that equal faults give equal edits. */
void follow(struct ground *ground, struct symbols pattern, struct foothold foothold,
            struct walk *walk)
{
    struct progress back = advance(walker_at(ground, pattern, foothold, -1), NULL);
    uint32_t place = (foothold.place + pattern.count - back.places % pattern.count) % pattern.count;
    follow_forward(ground, pattern, (struct foothold){foothold.item - back.items, place}, walk);
    if (walk->to <= foothold.item && back.items > 0)
        follow_forward(ground, pattern, foothold, walk);
}

/* Gives each item that is left over the first place left over of its own kind, launch or fold,
 * where there are as many of each: one stands in for the other. */
static void pair_stand_ins(const struct ground *ground, const struct window *window,
                           struct jump jump, uint32_t *partners, bool folds)
{
    uint32_t items[LONG_JUMP], places[LONG_JUMP], item_count = 0, place_count = 0;
    uint64_t taken = 0;
    for (uint32_t i = 0; i < jump.items; i++) {
        if (partners[i] != NO_ID)
            taken |= (uint64_t)1 << partners[i];
        else if (is_fold(ground, window->items[i]) == folds)
            items[item_count++] = i;
    }
    for (uint32_t j = 0; j < jump.places; j++)
        if (!(taken >> j & 1) && is_fold(ground, window->places[j]) == folds)
            places[place_count++] = j;
    for (uint32_t i = 0; item_count == place_count && i < item_count; i++)
        partners[items[i]] = places[i];
}

static void place_edit(const struct ground *ground, struct symbols pattern, struct edit edit,
                       uint32_t *positions)
{
    struct jump jump = {edit.item_count, edit.place_count};
    struct window window;
    uint32_t partners[LONG_JUMP];
    memcpy(window.items, ground->items + edit.item, jump.items * sizeof *window.items);
    for (uint32_t j = 0; j < jump.places; j++)
        window.places[j] = pattern.items[(edit.position + j) % pattern.count];
    pair_moved(&window, jump, partners);
    pair_stand_ins(ground, &window, jump, partners, true);
    pair_stand_ins(ground, &window, jump, partners, false);
    for (uint32_t i = 0; i < jump.items; i++)
        positions[edit.item + i] = partners[i] == NO_ID ? NO_ID : edit.position + partners[i];
}

void walk_place(const struct ground *ground, struct symbols pattern, const struct walk *walk,
                uint32_t *positions)
{
    uint32_t item = walk->from, position = walk->first_place;
    for (size_t i = 0; i < walk->edits.count; i++) {
        struct edit edit = walk->edits.items[i];
        while (item < edit.item)
            positions[item++] = position++;
        place_edit(ground, pattern, edit, positions);
        item += edit.item_count;
        position += edit.place_count;
    }
    while (item < walk->to)
        positions[item++] = position++;
}

uint32_t walk_item_at(const struct walk *walk, uint32_t position)
{
    uint32_t item = walk->from, at = walk->first_place;
    for (size_t i = 0; i < walk->edits.count && walk->edits.items[i].position <= position; i++) {
        struct edit edit = walk->edits.items[i];
        if (position < edit.position + edit.place_count)
            return edit.item;
        item = edit.item + edit.item_count;
        at = edit.position + edit.place_count;
    }
    return item + (position - at);
}

void walk_free(struct walk *walk)
{
    free(walk->edits.items);
    *walk = (struct walk){0};
}
