/* A seed's stretch may be the odd one out, so the repetitions vote: an edit that more of them need
 * than do without it goes into the pattern. An edit that only some need, but at a fixed beat, is
 * no noise either: the layers alternate, and the true pattern is several of them. */
#include "cycle/detect/refine.h"

#include "base/random.h"
#include "cycle/detect/tally.h"

enum { MAX_VOTES = 4, MAX_BEAT = 128 };

void draft_start(struct draft *draft, struct ground *ground, struct symbols pattern,
                 struct foothold foothold)
{
    ARRAY_RESERVE(&draft->pattern, pattern.count);
    memcpy(draft->pattern.items, pattern.items, pattern.count * sizeof *pattern.items);
    draft->pattern.count = pattern.count;
    follow(ground, pattern, foothold, &draft->walk);
}

struct exact_part {
    uint32_t item, position, length;
};

static struct exact_part longest_exact_part(const struct walk *walk)
{
    struct edit end = {.item = walk->to};
    struct exact_part part = {walk->from, walk->first_place, 0}, best = part;
    for (size_t i = 0; i <= walk->edits.count; i++) {
        struct edit edit = i < walk->edits.count ? walk->edits.items[i] : end;
        part.length = edit.item - part.item;
        if (part.length > best.length)
            best = part;
        part.item = edit.item + edit.item_count;
        part.position = edit.position + edit.place_count;
    }
    return best;
}

struct foothold draft_foothold(const struct draft *draft)
{
    struct exact_part part = longest_exact_part(&draft->walk);
    uint32_t place = (part.position + part.length / 2) % draft_pattern(draft).count;
    return (struct foothold){part.item + part.length / 2, place};
}

void draft_keep_exact(struct draft *draft)
{
    struct walk *walk = &draft->walk;
    struct exact_part part = longest_exact_part(walk);
    walk->from = part.item;
    walk->to = part.item + part.length;
    walk->first_place = part.position % draft_pattern(draft).count;
    walk->position_count = walk->matches = part.length;
    walk->misses = 0;
    walk->edits.count = 0;
}

static void reduce_to_root(struct draft *draft, struct ground *ground)
{
    struct symbols pattern = draft_pattern(draft);
    for (uint32_t root = 1; root <= pattern.count / 2; root++) {
        size_t overlap = (pattern.count - root) * sizeof *pattern.items;
        if (pattern.count % root || memcmp(pattern.items, pattern.items + root, overlap) != 0)
            continue;
        struct foothold foothold = draft_foothold(draft);
        foothold.place %= root;
        draft->pattern.count = root;
        follow(ground, draft_pattern(draft), foothold, &draft->walk);
        return;
    }
}

struct ballot {       /* of one place */
    uint32_t edited;  /* repetitions with an edit that starts here or passes over it */
    uint32_t leader;  /* the commonest edit that starts here, as its index in the walk */
    uint32_t skipped; /* repetitions with an edit that passes over it */
    uint32_t support; /* how often that one occurs */
};

static uint64_t hash_edit(const struct ground *ground, struct edit edit, uint32_t place)
{
    uint64_t hash = random_mix(idmap_pair(place, edit.place_count));
    for (uint32_t i = 0; i < edit.item_count; i++)
        hash = random_mix(hash + ground->items[edit.item + i] + 1);
    return hash;
}

/* The caller frees the result. */
static struct ballot *count_votes(const struct draft *draft, const struct ground *ground)
{
    uint32_t length = draft_pattern(draft).count;
    struct ballot *ballots = NEW(struct ballot, length);
    struct idmap counts = {0};
    for (uint32_t i = 0; i < draft->walk.edits.count; i++) {
        struct edit edit = draft->walk.edits.items[i];
        uint32_t place = edit.position % length;
        uint32_t support = tally_count(&counts, hash_edit(ground, edit, place));
        if (support > ballots[place].support) {
            ballots[place].leader = i;
            ballots[place].support = support;
        }
        for (uint32_t j = 0; j < MAX(1U, edit.place_count); j++)
            ballots[(place + j) % length].edited++;
        for (uint32_t j = 0; j < edit.place_count; j++)
            ballots[(place + j) % length].skipped++;
    }
    idmap_free(&counts);
    return ballots;
}

/* How many repetitions have the place, not counting the run's very first position. */
static uint32_t count_passes(const struct walk *walk, uint32_t length, uint32_t place)
{
    uint32_t first = place > walk->first_place ? place : place + length;
    uint32_t end = walk->first_place + walk->position_count;
    return first < end ? (end - 1 - first) / length + 1 : 0;
}

static bool wins(const struct draft *draft, const struct ballot *ballots, uint32_t place)
{
    uint32_t passes = count_passes(&draft->walk, draft_pattern(draft).count, place);
    struct ballot ballot = ballots[place];
    return ballot.support >= 2 && ballot.support + ballot.edited > passes;
}

/* Whether hardly any repetition has the place, though they do not agree on what else to have. */
static bool is_lonely(const struct draft *draft, const struct ballot *ballots, uint32_t place)
{
    uint32_t passes = count_passes(&draft->walk, draft_pattern(draft).count, place);
    uint32_t skipped = ballots[place].skipped;
    return skipped >= 3 && skipped + MAX(1, passes / 8) >= passes;
}

/* Returns whether the pattern changed. The new one starts at the foothold, which is where an edit
 * is least likely to lie across its end. */
static bool adopt_majority(struct draft *draft, struct ground *ground)
{
    if (draft->walk.edits.count < 2)
        return false;
    struct symbols old = draft_pattern(draft);
    struct foothold foothold = draft_foothold(draft);
    struct ballot *ballots = count_votes(draft, ground);
    ARRAY(uint32_t) voted = {0};
    bool changed = false;
    for (uint32_t done = 0; done < old.count;) {
        uint32_t place = (foothold.place + done) % old.count;
        struct edit edit = draft->walk.edits.items[ballots[place].leader];
        if (wins(draft, ballots, place) && edit.place_count <= old.count - done) {
            for (uint32_t i = 0; i < edit.item_count; i++)
                ARRAY_PUSH(&voted, ground->items[edit.item + i]);
            done += edit.place_count;
            changed = true;
            if (edit.place_count)
                continue;
        }
        if (is_lonely(draft, ballots, place))
            changed = true;
        else
            ARRAY_PUSH(&voted, old.items[place]);
        done++;
    }
    changed = changed && voted.count > 0;
    if (changed)
        draft_start(draft, ground, (struct symbols){voted.items, (uint32_t)voted.count},
                    (struct foothold){foothold.item, 0});
    free(voted.items);
    free(ballots);
    return changed;
}

void draft_refine(struct draft *draft, struct ground *ground)
{
    for (int vote = 0; vote < MAX_VOTES && adopt_majority(draft, ground); vote++)
        continue;
    reduce_to_root(draft, ground);
}

struct beats { /* the repetitions that have an edit at one place */
    ARRAY(uint32_t) reps;
    uint32_t pass_count;
    uint32_t place;
};

/* Whether an edit does what the model does, if perhaps with some noise beside it. */
static bool is_akin(const struct ground *ground, struct edit edit, struct edit model)
{
    if (model.item_count == 0)
        return edit.place_count > edit.item_count;
    for (uint32_t i = 0; i < edit.item_count; i++)
        if (ground->items[edit.item + i] == ground->items[model.item])
            return true;
    return false;
}

static struct beats find_beats(const struct draft *draft, const struct ground *ground)
{
    const struct walk *walk = &draft->walk;
    uint32_t length = draft_pattern(draft).count;
    struct ballot *ballots = count_votes(draft, ground);
    struct beats beats = {0};
    for (uint32_t place = 1; place < length; place++)
        if (ballots[place].support > ballots[beats.place].support)
            beats.place = place;
    struct edit model = walk->edits.items[ballots[beats.place].leader];
    free(ballots);
    beats.pass_count = count_passes(walk, length, beats.place);
    uint32_t first = beats.place > walk->first_place ? beats.place : beats.place + length;
    for (size_t i = 0; i < walk->edits.count; i++) {
        struct edit edit = walk->edits.items[i];
        uint32_t last = edit.position + MAX(1U, edit.place_count) - 1;
        if (last >= first && (last - first) % length <= last - edit.position &&
            is_akin(ground, edit, model))
            ARRAY_PUSH(&beats.reps, (last - first) / length);
    }
    return beats;
}

/* Whether repetitions that lie `beat` apart all have the edit or all lack it, but for a few. */
static bool keeps_beat(const struct beats *beats, uint32_t beat)
{
    uint32_t counts[MAX_BEAT] = {0};
    for (size_t i = 0; i < beats->reps.count; i++)
        counts[beats->reps.items[i] % beat]++;
    uint32_t exceptions = 0, edited_phases = 0;
    for (uint32_t phase = 0; phase < beat; phase++) {
        uint32_t passes = (beats->pass_count - phase + beat - 1) / beat;
        uint32_t with = MIN(counts[phase], passes), without = passes - with;
        exceptions += MIN(with, without);
        edited_phases += with > without;
    }
    return edited_phases > 0 && edited_phases < beat && exceptions <= beats->pass_count / 10 &&
           exceptions <= beats->reps.count / 5;
}

uint32_t draft_widen(struct draft *draft, struct ground *ground)
{
    enum { MIN_BEATS = 3 };
    if (draft->walk.edits.count < MIN_BEATS)
        return 1;
    struct beats beats = find_beats(draft, ground);
    uint32_t longest = beats.reps.count < MIN_BEATS ? 0 : (beats.pass_count + 1) / MIN_BEATS;
    uint32_t beat = 2;
    while (beat <= MIN(longest, MAX_BEAT) && !keeps_beat(&beats, beat))
        beat++;
    free(beats.reps.items);
    if (beat > MIN(longest, MAX_BEAT))
        return 1;

    uint32_t length = draft_pattern(draft).count;
    uint32_t position = draft->walk.first_place + (beats.pass_count - beat) / 2 * length;
    uint32_t from = walk_item_at(&draft->walk, position);
    uint32_t to = walk_item_at(&draft->walk, position + beat * length);
    if (to <= from || to > draft->walk.to)
        return 1;
    draft_start(draft, ground, (struct symbols){ground->items + from, to - from},
                (struct foothold){from, 0});
    draft_refine(draft, ground);
    return beat;
}

void draft_free(struct draft *draft)
{
    free(draft->pattern.items);
    walk_free(&draft->walk);
    *draft = (struct draft){0};
}
