/* Turns the forest into the numbers that users see. */
#include "cycle/label/labels.h"

#include "base/random.h"
#include "base/sort.h"
#include "cycle/detect/tally.h"
#include "cycle/label/places.h"

struct counter { /* of the repetitions of one group within a scope */
    uint32_t scope, count;
};

struct tallies { /* of one group */
    size_t first_slot;
    struct counter in_parent, in_sequence;
    uint32_t rep_count; /* cut ones too */
    uint32_t cycle;
};

/* A launch that has no place in its layer. If most steps have it after the same launch, it gets a
 * place in the whole step: the first layer's extra work, say. */
struct extra {
    uint32_t row;
    struct seat after; /* the last launch before it that has a slot */
    uint32_t distance; /* from that one */
    uint64_t key;      /* equal for the same launch in another repetition */
};

struct labeller {
    const struct findings *findings;
    struct grouping grouping;
    struct places *places;
    struct tallies *tallies;
    bool keeps_extras;
    ARRAY(struct extra) extras;
    struct idmap extra_counts;
    struct labels labels;
};

static const struct forest_run *run_of(const struct labeller *labeller, uint32_t rep)
{
    const struct forest *forest = labeller->findings->forest;
    return &forest->runs.items[forest->reps.items[rep].run];
}

static struct tallies *tallies_of(const struct labeller *labeller, uint32_t rep)
{
    return &labeller->tallies[labeller->grouping.group_of[rep]];
}

/* Numbers a repetition at its first launch, after those that enclose it. */
static void number_rep(struct labeller *labeller, uint32_t rep, uint32_t sequence)
{
    struct repetition *repetition = &labeller->labels.reps.items[rep];
    if (repetition->number)
        return;
    const struct forest_run *run = run_of(labeller, rep);
    uint32_t parent = run->seat.rep;
    while (parent != NO_ID && labeller->grouping.group_of[parent] == NO_ID)
        parent = run_of(labeller, parent)->seat.rep;
    if (parent != NO_ID)
        number_rep(labeller, parent, sequence);

    struct tallies *tallies = tallies_of(labeller, rep);
    tallies->rep_count++;
    struct counter *counter = parent == NO_ID ? &tallies->in_sequence : &tallies->in_parent;
    uint32_t scope = parent == NO_ID ? sequence : parent;
    if (counter->count == 0 || counter->scope != scope)
        *counter = (struct counter){scope, places_missed_reps(labeller->places, run)};
    *repetition = (struct repetition){0, ++counter->count, parent};
}

static bool lies_in(const struct labeller *labeller, uint32_t rep, uint32_t outer)
{
    while (rep != NO_ID && rep != outer)
        rep = run_of(labeller, rep)->seat.rep;
    return rep != NO_ID;
}

static void add_extra(struct labeller *labeller, struct extra extra, uint32_t name)
{
    uint32_t group = labeller->grouping.group_of[extra.after.rep];
    extra.key = random_mix(idmap_pair(group, extra.after.place)) + idmap_pair(extra.distance, name);
    tally_count(&labeller->extra_counts, extra.key);
    ARRAY_PUSH(&labeller->extras, extra);
}

/* Leaves slots in place of indexes. */
static void locate_launches(struct labeller *labeller)
{
    const struct findings *findings = labeller->findings;
    const struct schedule *schedule = findings->schedule;
    struct extra extra = {.after = {NO_ID, NO_ID}};
    for (uint32_t sequence = 0, i = 0; sequence < schedule->ends.count; sequence++) {
        for (; i < schedule->ends.items[sequence]; i++) {
            uint32_t row = schedule->rows[i], name = findings->launches->all.items[row].name;
            struct seat seat = places_locate(labeller->places, findings->seats[i], name);
            labeller->labels.of_row[row] = (struct label){seat.rep, seat.place};
            if (seat.rep != NO_ID) {
                number_rep(labeller, seat.rep, sequence);
                extra = (struct extra){.after = seat};
            } else if (labeller->keeps_extras &&
                       lies_in(labeller, findings->seats[i].rep, extra.after.rep)) {
                extra.row = row;
                extra.distance++;
                add_extra(labeller, extra, name);
            }
        }
    }
}

struct debut { /* a group's first launch */
    const struct launches *launches;
    uint32_t row, group;
};

static int compare_debuts(const void *left, const void *right)
{
    const struct debut *a = left, *b = right;
    if (a->row == NO_ID || b->row == NO_ID)
        return ORDER(a->row, b->row);
    return launches_compare(a->launches, a->row, b->row);
}

static void number_cycle(struct labeller *labeller, uint32_t id)
{
    struct tallies *tallies = &labeller->tallies[id];
    if (tallies->cycle)
        return;
    struct group group = labeller->grouping.groups.items[id];
    ARRAY_PUSH(&labeller->labels.cycles, (struct cycle){0, group.launches, 0, group.context});
    tallies->cycle = (uint32_t)labeller->labels.cycles.count;
}

static void number_by_first_launch(struct labeller *labeller)
{
    const struct launches *launches = labeller->findings->launches;
    uint32_t count = (uint32_t)labeller->grouping.groups.count;
    struct debut *debuts = NEW(struct debut, count);
    for (uint32_t group = 0; group < count; group++)
        debuts[group] = (struct debut){launches, NO_ID, group};
    for (uint32_t row = 0; row < launches->all.count; row++) {
        uint32_t rep = labeller->labels.of_row[row].rep;
        struct debut *debut = rep == NO_ID ? NULL : &debuts[labeller->grouping.group_of[rep]];
        if (debut && (debut->row == NO_ID || launches_compare(launches, row, debut->row) < 0))
            debut->row = row;
    }
    qsort(debuts, count, sizeof *debuts, compare_debuts);
    for (uint32_t i = 0; i < count && debuts[i].row != NO_ID; i++)
        number_cycle(labeller, debuts[i].group);
    free(debuts);
}

/* A cycle that holds nothing but other cycles appears in no row of its own, so it comes last. */
static void number_cycles(struct labeller *labeller)
{
    struct labels *labels = &labeller->labels;
    number_by_first_launch(labeller);
    for (uint32_t rep = 0; rep < labels->reps.count; rep++) {
        if (!labels->reps.items[rep].number)
            continue;
        number_cycle(labeller, labeller->grouping.group_of[rep]);
        uint32_t cycle = labels->reps.items[rep].cycle = tallies_of(labeller, rep)->cycle;
        labels->cycles.items[cycle - 1].reps +=
            grouping_counts(&labeller->grouping, labeller->findings->forest, rep);
    }
}

static size_t slot_of(const struct labeller *labeller, uint32_t rep, uint32_t place)
{
    return tallies_of(labeller, rep)->first_slot + place;
}

/* Keeps the extras that most repetitions have, and widens the slot before them. */
static void admit_extras(struct labeller *labeller, uint32_t *widths)
{
    size_t kept = 0;
    bool follows_kept = false;
    for (size_t i = 0; i < labeller->extras.count; i++) {
        struct extra extra = labeller->extras.items[i];
        uint32_t count = idmap_get(&labeller->extra_counts, extra.key);
        follows_kept = (extra.distance == 1 || follows_kept) &&
                       count > tallies_of(labeller, extra.after.rep)->rep_count / 2;
        if (!follows_kept)
            continue;
        uint32_t *width = &widths[slot_of(labeller, extra.after.rep, extra.after.place)];
        *width = MAX(*width, 1 + extra.distance);
        labeller->extras.items[kept++] = extra;
    }
    labeller->extras.count = kept;
}

/* Turns each slot's width into its first index. */
static void sum_widths(struct labeller *labeller, uint32_t *slots)
{
    for (uint32_t group = 0; group < labeller->grouping.groups.count; group++) {
        struct tallies tallies = labeller->tallies[group];
        uint32_t length = 0;
        for (uint32_t place = 0; place < places_width(labeller->places, group); place++) {
            uint32_t width = slots[tallies.first_slot + place];
            slots[tallies.first_slot + place] = length;
            length += width;
        }
        if (tallies.cycle)
            labeller->labels.cycles.items[tallies.cycle - 1].length = length;
    }
}

/* An index counts only the slots that some launch fills. */
static void index_slots(struct labeller *labeller)
{
    size_t slot_count = 0, row_count = labeller->findings->launches->all.count;
    for (uint32_t group = 0; group < labeller->grouping.groups.count; group++) {
        labeller->tallies[group].first_slot = slot_count;
        slot_count += places_width(labeller->places, group);
    }
    uint32_t *slots = NEW(uint32_t, slot_count);
    struct label *of_row = labeller->labels.of_row;
    for (size_t row = 0; row < row_count; row++)
        if (of_row[row].rep != NO_ID)
            slots[slot_of(labeller, of_row[row].rep, of_row[row].index)] = 1;
    admit_extras(labeller, slots);
    sum_widths(labeller, slots);
    for (size_t row = 0; row < row_count; row++)
        if (of_row[row].rep != NO_ID)
            of_row[row].index = slots[slot_of(labeller, of_row[row].rep, of_row[row].index)];
    for (size_t i = 0; i < labeller->extras.count; i++) {
        struct extra extra = labeller->extras.items[i];
        uint32_t index = slots[slot_of(labeller, extra.after.rep, extra.after.place)];
        of_row[extra.row] = (struct label){extra.after.rep, index + extra.distance};
    }
    free(slots);
}

struct labels labels_assign(const struct findings *findings, uint32_t min_reps, bool outermost)
{
    struct labeller labeller = {.findings = findings,
                                .grouping = group_reps(findings, min_reps),
                                .keeps_extras = outermost};
    labeller.places = places_new(findings, &labeller.grouping, outermost);
    labeller.tallies = NEW(struct tallies, labeller.grouping.groups.count);
    struct labels *labels = &labeller.labels;
    labels->of_row = mem_alloc(findings->launches->all.count, sizeof *labels->of_row);
    memset(labels->of_row, 0xFF, findings->launches->all.count * sizeof *labels->of_row);
    labels->reps.count = labels->reps.capacity = findings->forest->reps.count;
    labels->reps.items = NEW(struct repetition, labels->reps.count);

    ARRAY_RESERVE(&labels->cycles, labeller.grouping.groups.count);

    locate_launches(&labeller);
    number_cycles(&labeller);
    index_slots(&labeller);

    free(labeller.extras.items);
    idmap_free(&labeller.extra_counts);
    free(labeller.tallies);
    places_free(labeller.places);
    grouping_free(&labeller.grouping);
    return labeller.labels;
}

void labels_free(struct labels *labels)
{
    free(labels->cycles.items);
    free(labels->reps.items);
    free(labels->of_row);
}
