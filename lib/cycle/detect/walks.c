/* Seed and extend, as in BLAST. A match earns a point. At a mismatch the walk jumps to the best
 * point nearby where text and pattern agree again, and pays for the jump. It stops when it can
 * jump no more or has lost too much, and is cut back to where its score was highest. */
#include "cycle/detect/walks.h"

#include <assert.h>

#include "base/random.h"
#include "cycle/detect/constants.h"

struct cursor {
    const uint32_t *symbol; /* the next to compare */
    uint32_t room;          /* symbols left within the bounds */
    uint32_t place;
    int direction; /* 1 or -1 */
};

static struct cursor skip(struct cursor at, struct symbol_ring ring, uint32_t items,
                          uint32_t places)
{
    at.symbol += at.direction * (ptrdiff_t)items;
    at.room -= items;
    places = places < ring.length ? places : places % ring.length;
    at.place += at.direction > 0 ? places : ring.length - places;
    at.place -= at.place >= ring.length ? ring.length : 0;
    return at;
}

static inline uint32_t count_matches(struct cursor at, struct symbol_ring ring, uint32_t limit)
{
    uint32_t count = 0, last = at.direction > 0 ? ring.length - 1 : 0;
    for (limit = MIN(limit, at.room); count < limit && *at.symbol == ring.symbols[at.place];
         count++) {
        at.symbol += at.direction;
        at.place = at.place == last ? ring.length - 1 - last : at.place + (uint32_t)at.direction;
    }
    return count;
}

/* The jump that is followed by most matches, less what it skips. All zero if there is none. A jump
 * longer than a swap needs more than a word to match, as it had more points to choose from. */
static struct edit find_jump(struct cursor at, struct symbol_ring ring)
{
    uint32_t max_extra = 0, max_missing = ring.length / 2;
    while (max_extra < MIN(MIN(ring.length, MAX_JUMP), at.room) &&
           at.symbol[at.direction * (ptrdiff_t)max_extra] < TEXT_CLAIMED)
        max_extra++;
    uint32_t ahead[MAX_JUMP + 1]; /* the pattern's next symbols */
    struct edit best = {0};
    int best_value = -MAX_JUMP;
    ahead[0] = ring.symbols[at.place];
    for (uint32_t total = 1;
         total <= MIN(max_extra + max_missing, MAX_JUMP) && LOOK_AHEAD - (int)total > best_value;
         total++) {
        uint32_t wanted = MIN(SHORT_WORD + (total - 1) / (SHORT_WORD + 1), LOOK_AHEAD);
        ahead[total] = ring.symbols[skip(at, ring, 0, MIN(total, max_missing)).place];
        for (uint32_t extra = total - MIN(total, max_missing); extra <= MIN(total, max_extra);
             extra++) {
            if (at.symbol[at.direction * (ptrdiff_t)extra] != ahead[total - extra])
                continue;
            uint32_t matches =
                count_matches(skip(at, ring, extra, total - extra), ring, LOOK_AHEAD);
            if (matches >= wanted && (int)matches - (int)total > best_value) {
                best_value = (int)matches - (int)total;
                best = (struct edit){.extra = extra, .missing = total - extra};
            }
        }
    }
    return best;
}

/* One word that matches pays for one fault, up to a swap. Longer jumps need longer matches. */
static double jump_cost(struct edit edit)
{
    return SHORT_WORD - 1 + MAX(1, (int)(edit.extra + edit.missing) - SHORT_WORD) / 2.0;
}

/* Returns the cursor where the score was highest. Going forwards, it records the edits up to there,
 * their positions counted from `position`. */
static struct cursor extend(struct walks *walks, struct cursor at, uint32_t position)
{
    struct symbol_ring ring = walks->ring;
    struct cursor best = at;
    size_t kept = walks->edits.count;
    for (double score = 0, best_score = 0; score > best_score - MAX_JUMP;) {
        uint32_t matches = count_matches(at, ring, UINT32_MAX);
        at = skip(at, ring, matches, matches);
        position += matches;
        score += matches;
        if (score > best_score) {
            best = at;
            best_score = score;
            kept = walks->edits.count;
        }
        struct edit edit = find_jump(at, ring);
        uint32_t jump = edit.extra + edit.missing;
        walks->work += matches + (jump ? LOOK_AHEAD * jump : MIN(ring.length, MAX_JUMP));
        if (jump == 0)
            break;
        edit.item = (uint32_t)(at.symbol - walks->text->symbols);
        edit.position = position;
        if (at.direction > 0)
            ARRAY_PUSH(&walks->edits, edit);
        at = skip(at, ring, edit.extra, edit.missing);
        position += edit.missing;
        score -= jump_cost(edit);
    }
    walks->edits.count = kept;
    return best;
}

/* Returns the position after the walk's last. */
static uint32_t write_positions(struct walks *walks, struct walk walk, uint32_t position)
{
    uint32_t item = walk.from;
    for (uint32_t i = walk.first_edit; i < walk.end_edit; i++) {
        struct edit edit = walks->edits.items[i];
        while (item < edit.item)
            walks->positions[item++] = position++;
        while (item < edit.item + edit.extra)
            walks->positions[item++] = NO_ID;
        position += edit.missing;
    }
    while (item < walk.to)
        walks->positions[item++] = position++;
    return position;
}

struct skipped_place { /* a place that an edit skipped */
    uint32_t position, symbol;
    struct edit *edit;
};

/* Gives each extra item the first vacant place of its name nearby: it only changed its order. */
static void place_moved_items(struct walks *walks, struct walk walk)
{
    struct edit *edits = walks->edits.items;
    ARRAY(struct skipped_place) all = {0};
    for (uint32_t i = walk.first_edit; i < walk.end_edit; i++) {
        edits[i].inserted = edits[i].extra;
        edits[i].lost = edits[i].missing;
        for (uint32_t at = edits[i].position; at < edits[i].position + edits[i].missing; at++)
            ARRAY_PUSH(&all, (struct skipped_place){at, symbol_at(walks->ring, at), &edits[i]});
    }
    uint32_t reach = MIN(MAX_MOVE, walks->ring.length / 2);
    for (uint32_t i = walk.first_edit, first = 0; i < walk.end_edit; i++) {
        while (first < all.count && all.items[first].position + reach < edits[i].position)
            first++;
        uint32_t last_position = edits[i].position + edits[i].missing + reach;
        for (uint32_t item = edits[i].item; item < edits[i].item + edits[i].extra; item++) {
            for (size_t k = first; k < all.count && all.items[k].position < last_position; k++) {
                if (all.items[k].symbol != walks->text->symbols[item])
                    continue;
                walks->positions[item] = all.items[k].position;
                all.items[k].symbol = TEXT_CLAIMED;
                all.items[k].edit->lost--;
                edits[i].inserted--;
                break;
            }
        }
    }
    free(all.items);
}

void walks_reset(struct walks *walks, struct symbol_ring ring)
{
    walks->ring = ring;
    walks->all.count = walks->edits.count = 0;
}

/* The walk back only finds the start. So the same fault always gives the same edit. */
struct item_span walk_from(struct walks *walks, uint32_t item, uint32_t place,
                           struct item_span bounds, uint32_t min_places)
{
    const uint32_t *symbols = walks->text->symbols;
    struct symbol_ring ring = walks->ring;
    struct cursor at = {symbols + item, item + 1 - bounds.from, place, -1};
    at = extend(walks, at, 0);
    at.direction = 1;
    at = skip(at, ring, 1, 1);
    struct walk walk = {(uint32_t)(at.symbol - symbols), 0, (uint32_t)walks->edits.count, 0};
    at.room = bounds.to - walk.from;
    uint32_t start = ring.length + at.place; /* leaves room for a repetition that opens earlier */
    walk.to = (uint32_t)(extend(walks, at, start).symbol - symbols);
    walk.end_edit = (uint32_t)walks->edits.count;
    if (write_positions(walks, walk, start) - start >= min_places) {
        place_moved_items(walks, walk);
        ARRAY_PUSH(&walks->all, walk);
    } else {
        walks->edits.count = walk.first_edit;
    }
    return (struct item_span){walk.from, walk.to};
}

struct rare_word { /* a word of the pattern, and its next occurrence */
    uint32_t place, item, count;
};

static struct rare_word rarest_word(const struct word_index *words, struct symbol_ring ring,
                                    uint32_t from, uint32_t to)
{
    struct rare_word best = {from, NO_ID, INT32_MAX};
    for (uint32_t place = from; place < to; place++) {
        struct word_chain chain = words_find(words, ring, place);
        if (chain.count > 0 && chain.count < best.count)
            best = (struct rare_word){place, chain.first, chain.count};
    }
    return best;
}

/* Walks start at the rarest word of either half of the pattern, as noise may spoil one. A word
 * that is much commoner than the other recurs within the pattern, and does not tell the place. */
void walk_everywhere(struct walks *walks, const struct word_index *words, uint32_t min_places)
{
    const struct text *text = walks->text;
    struct symbol_ring ring = walks->ring;
    assert(ring.length > 0);
    uint32_t word_count = ring.length >= SHORT_WORD ? ring.length - SHORT_WORD + 1 : 1;
    struct rare_word rarest[] = {rarest_word(words, ring, 0, word_count / 2),
                                 rarest_word(words, ring, word_count / 2, word_count)};
    for (int half = 0; half < 2; half++)
        if (rarest[half].count > rarest[!half].count + rarest[!half].count / 2 + 1)
            rarest[half].item = NO_ID;
    struct item_span bounds = {0, text->count};
    for (uint32_t walked = 0; rarest[0].item != NO_ID || rarest[1].item != NO_ID;) {
        struct rare_word *word = &rarest[rarest[1].item < rarest[0].item];
        struct cursor at = {text->symbols + word->item, text->count - word->item, word->place, 1};
        walks->work++;
        if (word->item >= walked && count_matches(at, ring, SHORT_WORD) == SHORT_WORD) {
            size_t count = walks->all.count;
            walked = walk_from(walks, word->item, word->place, bounds, min_places).to;
            /* A walk that failed may have started at a wrong place, so the next may go back over
             * it. */
            bounds.from = walks->all.count > count
                              ? walked
                              : MAX(bounds.from + ring.length, word->item) - ring.length;
        }
        word->item = words->next[word->item];
    }
}

uint32_t edit_overlap(const struct walks *walks, struct edit edit)
{
    const uint32_t *after = walks->text->symbols + edit.item + edit.extra;
    uint32_t position = edit.position + edit.missing, count = 0;
    while (count < edit.extra &&
           *(after - count - 1) == symbol_at(walks->ring, position - count - 1))
        count++;
    return count;
}

uint64_t edit_hash(const struct walks *walks, struct edit edit)
{
    struct symbol_ring extra = {walks->text->symbols + edit.item, edit.extra};
    return random_mix(ring_hash(extra, 0, edit.extra) + edit.missing) +
           edit.position % walks->ring.length;
}

void walks_free(struct walks *walks)
{
    free(walks->all.items);
    free(walks->edits.items);
    free(walks->positions);
}
