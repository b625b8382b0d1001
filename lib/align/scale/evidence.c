/* The scale is --scale; else the ratio of marked steps; else a ratio of repetitions; else 1.
 *
 * A ratio is accepted if the counts of nearly all the time show it (poll.h).
 * Two other things change most counts alike, and are no unequal recording:
 *
 *   - Depth. 32 layers against 24 agree on 4/3, but the frame around the layers (embedding, head,
 *     optimizer) ran once a pass. Where the frame has a ratio of its own, that is the scale.
 *   - Batching. 16 passes became one, whose kernels take many times as long. */
#include "align/scale/evidence.h"

#include <inttypes.h>
#include <math.h>

#include "align/scale/poll.h"
#include "align/tuning.h"

/* Fills and copies are no part of the frame, as a program's set-up is made of them. A table without
 * cycles does not show its layers, so there the frame is what ran equally often. */
static bool is_in_frame(const struct poll *poll, const struct voter *voter)
{
    const struct kernel *kernel = voter->item->kernel;
    if (kernel->work == WORK_FILL || kernel->work == WORK_COPY || kernel->part != PART_WHOLE)
        return false;
    if (poll->model->runs[voter->item->side].cycles.count)
        return !voter->in_layer;
    return kernel_is_model_end(kernel) || voter_agrees(voter, 1);
}

/* The counts that give the frame's ratio, if most of its rows agree on one that leaves each side a
 * whole number of layers in a pass; or NULL. An embedding, loss or optimizer outweighs the other
 * rows. */
static const struct count_pair *find_frame(const struct poll *poll, const struct count_pair *layers)
{
    struct vote *votes = NEW(struct vote, poll->voters.count);
    size_t count = 0;
    for (size_t i = 0; i < poll->voters.count; i++) {
        const struct voter *voter = &poll->voters.items[i];
        const struct count_pair *counted = voter->count_pairs[voter->count_pairs[BY_NAME] == NULL];
        if (!is_in_frame(poll, voter))
            continue;
        if (kernel_is_model_end(voter->item->kernel) && voter_agrees(voter, ratio_of(layers))) {
            count = 0;
            break;
        }
        votes[count++] = (struct vote){ratio_of(counted), 1, counted};
    }
    const struct count_pair *frame = votes_median(votes, count).counted;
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
        const struct count_pair *name = voter->count_pairs[BY_NAME];
        if (name && name->total_ns[SIDE_BASE] > 0 && name->total_ns[SIDE_NEW] > 0) {
            double longer = name->total_ns[SIDE_NEW] / name->total_ns[SIDE_BASE] * ratio_of(name);
            votes[count++] = (struct vote){log(longer), voter->weight, name};
        }
    }
    double longer = votes_median(votes, count).value * (ratio > 1 ? 1 : -1);
    free(votes);
    return longer > fmax(fabs(log(ratio)) / 2, log(LEAST_BATCH_GROWTH));
}

static struct scale scale_of(const struct poll *poll, enum scale_basis basis, int64_t base_count,
                             int64_t new_count)
{
    double factor = (double)base_count / (double)new_count;
    if (basis == SCALE_REPETITIONS && base_count == new_count)
        return (struct scale){1, SCALE_EQUAL, NA, NA, poll_agreement(poll, 1)};
    return (struct scale){factor, basis, base_count, new_count, poll_agreement(poll, factor)};
}

static const struct scale no_scale = {1, SCALE_NONE, NA, NA, NAN};

static struct scale cannot_tell(const struct poll *poll, const struct count_pair *most,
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
        if (cycle->is_parent && cycle->items->row->parent <= 0 && !cycle_may_be_layer(cycle))
            passes = MAX(passes, cycle->items->row->reps);
    }
    double graphs_ns = 0, steps_ns = 0;
    const struct stats_row *graph = NULL;
    for (const struct item *item = run->items; item < run->items + run->count; item++) {
        const struct stats_row *row = item->row;
        bool in_step = row->cycle > 0 ? row->parent > 0 || row->reps == passes
                                      : passes > 0 && row->count % passes == 0;
        steps_ns += in_step && !item->kernel->is_copy ? (double)row->total_ns : 0;
        graphs_ns += item->kernel->work == WORK_GRAPH ? (double)row->total_ns : 0;
        if (item->kernel->work == WORK_GRAPH && (!graph || row->total_ns > graph->total_ns))
            graph = row;
    }
    if (graph && graphs_ns > SCALE_AGREEMENT * side_kernel_ns(run))
        return graph->count;
    return steps_ns > SCALE_AGREEMENT * side_kernel_ns(run) ? passes : 0;
}

/* Whether the run's layers lie in no step, beside a head or an embedding that ran once. */
static bool is_one_pass(const struct poll *poll, enum side side)
{
    const struct side_rows *run = &poll->model->runs[side];
    bool has_layers = false, has_end = false;
    for (const struct item *item = run->items; item < run->items + run->count; item++) {
        const struct kernel *kernel = item->kernel;
        if (item->row->cycle > 0 && (item->row->parent > 0 || kernel_is_model_end(kernel)))
            return false;
        has_layers |=
            item->row->cycle > 0 && (kernel->work == WORK_ATTENTION || item->in_attention);
        has_end |= item->row->count == 1 &&
                   (kernel_is_landmark(kernel) || kernel_is_model_end(kernel)) &&
                   !poll->count_pairs[BY_NAME][kernel->keys[KEY_NAME]].in_layer[side];
    }
    return has_layers && has_end;
}

/* Nearly all the work agrees, but the layers may have changed in number and not the passes. */
static struct scale scale_by_frame(const struct poll *poll, const struct count_pair *layers,
                                   const int64_t passes[SIDES], struct error *err)
{
    const struct count_pair *frame = find_frame(poll, layers);
    bool same_frame =
        frame ? ratio_of(frame) == 1 : is_one_pass(poll, SIDE_BASE) && is_one_pass(poll, SIDE_NEW);
    if (same_frame && !(passes[SIDE_BASE] > 1 && passes[SIDE_BASE] == passes[SIDE_NEW]))
        return cannot_tell(poll, layers,
                           "those around them did not, as in a model of another depth", err);
    const int64_t *counts = (frame ? frame : layers)->counts;
    return scale_of(poll, SCALE_REPETITIONS, counts[SIDE_BASE], counts[SIDE_NEW]);
}

static struct scale scale_by_paired_work(const struct poll *poll, struct error *err)
{
    const struct count_pair *most = poll_majority(poll);
    double ratio = ratio_of(most), agreement = poll_agreement(poll, ratio);
    if (ratio == 1 && agreement >= SCALE_AGREEMENT)
        return scale_of(poll, SCALE_REPETITIONS, 1, 1);
    if (agreement <= MAJORITY ||
        (agreement < SCALE_AGREEMENT && is_near(ratio, 1, SCALE_TOLERANCE)))
        return no_scale;
    if (looks_batched(poll, ratio))
        return cannot_tell(poll, most, "their times make up for it, as after batching", err);

    /* Most kernels are enough if the outermost repetitions show the same: the rest lie in those. */
    const struct side_rows *runs = poll->model->runs;
    int64_t passes[SIDES] = {count_passes(&runs[SIDE_BASE]), count_passes(&runs[SIDE_NEW])};
    if (passes[SIDE_BASE] && passes[SIDE_NEW] &&
        is_near((double)passes[SIDE_BASE] / (double)passes[SIDE_NEW], ratio, SAME_RATIO))
        return scale_of(poll, SCALE_REPETITIONS, passes[SIDE_BASE], passes[SIDE_NEW]);
    if (agreement < SCALE_AGREEMENT)
        return cannot_tell(poll, most, "the others did not", err);
    return scale_by_frame(poll, most, passes, err);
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
        poll_has_enough_paired(poll) ? scale_by_paired_work(poll, &(struct error){0}) : no_scale;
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
    const struct count_pair *most =
        poll.total_weight >= GUESS_LEAST_PAIRED ? poll_majority(&poll) : NULL;
    struct scale guess = no_scale;
    if (most && poll_agreement(&poll, ratio_of(most)) > MAJORITY)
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
        scale = (struct scale){given, SCALE_OPTION, NA, NA, poll_agreement(&poll, given)};
    else if (base > 0 && new > 0)
        scale = scale_by_steps(&poll, base, new, err);
    else if (poll_has_enough_paired(&poll))
        scale = scale_by_paired_work(&poll, err);
    else
        scale = scale_by_passes(&poll, err);
    poll_free(&poll);
    return scale;
}
