/* The scale is --scale; else the ratio of marked steps; else a ratio of repetitions; else 1.
 *
 * A ratio of repetitions is found by a weighted vote. If one run holds k times the work of the
 * other, then it launches whatever both have k times as often. So each row votes with two pairs of
 * counts: the launches of its name on each side, which do not depend on how the runs were cut into
 * cycles, and the jobs of its group, which do not depend on names. A vote weighs as much as the
 * row's time, and nearly all the time must agree.
 *
 * Two other things change most counts alike, and must not be scaled away:
 *
 *   - Depth. 32 layers against 24 agree on 4/3, but the kernels outside the layers (embedding,
 *     head, optimizer) ran once a pass. Where those have a ratio of their own, it is the scale.
 *   - Batching. 16 passes became one, whose kernels take many times as long. */
#include "align/scale.h"

#include <inttypes.h>
#include <math.h>

#include "align/tuning.h"
#include "base/sort.h"

struct counts { /* of a name or a group */
    int64_t of[SIDES];
    double total_ns[SIDES]; /* of a name */
    bool in_layer[SIDES];   /* of a name: some layer launches it */
    bool has_fusion;        /* of a group: a fused kernel that is not on both sides */
};

enum count_kind { BY_NAME, BY_GROUP, COUNT_KINDS };

struct voter { /* a row whose name or group is on both sides */
    const struct item *item;
    const struct counts *counts[COUNT_KINDS]; /* NULL where the other side has none */
    double weight;                            /* its share of its side's time, halved */
};

struct voters {
    const struct comparison *comparison;
    struct counts *counts[COUNT_KINDS];
    ARRAY(struct voter) all;
    double weight; /* of them all */
    double paired; /* the same, with the paired rows that have no vote */
};

struct vote {
    double value, weight;
    const struct counts *counts;
};

static const struct scale no_scale = {1, SCALE_NONE, NA, NA, NAN};

static double ratio_of(const struct counts *counts)
{
    return (double)counts->of[SIDE_BASE] / (double)counts->of[SIDE_NEW];
}

static bool is_near(double ratio, double other, double tolerance)
{
    return fabs(log(ratio / other)) <= tolerance;
}

/* A model runs these once a pass, and none of its layers does. */
static bool runs_once_a_pass(const struct kernel *kernel)
{
    return kernel->family == FAMILY_EMBEDDING || kernel->family == FAMILY_OPTIMIZER ||
           kernel->family == FAMILY_LOSS;
}

/* A cycle with no cycles in it may be a layer, and so may one that mixes tokens itself. */
static bool may_be_layer(const struct side_cycle *cycle)
{
    bool mixes_tokens = false;
    for (const struct item *item = cycle->items; item < cycle->items + cycle->length; item++) {
        if (runs_once_a_pass(item->kernel))
            return false;
        mixes_tokens |=
            item->kernel->family == FAMILY_ATTENTION || item->kernel->family == FAMILY_RECURRENT;
    }
    return !cycle->is_parent || mixes_tokens;
}

/* Without copies; at least 1. */
static double kernel_ns_of(const struct side_rows *own)
{
    double total_ns = 0;
    for (size_t i = 0; i < own->count; i++)
        total_ns += own->items[i].kernel->is_copy ? 0 : (double)own->items[i].row->total_ns;
    return fmax(total_ns, 1);
}

static struct counts *name_counts(const struct voters *voters, const struct item *item)
{
    return &voters->counts[BY_NAME][item->kernel->keys[KEY_NAME]];
}

static void count_launches(struct voters *voters)
{
    const struct comparison *comparison = voters->comparison;
    struct job_count *jobs = comparison_count_jobs(comparison);
    for (size_t i = 0; i < comparison->item_count; i++) {
        struct item *item = &comparison->items[i];
        size_t number = item_group_number(comparison, item);
        struct counts *group = &voters->counts[BY_GROUP][number], *name = name_counts(voters, item);
        group->of[item->side] = jobs[number].of[item->side];
        group->has_fusion |=
            item->kernel->is_fusion && (!item->mate || item->mate->kernel != item->kernel);
        name->of[item->side] += item->row->count;
        name->total_ns[item->side] += (double)item->row->total_ns;
    }
    free(jobs);
    for (size_t c = 0; c < comparison->cycle_count; c++) {
        const struct side_cycle *cycle = &comparison->cycles[c];
        for (size_t i = 0, count = may_be_layer(cycle) ? cycle->length : 0; i < count; i++)
            name_counts(voters, &cycle->items[i])->in_layer[cycle->side] = true;
    }
}

static const struct counts *if_on_both_sides(const struct counts *counts)
{
    return counts->of[SIDE_BASE] > 0 && counts->of[SIDE_NEW] > 0 ? counts : NULL;
}

static void add_voters(struct voters *voters, const struct side_rows *own)
{
    double total_ns = kernel_ns_of(own);
    for (struct item *item = own->items; item < own->items + own->count; item++) {
        const struct counts *group =
            &voters->counts[BY_GROUP][item_group_number(voters->comparison, item)];
        struct voter voter = {
            .item = item,
            .counts = {item->kernel->is_nameless ? NULL
                                                 : if_on_both_sides(name_counts(voters, item)),
                       if_on_both_sides(group)},
            .weight = (double)item->row->total_ns / total_ns / SIDES,
        };
        if (item->kernel->is_copy || (!voter.counts[BY_NAME] && !voter.counts[BY_GROUP]))
            continue;
        voters->paired += voter.weight;
        bool is_light = !(FAMILY_BIT(item->kernel->family) & HEAVY_FAMILIES);
        if (is_light && item->is_paired && group->has_fusion)
            continue; /* how often those run is what fusion changes */
        ARRAY_PUSH(&voters->all, voter);
        voters->weight += voter.weight;
    }
}

static struct voters voters_of(const struct comparison *comparison)
{
    struct voters voters = {
        .comparison = comparison,
        .counts = {NEW(struct counts, intern_count(&comparison->names)),
                   NEW(struct counts, comparison->item_count)},
    };
    count_launches(&voters);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        add_voters(&voters, &comparison->sides[side]);
    return voters;
}

static void voters_free(struct voters *voters)
{
    free(voters->counts[BY_NAME]);
    free(voters->counts[BY_GROUP]);
    free(voters->all.items);
}

static bool has_enough_paired(const struct voters *voters)
{
    return voters->paired >= SCALE_LEAST_PAIRED && voters->weight >= SCALE_LEAST_PAIRED / 2;
}

static bool agrees(const struct voter *voter, double ratio)
{
    for (int kind = 0; kind < COUNT_KINDS; kind++)
        if (voter->counts[kind] && is_near(ratio_of(voter->counts[kind]), ratio, SCALE_TOLERANCE))
            return true;
    return false;
}

/* The share of the voters' time whose counts show this ratio; NAN without voters. */
static double agreement_on(const struct voters *voters, double ratio)
{
    double weight = 0;
    for (size_t i = 0; i < voters->all.count; i++)
        weight += agrees(&voters->all.items[i], ratio) ? voters->all.items[i].weight : 0;
    return voters->weight > 0 ? weight / voters->weight : NAN;
}

/* Of equal values, the smallest counts first: 10 and 4 passes, before 320 and 128 layers. */
static int by_value(const void *left, const void *right)
{
    const struct vote *a = left, *b = right;
    if (a->value != b->value)
        return ORDER(a->value, b->value);
    return ORDER(a->counts->of[SIDE_BASE], b->counts->of[SIDE_BASE]);
}

/* The first vote of the weighted median's value; all zero if there is none. Sorts the votes. */
static struct vote median_vote(struct vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, by_value);
    double left = 0;
    for (size_t i = 0; i < count; i++)
        left += votes[i].weight / 2;
    struct vote median = {0};
    for (size_t i = 0; i < count && (i == 0 || left > 0); i++) {
        if (i == 0 || votes[i].value != median.value)
            median = votes[i];
        left -= votes[i].weight;
    }
    return median;
}

/* The counts whose ratio most time agrees on, or NULL. Names win a tie, as they also count the
 * launches that lie outside the cycles. */
static const struct counts *find_majority(const struct voters *voters)
{
    const struct counts *best = NULL;
    struct vote *votes = NEW(struct vote, voters->all.count);
    for (int kind = 0; kind < COUNT_KINDS; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < voters->all.count; i++) {
            const struct voter *voter = &voters->all.items[i];
            const struct counts *counts = voter->counts[kind];
            if (counts)
                votes[count++] = (struct vote){ratio_of(counts), voter->weight, counts};
        }
        struct vote median = median_vote(votes, count);
        if (median.counts &&
            (!best || agreement_on(voters, median.value) > agreement_on(voters, ratio_of(best))))
            best = median.counts;
    }
    free(votes);
    return best;
}

/* Fills and copies do not count, as a program's set-up is made of them. A table without cycles does
 * not show its layers, so there what ran equally often is taken to lie outside them. */
static bool is_outside_layers(const struct voters *voters, const struct voter *voter)
{
    const struct kernel *kernel = voter->item->kernel;
    const bool *in_layer = name_counts(voters, voter->item)->in_layer;
    if (kernel->family == FAMILY_FILL || kernel->family == FAMILY_COPY ||
        kernel->part != PART_WHOLE)
        return false;
    if (voters->comparison->sides[voter->item->side].cycle_count)
        return !in_layer[SIDE_BASE] && !in_layer[SIDE_NEW];
    return runs_once_a_pass(kernel) || agrees(voter, 1);
}

/* The counts of the rows outside the layers, if most agree on a ratio of their own that leaves each
 * side a whole number of layers in a pass; or NULL. An embedding, loss or optimizer that agrees
 * with the layers outweighs all other rows. */
static const struct counts *counts_outside_layers(const struct voters *voters,
                                                  const struct counts *layers)
{
    struct vote *votes = NEW(struct vote, voters->all.count);
    size_t count = 0;
    for (size_t i = 0; i < voters->all.count; i++) {
        const struct voter *voter = &voters->all.items[i];
        const struct counts *counts = voter->counts[voter->counts[BY_NAME] ? BY_NAME : BY_GROUP];
        if (!is_outside_layers(voters, voter))
            continue;
        if (runs_once_a_pass(voter->item->kernel) && agrees(voter, ratio_of(layers))) {
            count = 0;
            break;
        }
        votes[count++] = (struct vote){ratio_of(counts), 1, counts};
    }
    const struct counts *outside = median_vote(votes, count).counts;
    size_t alike = 0;
    for (size_t i = 0; i < count; i++)
        alike += is_near(votes[i].value, ratio_of(outside), SAME_RATIO);
    free(votes);
    if (!outside || (double)alike < OUTSIDE_MAJORITY * (double)count ||
        is_near(ratio_of(outside), ratio_of(layers), SAME_RATIO))
        return NULL;
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        if (layers->of[side] % outside->of[side] != 0)
            return NULL;
    return outside;
}

/* Whether the side with fewer launches makes up for them by longer ones of the same kernels. */
static bool looks_batched(const struct voters *voters, double ratio)
{
    struct vote *votes = NEW(struct vote, voters->all.count);
    size_t count = 0;
    for (size_t i = 0; i < voters->all.count; i++) {
        const struct voter *voter = &voters->all.items[i];
        const struct counts *name = voter->counts[BY_NAME];
        if (name && name->total_ns[SIDE_BASE] > 0 && name->total_ns[SIDE_NEW] > 0) {
            double longer = name->total_ns[SIDE_NEW] / name->total_ns[SIDE_BASE] * ratio_of(name);
            votes[count++] = (struct vote){log(longer), voter->weight, name};
        }
    }
    double longer = median_vote(votes, count).value * (ratio > 1 ? 1 : -1);
    free(votes);
    return longer > fmax(fabs(log(ratio)) / 2, log(LEAST_BATCH_GROWTH));
}

static struct scale scale_of(const struct voters *voters, enum scale_basis basis,
                             const int64_t counts[SIDES])
{
    double factor = (double)counts[SIDE_BASE] / (double)counts[SIDE_NEW];
    double agreement = agreement_on(voters, factor);
    if (basis == SCALE_REPETITIONS && factor == 1)
        return (struct scale){1, SCALE_EQUAL, NA, NA, agreement};
    return (struct scale){factor, basis, counts[SIDE_BASE], counts[SIDE_NEW], agreement};
}

static const char *new_file(const struct voters *voters)
{
    return voters->comparison->sides[SIDE_NEW].table->name.ptr;
}

static struct scale cannot_tell(const struct voters *voters, double ratio, const char *reason,
                                struct error *err)
{
    error_caveat(err, CAVEAT_SCALE,
                 "%s: warning: no steps are marked on both sides, and most kernels ran %.3g times "
                 "as often as in the base, but %s; the runs are compared as recorded; if this one "
                 "holds %s work, give --scale %.4g",
                 new_file(voters), 1 / ratio, reason, ratio > 1 ? "less" : "more", ratio);
    return no_scale;
}

/* How often the run did what holds nearly all its time: launch a whole graph, or repeat a step with
 * layers in it. 0 if it is neither. */
static int64_t count_passes(const struct side_rows *own)
{
    int64_t passes = 0;
    for (size_t c = 0; c < own->cycle_count; c++) {
        const struct side_cycle *cycle = &own->cycles[c];
        if (cycle->is_parent && cycle->items->row->parent <= 0 && !may_be_layer(cycle))
            passes = MAX(passes, cycle->items->row->reps);
    }
    double graphs_ns = 0, steps_ns = 0;
    const struct stats_row *graph = NULL;
    for (const struct item *item = own->items; item < own->items + own->count; item++) {
        const struct stats_row *row = item->row;
        bool in_step = row->cycle > 0 ? row->parent > 0 || row->reps == passes
                                      : passes > 0 && row->count % passes == 0;
        steps_ns += in_step && !item->kernel->is_copy ? (double)row->total_ns : 0;
        graphs_ns += item->kernel->family == FAMILY_GRAPH ? (double)row->total_ns : 0;
        if (item->kernel->family == FAMILY_GRAPH && (!graph || row->total_ns > graph->total_ns))
            graph = row;
    }
    if (graph && graphs_ns > SCALE_AGREEMENT * kernel_ns_of(own))
        return graph->count;
    return steps_ns > SCALE_AGREEMENT * kernel_ns_of(own) ? passes : 0;
}

/* Whether the run's layers lie in no step, beside a head or an embedding that ran once. */
static bool is_one_pass(const struct voters *voters, enum side side)
{
    const struct side_rows *own = &voters->comparison->sides[side];
    bool has_layers = false, has_end = false;
    for (const struct item *item = own->items; item < own->items + own->count; item++) {
        const struct kernel *kernel = item->kernel;
        if (item->row->cycle > 0 && (item->row->parent > 0 || runs_once_a_pass(kernel)))
            return false;
        has_layers |=
            item->row->cycle > 0 && (kernel->family == FAMILY_ATTENTION || item->in_attention);
        has_end |= item->row->count == 1 &&
                   (kernel_is_landmark(kernel) || runs_once_a_pass(kernel)) &&
                   !name_counts(voters, item)->in_layer[side];
    }
    return has_layers && has_end;
}

/* Nearly all the work agrees, but the layers may have changed in number and not the passes. */
static struct scale scale_at_any_depth(const struct voters *voters, const struct counts *layers,
                                       const int64_t passes[SIDES], struct error *err)
{
    const struct counts *outside = counts_outside_layers(voters, layers);
    bool only_layers_differ = outside
                                  ? ratio_of(outside) == 1
                                  : is_one_pass(voters, SIDE_BASE) && is_one_pass(voters, SIDE_NEW);
    if (only_layers_differ && !(passes[SIDE_BASE] > 1 && passes[SIDE_BASE] == passes[SIDE_NEW]))
        return cannot_tell(voters, ratio_of(layers),
                           "those around them did not, as in a model of another depth", err);
    return scale_of(voters, SCALE_REPETITIONS, (outside ? outside : layers)->of);
}

static struct scale scale_by_paired_work(const struct voters *voters, struct error *err)
{
    const struct counts *most = find_majority(voters);
    double ratio = ratio_of(most), agreement = agreement_on(voters, ratio);
    if (ratio == 1 && agreement >= SCALE_AGREEMENT)
        return scale_of(voters, SCALE_REPETITIONS, most->of);
    if (agreement <= MAJORITY ||
        (agreement < SCALE_AGREEMENT && is_near(ratio, 1, SCALE_TOLERANCE)))
        return no_scale;
    if (looks_batched(voters, ratio))
        return cannot_tell(voters, ratio, "their times make up for it, as after batching", err);

    /* Most kernels are enough if the outermost repetitions show the same: the rest lie in those. */
    const struct side_rows *sides = voters->comparison->sides;
    int64_t passes[SIDES] = {count_passes(&sides[SIDE_BASE]), count_passes(&sides[SIDE_NEW])};
    if (passes[SIDE_BASE] && passes[SIDE_NEW] &&
        is_near((double)passes[SIDE_BASE] / (double)passes[SIDE_NEW], ratio, SAME_RATIO))
        return scale_of(voters, SCALE_REPETITIONS, passes);
    if (agreement < SCALE_AGREEMENT)
        return cannot_tell(voters, ratio, "the others did not", err);
    return scale_at_any_depth(voters, most, passes, err);
}

/* Little is paired, as when one side recorded its graphs whole. */
static struct scale scale_by_passes(const struct voters *voters, struct error *err)
{
    const struct side_rows *sides = voters->comparison->sides;
    int64_t base = count_passes(&sides[SIDE_BASE]), new = count_passes(&sides[SIDE_NEW]);
    if (!base || !new || base == new)
        return no_scale;
    error_caveat(err, CAVEAT_SCALE,
                 "%s: warning: scaled by its %" PRId64 " outermost repetitions against %" PRId64
                 ", but too few kernels pair to confirm that each is the same work; if not, give "
                 "--scale",
                 new_file(voters), new, base);
    return (struct scale){(double)base / (double)new, SCALE_REPETITIONS, base, new, NAN};
}

/* The scale that --scale or marked steps give, without its agreement; or no_scale. */
static struct scale stated_scale(const struct comparison *comparison)
{
    if (comparison->options.scale > 0)
        return (struct scale){comparison->options.scale, SCALE_OPTION, NA, NA, NAN};
    int64_t base = stats_table_steps(comparison->sides[SIDE_BASE].table);
    int64_t new = stats_table_steps(comparison->sides[SIDE_NEW].table);
    if (base == NA || new == NA)
        return no_scale;
    return (struct scale){(double)base / (double)new, SCALE_STEPS, base, new, NAN};
}

/* Steps decide, but the same marks may enclose other amounts of work. */
static void check_steps(const struct voters *voters, double factor, struct error *err)
{
    struct scale shown = scale_by_paired_work(voters, &(struct error){0});
    if (shown.basis != SCALE_NONE && !is_near(shown.factor, factor, UNEQUAL_STEPS))
        error_caveat(err, CAVEAT_SCALE,
                     "%s: warning: in a step, nearly all kernels ran %.3g times as often as in the "
                     "base; if the steps hold unequal work, give --scale %.4g",
                     new_file(voters), factor / shown.factor, shown.factor);
}

struct scale scale_guess(const struct comparison *comparison)
{
    struct scale guess = stated_scale(comparison);
    if (guess.basis != SCALE_NONE)
        return guess;
    struct voters voters = voters_of(comparison);
    const struct counts *most = voters.weight >= GUESS_LEAST_PAIRED ? find_majority(&voters) : NULL;
    if (most && agreement_on(&voters, ratio_of(most)) > MAJORITY)
        guess = (struct scale){.factor = ratio_of(most), .basis = SCALE_REPETITIONS};
    voters_free(&voters);
    return guess;
}

struct scale scale_find(const struct comparison *comparison, struct error *err)
{
    struct voters voters = voters_of(comparison);
    struct scale scale = stated_scale(comparison);
    if (scale.basis == SCALE_STEPS && has_enough_paired(&voters))
        check_steps(&voters, scale.factor, err);
    if (scale.basis != SCALE_NONE)
        scale.agreement = agreement_on(&voters, scale.factor);
    else if (has_enough_paired(&voters))
        scale = scale_by_paired_work(&voters, err);
    else
        scale = scale_by_passes(&voters, err);
    voters_free(&voters);
    return scale;
}
