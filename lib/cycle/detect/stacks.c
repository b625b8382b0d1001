/* A walk is lenient, and passes over more than noise. Two kinds of edit are structure, which a
 * later round can describe more briefly:
 *
 *   launches inserted between two repetitions, such as a step's head, end the stack;
 *   an edit that comes back at a fixed distance marks another kind of layer.
 *
 * So does a repetition that lacks many places. Such repetitions are left out. */
#include "cycle/detect/stacks.h"

#include "cycle/detect/constants.h"

struct recurrence {          /* of one edit; distances are in repetitions, and within a walk */
    const struct walk *walk; /* this and the next two are of its last occurrence */
    uint32_t position, distance;
    uint32_t distances, equal; /* how many in all, and equal to the last or to `interval` */
    uint32_t interval;         /* the last that came twice in a row */
    uint32_t reps;             /* of the walks in which it occurs */
};

static void recur(struct recurrence *seen, const struct walk *walk, uint32_t position,
                  uint32_t length)
{
    if (seen->walk == walk) {
        uint32_t distance = (position - seen->position) / length;
        seen->distances++;
        seen->equal += distance == seen->distance || distance == seen->interval;
        seen->interval = distance == seen->distance ? distance : seen->interval;
        seen->distance = distance;
    } else {
        seen->reps += (walk->to - walk->from) / length;
    }
    seen->walk = walk;
    seen->position = position;
}

/* Two distances in three must be equal. An edit in every repetition must also cost more than
 * another pattern would, at about a word each time. One at a longer interval must hold through half
 * its walks. */
static bool is_regular(struct recurrence seen, struct edit edit, uint32_t length)
{
    uint64_t count = seen.distances + 1;
    if (3 * (uint64_t)(seen.equal + 1) <= 2 * (uint64_t)seen.distances)
        return false;
    if (seen.interval == 1)
        return count * (SHORT_WORD + edit.inserted + edit.lost) >= length;
    return 2 * (count + 1) * seen.interval > seen.reps;
}

/* Sets the `interval` of every edit within the walks. */
static void mark_periodic_edits(struct walks *walks)
{
    struct edit *edits = walks->edits.items;
    struct recurrence *all = NEW(struct recurrence, walks->edits.count + 1);
    uint32_t *kinds = NEW(uint32_t, walks->edits.count); /* by edit; 0 if it only moves launches */
    struct idmap ids = {0};
    for (size_t k = 0; k < walks->all.count; k++) {
        const struct walk *walk = &walks->all.items[k];
        for (uint32_t i = walk->first_edit; i < walk->end_edit; i++) {
            if (edits[i].inserted + edits[i].lost == 0)
                continue;
            kinds[i] = idmap_number(&ids, edit_hash(walks, edits[i])) + 1;
            recur(&all[kinds[i]], walk, edits[i].position, walks->ring.length);
        }
    }
    for (size_t i = 0; i < walks->edits.count; i++)
        edits[i].interval =
            is_regular(all[kinds[i]], edits[i], walks->ring.length) ? all[kinds[i]].interval : 0;
    idmap_free(&ids);
    free(kinds);
    free(all);
}

/* A single launch could be noise, unless it comes regularly. The walk may have matched some way
 * into the insertion, as where a final norm looks like a layer's first. */
static bool is_between_stacks(const struct walks *walks, struct edit edit, uint32_t first_place)
{
    uint32_t length = walks->ring.length;
    if (edit.inserted < edit.lost + (edit.interval ? 1 : 2) ||
        (edit.interval && edit.interval < MIN_INNER_REPS))
        return false;
    uint32_t past = (edit.position - first_place) % length;
    uint32_t short_of = length - MIN(length, past + edit.missing);
    return past <= edit_overlap(walks, edit) ||
           MIN(past, short_of) <= MIN(edit.extra, length / BOUNDARY_SHARE);
}

static void split_walks(struct walks *walks, uint32_t first_place)
{
    struct walk *whole = walks->all.items;
    size_t count = walks->all.count;
    memset(&walks->all, 0, sizeof walks->all);
    for (size_t k = 0; k < count; k++) {
        struct walk rest = whole[k];
        for (uint32_t i = rest.first_edit; i < rest.end_edit; i++) {
            struct edit edit = walks->edits.items[i];
            if (!is_between_stacks(walks, edit, first_place))
                continue;
            ARRAY_PUSH(&walks->all, (struct walk){rest.from, edit.item, rest.first_edit, i});
            rest = (struct walk){edit.item + edit.extra, rest.to, i + 1, rest.end_edit};
            uint32_t place = (walks->positions[rest.from] - first_place) % walks->ring.length;
            for (uint32_t n = MIN(edit_overlap(walks, edit), place); n > 0; n--, rest.from--)
                walks->positions[rest.from - 1] = walks->positions[rest.from] - 1;
        }
        ARRAY_PUSH(&walks->all, rest);
    }
    free(whole);
}

struct cutter {
    struct stacks *stacks;
    const struct walks *walks;
    const struct catalog *catalog;
    enum tolerance tolerance;
    bool has_stacks;         /* the pattern */
    uint32_t *starts, *ends; /* by place: the walks that do so there, and not with the recording */
};

struct rep_facts {
    struct stack stack; /* the repetition, as a stack of one */
    bool holds_stack, has_insertion;
    bool is_other_kind, is_other_stack; /* the latter if its neighbours are of that kind too */
};

static void add_edit(struct rep_facts *rep, struct edit edit, enum tolerance tolerance)
{
    uint32_t interval = tolerance == TOLERATE_NOISE ? edit.interval : 0;
    rep->is_other_kind |=
        tolerance == TOLERATE_NONE || (interval && (edit.lost || interval < MIN_INNER_REPS));
    rep->is_other_stack |= interval == 1;
    rep->has_insertion |= edit.inserted > 0;
    rep->stack.edits++;
    rep->stack.matches += edit.missing - edit.lost;
    rep->stack.misses += edit.lost;
}

/* Takes the repetition that opens at `position` off the front of a walk. */
static struct rep_facts read_rep(const struct cutter *cutter, struct walk *rest, uint32_t position)
{
    const struct walks *walks = cutter->walks;
    uint32_t end = position + walks->ring.length;
    struct rep_facts rep = {.stack = {.items.from = rest->from, .position = position, .reps = 1}};
    while (rest->from < rest->to) {
        const struct edit *edit =
            rest->first_edit < rest->end_edit ? &walks->edits.items[rest->first_edit] : NULL;
        bool is_at_edit = edit && edit->item == rest->from;
        position = is_at_edit ? edit->position : walks->positions[rest->from];
        if (position >= end)
            break;
        if (is_at_edit) {
            add_edit(&rep, *edit, cutter->tolerance);
            rest->from += edit->extra;
            rest->first_edit++;
            continue;
        }
        uint32_t count = MIN((edit ? edit->item : rest->to) - rest->from, end - position);
        for (uint32_t i = 0; cutter->has_stacks && i < count; i++)
            rep.holds_stack |=
                catalog_is_stack(cutter->catalog, walks->text->symbols[rest->from + i]);
        rep.stack.matches += count;
        rest->from += count;
    }
    rep.stack.items.to = rest->from;
    return rep;
}

/* Part of a repetition may belong to a neighbouring pattern. It counts only if it holds its layers,
 * or is an accident: the recording cut it, or noise did and left half. It is no accident if other
 * stacks have the same leftover, such as a final norm and head. */
static bool may_be_part(const struct cutter *cutter, struct rep_facts rep, struct walk walk)
{
    const struct walks *walks = cutter->walks;
    struct item_span items = rep.stack.items;
    bool is_first = items.from == walk.from, is_last = items.to == walk.to;
    if (!is_first && !is_last)
        return false;
    if (rep.holds_stack || text_is_cut_at(walks->text, items.from - 1))
        return true;
    uint32_t alike = is_last ? cutter->ends[walk_end_place(walks, walk)]
                             : cutter->starts[walk_start_place(walks, walk)];
    if (text_is_cut_at(walks->text, items.to))
        return alike == 0;
    return is_first != is_last && 2 * MAX(alike, 1) < walks->all.count &&
           2 * rep.stack.matches >= walks->ring.length;
}

static bool is_kept(const struct cutter *cutter, struct rep_facts rep, struct walk walk)
{
    uint32_t length = cutter->walks->ring.length, matches = rep.stack.matches;
    uint32_t allowed = MAX(free_misses(length), matches / MATCHES_PER_MISS);
    if (rep.is_other_kind || matches == 0 || rep.stack.items.from == rep.stack.items.to)
        return false;
    return matches + allowed >= length ||
           (rep.stack.misses <= allowed && may_be_part(cutter, rep, walk));
}

static void add_rep(struct stack *stack, struct stack rep)
{
    stack->items.to = rep.items.to;
    stack->reps++;
    stack->matches += rep.matches;
    stack->misses += rep.misses;
    stack->edits += rep.edits;
}

/* Among layers of another kind, noise can hide the edit that marks one of them. So beside those, a
 * stack counts only if one of its repetitions has no edit. */
static void cut_walk(struct cutter *cutter, struct walk walk)
{
    struct walk rest = walk;
    uint32_t length = cutter->walks->ring.length, position = cutter->walks->positions[rest.from];
    position -= (position - cutter->stacks->first_place) % length;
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
    mark_periodic_edits(walks);
    split_walks(walks, stacks->first_place);
    mark_periodic_edits(walks); /* what comes once in each step is no longer regular */
    uint32_t length = walks->ring.length;
    struct cutter cutter = {stacks,
                            walks,
                            catalog,
                            tolerance,
                            .has_stacks = catalog_count_stacks(catalog, walks->ring) > 0,
                            .starts = NEW(uint32_t, length),
                            .ends = NEW(uint32_t, length)};
    for (size_t i = 0; i < walks->all.count; i++) {
        struct walk walk = walks->all.items[i];
        cutter.starts[walk_start_place(walks, walk)] += !text_is_cut_at(walks->text, walk.from - 1);
        cutter.ends[walk_end_place(walks, walk)] += !text_is_cut_at(walks->text, walk.to);
    }
    stacks->all.count = 0;
    for (size_t i = 0; i < walks->all.count; i++)
        cut_walk(&cutter, walks->all.items[i]);
    free(cutter.starts);
    free(cutter.ends);
}
