/* The seed's stretch may hold noise. It is followed over its neighbours, and an edit that most of
 * them need goes into the pattern, which shortens the description. */
#include "cycle/detect/consensus.h"

#include "cycle/detect/constants.h"

/* How many times the walk passes this edit's place. */
static uint32_t count_passes(const struct walks *walks, struct edit edit)
{
    struct walk walk = walks->all.items[0];
    uint32_t length = walks->ring.length;
    return (edit.position - walks->positions[walk.from]) / length + 1 +
           (walks->positions[walk.to - 1] - edit.position) / length;
}

static bool has_majority(struct idmap *votes, uint64_t key, uint32_t passes)
{
    uint32_t earlier = idmap_get(votes, key) + 1; /* NO_ID + 1 is 0 */
    idmap_put(votes, key, earlier);
    return earlier > 0 && 2 * (earlier + 1) > passes;
}

/* By place, an edit that most repetitions have there. Where they only agree on the places that are
 * missing, the edit inserts nothing. NULL if there is none at all; the caller frees the result. */
static struct edit *elect_edits(const struct walks *walks)
{
    struct edit *elected = NULL;
    struct idmap votes = {0};
    for (size_t i = 0; i < walks->edits.count; i++) {
        struct edit edit = walks->edits.items[i];
        uint32_t place = edit.position % walks->ring.length, passes = count_passes(walks, edit);
        bool is_agreed = has_majority(&votes, edit_hash(walks, edit), passes);
        bool is_missing =
            edit.lost && has_majority(&votes, idmap_pair(place, edit.missing), passes);
        if (!is_agreed && (!is_missing || (elected && elected[place].missing)))
            continue;
        elected = elected ? elected : NEW(struct edit, walks->ring.length);
        if (!is_agreed) {
            edit.item += edit.extra;
            edit.extra = 0;
        }
        elected[place] = edit;
    }
    idmap_free(&votes);
    return elected;
}

/* The pattern with the elected edits made, read from the place after the first of them. `*item`
 * becomes one that matches its first place. */
static struct consensus amend(const struct walks *walks, const struct edit *elected, uint32_t *item)
{
    struct symbol_ring ring = walks->ring;
    uint32_t first = 0;
    if (elected) {
        while (elected[first].item == 0)
            first++;
        *item = elected[first].item + elected[first].extra;
        first += elected[first].missing;
    }
    ARRAY(uint32_t) symbols = {0};
    for (uint32_t at = first; at < first + ring.length;) {
        ARRAY_PUSH(&symbols, symbol_at(ring, at++));
        struct edit edit = elected ? elected[at % ring.length] : (struct edit){0};
        for (uint32_t i = 0; i < edit.extra; i++)
            ARRAY_PUSH(&symbols, walks->text->symbols[edit.item + i]);
        at += edit.missing;
    }
    return (struct consensus){symbols.items, .length = (uint32_t)symbols.count};
}

/* abab is ab. */
static uint32_t shortest_period(const uint32_t *symbols, uint32_t length)
{
    for (uint32_t period = 1; period <= length / 2; period++)
        if (length % period == 0 &&
            memcmp(symbols, symbols + period, (length - period) * sizeof *symbols) == 0)
            return period;
    return length;
}

struct consensus consensus_at(struct walks *walks, struct seed seed)
{
    const struct text *text = walks->text;
    uint64_t reach = (uint64_t)VOTING_REPS * seed.period;
    struct item_span bounds = {seed.item - (uint32_t)MIN(reach, seed.item - 1),
                               (uint32_t)MIN(seed.item + reach, text->count - 1)};
    struct consensus result = {0};
    struct symbol_ring ring = {text->symbols + seed.item, seed.period};
    /* The first walk starts at the seed's second occurrence and does not go back, so that a stretch
     * that does not repeat costs only as much as matches. */
    uint32_t item = seed.item + seed.period;
    walks_reset(walks, ring);
    struct item_span walked =
        walk_from(walks, item, 0, (struct item_span){item, bounds.to}, ring.length / 4);
    for (int vote = 0; vote < MAX_VOTES && walks->all.count; vote++) {
        walks_reset(walks, ring);
        walked = walk_from(walks, item, 0, bounds, 2 * ring.length - ring.length / SHORTFALL_SHARE);
        if (walks->all.count == 0) {
            free(result.symbols);
            return (struct consensus){.walked = walked};
        }
        struct edit *elected = elect_edits(walks);
        bool is_settled = !elected;
        struct consensus amended = amend(walks, elected, &item);
        free(elected);
        free(result.symbols);
        result = amended;
        result.length = shortest_period(result.symbols, result.length);
        ring = (struct symbol_ring){result.symbols, result.length};
        if (is_settled)
            break;
    }
    result.walked = walked;
    result.edits = (uint32_t)walks->edits.count;
    return result;
}
