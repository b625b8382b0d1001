/* The scale is --scale; else the ratio of marked steps; else a ratio of repetitions; else 1.
 *
 * If one recording holds k times the work of the other, then whatever both run, it runs k times as
 * often. So each row has two witnesses: the launches of its name on each side, which do not depend
 * on how the runs were cut into cycles, and the jobs of its group, which do not depend on names. A
 * ratio is accepted if nearly all the time has a witness for it.
 *
 * Two other things change most counts alike, and are no unequal recording:
 *
 *   - Depth. 32 layers against 24 agree on 4/3, but the frame around the layers (embedding, head,
 *     optimizer) ran once a pass. Where the frame has a ratio of its own, that is the scale.
 *   - Batching. 16 passes became one, whose kernels take many times as long. */
#include "align/evidence.h"

#include <inttypes.h>
#include <math.h>

#include "align/tuning.h"
#include "base/sort.h"

struct witness {
    int64_t counts[SIDES];
    double total_ns[SIDES]; /* of a name */
    bool has_fusion;        /* of a group */
    bool in_layer[SIDES];   /* of a name: some layer launches it */
};

enum witness_kind { BY_NAME, BY_GROUP, WITNESS_KINDS };

struct voter { /* a row that has a witness */
    const struct item *item;
    const struct witness *witnesses[WITNESS_KINDS]; /* NULL where the other side has none */
    double weight;                                  /* its share of its side's time, halved */
    bool in_layer;
};

struct poll {
    const struct model *model;
    struct witness *witnesses[WITNESS_KINDS];
    ARRAY(struct voter) voters;
    double turnout; /* the sum of their weights */
    double paired;  /* and of those that abstain */
};

struct vote {
    double value, weight;
    const struct witness *witness;
};

static double ratio_of(const struct witness *witness)
{
    return (double)witness->counts[SIDE_BASE] / (double)witness->counts[SIDE_NEW];
}

static bool is_near(double ratio, double other, double tolerance)
{
    return fabs(log(ratio / other)) <= tolerance;
}

/* Kernels that a model runs once a pass, and none of its layers does. */
static bool is_model_end(const struct kernel *kernel)
{
    return kernel->work == WORK_EMBEDDING || kernel->work == WORK_OPTIMIZER ||
           kernel->work == WORK_LOSS;
}

/* A cycle with no cycles in it may be a layer, and so may one that mixes tokens itself. */
static bool may_be_layer(const struct side_cycle *cycle)
{
    bool mixes_tokens = false;
    for (const struct item *item = cycle->items; item < cycle->items + cycle->length; item++) {
        if (is_model_end(item->kernel))
            return false;
        mixes_tokens |=
            item->kernel->work == WORK_ATTENTION || item->kernel->work == WORK_RECURRENT;
    }
    return !cycle->is_parent || mixes_tokens;
}

static void count_launches(struct poll *poll, enum side side)
{
    const struct side_rows *run = &poll->model->runs[side];
    int64_t *jobs = model_count_jobs(poll->model, side);
    for (size_t i = 0; i < model_item_count(poll->model); i++)
        poll->witnesses[BY_GROUP][i].counts[side] = jobs[i];
    free(jobs);
    for (struct item *item = run->items; item < run->items + run->count; item++) {
        poll->witnesses[BY_GROUP][item_group_number(poll->model, item)].has_fusion |=
            item->kernel->is_fusion;
        struct witness *name = &poll->witnesses[BY_NAME][item->kernel->keys[KEY_NAME]];
        name->counts[side] += item->row->count;
        name->total_ns[side] += (double)item->row->total_ns;
    }
    for (size_t c = 0; c < run->cycles.count; c++) {
        const struct side_cycle *cycle = &run->cycles.items[c];
        for (size_t i = 0, count = may_be_layer(cycle) ? cycle->length : 0; i < count; i++)
            poll->witnesses[BY_NAME][cycle->items[i].kernel->keys[KEY_NAME]].in_layer[side] = true;
    }
}

static const struct witness *if_on_both_sides(const struct witness *witness)
{
    return witness->counts[SIDE_BASE] > 0 && witness->counts[SIDE_NEW] > 0 ? witness : NULL;
}

static double kernel_ns(const struct side_rows *run)
{
    double total_ns = 0;
    for (size_t i = 0; i < run->count; i++)
        total_ns += run->items[i].kernel->is_copy ? 0 : (double)run->items[i].row->total_ns;
    return fmax(total_ns, 1);
}

static void add_voters(struct poll *poll, enum side side)
{
    const struct side_rows *run = &poll->model->runs[side];
    double total_ns = kernel_ns(run);
    for (struct item *item = run->items; item < run->items + run->count; item++) {
        const struct witness *name = &poll->witnesses[BY_NAME][item->kernel->keys[KEY_NAME]];
        const struct witness *group =
            &poll->witnesses[BY_GROUP][item_group_number(poll->model, item)];
        struct voter voter = {
            .item = item,
            .witnesses = {item->kernel->is_nameless ? NULL : if_on_both_sides(name),
                          if_on_both_sides(group)},
            .weight = (double)item->row->total_ns / total_ns / SIDES,
            .in_layer = name->in_layer[SIDE_BASE] || name->in_layer[SIDE_NEW],
        };
        /* How often light kernels run is what fusion changes. */
        bool abstains = item->kernel->is_copy || (item->is_paired && group->has_fusion &&
                                                  !(WORK_BIT(item->kernel->work) & WORK_HEAVY));
        poll->paired +=
            item->kernel->is_copy || !(voter.witnesses[BY_NAME] || voter.witnesses[BY_GROUP])
                ? 0
                : voter.weight;
        if (!abstains && (voter.witnesses[BY_NAME] || voter.witnesses[BY_GROUP])) {
            ARRAY_PUSH(&poll->voters, voter);
            poll->turnout += voter.weight;
        }
    }
}

static struct poll poll_of(const struct model *model)
{
    struct poll poll = {
        .model = model,
        .witnesses = {NEW(struct witness, intern_count(&model->names)),
                      NEW(struct witness, model_item_count(model))},
    };
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        count_launches(&poll, side);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        add_voters(&poll, side);
    return poll;
}

static void poll_free(struct poll *poll)
{
    free(poll->witnesses[BY_NAME]);
    free(poll->witnesses[BY_GROUP]);
    free(poll->voters.items);
}

static bool has_quorum(const struct poll *poll)
{
    return poll->paired >= SCALE_TURNOUT && poll->turnout >= SCALE_TURNOUT / 2;
}

static bool agrees(const struct voter *voter, double ratio)
{
    for (int kind = 0; kind < WITNESS_KINDS; kind++)
        if (voter->witnesses[kind] &&
            is_near(ratio_of(voter->witnesses[kind]), ratio, SCALE_TOLERANCE))
            return true;
    return false;
}

static double agreement_with(const struct poll *poll, double ratio)
{
    double weight = 0;
    for (size_t i = 0; i < poll->voters.count; i++)
        weight += agrees(&poll->voters.items[i], ratio) ? poll->voters.items[i].weight : 0;
    return poll->turnout > 0 ? weight / poll->turnout : NAN;
}

/* Of equal values, the smallest counts first: 10 and 4 passes, before 320 and 128 layers. */
static int by_value(const void *left, const void *right)
{
    const struct vote *a = left, *b = right;
    if (a->value != b->value)
        return ORDER(a->value, b->value);
    return ORDER(a->witness->counts[SIDE_BASE], b->witness->counts[SIDE_BASE]);
}

/* The first vote of the weighted median's value; all zero if there is none. Sorts the votes. */
static struct vote find_median(struct vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, by_value);
    double left = 0;
    for (size_t i = 0; i < count; i++)
        left += votes[i].weight / 2;
    struct vote median = {0};
    for (size_t i = 0; i < count && (i == 0 || left > 0); left -= votes[i++].weight)
        if (i == 0 || votes[i].value != median.value)
            median = votes[i];
    return median;
}

/* The witness for the ratio that most time agrees on, or NULL. Names win a tie, as they count
 * the launches that a cut left outside the groups. */
static const struct witness *find_majority(const struct poll *poll)
{
    const struct witness *best = NULL;
    for (int kind = 0; kind < WITNESS_KINDS; kind++) {
        struct vote *votes = NEW(struct vote, poll->voters.count);
        size_t count = 0;
        for (size_t i = 0; i < poll->voters.count; i++) {
            const struct voter *voter = &poll->voters.items[i];
            const struct witness *witness = voter->witnesses[kind];
            if (witness)
                votes[count++] = (struct vote){ratio_of(witness), voter->weight, witness};
        }
        struct vote median = find_median(votes, count);
        free(votes);
        if (median.witness &&
            (!best || agreement_with(poll, median.value) > agreement_with(poll, ratio_of(best))))
            best = median.witness;
    }
    return best;
}

/* Fills and copies are no part of the frame, as a program's set-up is made of them. A table without
 * cycles does not show its layers, so there the frame is what ran equally often. */
static bool is_in_frame(const struct poll *poll, const struct voter *voter)
{
    const struct kernel *kernel = voter->item->kernel;
    if (kernel->work == WORK_FILL || kernel->work == WORK_COPY || kernel->part != PART_WHOLE)
        return false;
    if (poll->model->runs[voter->item->side].cycles.count)
        return !voter->in_layer;
    return is_model_end(kernel) || agrees(voter, 1);
}

/* The witness for the frame's ratio, if most of its rows agree on one that leaves each side a whole
 * number of layers in a pass; or NULL. A model's ends speak for the whole frame. */
static const struct witness *find_frame(const struct poll *poll, const struct witness *layers)
{
    struct vote *votes = NEW(struct vote, poll->voters.count);
    size_t count = 0;
    for (size_t i = 0; i < poll->voters.count; i++) {
        const struct voter *voter = &poll->voters.items[i];
        const struct witness *witness = voter->witnesses[voter->witnesses[BY_NAME] == NULL];
        if (!is_in_frame(poll, voter))
            continue;
        if (is_model_end(voter->item->kernel) && agrees(voter, ratio_of(layers))) {
            count = 0;
            break;
        }
        votes[count++] = (struct vote){ratio_of(witness), 1, witness};
    }
    const struct witness *frame = find_median(votes, count).witness;
    size_t alike = 0;
    for (size_t i = 0; i < count; i++)
        alike += is_near(votes[i].value, ratio_of(frame), SAME_RATIO);
    free(votes);
    if (!frame || (double)alike < FRAME_MAJORITY * (double)count ||
        is_near(ratio_of(frame), ratio_of(layers), SAME_RATIO))
        return NULL;
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        if (layers->counts[side] % frame->counts[side] != 0)
            return NULL;
    return frame;
}

/* Whether the side with fewer launches makes up for them by longer ones of the same kernels. */
static bool looks_batched(const struct poll *poll, double ratio)
{
    struct vote *votes = NEW(struct vote, poll->voters.count);
    size_t count = 0;
    for (size_t i = 0; i < poll->voters.count; i++) {
        const struct voter *voter = &poll->voters.items[i];
        const struct witness *name = voter->witnesses[BY_NAME];
        if (name && name->total_ns[SIDE_BASE] > 0 && name->total_ns[SIDE_NEW] > 0) {
            double longer = name->total_ns[SIDE_NEW] / name->total_ns[SIDE_BASE] * ratio_of(name);
            votes[count++] = (struct vote){log(longer), voter->weight, name};
        }
    }
    double longer = find_median(votes, count).value * (ratio > 1 ? 1 : -1);
    free(votes);
    return longer > fmax(fabs(log(ratio)) / 2, log(LEAST_BATCH_GROWTH));
}

static struct scale scale_of(const struct poll *poll, enum scale_basis basis, int64_t base_count,
                             int64_t new_count)
{
    double factor = (double)base_count / (double)new_count;
    if (basis == SCALE_REPETITIONS && base_count == new_count)
        return (struct scale){1, SCALE_EQUAL, NA, NA, agreement_with(poll, 1)};
    return (struct scale){factor, basis, base_count, new_count, agreement_with(poll, factor)};
}

static const struct scale no_scale = {1, SCALE_NONE, NA, NA, NAN};

static struct scale cannot_tell(const struct poll *poll, const struct witness *most,
                                const char *reason, struct error *err)
{
    error_caveat(err, CAVEAT_SCALE,
                 "%s: warning: no steps are marked on both sides, and most kernels ran %.3g times "
                 "as often as in the base, but %s; the runs are compared as recorded; if this one "
                 "holds %s work, give --scale %.4g",
                 poll->model->runs[SIDE_NEW].table->name.ptr, 1 / ratio_of(most), reason,
                 ratio_of(most) > 1 ? "less" : "more", ratio_of(most));
    return no_scale;
}

/* How often the run did what holds nearly all its time: launch a whole graph, or repeat a step with
 * layers in it. 0 if it is neither. */
static int64_t count_passes(const struct side_rows *run)
{
    int64_t passes = 0;
    for (size_t c = 0; c < run->cycles.count; c++) {
        const struct side_cycle *cycle = &run->cycles.items[c];
        if (cycle->is_parent && cycle->items->row->parent <= 0 && !may_be_layer(cycle))
            passes = MAX(passes, cycle->items->row->reps);
    }
    double graphs_ns = 0, steps_ns = 0;
    const struct stats_row *graph = NULL;
    for (const struct item *item = run->items; item < run->items + run->count; item++) {
        const struct stats_row *row = item->row;
        bool in_step =
            row->parent > 0 || (passes > 0 && row->count % passes == 0) || row->reps == passes;
        steps_ns += in_step && !item->kernel->is_copy ? (double)row->total_ns : 0;
        graphs_ns += item->kernel->work == WORK_GRAPH ? (double)row->total_ns : 0;
        if (item->kernel->work == WORK_GRAPH && (!graph || row->total_ns > graph->total_ns))
            graph = row;
    }
    if (graph && graphs_ns > SCALE_AGREEMENT * kernel_ns(run))
        return graph->count;
    return steps_ns > SCALE_AGREEMENT * kernel_ns(run) ? passes : 0;
}

/* Whether the run's layers lie in no step, beside a head or an embedding that ran once. */
static bool is_one_pass(const struct poll *poll, enum side side)
{
    const struct side_rows *run = &poll->model->runs[side];
    bool has_layers = false, has_end = false;
    for (const struct item *item = run->items; item < run->items + run->count; item++) {
        const struct kernel *kernel = item->kernel;
        if (item->row->cycle > 0 && (item->row->parent > 0 || is_model_end(kernel)))
            return false;
        has_layers |=
            item->row->cycle > 0 && (kernel->work == WORK_ATTENTION || item->in_attention);
        has_end |= item->row->count == 1 && (kernel_is_landmark(kernel) || is_model_end(kernel)) &&
                   !poll->witnesses[BY_NAME][kernel->keys[KEY_NAME]].in_layer[side];
    }
    return has_layers && has_end;
}

/* Most kernels are enough if the outermost repetitions show the same, as the rest lie in those. */
static struct scale scale_by_majority(const struct poll *poll, const struct witness *most,
                                      struct error *err)
{
    double ratio = ratio_of(most);
    if (agreement_with(poll, ratio) <= 0.5 || is_near(ratio, 1, SCALE_TOLERANCE))
        return no_scale;
    int64_t base = count_passes(&poll->model->runs[SIDE_BASE]);
    int64_t fresh = count_passes(&poll->model->runs[SIDE_NEW]);
    if (base && fresh && is_near((double)base / (double)fresh, ratio, SAME_RATIO) &&
        !looks_batched(poll, ratio))
        return scale_of(poll, SCALE_REPETITIONS, base, fresh);
    return cannot_tell(poll, most, "the others did not", err);
}

static struct scale scale_by_paired_work(const struct poll *poll, struct error *err)
{
    const struct witness *most = find_majority(poll);
    double ratio = ratio_of(most);
    if (agreement_with(poll, ratio) < SCALE_AGREEMENT)
        return scale_by_majority(poll, most, err);
    const struct witness *frame = ratio == 1 ? NULL : find_frame(poll, most);
    const struct witness *passes = frame ? frame : most;
    if (frame ? frame->counts[SIDE_BASE] == 1 && frame->counts[SIDE_NEW] == 1
              : ratio != 1 && is_one_pass(poll, SIDE_BASE) && is_one_pass(poll, SIDE_NEW))
        return cannot_tell(poll, most, "those around them ran once, as in a model of another depth",
                           err);
    if (ratio_of(passes) != 1 && looks_batched(poll, ratio_of(passes)))
        return cannot_tell(poll, most, "their times make up for it, as after batching", err);
    return scale_of(poll, SCALE_REPETITIONS, passes->counts[SIDE_BASE], passes->counts[SIDE_NEW]);
}

/* Little is paired, as when one side recorded its graphs whole. */
static struct scale scale_by_passes(const struct poll *poll, struct error *err)
{
    const struct side_rows *runs = poll->model->runs;
    int64_t base = count_passes(&runs[SIDE_BASE]), new = count_passes(&runs[SIDE_NEW]);
    if (!base || !new || base == new)
        return no_scale;
    error_caveat(err, CAVEAT_SCALE,
                 "%s: warning: scaled by its %" PRId64 " outermost repetitions against %" PRId64
                 ", but too few kernels pair to confirm that each is the same work; if not, give "
                 "--scale",
                 runs[SIDE_NEW].table->name.ptr, new, base);
    return (struct scale){(double)base / (double)new, SCALE_REPETITIONS, base, new, NAN};
}

static int64_t steps_of(const struct side_rows *run)
{
    int64_t steps = 0;
    for (size_t i = 0; i < run->count; i++)
        steps = MAX(steps, run->items[i].row->steps);
    return steps;
}

/* Steps decide, but the same marks may enclose other amounts of work. */
static struct scale scale_by_steps(const struct poll *poll, int64_t base, int64_t new,
                                   struct error *err)
{
    struct scale scale = scale_of(poll, SCALE_STEPS, base, new);
    struct scale shown =
        has_quorum(poll) ? scale_by_paired_work(poll, &(struct error){0}) : no_scale;
    if (shown.basis != SCALE_NONE && !is_near(shown.factor, scale.factor, UNEQUAL_STEPS))
        error_caveat(err, CAVEAT_SCALE,
                     "%s: warning: in a step, nearly all kernels ran %.3g times as often as in the "
                     "base; if the steps hold unequal work, give --scale %.4g",
                     poll->model->runs[SIDE_NEW].table->name.ptr, scale.factor / shown.factor,
                     shown.factor);
    return scale;
}

struct scale evidence_guess(const struct model *model)
{
    int64_t base = steps_of(&model->runs[SIDE_BASE]), new = steps_of(&model->runs[SIDE_NEW]);
    if (model->options.scale > 0)
        return (struct scale){.factor = model->options.scale, .basis = SCALE_OPTION};
    if (base > 0 && new > 0)
        return (struct scale){.factor = (double)base / (double)new, .basis = SCALE_STEPS};
    struct poll poll = poll_of(model);
    const struct witness *most = poll.turnout >= GUESS_TURNOUT ? find_majority(&poll) : NULL;
    struct scale guess = no_scale;
    if (most && agreement_with(&poll, ratio_of(most)) > 0.5)
        guess = (struct scale){.factor = ratio_of(most), .basis = SCALE_REPETITIONS};
    poll_free(&poll);
    return guess;
}

struct scale evidence_of_scale(const struct model *model, struct error *err)
{
    struct poll poll = poll_of(model);
    int64_t base = steps_of(&model->runs[SIDE_BASE]), new = steps_of(&model->runs[SIDE_NEW]);
    double given = model->options.scale;
    struct scale scale;
    if (given > 0)
        scale = (struct scale){given, SCALE_OPTION, NA, NA, agreement_with(&poll, given)};
    else if (base > 0 && new > 0)
        scale = scale_by_steps(&poll, base, new, err);
    else if (has_quorum(&poll))
        scale = scale_by_paired_work(&poll, err);
    else
        scale = scale_by_passes(&poll, err);
    poll_free(&poll);
    return scale;
}
