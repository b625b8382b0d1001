/* Shapes also change from step to step, as a decoder's cache grows, and with the data, as an
 * expert's share of the tokens does. Neither makes another layer. So layers are compared within one
 * step, and again within a second: they differ only where they do so in both, at a place whose
 * shapes follow the layer. All other steps are split as these two are. */
#include "cycle/label/shapes.h"

#include "base/sort.h"

enum {
    MAX_CHANGING_SHAPES = 4, /* at one place in a step, unless the next step has the same ones */
    MIN_KIND_SHARE = 8, /* layers of a kind are a cycle if they are two, and 1/8 of the stack */
    MAX_KINDS = 64,     /* bounds the comparisons */
    UNKNOWN = 0,
};

struct innermost_rep { /* a repetition that holds no other */
    uint32_t group, rep;
    uint32_t first; /* of its launches, in the sequences */
    uint64_t step;  /* its parent, or else its sequence and marked step */
    uint64_t where; /* within the step */
};

struct layers {
    struct innermost_rep *items;
    uint32_t count;
};

static int compare_layers(const void *left, const void *right)
{
    const struct innermost_rep *a = left, *b = right;
    return a->group != b->group ? ORDER(a->group, b->group) : ORDER(a->first, b->first);
}

static struct innermost_rep describe_layer(const struct grouping *grouping,
                                           const struct depths *depths, uint32_t i,
                                           uint32_t sequence)
{
    uint32_t rep = grouping->forest.locations[i].rep;
    struct rep_depth depth = depths->of_rep[rep];
    struct innermost_rep layer = {grouping->reps[rep].group, rep, i, grouping_parent(grouping, rep),
                                  idmap_pair(depth.site + 1, depth.depth)};
    if (depth.site == NO_ID) {
        layer.step = idmap_pair(sequence + 1,
                                grouping->launches->all.items[grouping->sequences->rows[i]].step);
        layer.where = 0;
    }
    return layer;
}

/* By group, then in order. The caller frees the items. */
static struct layers list_layers(const struct grouping *grouping, const struct depths *depths)
{
    size_t rep_count = grouping->forest.reps.count;
    bool *is_done = NEW(bool, rep_count);
    for (uint32_t rep = 0; rep < rep_count; rep++)
        if (grouping_parent(grouping, rep) != NO_ID)
            is_done[grouping_parent(grouping, rep)] = true;
    struct layers layers = {NEW(struct innermost_rep, rep_count), 0};
    for (uint32_t sequence = 0, i = 0; sequence < grouping->sequences->ends.count; sequence++) {
        for (; i < grouping->sequences->ends.items[sequence]; i++) {
            uint32_t rep = grouping->forest.locations[i].rep;
            if (rep == NO_ID || is_done[rep] || grouping->reps[rep].group == NO_ID)
                continue;
            is_done[rep] = true;
            layers.items[layers.count++] = describe_layer(grouping, depths, i, sequence);
        }
    }
    free(is_done);
    qsort(layers.items, layers.count, sizeof *layers.items, compare_layers);
    return layers;
}

static struct layers step_at(struct layers all, uint32_t first)
{
    uint32_t end = first;
    while (end < all.count && all.items[end].step == all.items[first].step)
        end++;
    return (struct layers){all.items + first, end - first};
}

struct sample_steps {       /* of one group */
    struct layers steps[2]; /* the fullest that has shapes, and the last that is as full */
    uint32_t length;
    uint32_t *shapes[2]; /* by layer and place */
};

/* A profiler may record no operators for its first step. */
static bool has_shapes(const struct grouping *grouping, struct layers step)
{
    for (uint32_t i = step.items[0].first; i <= step.items[step.count - 1].first; i++)
        if (grouping->launches->shapes.items[grouping->sequences->rows[i]] != UNKNOWN)
            return true;
    return false;
}

static struct sample_steps choose_steps(const struct grouping *grouping, struct layers all)
{
    struct sample_steps sample = {.length = grouping_pattern(grouping, all.items[0].rep).length};
    for (uint32_t first = 0; first < all.count; first += step_at(all, first).count) {
        struct layers step = step_at(all, first);
        if (step.count < sample.steps[0].count || !has_shapes(grouping, step))
            continue;
        if (step.count > sample.steps[0].count)
            sample.steps[0] = step;
        sample.steps[1] = step;
    }
    return sample;
}

/* Layers without a parent are counted through their step, and back from its end if the recording
 * cut its start. */
static void count_through_steps(const struct grouping *grouping, struct layers all,
                                uint32_t full_count)
{
    for (uint32_t first = 0; first < all.count; first += step_at(all, first).count) {
        struct layers step = step_at(all, first);
        bool is_cut = grouping->reps[step.items[0].rep].is_first && step.count < full_count;
        for (uint32_t i = 0; i < step.count; i++)
            if (step.items[i].where == 0)
                step.items[i].where = i + (is_cut ? full_count - step.count : 0);
    }
}

static bool is_in(const struct grouping *grouping, uint32_t i, struct innermost_rep layer)
{
    return i < grouping->sequences->count && grouping->forest.locations[i].rep == layer.rep;
}

/* The caller frees the result. */
static uint32_t *read_shapes(const struct grouping *grouping, struct layers step, uint32_t length)
{
    uint32_t *shapes = NEW(uint32_t, (size_t)step.count * length);
    for (size_t k = 0; k < step.count; k++)
        for (uint32_t i = step.items[k].first; is_in(grouping, i, step.items[k]); i++)
            if (grouping->forest.locations[i].place != NO_ID)
                shapes[k * length + grouping->forest.locations[i].place] =
                    grouping->launches->shapes.items[grouping->sequences->rows[i]];
    return shapes;
}

/* Whether the shapes at a place depend on the layer, and not on the step or the data. They do if
 * the second step has mostly the same, or if there are few, shared by the same layers. */
static bool shapes_follow_layer(const struct sample_steps *sample, uint32_t place)
{
    struct idmap firsts = {0}, pairs = {0};
    size_t known = 0, same = 0;
    for (size_t k = 0; k < sample->steps[0].count; k++) {
        uint32_t first = sample->shapes[0][k * sample->length + place];
        uint32_t second = sample->shapes[1][k * sample->length + place];
        if (first == UNKNOWN || second == UNKNOWN)
            continue;
        known++;
        same += first == second;
        idmap_number(&firsts, first);
        idmap_number(&pairs, idmap_pair(first, second));
    }
    bool has_second = sample->steps[0].items != sample->steps[1].items;
    bool follows =
        (has_second && same >= known - known / MIN_KIND_SHARE) ||
        (pairs.count == firsts.count && pairs.count <= MIN(MAX_CHANGING_SHAPES, known / 2));
    idmap_free(&firsts);
    idmap_free(&pairs);
    return follows;
}

static bool differ_at(const struct sample_steps *sample, size_t layer, size_t other, uint32_t place)
{
    for (int step = 0; step < 2; step++) {
        uint32_t a = sample->shapes[step][layer * sample->length + place];
        uint32_t b = sample->shapes[step][other * sample->length + place];
        if (a == b || a == UNKNOWN || b == UNKNOWN)
            return false;
    }
    return true;
}

static bool differ(const struct sample_steps *sample, size_t layer, size_t other)
{
    for (uint32_t place = 0; place < sample->length; place++)
        if (differ_at(sample, layer, other, place))
            return true;
    return false;
}

struct layer_kinds {
    struct {
        uint32_t first_layer, layers, group;
    } all[MAX_KINDS + 1]; /* the last takes the rest, and never gets a group */
    uint32_t count, commonest;
    uint32_t *of_layer;
};

static void sort_into_kinds(struct layer_kinds *kinds, const struct sample_steps *sample)
{
    for (uint32_t layer = 0; layer < sample->steps[0].count; layer++) {
        uint32_t kind = 0;
        while (kind < kinds->count && differ(sample, layer, kinds->all[kind].first_layer))
            kind++;
        if (kind == kinds->count && kind < MAX_KINDS)
            kinds->all[kinds->count++].first_layer = layer;
        kinds->of_layer[layer] = kind;
        if (kind < MAX_KINDS && ++kinds->all[kind].layers > kinds->all[kinds->commonest].layers)
            kinds->commonest = kind;
    }
}

/* The commonest kind keeps the group, unless every layer is of its own kind. */
static void give_groups(struct layer_kinds *kinds, struct grouping *grouping, struct layers step)
{
    uint32_t least = MAX(2, (step.count + MIN_KIND_SHARE - 1) / MIN_KIND_SHARE);
    uint32_t group = step.items[0].group;
    for (uint32_t kind = 0; kind <= MAX_KINDS; kind++) {
        kinds->all[kind].group = kinds->all[kind].layers >= least ? group : NO_ID;
        if (kinds->all[kind].group == NO_ID || kind == kinds->commonest)
            continue;
        struct rep_group copy = grouping->groups.items[group];
        kinds->all[kind].group = (uint32_t)grouping->groups.count;
        ARRAY_PUSH(&grouping->groups, copy);
    }
}

static void split_layers(struct grouping *grouping, struct layers all,
                         const struct sample_steps *sample, bool *goes_to_parent)
{
    struct layers step = sample->steps[0];
    struct layer_kinds kinds = {.of_layer = NEW(uint32_t, step.count)};
    sort_into_kinds(&kinds, sample);
    give_groups(&kinds, grouping, step);
    bool is_stack = kinds.all[kinds.commonest].group != NO_ID;
    struct idmap by_where = {0};
    for (uint32_t layer = 0; kinds.count > 1 && layer < step.count; layer++)
        idmap_put(&by_where, step.items[layer].where, layer);
    for (uint32_t k = 0; k < all.count; k++) {
        uint32_t layer = idmap_get(&by_where, all.items[k].where);
        uint32_t group =
            layer == NO_ID ? all.items[k].group : kinds.all[kinds.of_layer[layer]].group;
        if (group != NO_ID)
            grouping->reps[all.items[k].rep].group = group;
        for (uint32_t i = all.items[k].first; group == NO_ID && is_in(grouping, i, all.items[k]);
             i++) {
            uint32_t place = grouping->forest.locations[i].place;
            goes_to_parent[i] =
                place != NO_ID &&
                ((!is_stack && grouping_parent(grouping, all.items[k].rep) != NO_ID) ||
                 differ_at(sample, layer, kinds.all[kinds.commonest].first_layer, place));
        }
    }
    idmap_free(&by_where);
    free(kinds.of_layer);
}

static void split_group(struct grouping *grouping, struct layers all, bool *goes_to_parent)
{
    struct sample_steps sample = choose_steps(grouping, all);
    if (sample.steps[0].count < 2)
        return;
    count_through_steps(grouping, all, sample.steps[0].count);
    for (int step = 0; step < 2; step++)
        sample.shapes[step] = read_shapes(grouping, sample.steps[step], sample.length);
    for (uint32_t place = 0; place < sample.length; place++)
        if (!shapes_follow_layer(&sample, place))
            for (size_t layer = 0; layer < sample.steps[0].count; layer++)
                sample.shapes[0][layer * sample.length + place] = UNKNOWN;
    split_layers(grouping, all, &sample, goes_to_parent);
    free(sample.shapes[0]);
    free(sample.shapes[1]);
}

bool *shapes_split_layers(struct grouping *grouping, const struct depths *depths)
{
    if (grouping->launches->shapes.count == 0)
        return NULL;
    bool *goes_to_parent = NEW(bool, grouping->sequences->count);
    struct layers all = list_layers(grouping, depths);
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].group == all.items[first].group)
            end++;
        split_group(grouping, (struct layers){all.items + first, end - first}, goes_to_parent);
    }
    free(all.items);
    return goes_to_parent;
}
