/* A pattern is a ring, and its rows should read as the layer runs. It is opened where the trace's
 * own steps begin, if it is a step; else where most of its runs begin. A run that begins with the
 * recording says little, since the profiler may have started anywhere. */
#include "cycle/detect/edges.h"

#include "base/sort.h"

struct kin { /* the runs of one pattern, in order */
    const struct run *runs;
    size_t count;
    struct symbols pattern;
    const uint32_t *positions;
    struct sequence sequence;
    bool is_recording;
};

static uint32_t start_of(const struct kin *kin, struct run run)
{
    return kin->positions[run.from] % kin->pattern.count;
}

static uint32_t end_of(const struct kin *kin, struct run run)
{
    return (kin->positions[run.to - 1] + 1) % kin->pattern.count;
}

struct poll { /* of two places with as many votes, the one that got there first leads */
    uint32_t *votes;
    uint32_t leader;
};

static void vote(struct poll *poll, uint32_t place)
{
    poll->votes[place]++;
    if (poll->leader == NO_ID || poll->votes[place] > poll->votes[poll->leader])
        poll->leader = place;
}

static uint32_t start_by_steps(const struct kin *kin)
{
    if (!kin->sequence.opens_step)
        return NO_ID;
    struct poll poll = {NEW(uint32_t, kin->pattern.count), NO_ID};
    uint64_t items = 0;
    for (const struct run *run = kin->runs; run < kin->runs + kin->count; run++) {
        items += run->to - run->from;
        for (uint32_t i = run->from; i < run->to; i++)
            if (kin->sequence.opens_step[i] && kin->positions[i] != NO_ID)
                vote(&poll, kin->positions[i] % kin->pattern.count);
    }
    bool is_step = poll.leader != NO_ID &&
                   (uint64_t)poll.votes[poll.leader] * 5 * kin->pattern.count >= 2 * items;
    free(poll.votes);
    return is_step ? poll.leader : NO_ID;
}

/* Profilers are mostly started and stopped between steps, and plainly were not if the recording
 * begins or ends inside a run of layers. */
static uint32_t start_by_recording(const struct kin *kin, const struct catalog *catalog)
{
    struct symbols symbols = kin->sequence.symbols;
    struct run first = kin->runs[0], last = kin->runs[kin->count - 1];
    if (!kin->is_recording || catalog_weigh(catalog, kin->pattern) == kin->pattern.count)
        return NO_ID;
    if (first.from == 0 && !catalog_is_fold(catalog, symbols.items[0]))
        return start_of(kin, first);
    if (last.to == symbols.count && !catalog_is_fold(catalog, symbols.items[last.to - 1]))
        return end_of(kin, last);
    return NO_ID;
}

static uint32_t start_by_runs(const struct kin *kin)
{
    struct poll poll = {NEW(uint32_t, kin->pattern.count), NO_ID};
    for (size_t i = 0; i < kin->count; i++)
        if (kin->runs[i].from > 0 || !kin->is_recording)
            vote(&poll, start_of(kin, kin->runs[i]));
    free(poll.votes);
    if (poll.leader != NO_ID)
        return poll.leader;
    struct run only = kin->runs[0];
    return only.to < kin->sequence.symbols.count ? end_of(kin, only) : start_of(kin, only);
}

static uint32_t choose_start(const struct kin *kin, const struct catalog *catalog,
                             const struct rules *rules)
{
    uint32_t start = start_by_steps(kin);
    if (start == NO_ID)
        start = start_by_recording(kin, catalog);
    if (start == NO_ID)
        start = start_by_runs(kin);
    for (uint32_t i = 0; rules->is_anchor && i < kin->pattern.count; i++) {
        uint32_t place = (start + i) % kin->pattern.count, symbol = kin->pattern.items[place];
        if (!catalog_is_fold(catalog, symbol) && rules->is_anchor[symbol])
            return place;
    }
    return start;
}

struct trimmer {
    const struct catalog *catalog;
    const struct entry *entry;
    struct symbols symbols;
    uint32_t *positions;
};

static uint32_t rep_of(const struct trimmer *trimmer, uint32_t item)
{
    const struct entry *entry = trimmer->entry;
    return (trimmer->positions[item] + entry->length - entry->first_place) / entry->length;
}

/* How many items at one end of the run belong to a repetition that holds less than half. */
static uint32_t count_left_over(const struct trimmer *trimmer, struct run run, bool at_end)
{
    struct symbols pattern = {trimmer->entry->symbols, trimmer->entry->length};
    uint32_t rep = rep_of(trimmer, at_end ? run.to - 1 : run.from), count = 0;
    uint64_t launches = 0;
    for (; count < run.to - run.from; count++) {
        uint32_t item = at_end ? run.to - 1 - count : run.from + count;
        if (trimmer->positions[item] == NO_ID)
            continue;
        if (rep_of(trimmer, item) != rep)
            break;
        uint32_t symbol = pattern.items[trimmer->positions[item] % pattern.count];
        launches += catalog_launches(trimmer->catalog, symbol);
    }
    return 2 * launches < catalog_weigh(trimmer->catalog, pattern) ? count : 0;
}

static struct run trim(const struct trimmer *trimmer, struct run run, bool is_recording)
{
    if (run.from > 0 || !is_recording)
        run.from += count_left_over(trimmer, run, false);
    if (run.from < run.to && (run.to < trimmer->symbols.count || !is_recording))
        run.to -= count_left_over(trimmer, run, true);
    if (run.from == run.to)
        return run;
    const struct entry *entry = trimmer->entry;
    uint32_t first = rep_of(trimmer, run.from) * entry->length + entry->first_place;
    for (uint32_t i = run.from; i < run.to; i++) {
        uint32_t *position = &trimmer->positions[i];
        if (*position != NO_ID)
            *position =
                *position + entry->length >= first ? *position + entry->length - first : NO_ID;
    }
    return run;
}

static int compare_starts(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    return ORDER(a->from, b->from);
}

static int compare_patterns(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    return a->pattern != b->pattern ? ORDER(a->pattern, b->pattern) : ORDER(a->from, b->from);
}

/* Whether something came between two runs in the middle of a repetition, which then went on. The
 * head of a step is not that: the runs on either side of it start alike and end alike. */
static bool resumes(const struct entry *entry, const uint32_t *positions, struct run before,
                    struct run after)
{
    enum { MAX_INTRUSION = 64 };
    uint32_t stop = (positions[before.to - 1] + 1) % entry->length;
    return before.pattern == after.pattern && after.from - before.to <= MAX_INTRUSION &&
           stop == positions[after.from] % entry->length && stop != entry->first_place &&
           stop != positions[before.from] % entry->length &&
           stop != (positions[after.to - 1] + 1) % entry->length;
}

static void join(uint32_t *positions, struct run *before, struct run after)
{
    uint32_t shift = positions[before->to - 1] + 1 - positions[after.from];
    for (uint32_t i = before->to; i < after.to; i++)
        positions[i] = i < after.from || positions[i] == NO_ID ? NO_ID : positions[i] + shift;
    before->to = after.to;
}

static void drop_stray_ends(struct layout *layout)
{
    size_t kept = 0;
    for (size_t i = 0; i < layout->runs.count; i++) {
        struct run run = layout->runs.items[i];
        while (run.from < run.to && layout->positions[run.from] == NO_ID)
            run.from++;
        while (run.from < run.to && layout->positions[run.to - 1] == NO_ID)
            run.to--;
        if (run.from < run.to)
            layout->runs.items[kept++] = run;
    }
    layout->runs.count = kept;
}

void edges_settle(struct layout *layout, struct catalog *catalog, const struct rules *rules,
                  struct sequence sequence, bool is_recording)
{
    drop_stray_ends(layout);
    struct run *runs = layout->runs.items;
    size_t count = layout->runs.count;
    if (count == 0)
        return;
    qsort(runs, count, sizeof *runs, compare_patterns);
    for (size_t i = 0; i < count; i++) {
        struct entry *entry = &catalog->entries.items[runs[i].pattern];
        if (entry->first_place != NO_ID)
            continue;
        struct kin kin = {runs + i,          1,        {entry->symbols, entry->length},
                          layout->positions, sequence, is_recording};
        while (i + kin.count < count && runs[i + kin.count].pattern == runs[i].pattern)
            kin.count++;
        entry->first_place = choose_start(&kin, catalog, rules);
    }

    qsort(runs, count, sizeof *runs, compare_starts);
    layout->runs.count = 0;
    for (size_t i = 0; i < count;) {
        struct run run = runs[i++];
        const struct entry *entry = &catalog->entries.items[run.pattern];
        for (; i < count && resumes(entry, layout->positions, run, runs[i]); i++)
            join(layout->positions, &run, runs[i]);
        struct trimmer trimmer = {catalog, entry, sequence.symbols, layout->positions};
        runs[layout->runs.count++] = trim(&trimmer, run, is_recording);
    }
    drop_stray_ends(layout);
}
