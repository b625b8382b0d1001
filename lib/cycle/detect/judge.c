/* An engineer names the layer and the step, but not the three equal projections inside a layer,
 * nor the three like layers of a hybrid stack's unit of four. The rules below tell these apart by
 * their counts alone. Whatever its shape, a run must also be too long for chance, given how common
 * its kernels are: that is why shuffled launches have no cycle. */
#include "cycle/detect/judge.h"

#include <math.h>

#include "cycle/detect/seed.h"
#include "cycle/detect/tally.h"

enum {
    MIN_LENGTH = 4,
    MIN_NAMES = 3,
    MIN_REPS = 3,
    MIN_RUN = 24,      /* launches */
    MANY_REPS = 8,     /* more than a layer repeats anything inside it */
    LOOP_REPS = 16,    /* the same for a pattern too short to be a layer */
    LONG_PATTERN = 48, /* launches; two repetitions of so many are no accident */
    FOLD_BITS = 24,
    MISS_BITS = 6,
};

/* How many matches there must be for each miss. */
enum fit {
    ANY_FIT = 2,
    LOOSE_FIT = 4,
    CLOSE_FIT = 9,
    TIGHT_FIT = 14,
    NOISY_FIT = 30, /* what is left of noise after too few repetitions have voted */
};

struct facts {
    uint32_t places, names;     /* names are counted up to MIN_NAMES */
    uint64_t length;            /* in launches */
    double reps, unbroken_reps; /* the latter in its longest part without a large edit */
    uint32_t items, matches, misses;
    bool has_fold;
};

static bool asks_for_less(const struct rules *rules)
{
    return (rules->min_reps && rules->min_reps < MIN_REPS) ||
           (rules->min_length && rules->min_length < MIN_LENGTH);
}

static uint8_t in_units(double bits)
{
    return (uint8_t)MIN(lround(bits * SEED_UNITS_PER_BIT), UINT8_MAX);
}

/* A short sequence among many names shares counters between symbols, which errs towards chance. */
static uint8_t *measure_surprise(const struct catalog *catalog, struct symbols symbols)
{
    size_t slot_count = 1, symbol_count = catalog->name_count + catalog->entries.count;
    while (slot_count < symbol_count && slot_count < 16 * (size_t)symbols.count)
        slot_count *= 2;
    uint32_t *slots = NEW(uint32_t, slot_count);
    for (uint32_t i = 0; i < symbols.count; i++)
        slots[symbols.items[i] & (slot_count - 1)]++;
    for (size_t slot = 0; slot < slot_count; slot++)
        if (slots[slot])
            slots[slot] = in_units(log2((double)symbols.count / slots[slot]));
    uint8_t *surprise = mem_alloc(symbols.count, 1);
    for (uint32_t i = 0; i < symbols.count; i++)
        surprise[i] = catalog_is_fold(catalog, symbols.items[i])
                          ? FOLD_BITS * SEED_UNITS_PER_BIT
                          : (uint8_t)slots[symbols.items[i] & (slot_count - 1)];
    free(slots);
    return surprise;
}

struct judge judge_start(const struct catalog *catalog, const struct rules *rules,
                         struct symbols symbols, enum setting setting)
{
    uint32_t min_surprise = asks_for_less(rules) ? 0 : in_units(log2(symbols.count + 1.0));
    return (struct judge){catalog,     rules, symbols, setting, measure_surprise(catalog, symbols),
                          min_surprise};
}

static uint32_t longest_unbroken(const struct walk *walk, uint32_t length)
{
    uint32_t from = walk->first_place, longest = 0;
    for (size_t i = 0; i < walk->edits.count; i++) {
        struct edit edit = walk->edits.items[i];
        if (edit.misses < MAX(MIN_LENGTH, length / 3))
            continue;
        longest = MAX(longest, edit.position - from);
        from = edit.position + edit.place_count;
    }
    return MAX(longest, walk->first_place + walk->position_count - from);
}

static struct facts gather(const struct judge *judge, struct symbols pattern,
                           const struct walk *walk)
{
    struct facts facts = {
        .places = pattern.count,
        .length = catalog_weigh(judge->catalog, pattern),
        .reps = (double)walk->position_count / pattern.count,
        .unbroken_reps = (double)longest_unbroken(walk, pattern.count) / pattern.count,
        .items = walk->to - walk->from,
        .matches = walk->matches,
        .misses = walk->misses,
    };
    facts.has_fold = facts.length > facts.places;
    uint32_t seen[MIN_NAMES];
    for (uint32_t place = 0; place < pattern.count && facts.names < MIN_NAMES; place++) {
        uint32_t i = 0;
        while (i < facts.names && seen[i] != pattern.items[place])
            i++;
        if (i == facts.names)
            seen[facts.names++] = pattern.items[place];
    }
    return facts;
}

/* Half a repetition counts as one, but two must both be nearly whole. */
static bool repeats(struct facts facts, uint32_t times)
{
    return facts.reps >= (times > 2 ? times - 0.5 : 1.75);
}

static bool fits(struct facts facts, enum fit fit)
{
    return (uint64_t)facts.misses * fit <= facts.matches;
}

static bool is_most_of(const struct judge *judge, uint32_t items)
{
    return items >= judge->symbols.count - judge->symbols.count / 2;
}

static bool is_shaped_like_a_layer(struct facts facts)
{
    return facts.has_fold || (facts.places >= MIN_LENGTH && facts.names >= MIN_NAMES);
}

/* The bits in a launch, were the pattern's names drawn at random. */
static double entropy_of(struct symbols pattern)
{
    struct idmap counts = {0};
    double bits = log2(pattern.count) * pattern.count;
    for (uint32_t place = 0; place < pattern.count; place++) {
        uint32_t count = tally_count(&counts, pattern.items[place]);
        if (count > 1)
            bits -= count * log2(count) - (count - 1) * log2(count - 1);
    }
    idmap_free(&counts);
    return bits / pattern.count;
}

/* The first repetition is free, as it defines the pattern. The rest must hold over twice the bits
 * that chance reaches once, so n shuffled launches pass about once in n tries or less. */
static bool beats_chance(const struct judge *judge, const struct draft *draft, struct facts facts)
{
    const struct walk *walk = &draft->walk;
    uint64_t surprise = 0;
    uint32_t folds = 0;
    size_t edit = 0;
    for (uint32_t i = walk->from; i < walk->to; i++) {
        for (; edit < walk->edits.count && walk->edits.items[edit].item == i; edit++)
            i += walk->edits.items[edit].item_count;
        surprise += judge->surprise[i];
        folds += catalog_is_fold(judge->catalog, judge->symbols.items[i]);
    }
    if (folds < 2 && facts.has_fold)
        return false;
    double matched = (double)surprise;
    /* A few names that are rare in the trace may yet be all that there is in one part of it. */
    if (!facts.has_fold && (facts.names < MIN_NAMES || facts.misses > 0))
        matched =
            MIN(matched, entropy_of(draft_pattern(draft)) * SEED_UNITS_PER_BIT * facts.matches);
    double repeated = matched * (1 - 1 / facts.reps);
    return repeated - (double)facts.misses * MISS_BITS * SEED_UNITS_PER_BIT >=
           2.25 * judge->min_surprise;
}

/* How many items of the enclosing pattern, outside the walk, make a pair that this one has. */
static uint32_t count_echoes(const struct judge *judge, struct symbols pattern,
                             const struct walk *walk)
{
    struct idmap pairs = {0};
    for (uint32_t place = 0; place < pattern.count; place++) {
        uint32_t next = pattern.items[(place + 1) % pattern.count];
        idmap_put(&pairs, idmap_pair(pattern.items[place], next), 0);
    }
    struct symbols outer = judge->symbols;
    uint32_t echoes = 0;
    for (uint32_t i = walk->to; i + 1 < outer.count + walk->from; i++) {
        uint64_t pair =
            idmap_pair(outer.items[i % outer.count], outer.items[(i + 1) % outer.count]);
        echoes += idmap_get(&pairs, pair) != NO_ID;
    }
    idmap_free(&pairs);
    return echoes;
}

/* Whether the enclosing pattern is these layers and one more of a related kind: one that shares a
 * good part of their kernels, or that the walk has taken for a damaged repetition. */
static bool is_hybrid(const struct judge *judge, const struct draft *draft, struct facts facts)
{
    uint32_t whole = (facts.matches + facts.places / 4) / facts.places * facts.places;
    double rest = (double)judge->symbols.count - whole;
    if (judge->symbols.count - facts.items < MIN_LENGTH && facts.matches % facts.places)
        return true;
    double shared = facts.matches - MIN(facts.matches, whole) +
                    count_echoes(judge, draft_pattern(draft), &draft->walk);
    double likeness = judge->setting == SETTING_MAIN_LOOP ? 0.3 : 0.2;
    return rest >= 0.5 * facts.places && rest <= 1.75 * facts.places &&
           shared >= MAX(likeness * MIN(rest, facts.places), 3);
}

static bool stands_out_of_pattern(const struct judge *judge, const struct draft *draft,
                                  struct facts facts)
{
    bool is_most = is_most_of(judge, facts.items);
    if (!is_shaped_like_a_layer(facts) || !fits(facts, CLOSE_FIT) ||
        (facts.reps * (double)facts.length < MIN_RUN && (!is_most || facts.misses)))
        return false;
    if (facts.has_fold && judge->symbols.count - facts.matches < MIN_LENGTH)
        return true; /* the enclosing pattern is only this step, twice over and with some noise */
    if (judge->setting == SETTING_STEP)
        return repeats(facts, is_most && facts.length >= 2 * MIN_LENGTH ? 2 : MIN_REPS);
    /* Three is the count of a layer's projections, and of like layers in most hybrid stacks. */
    uint32_t wanted = judge->setting == SETTING_MAIN_LOOP ? MIN_REPS : MIN_REPS + 1;
    return facts.unbroken_reps + 0.5 >= wanted &&
           (is_most || catalog_weigh(judge->catalog, judge->symbols) >= JUDGE_STEP_LENGTH) &&
           !is_hybrid(judge, draft, facts);
}

/* Whether the pattern is mostly repeats of something shorter. */
static bool is_repetitive(struct symbols pattern)
{
    struct idmap pairs = {0};
    for (uint32_t place = 1; place < pattern.count; place++)
        tally_count(&pairs, idmap_pair(pattern.items[place - 1], pattern.items[place]));
    double distinct = (double)pairs.count;
    idmap_free(&pairs);
    return distinct < 0.6 * pattern.count;
}

/* A few layers taken as one pattern fit loosely almost anywhere in a stack of them. */
static bool stands_out_of_recording(struct symbols pattern, struct facts facts)
{
    bool is_long = facts.length >= LONG_PATTERN || facts.has_fold;
    if (!is_shaped_like_a_layer(facts) || !repeats(facts, is_long ? 2 : MIN_REPS) ||
        (!is_long && facts.items < MIN_RUN))
        return false;
    return fits(facts, CLOSE_FIT) || ((is_long || repeats(facts, MANY_REPS)) &&
                                      fits(facts, LOOSE_FIT) && !is_repetitive(pattern));
}

/* A pattern of `beat` layers has the evidence of all of them, and needs fewer repetitions. */
static bool has_many(struct facts facts, uint32_t beat)
{
    if (!fits(facts, TIGHT_FIT))
        return false;
    if (!is_shaped_like_a_layer(facts))
        return facts.unbroken_reps >= LOOP_REPS && facts.items >= 2 * MIN_RUN;
    uint32_t wanted = beat > 1 ? MANY_REPS - 2 : MANY_REPS;
    return facts.unbroken_reps + 0.5 >= (beat >= MANY_REPS ? 2 : wanted);
}

static bool is_loop(const struct judge *judge, struct facts facts)
{
    bool is_most = is_most_of(judge, facts.items);
    return fits(facts, LOOSE_FIT) && (is_most || facts.items >= 2 * MIN_RUN / MIN_REPS) &&
           repeats(facts, facts.places >= 2 * MIN_LENGTH || is_most ? 2 : MIN_REPS);
}

static uint32_t count_anchors(const struct judge *judge, struct symbols pattern)
{
    uint32_t count = 0;
    for (uint32_t place = 0; place < pattern.count; place++)
        count += !catalog_is_fold(judge->catalog, pattern.items[place]) &&
                 judge->rules->is_anchor[pattern.items[place]];
    return count;
}

/* A user who gives a limit means it: what reaches it needs no further merit. */
static bool is_asked_for(const struct rules *rules, struct facts facts)
{
    return (rules->min_reps || rules->min_length) && fits(facts, CLOSE_FIT) &&
           (rules->min_reps || repeats(facts, MIN_REPS)) &&
           (rules->min_length || facts.length >= MIN_LENGTH);
}

static bool meets(const struct judge *judge, enum standard standard, const struct draft *draft,
                  struct facts facts, uint32_t beat)
{
    switch (standard) {
    case STANDARD_ANCHORED:
        return count_anchors(judge, draft_pattern(draft)) == 1 && fits(facts, ANY_FIT);
    case STANDARD_MANY:
        return has_many(facts, beat);
    case STANDARD_FEW:
        return is_asked_for(judge->rules, facts) ||
               (judge->setting == SETTING_RECORDING
                    ? stands_out_of_recording(draft_pattern(draft), facts)
                    : stands_out_of_pattern(judge, draft, facts));
    case STANDARD_LOOSE:
        return is_loop(judge, facts);
    }
    return false;
}

bool judge_wants_exact(const struct judge *judge, const struct walk *walk)
{
    if (judge->setting == SETTING_RECORDING || (uint64_t)walk->misses * NOISY_FIT <= walk->matches)
        return false;
    return judge->setting == SETTING_BLOCK || !is_most_of(judge, walk->to - walk->from);
}

bool judge_accepts(const struct judge *judge, enum standard standard, const struct draft *draft,
                   uint32_t beat)
{
    const struct rules *rules = judge->rules;
    struct symbols pattern = draft_pattern(draft);
    struct facts facts = gather(judge, pattern, &draft->walk);
    if (facts.names < 2 && (rules->min_length != 1 || facts.has_fold))
        return false;
    if (facts.length < rules->min_length || !repeats(facts, MAX(2, rules->min_reps)))
        return false;
    return meets(judge, standard, draft, facts, beat) &&
           (standard == STANDARD_ANCHORED || asks_for_less(rules) ||
            beats_chance(judge, draft, facts));
}

bool judge_admits(const struct judge *judge, struct symbols pattern, const struct walk *walk,
                  bool is_scattered)
{
    if (walk->matches < pattern.count - pattern.count / 8)
        return false;
    struct facts facts = gather(judge, pattern, walk);
    for (size_t i = 0; is_scattered && i < walk->edits.count; i++)
        if (walk->edits.items[i].place_count == 0)
            facts.misses -= walk->edits.items[i].misses;
    return facts.reps * (double)facts.length >= 2 * MIN_LENGTH && fits(facts, CLOSE_FIT) &&
           (is_shaped_like_a_layer(facts) || facts.items >= MIN_RUN);
}

static bool is_within_limits(const struct judge *judge, struct symbols pattern, uint32_t count)
{
    struct facts facts = gather(judge, pattern, &(struct walk){0});
    return is_shaped_like_a_layer(facts) && facts.length >= judge->rules->min_length &&
           count >= judge->rules->min_reps;
}

bool judge_accepts_scattered(const struct judge *judge, struct symbols pattern, uint32_t count)
{
    uint64_t items = (uint64_t)count * pattern.count;
    uint32_t surprise = 0;
    for (uint32_t place = 0; place < pattern.count; place++)
        surprise += judge->surprise[pattern.items + place - judge->symbols.items];
    return count >= MIN_REPS && pattern.count >= 2 * MIN_LENGTH &&
           items >= judge->symbols.count / 16 && surprise >= 2 * judge->min_surprise &&
           is_within_limits(judge, pattern, count);
}

bool judge_accepts_steps(const struct judge *judge, struct symbols pattern, uint32_t count)
{
    return count >= 2 && pattern.count >= MIN_RUN && is_within_limits(judge, pattern, count);
}

void judge_free(struct judge *judge)
{
    free(judge->surprise);
}
