/* Hands the sequences to the detector, and turns its forest into labels: repetitions are grouped
 * into cycles (group.c, shapes.c), each launch gets a draft of a place (draft_places.c), and then
 * places, repetitions and cycles are numbered. */
#include "cycle/label/labels.h"

#include "base/sort.h"
#include "cycle/detect/search.h"
#include "cycle/label/draft_places.h"
#include "cycle/label/shapes.h"

static const struct launch_label unlabelled = {NO_ID, NO_ID};

static struct forest detect(const struct launches *launches, const struct sequences *sequences,
                            struct catalog *catalog, const struct detect_rules *rules)
{
    size_t size = sequences->count + sequences->ends.count + 1;
    struct text text = {NEW(uint32_t, size), NEW(bool, size), .is_recording = true};
    text.symbols[text.count++] = TEXT_END;
    for (uint32_t sequence = 0, i = 0; sequence < sequences->ends.count; sequence++) {
        for (const struct launch_row *last = NULL; i < sequences->ends.items[sequence]; i++) {
            const struct launch_row *launch = &launches->all.items[sequences->rows[i]];
            text.opens_step[text.count] =
                last && launch->step != NO_ID && launch->step != last->step;
            text.symbols[text.count++] = launch->name;
            last = launch;
        }
        text.symbols[text.count++] = TEXT_END;
    }
    if (!memchr(text.opens_step, true, size)) {
        free(text.opens_step);
        text.opens_step = NULL;
    }
    struct forest forest = search_recording(&text, catalog, rules);
    free(text.symbols);
    free(text.opens_step);
    return forest;
}

struct rep_count { /* the last repetition that was numbered in a parent or a sequence */
    uint32_t scope, number, rep;
};

struct labeller {
    struct grouping grouping;
    struct depths depths;
    bool *goes_to_parent; /* see shapes_split_layers */
    bool is_outer;
    struct draft_places drafts;
    /* By repetition: the one that labels its launches, itself unless it became part of its parent,
     * and the draft of its first place there. */
    struct launch_label *homes;
    struct rep_count *by_pattern, *by_group;
    struct labels labels;
};

/* Where the repetition's places lie among those of its parent. */
static struct launch_label home_in_parent(struct labeller *labeller, uint32_t rep)
{
    struct location parent = labeller->grouping.forest.reps.items[rep].parent;
    struct rep_depth depth = labeller->depths.of_rep[rep];
    if (depth.site == NO_ID || labeller->homes[parent.rep].rep == NO_ID)
        return unlabelled;
    struct launch_label home = labeller->homes[parent.rep];
    struct draft_block block = {home.index + parent.place, depth.site, depth.depth,
                                grouping_pattern(&labeller->grouping, rep).length,
                                .min_launches = 1};
    return (struct launch_label){home.rep, drafts_block(&labeller->drafts, block)};
}

/* With --level outer, a stack that has the same length in nearly every step becomes part of it. */
static struct launch_label find_home(struct labeller *labeller, uint32_t rep)
{
    uint32_t group = labeller->grouping.reps[rep].group;
    struct rep_depth depth = labeller->depths.of_rep[rep];
    uint32_t usual = depth.site == NO_ID ? 0 : labeller->depths.sites[depth.site].usual_reps;
    if (group == NO_ID)
        return unlabelled;
    if (labeller->is_outer && usual)
        return depth.depth < usual ? home_in_parent(labeller, rep) : unlabelled;
    struct draft_block block = {NO_ID, group, 0, grouping_pattern(&labeller->grouping, rep).length,
                                .min_launches = 1};
    return (struct launch_label){rep, drafts_block(&labeller->drafts, block)};
}

/* A layer has its number in its step, whatever became of the layers before it. A repetition without
 * a parent counts on through its sequence. Enclosing repetitions are numbered first. */
static void number_rep(struct labeller *labeller, uint32_t rep, uint32_t sequence)
{
    const struct grouping *grouping = &labeller->grouping;
    uint32_t parent = grouping_parent(grouping, rep);
    while (parent != NO_ID && labeller->homes[parent].rep == NO_ID)
        parent = grouping_parent(grouping, parent);
    parent = parent == NO_ID ? NO_ID : labeller->homes[parent].rep;
    if (parent != NO_ID && !labeller->labels.reps.items[parent].number)
        number_rep(labeller, parent, sequence);

    struct rep_count *count = parent == NO_ID
                                  ? &labeller->by_group[grouping->reps[rep].group]
                                  : &labeller->by_pattern[grouping->forest.reps.items[rep].pattern];
    uint32_t scope = parent == NO_ID ? sequence : parent;
    if (count->scope != scope)
        *count = (struct rep_count){scope, 0, 0};
    struct rep_depth depth = labeller->depths.of_rep[rep],
                     last = labeller->depths.of_rep[count->rep];
    if (depth.site == NO_ID)
        count->number++;
    else if (count->number && last.site == depth.site && last.depth < depth.depth)
        count->number += depth.depth - last.depth;
    else
        count->number += depth.depth + 1;
    count->rep = rep;
    labeller->labels.reps.items[rep] = (struct labelled_rep){0, count->number, parent};
}

/* A launch that most steps insert at the same point of the same layer has a place in the step: the
 * first layer's extra work, say. `after` is the last launch that was not inserted. */
static struct launch_label draft_of_inserted(struct labeller *labeller, struct location after,
                                             uint32_t distance, uint32_t name)
{
    const struct grouping *grouping = &labeller->grouping;
    struct launch_label home = labeller->homes[after.rep];
    if (home.rep == after.rep)
        home = home_in_parent(labeller, after.rep);
    if (home.rep == NO_ID)
        return unlabelled;
    uint32_t reps = grouping->groups.items[grouping->reps[home.rep].group].reps;
    struct draft_block block = {home.index + after.place, ~name, distance, 1,
                                .min_launches = reps / 2 + 1};
    return (struct launch_label){home.rep, drafts_block(&labeller->drafts, block)};
}

static struct launch_label draft_of_launch(struct labeller *labeller, uint32_t i)
{
    struct location at = labeller->grouping.forest.locations[i];
    struct launch_label home = labeller->homes[at.rep];
    if (home.rep == at.rep && labeller->goes_to_parent && labeller->goes_to_parent[i])
        home = home_in_parent(labeller, at.rep);
    return home.rep == NO_ID ? unlabelled : (struct launch_label){home.rep, home.index + at.place};
}

/* Labels the launches with drafts in place of indexes. */
static void fill_drafts(struct labeller *labeller, uint32_t sequence, struct item_span launches)
{
    const struct grouping *grouping = &labeller->grouping;
    const struct location *locations = grouping->forest.locations;
    for (uint32_t i = launches.from, placed = i; i < launches.to; i++) {
        uint32_t row = grouping->sequences->rows[i], name = grouping->launches->all.items[row].name;
        struct launch_label label = unlabelled;
        if (locations[i].place != NO_ID) {
            label = draft_of_launch(labeller, i);
            placed = i;
        } else if (locations[i].rep != NO_ID && locations[placed].place != NO_ID) {
            label = draft_of_inserted(labeller, locations[placed], i - placed, name);
        }
        if (label.rep == NO_ID)
            continue;
        labeller->drafts.counts.items[label.index]++;
        labeller->labels.of_row[row] = label;
        if (!labeller->labels.reps.items[label.rep].number)
            number_rep(labeller, label.rep, sequence);
    }
}

struct first_launch { /* of a group */
    const struct launches *launches;
    uint32_t row, group;
};

static int compare_first_launches(const void *left, const void *right)
{
    const struct first_launch *a = left, *b = right;
    if (a->row == NO_ID || b->row == NO_ID)
        return a->row != b->row ? ORDER(a->row, b->row) : ORDER(a->group, b->group);
    return launches_compare(a->launches, a->row, b->row);
}

/* Turns drafts into indexes, and sorts the groups by their first launch. One that holds nothing but
 * other cycles has none, and comes last. The caller frees the result. */
static struct first_launch *index_launches(struct labeller *labeller)
{
    const struct grouping *grouping = &labeller->grouping;
    const struct launches *launches = grouping->launches;
    struct first_launch *firsts = NEW(struct first_launch, grouping->groups.count);
    for (uint32_t group = 0; group < grouping->groups.count; group++)
        firsts[group] = (struct first_launch){launches, NO_ID, group};
    for (uint32_t row = 0; row < launches->all.count; row++) {
        struct launch_label *label = &labeller->labels.of_row[row];
        if (label->rep != NO_ID)
            label->index = labeller->drafts.counts.items[label->index];
        if (label->index == NO_ID) {
            *label = unlabelled;
            continue;
        }
        struct first_launch *first = &firsts[grouping->reps[label->rep].group];
        if (first->row == NO_ID || launches_compare(launches, row, first->row) < 0)
            first->row = row;
    }
    qsort(firsts, grouping->groups.count, sizeof *firsts, compare_first_launches);
    return firsts;
}

static void number_cycles(struct labeller *labeller)
{
    const struct grouping *grouping = &labeller->grouping;
    struct labels *labels = &labeller->labels;
    size_t count = grouping->groups.count;
    uint32_t *lengths = NEW(uint32_t, count), *cycles = NEW(uint32_t, count);
    drafts_number(&labeller->drafts, lengths);
    struct first_launch *firsts = index_launches(labeller);
    for (uint32_t rep = 0; rep < labels->reps.count; rep++)
        if (labels->reps.items[rep].number)
            cycles[grouping->reps[rep].group] = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = firsts[i].group;
        struct rep_group group = grouping->groups.items[id];
        if (!cycles[id])
            continue;
        ARRAY_PUSH(&labels->cycles,
                   (struct labelled_cycle){lengths[id], group.launches, group.context});
        cycles[id] = (uint32_t)labels->cycles.count;
    }
    for (uint32_t rep = 0; rep < labels->reps.count; rep++)
        if (labels->reps.items[rep].number)
            labels->reps.items[rep].cycle = cycles[grouping->reps[rep].group];
    free(firsts);
    free(cycles);
    free(lengths);
}

static void assign_labels(struct labeller *labeller)
{
    const struct grouping *grouping = &labeller->grouping;
    struct labels *labels = &labeller->labels;
    size_t row_count = grouping->launches->all.count, rep_count = grouping->forest.reps.count;
    labels->of_row = mem_alloc(row_count, sizeof *labels->of_row);
    for (size_t row = 0; row < row_count; row++)
        labels->of_row[row] = unlabelled;
    labels->reps.count = labels->reps.capacity = rep_count;
    labels->reps.items = NEW(struct labelled_rep, rep_count);
    labeller->homes = NEW(struct launch_label, rep_count);
    labeller->by_pattern = NEW(struct rep_count, grouping->catalog->patterns.count);
    labeller->by_group = NEW(struct rep_count, grouping->groups.count);

    for (uint32_t rep = (uint32_t)rep_count; rep-- > 0;)
        labeller->homes[rep] = find_home(labeller, rep);
    const struct sequences *sequences = grouping->sequences;
    for (uint32_t i = 0, first = 0; i < sequences->ends.count; first = sequences->ends.items[i++])
        fill_drafts(labeller, i, (struct item_span){first, sequences->ends.items[i]});
    number_cycles(labeller);

    free(labeller->homes);
    free(labeller->by_pattern);
    free(labeller->by_group);
    drafts_free(&labeller->drafts);
}

struct labels labels_find(const struct launches *launches, const struct cycles_options *options,
                          const bool *is_anchor)
{
    struct detect_rules rules = {(uint32_t)options->min_reps, (uint32_t)options->min_length,
                                 is_anchor};
    struct sequences sequences = sequences_of(launches, options->by);
    struct catalog catalog = {.name_count = intern_count(&launches->names)};
    struct labeller labeller = {
        .grouping = {launches, &sequences, &catalog,
                     .forest = detect(launches, &sequences, &catalog, &rules)},
        .is_outer = options->level == CYCLES_OUTER,
    };
    group_reps(&labeller.grouping, rules.min_reps);
    labeller.depths = depths_find(&labeller.grouping);
    labeller.goes_to_parent = shapes_split_layers(&labeller.grouping, &labeller.depths);
    assign_labels(&labeller);

    free(labeller.goes_to_parent);
    free(labeller.depths.of_rep);
    free(labeller.depths.sites);
    free(labeller.grouping.forest.reps.items);
    free(labeller.grouping.forest.locations);
    grouping_free(&labeller.grouping);
    catalog_free(&catalog);
    sequences_free(&sequences);
    return labeller.labels;
}

void labels_free(struct labels *labels)
{
    free(labels->cycles.items);
    free(labels->reps.items);
    free(labels->of_row);
}
