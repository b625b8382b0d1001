#include "cycle/detect/extent.h"

#include "cycle/detect/tally.h"

enum {
    LARGE_EDIT = 3, /* misses */
    MIN_STACK = 3,  /* repetitions */
};

struct stretch { /* of successive repetitions, by their edits */
    uint32_t first_rep, last_rep;
    struct extent extent;
    uint32_t misses;
};

/* The repetition that holds edit *next; moves *next past its edits. */
static struct stretch take_rep(const struct walk *walk, uint32_t length, size_t *next)
{
    const struct edit *edits = walk->edits.items;
    uint32_t rep = (edits[*next].position - walk->first_place) / length;
    struct stretch stretch = {rep, rep, {edits[*next].item, 0}, 0};
    for (; *next < walk->edits.count && (edits[*next].position - walk->first_place) / length == rep;
         ++*next) {
        stretch.extent.to = edits[*next].item + edits[*next].item_count;
        stretch.misses += edits[*next].misses;
    }
    return stretch;
}

struct extent extent_of_kind(const struct walk *walk, uint32_t length, uint32_t item)
{
    struct extent whole = {walk->from, walk->to}, own = whole;
    struct stretch stack = {0};
    for (size_t next = 0; next < walk->edits.count;) {
        struct stretch rep = take_rep(walk, length, &next);
        if (rep.misses < MAX(LARGE_EDIT, length / 6))
            continue;
        if (stack.misses == 0 || rep.first_rep > stack.last_rep + 1)
            stack = rep;
        stack.last_rep = rep.last_rep;
        stack.extent.to = rep.extent.to;
        if (stack.last_rep - stack.first_rep + 1 < MIN_STACK)
            continue;
        if (stack.extent.from > item) {
            own.to = stack.extent.from;
            break;
        }
        own.from = stack.extent.to;
    }
    bool is_stack = own.from <= item && own.to - own.from >= (uint64_t)MIN_STACK * length;
    return is_stack ? own : whole;
}

struct extent extent_of_core(const struct walk *walk, uint32_t length)
{
    uint32_t first = walk->first_place, end = first + walk->position_count;
    uint32_t from = first, to = end;
    for (size_t i = 0; i < walk->edits.count; i++) {
        struct edit edit = walk->edits.items[i];
        if (edit.misses >= LARGE_EDIT && edit.position - first < 2 * length)
            from = edit.position + edit.place_count;
        else if (edit.misses >= LARGE_EDIT && end - edit.position < 2 * length)
            to = MIN(to, edit.position);
    }
    if (to < from + 2 * length)
        return (struct extent){walk->from, walk->to};
    to -= (to - from) % length;
    return (struct extent){walk_item_at(walk, from), walk_item_at(walk, to - 1) + 1};
}

/* Between two steps lies what follows the last one, then what precedes the first. */
static bool echoes_the_ends(const struct walk *walk, struct edit edit, struct symbols symbols)
{
    const uint32_t *items = symbols.items;
    return (walk->to < symbols.count && items[edit.item] == items[walk->to]) ||
           (walk->from > 0 && items[edit.item + edit.item_count - 1] == items[walk->from - 1]);
}

static bool meets_step(struct edit edit, const bool *opens_step)
{
    for (uint32_t i = 0; opens_step && i <= edit.item_count; i++)
        if (opens_step[edit.item + i])
            return true;
    return false;
}

/* How many of the pieces between the heads have `reps` repetitions. Casts their votes. */
static uint32_t count_pieces(const struct walk *walk, uint32_t length, const bool *is_head,
                             uint32_t reps, struct tally *sizes)
{
    uint32_t from = walk->first_place, count = 0;
    for (size_t i = 0; i <= walk->edits.count; i++) {
        bool is_end = i == walk->edits.count;
        if (!is_end && !is_head[i])
            continue;
        uint32_t to =
            is_end ? walk->first_place + walk->position_count : walk->edits.items[i].position;
        uint32_t size = (to - from + length / 2) / length;
        count += size == reps;
        tally_add(sizes, size, 1);
        from = to;
    }
    return count;
}

bool *extent_find_heads(const struct walk *walk, uint32_t length, struct sequence sequence)
{
    bool *is_head = NEW(bool, walk->edits.count);
    uint32_t piece_count = 1;
    for (size_t i = 0; i < walk->edits.count; i++) {
        struct edit edit = walk->edits.items[i];
        is_head[i] = edit.item_count > 0 && (meets_step(edit, sequence.opens_step) ||
                                             echoes_the_ends(walk, edit, sequence.symbols));
        piece_count += is_head[i];
    }
    struct tally sizes = {0};
    count_pieces(walk, length, is_head, 0, &sizes);
    uint32_t usual = tally_leader(sizes);
    uint32_t alike = count_pieces(walk, length, is_head, usual, &sizes);
    uint32_t cut = (walk->from == 0 ? 1U : 0U) + (walk->to == sequence.symbols.count ? 1U : 0U);
    if (usual < MIN_STACK || alike < 2 || alike + cut + piece_count / 4 < piece_count)
        memset(is_head, 0, walk->edits.count * sizeof *is_head);
    return is_head;
}
