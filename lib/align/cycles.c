/* Which cycle goes with which.
 *
 * Each cycle is aligned with the few on the other side that are made of the most similar kernels,
 * also repeated, in case that one holds several layers to its one. The best alignments become
 * pairs, the best first.
 *
 * A step's own places are aligned last. A layer that is a cycle on one side may lie inside the step
 * on the other, and must be taken out of it first (spare.c). */
#include <inttypes.h>
#include <math.h>

#include "align/alignment.h"
#include "align/cycles.h"
#include "base/sort.h"
#include "cycle/phase.h"

enum { MOST_FUSED = 6 }; /* times by which fusion may shorten a cycle */

/* The heaviest cycles of two runs that someone compares need less to go on. */
static const double least_likeness = 0.45, least_likeness_of_heaviest = 0.15;

struct trial {
    struct cycle *cycles[SIDES];
    struct alignment alignment;
    double likeness; /* of the kernels */
    double merit;    /* with all else that speaks for the pair */
};

typedef ARRAY(struct trial) trial_list;

/* Ranges tell prefill from decode where the kernels do not. */
static bool in_same_phase(struct str a, struct str b)
{
    const char *one = phase_of_range(a), *other = phase_of_range(b);
    return !one || !other || strcmp(one, other) == 0;
}

static double merit_of(const struct trial *trial, const size_t copies[SIDES])
{
    const struct cycle *base = trial->cycles[SIDE_BASE], *new = trial->cycles[SIDE_NEW];
    const struct stats_row *base_row = base->items[0].row, *new_row = new->items[0].row;
    double context = 0.15 * closeness(base->reps / (double)copies[SIDE_BASE],
                                      new->reps / (double)copies[SIDE_NEW]) +
                     0.1 * closeness(base->makeup.total_ns, new->makeup.total_ns) +
                     0.15 * in_same_phase(base_row->range, new_row->range) +
                     0.1 * str_equal(base_row->range, new_row->range) +
                     0.02 * (copies[SIDE_BASE] == copies[SIDE_NEW]) +
                     0.001 * (base_row->cycle == new_row->cycle);
    return trial->likeness * (0.5 + context);
}

static struct trial try_copies(const struct model *model, struct cycle *const cycles[SIDES],
                               const size_t copies[SIDES])
{
    struct trial trial = {.cycles = {cycles[SIDE_BASE], cycles[SIDE_NEW]}};
    struct alignment *alignment = &trial.alignment;
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        alignment->strands[side] = strand_of_cycle(cycles[side], copies[side]);
    alignment->log_ratio = strands_log_ratio(alignment->strands);
    alignment_run(alignment, model->options.mode);
    trial.likeness =
        sqrt(alignment_cover(alignment, SIDE_BASE) * alignment_cover(alignment, SIDE_NEW));
    trial.merit = merit_of(&trial, copies);
    return trial;
}

/* Tries the smaller cycle as often as it fits into the larger, and keeps the better trial. */
static void try_repeated(const struct model *model, struct trial *best, double base_size,
                         double new_size)
{
    enum side smaller = base_size < new_size ? SIDE_BASE : SIDE_NEW;
    double times = round(1 / closeness(base_size, new_size));
    double length = times * (double)best->cycles[smaller]->length;
    const struct strand *tried = &best->alignment.strands[smaller];
    if (times < 2 || length == (double)tried->length ||
        length > MOST_FUSED * (double)best->cycles[other_side(smaller)]->length)
        return;
    size_t copies[SIDES] = {1, 1};
    copies[smaller] = (size_t)times;
    struct trial repeated = try_copies(model, best->cycles, copies);
    bool is_better = repeated.merit > best->merit;
    alignment_free(is_better ? &best->alignment : &repeated.alignment);
    if (is_better)
        *best = repeated;
}

/* Fusion changes a layer's length more than its landmarks, and its repetitions not at all. */
static struct trial try_pair(const struct model *model, struct cycle *base, struct cycle *new)
{
    struct trial best = try_copies(model, (struct cycle *[]){base, new}, (size_t[]){1, 1});
    if (base->makeup.landmarks && new->makeup.landmarks)
        try_repeated(model, &best, (double)base->makeup.landmarks, (double)new->makeup.landmarks);
    else
        try_repeated(model, &best, (double)base->length, (double)new->length);
    try_repeated(model, &best, 1 / base->reps, 1 / new->reps);
    return best;
}

static double copies_in(const struct strand *strand)
{
    return (double)strand->length / (double)strand->period;
}

static void accept_places(struct model *model, const struct alignment *alignment, struct error *err)
{
    const struct strand *base = &alignment->strands[SIDE_BASE], *new = base + SIDE_NEW;
    const char *file = model->runs[SIDE_NEW].table->name.ptr;
    alignment_accept(alignment, model, SIDE_NEW);

    /* Fusion leaves kernels over on one side. Both have some where the order differs. */
    size_t strays = MIN(strand_count_free(base), strand_count_free(new));
    if (base->length > ALIGNMENT_MAX_CELLS / new->length)
        error_caveat(err, CAVEAT_PAIRING,
                     "%s: warning: cycles of %zu and %zu kernels are too long to align (15,000 on "
                     "each side), so they were paired by name and time; compare their layers, "
                     "without seqcycles --level outer",
                     file, base->length, new->length);
    else if (strays >= 20 && 8 * strays >= MIN(base->length, new->length))
        error_caveat(err, CAVEAT_PAIRING,
                     "%s: warning: cycle %" PRId64 " runs in another order than the base's cycle "
                     "%" PRId64 ", so single rows may pair unlike work; their sums hold, as does a "
                     "comparison of cyclestats --by family",
                     file, new->slots->item->row->cycle, base->slots->item->row->cycle);
}

static bool is_of_steps(const struct trial *trial)
{
    const struct strand *strands = trial->alignment.strands;
    return (trial->cycles[SIDE_BASE]->is_parent || trial->cycles[SIDE_NEW]->is_parent) &&
           copies_in(&strands[SIDE_BASE]) == copies_in(&strands[SIDE_NEW]);
}

static void accept_cycles(const struct trial *trial)
{
    const struct strand *strands = trial->alignment.strands;
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        enum side other = other_side(side);
        trial->cycles[side]->is_paired = true;
        trial->cycles[side]->spare_reps -=
            trial->cycles[other]->reps * copies_in(&strands[side]) / copies_in(&strands[other]);
        if (is_of_steps(trial))
            trial->cycles[side]->reserved =
                strands[side].length - strand_count_free(&strands[side]);
    }
}

/* Aligns two steps again, if places were taken out of them since the trial. */
static void accept_steps(struct model *model, struct trial *trial, struct error *err)
{
    struct alignment rest = {.log_ratio = trial->alignment.log_ratio};
    bool is_whole = true;
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        trial->cycles[side]->reserved = 0;
        rest.strands[side] = strand_of_leftovers(trial->cycles[side]);
        is_whole = is_whole && rest.strands[side].length == trial->cycles[side]->length;
    }
    if (is_whole) {
        accept_places(model, &trial->alignment, err);
    } else if (rest.strands[SIDE_BASE].length && rest.strands[SIDE_NEW].length) {
        alignment_run(&rest, model->options.mode);
        accept_places(model, &rest, err);
    }
    alignment_free(&rest);
}

static bool is_unpaired(const struct cycle *cycle)
{
    return !cycle->is_paired;
}

static int by_merit(const void *left, const void *right)
{
    const struct trial *a = left, *b = right;
    if (a->merit != b->merit)
        return ORDER(b->merit, a->merit);
    enum side side = a->cycles[SIDE_BASE] != b->cycles[SIDE_BASE] ? SIDE_BASE : SIDE_NEW;
    return ORDER(a->cycles[side], b->cycles[side]);
}

static bool is_heaviest(const struct model *model, const struct cycle *cycle)
{
    const struct run *run = &model->runs[cycle->side];
    for (size_t i = 0; i < run->cycles.count; i++)
        if (run->cycles.items[i].makeup.total_ns > cycle->makeup.total_ns)
            return false;
    return true;
}

static bool is_acceptable(const struct model *model, const struct trial *trial)
{
    const struct cycle *base = trial->cycles[SIDE_BASE], *new = trial->cycles[SIDE_NEW];
    if (base->is_paired || new->is_paired)
        return false;
    return trial->likeness >= least_likeness ||
           (trial->likeness >= least_likeness_of_heaviest && is_heaviest(model, base) &&
            is_heaviest(model, new));
}

/* Returns whether any pair was made. Those of steps go to `steps`, with their places unpaired. */
static bool pair_round(struct model *model, trial_list *steps, struct error *err)
{
    const struct run *base = &model->runs[SIDE_BASE];
    trial_list trials = {0};
    for (size_t i = 0; i < base->cycles.count; i++) {
        struct cycle *cycle = &base->cycles.items[i], *rivals[RIVALS];
        size_t count = cycle->is_paired ? 0 : find_rivals(model, cycle, is_unpaired, rivals);
        for (size_t r = 0; r < count; r++)
            ARRAY_PUSH(&trials, try_pair(model, cycle, rivals[r]));
    }
    if (!trials.count)
        return false;

    qsort(trials.items, trials.count, sizeof *trials.items, by_merit);
    bool any = false;
    for (struct trial *trial = trials.items; trial < trials.items + trials.count; trial++) {
        if (is_acceptable(model, trial)) {
            any = true;
            accept_cycles(trial);
            if (is_of_steps(trial)) {
                ARRAY_PUSH(steps, *trial);
                continue;
            }
            accept_places(model, &trial->alignment, err);
        }
        alignment_free(&trial->alignment);
    }
    free(trials.items);
    return any;
}

static void pair_by_likeness(struct model *model, struct error *err)
{
    /* A cycle whose rivals were all taken gets others in the next round. */
    trial_list steps = {0};
    while (pair_round(model, &steps, err))
        continue;
    if (steps.count)
        pair_spare_reps(model, false);
    for (size_t i = 0; i < steps.count; i++) {
        accept_steps(model, &steps.items[i], err);
        alignment_free(&steps.items[i].alignment);
    }
    free(steps.items);
    pair_spare_reps(model, true);
}

static void pair_regardless(struct model *model, struct cycle *base, struct cycle *new,
                            struct error *err)
{
    struct trial trial = try_pair(model, base, new);
    accept_cycles(&trial);
    accept_places(model, &trial.alignment, err);
    alignment_free(&trial.alignment);
}

static void pair_by_number(struct model *model, struct error *err)
{
    const struct run *base = &model->runs[SIDE_BASE], *new = base + SIDE_NEW;
    for (size_t i = 0, j = 0; i < base->cycles.count && j < new->cycles.count;) {
        struct cycle *one = &base->cycles.items[i], *other = &new->cycles.items[j];
        int64_t one_number = one->items[0].row->cycle, other_number = other->items[0].row->cycle;
        if (one_number == other_number)
            pair_regardless(model, one, other, err);
        i += one_number <= other_number;
        j += other_number <= one_number;
    }
}

/* Whoever compares two such tables has chosen the pair already. */
static bool is_one_cycle(const struct run *run)
{
    return run->cycles.count == 1 && run->cycles.items[0].length == run->count;
}

void pair_cycles(struct model *model, struct error *err)
{
    const struct run *base = &model->runs[SIDE_BASE], *new = &model->runs[SIDE_NEW];
    if (is_one_cycle(base) && is_one_cycle(new))
        pair_regardless(model, base->cycles.items, new->cycles.items, err);
    else if (model->options.pair_by == PAIR_BY_NUMBER)
        pair_by_number(model, err);
    else
        pair_by_likeness(model, err);
}
