/* A walk is lenient, and passes over more than noise. Two kinds of edit are structure, which a
 * later round can describe more briefly:
 *
 *   launches inserted between two repetitions, such as a step's head, end the stack;
 *   an edit that comes back at a fixed distance marks another kind of layer.
 *
 * So does a repetition that lacks many places. Such repetitions are left out. */
#include "cycle/detect/stacks.h"

#include "cycle/detect/constants.h"

struct recurrence {                    /* of one edit within the walks */
    uint32_t walk, position, distance; /* of its last occurrence; the distance in repetitions */
    uint32_t distances, equal;         /* how many there were, and equal to the one before */
    uint32_t beat;                     /* the last such */
    uint32_t reps;                     /* of the walks in which it occurs */
};

/* In every repetition of a stack, an edit must cost more than another pattern would, at about a
 * word's worth each time. At a longer beat it must hold through half the walk, or it is chance. */
static bool is_worth_a_pattern(const struct walks *walks, struct edit edit, struct recurrence seen)
{
    uint64_t count = seen.distances + 1;
    if (seen.beat == 1)
        return count * (SHORT_WORD + edit.inserted + edit.lost) >= walks->ring.length;
    return 2 * (count + 1) * seen.beat > seen.reps;
}

/* By edit, the number of repetitions after which it regularly comes back, or 0. The caller frees
 * the result. */
static uint32_t *find_beats(const struct walks *walks)
{
    uint32_t *beats = NEW(uint32_t, walks->edits.count);
    struct recurrence *all = NEW(struct recurrence, walks->edits.count + 1);
    struct idmap ids = {0};
    for (uint32_t walk = 0; walk < walks->all.count; walk++) {
        for (uint32_t i = walks->all.items[walk].first_edit; i < walks->all.items[walk].end_edit;
             i++) {
            struct edit edit = walks->edits.items[i];
            if (edit.inserted + edit.lost == 0)
                continue;
            beats[i] = idmap_number(&ids, edit_hash(walks, edit)) + 1;
            struct recurrence *seen = &all[beats[i]];
            if (seen->walk == walk + 1) {
                uint32_t distance = (edit.position - seen->position) / walks->ring.length;
                seen->distances++;
                seen->equal += distance == seen->distance;
                seen->beat = distance == seen->distance ? distance : seen->beat;
                seen->distance = distance;
            } else {
                seen->reps +=
                    (walks->all.items[walk].to - walks->all.items[walk].from) / walks->ring.length;
            }
            seen->walk = walk + 1;
            seen->position = edit.position;
        }
    }
    for (size_t i = 0; i < walks->edits.count; i++) {
        struct recurrence seen = all[beats[i]];
        bool is_steady = 3 * (seen.equal + 1) > 2 * seen.distances;
        beats[i] =
            is_steady && is_worth_a_pattern(walks, walks->edits.items[i], seen) ? seen.beat : 0;
    }
    idmap_free(&ids);
    free(all);
    return beats;
}

/* A single launch could be noise, unless it comes regularly. The walk may have matched some way
 * into the insertion, as where a final norm looks like a layer's first. */
static bool is_between_stacks(const struct walks *walks, struct edit edit, uint32_t beat,
                              uint32_t opening)
{
    uint32_t length = walks->ring.length;
    if (edit.inserted < edit.lost + (beat ? 1 : 2) || (beat && beat < MIN_INNER_REPS))
        return false;
    uint32_t past = (edit.position - opening) % length;
    uint32_t short_of = length - MIN(length, past + edit.missing);
    return past <= edit_overlap(walks, edit) ||
           MIN(past, short_of) <= MIN(edit.extra, length / BOUNDARY_SHARE);
}

static void split_walks(struct walks *walks, uint32_t opening)
{
    uint32_t *beats = find_beats(walks);
    struct walk *whole = walks->all.items;
    size_t count = walks->all.count;
    memset(&walks->all, 0, sizeof walks->all);
    for (size_t k = 0; k < count; k++) {
        struct walk rest = whole[k];
        for (uint32_t i = rest.first_edit; i < rest.end_edit; i++) {
            struct edit edit = walks->edits.items[i];
            if (!is_between_stacks(walks, edit, beats[i], opening))
                continue;
            ARRAY_PUSH(&walks->all, (struct walk){rest.from, edit.item, rest.first_edit, i});
            rest = (struct walk){edit.item + edit.extra, rest.to, i + 1, rest.end_edit};
            uint32_t place = (walks->positions[rest.from] - opening) % walks->ring.length;
            for (uint32_t n = MIN(edit_overlap(walks, edit), place); n > 0; n--, rest.from--)
                walks->positions[rest.from - 1] = walks->positions[rest.from] - 1;
        }
        ARRAY_PUSH(&walks->all, rest);
    }
    free(whole);
    free(beats);
}

struct cutter {
    struct stacks *stacks;
    const struct walks *walks;
    const struct catalog *catalog;
    enum tolerance tolerance;
    uint32_t *beats;
    uint32_t *starts, *ends; /* by place: the walks that do so there, and not with the recording */
};

struct rep_facts {
    struct stack stack; /* the repetition, as a stack of one */
    bool holds_stack, has_insertion;
    bool is_other_kind, is_other_stack; /* the latter if its neighbours are of that kind too */
};

/* Takes in the items and edits of the repetition that `rest` starts with, and removes them. */
static struct rep_facts read_rep(const struct cutter *cutter, struct walk *rest, uint32_t position)
{
    const struct walks *walks = cutter->walks;
    uint32_t end = position + walks->ring.length;
    struct rep_facts rep = {.stack = {{rest->from, rest->from}, position, 1, 0, 0, 0}};
    while (rest->from < rest->to) {
        const struct edit *edit =
            rest->first_edit < rest->end_edit ? &walks->edits.items[rest->first_edit] : NULL;
        if (edit && edit->item == rest->from) {
            if (edit->position >= end)
                break;
            uint32_t beat =
                cutter->tolerance == TOLERATE_NOISE ? cutter->beats[rest->first_edit] : 0;
            rep.is_other_kind |= beat && (edit->lost || beat < MIN_INNER_REPS);
            rep.is_other_kind |= cutter->tolerance == TOLERATE_NONE;
            rep.is_other_stack |= beat == 1;
            rep.has_insertion |= edit->inserted > 0;
            rep.stack.edits++;
            rep.stack.matches += edit->missing - edit->lost;
            rep.stack.misses += edit->lost;
            rest->from += edit->extra;
            rest->first_edit++;
            rep.stack.items.to = rest->from;
            continue;
        }
        uint32_t at = walks->positions[rest->from];
        if (at >= end)
            break;
        uint32_t count = MIN((edit ? edit->item : rest->to) - rest->from, end - at);
        for (uint32_t i = 0; cutter->catalog->patterns.count && i < count; i++)
            rep.holds_stack |=
                catalog_is_stack(cutter->catalog, walks->text->symbols[rest->from + i]);
        rep.stack.matches += count;
        rep.stack.items.to = rest->from += count;
    }
    return rep;
}

/* Part of a repetition may belong to a neighbouring pattern, so it must be nearly whole, unless it
 * holds its layers or is an accident: the recording cut it, or noise did and left half. It is no
 * accident if other stacks have the same leftover, such as a final norm and head. */
static bool may_be_part(const struct cutter *cutter, struct rep_facts rep, bool is_last)
{
    const struct walks *walks = cutter->walks;
    struct item_span items = rep.stack.items;
    uint32_t length = walks->ring.length;
    uint32_t alike = is_last ? cutter->ends[walks->positions[items.to - 1] % length]
                             : cutter->starts[walks->positions[items.from] % length];
    if (rep.holds_stack || text_is_cut_at(walks->text, items.from - 1))
        return true;
    if (text_is_cut_at(walks->text, items.to))
        return alike == 0;
    return walks->all.count > 2 && 2 * alike < walks->all.count && 2 * rep.stack.matches >= length;
}

static bool is_kept(const struct cutter *cutter, struct rep_facts rep, struct walk walk)
{
    uint32_t length = cutter->walks->ring.length, matches = rep.stack.matches;
    uint32_t allowed =
        MAX(1, MAX(MIN(FREE_MISSES, length / SHORTFALL_SHARE), matches / MATCHES_PER_MISS));
    if (rep.is_other_kind || matches == 0)
        return false;
    bool is_last = rep.stack.items.to == walk.to,
         is_edge = is_last || rep.stack.items.from == walk.from;
    return matches + allowed >= length ||
           (is_edge && rep.stack.misses <= allowed && may_be_part(cutter, rep, is_last));
}

static void add_rep(struct stack *stack, struct stack rep)
{
    stack->items.to = rep.items.to;
    stack->reps++;
    stack->matches += rep.matches;
    stack->misses += rep.misses;
    stack->edits += rep.edits;
}

/* Noise can disguise the edit of a repetition amid a stack of another kind. So beside such a stack,
 * only one with a flawless repetition is believed. */
static void cut_walk(struct cutter *cutter, struct walk walk)
{
    struct walk rest = walk;
    uint32_t length = cutter->walks->ring.length, position = cutter->walks->positions[rest.from];
    position -= (position - cutter->stacks->opening) % length;
    struct stack stack = {0};
    bool is_doubted = false, has_flawless = false;
    for (bool is_last = false; !is_last; position += length) {
        is_last = rest.from >= rest.to;
        struct rep_facts rep = read_rep(cutter, &rest, position);
        if (is_kept(cutter, rep, walk)) {
            if (stack.reps == 0)
                stack = rep.stack;
            else
                add_rep(&stack, rep.stack);
            has_flawless |= rep.stack.matches == length && !rep.has_insertion;
            continue;
        }
        if (stack.reps && (has_flawless || !(is_doubted || rep.is_other_stack)))
            ARRAY_PUSH(&cutter->stacks->all, stack);
        stack.reps = 0;
        has_flawless = false;
        is_doubted |= rep.is_other_stack;
    }
}

void stacks_cut(struct stacks *stacks, struct walks *walks, const struct catalog *catalog,
                enum tolerance tolerance)
{
    split_walks(walks, stacks->opening);
    struct cutter cutter = {stacks,
                            walks,
                            catalog,
                            tolerance,
                            find_beats(walks),
                            NEW(uint32_t, walks->ring.length),
                            NEW(uint32_t, walks->ring.length)};
    for (size_t i = 0; i < walks->all.count; i++) {
        struct walk walk = walks->all.items[i];
        cutter.starts[walks->positions[walk.from] % walks->ring.length] +=
            !text_is_cut_at(walks->text, walk.from - 1);
        cutter.ends[walks->positions[walk.to - 1] % walks->ring.length] +=
            !text_is_cut_at(walks->text, walk.to);
    }
    stacks->all.count = 0;
    for (size_t i = 0; i < walks->all.count; i++)
        cut_walk(&cutter, walks->all.items[i]);
    free(cutter.starts);
    free(cutter.ends);
    free(cutter.beats);
}
