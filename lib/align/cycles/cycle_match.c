/* The runs are in effect aligned unrolled, a part at a time: the shorter of two cycles is repeated
 * as often as it fits into the longer, so a cycle of eight layers meets a cycle of one, and a layer
 * meets the step that holds it on the other side. */
#include "align/cycles/cycle_match.h"

#include <math.h>

#include "align/affinity.h"
#include "align/cycles/fusion.h"
#include "align/cycles/reorder.h"
#include "align/tuning.h"
#include "cycle/phase.h"

struct offer offer_of(struct side_cycle *cycle, bool is_again)
{
    struct offer offer = {.cycle = cycle, .is_again = is_again};
    if (is_again && (!cycle->is_paired || cycle->spare_reps <= 0))
        return offer;
    double launches = 0, once_ns = 0;
    for (const struct item *item = cycle->items; item < cycle->items + cycle->length; item++) {
        if (offer_holds(&offer, item)) {
            offer.length++;
            offer.landmarks += item->in_attention ? item->kernel->work == WORK_SOFTMAX
                                                  : kernel_is_landmark(item->kernel);
            launches += item->launches;
            once_ns += item->typical_ns;
        }
    }
    offer.reps = is_again ? cycle->spare_reps : launches / (double)MAX(offer.length, 1);
    offer.total_ns = once_ns * offer.reps;
    return offer;
}

static struct unrolled unroll(const struct offer *offer, size_t copies)
{
    struct unrolled ring = {NEW(struct unrolled_place, offer->length * copies), 0, offer->length};
    for (size_t copy = 0; copy < copies; copy++)
        for (size_t i = 0; i < offer->cycle->length; i++)
            if (offer_holds(offer, &offer->cycle->items[i]))
                ring.places[ring.length++].item = &offer->cycle->items[i];
    return ring;
}

static double copies_of(const struct trial *trial, enum side side)
{
    const struct unrolled *own = &trial->alignment.sides[side];
    return (double)own->length / (double)own->period;
}

/* How often the trial's stretch of this side ran. */
static double reps_of(const struct trial *trial, enum side side)
{
    return trial->offers[side].reps / copies_of(trial, side);
}

static bool is_first_try(const struct offer offers[SIDES])
{
    return !offers[SIDE_BASE].cycle->is_paired && !offers[SIDE_NEW].cycle->is_paired;
}

static struct speed speed_within(const struct alignment *alignment)
{
    struct speed_sample sample = {0};
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        for (size_t i = 0; i < alignment->sides[side].length; i++)
            speed_sample_add(&sample, alignment->sides[side].places[i].item, 1);
    return speed_of(&sample);
}

/* Ranges tell prefill from decode where the kernels do not. */
static bool in_same_phase(struct str a, struct str b)
{
    const char *one = phase_of_range(a), *other = phase_of_range(b);
    return !one || !other || strcmp(one, other) == 0;
}

/* Below 1 where a repeated offer has fewer launches than the trial uses. Without a scale, nothing
 * says how many it has. */
static double share_available(const struct trial *trial, const struct scale *scale)
{
    for (enum side side = SIDE_BASE; side < SIDES && scale->basis != SCALE_NONE; side++)
        if (copies_of(trial, side) > 1)
            return fmin(reps_of(trial, side) / reps_of(trial, other_side(side)), 1);
    return 1;
}

static double merit_of(const struct trial *trial, const struct scale *scale)
{
    const struct offer *base = &trial->offers[SIDE_BASE], *new = &trial->offers[SIDE_NEW];
    const struct stats_row *base_row = base->cycle->items->row, *new_row = new->cycle->items->row;
    double context = FOR_REPS * closeness(reps_of(trial, SIDE_BASE), reps_of(trial, SIDE_NEW)) +
                     FOR_TIME * closeness(base->total_ns, new->total_ns) +
                     FOR_PHASE * in_same_phase(base_row->range, new_row->range) +
                     FOR_RANGE * str_equal(base_row->range, new_row->range) +
                     FOR_ONE_TO_ONE * (copies_of(trial, SIDE_BASE) == copies_of(trial, SIDE_NEW)) +
                     FOR_NUMBER * (base_row->cycle == new_row->cycle);
    return trial->likeness * (1 + context) * share_available(trial, scale);
}

static double likeness_of(const struct alignment *alignment)
{
    return sqrt(alignment_cover(alignment, SIDE_BASE) * alignment_cover(alignment, SIDE_NEW));
}

/* Small blocks of GEMMs and adds are much alike. So anything less than two whole cycles needs
 * several good pairs whose times fit, and launches enough on both sides. */
static bool has_proof(const struct trial *trial)
{
    const struct alignment *alignment = &trial->alignment;
    const struct unrolled *base = &alignment->sides[SIDE_BASE];
    double pairs = 0, quality = 0, misfit = 0;
    for (const struct unrolled_place *place = base->places; place < base->places + base->length;
         place++) {
        if (place->mate && !place->item->kernel->is_nameless &&
            !place->mate->item->kernel->is_nameless) {
            pairs++;
            quality += alignment_quality(alignment, place);
            if (!affinity_is_attention(place->item, place->mate->item))
                misfit += place_misfit(alignment, place, place->mate);
        }
    }
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        if (!trial->offers[other_side(side)].is_again &&
            reps_of(trial, side) * MOST_IMBALANCE < reps_of(trial, other_side(side)))
            return false;
    return quality >= LEAST_PROOF_QUALITY * fmax(pairs, FEWEST_PROOF_PAIRS) &&
           misfit <= MOST_PROOF_MISFIT * pairs;
}

/* Beside a stretch lies other work, which no fused kernel of the stretch may claim. */
static void keep_stretches_only(struct alignment *alignment)
{
    for (const struct unrolled *own = alignment->sides; own < alignment->sides + SIDES; own++)
        for (struct unrolled_place *place = own->places; place < own->places + own->length; place++)
            if (!place->mate || place->out_of_order)
                place_release(place);
    align_helpers(alignment);
}

struct question {
    const struct comparison *comparison;
    const struct offer *offers;
    const struct speed *known;
    bool is_chosen;
};

static struct trial try_copies(const struct question *question, enum side repeated, size_t copies)
{
    const struct offer *offers = question->offers;
    struct trial trial = {.offers = {offers[SIDE_BASE], offers[SIDE_NEW]}};
    struct alignment *alignment = &trial.alignment;
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        alignment->sides[side] = unroll(&offers[side], side == repeated ? copies : 1);
    alignment->speed = is_first_try(offers) ? speed_within(alignment) : *question->known;
    alignment_pair_in_order(alignment);
    if (question->comparison->options.mode == COMPARE_ALIGN) {
        align_moved(alignment);
        align_fusions(alignment);
    } else {
        align_unordered(alignment);
    }
    trial.likeness = likeness_of(alignment);
    trial.is_whole = question->is_chosen || trial.likeness >= LEAST_LIKENESS;
    if (!trial.is_whole)
        keep_stretches_only(alignment);
    trial.is_convincing = (trial.is_whole && is_first_try(offers)) || has_proof(&trial);
    trial.merit = merit_of(&trial, &question->comparison->scale);
    return trial;
}

static bool is_better(const struct trial *a, const struct trial *b)
{
    return a->is_convincing != b->is_convincing ? a->is_convincing : a->merit > b->merit;
}

/* Tries the smaller offer as often as it fits into the larger, and keeps the better trial. */
static void try_repeated(const struct question *question, struct trial *best, double base_size,
                         double new_size)
{
    enum side smaller = base_size < new_size ? SIDE_BASE : SIDE_NEW;
    const struct offer *own = &question->offers[smaller];
    const struct offer *other = &question->offers[other_side(smaller)];
    double copies = round(1 / closeness(base_size, new_size));
    if (own->is_again)
        copies = fmin(copies, round(own->reps / other->reps));
    if (copies < 2 || copies == copies_of(best, smaller) ||
        copies * (double)own->length > MOST_FUSED * (double)other->length)
        return;
    struct trial repeated = try_copies(question, smaller, (size_t)copies);
    bool wins = is_better(&repeated, best);
    alignment_free(wins ? &best->alignment : &repeated.alignment);
    if (wins)
        *best = repeated;
}

/* Fusion changes a layer's length more than its landmarks, and its repetitions not at all. */
struct trial trial_run(const struct comparison *comparison, const struct offer offers[SIDES],
                       const struct speed *known, bool is_chosen)
{
    const struct offer *base = &offers[SIDE_BASE], *new = &offers[SIDE_NEW];
    struct question question = {comparison, offers, known, is_chosen};
    struct trial best = try_copies(&question, SIDE_BASE, 1);
    if (base->landmarks && offers[SIDE_NEW].landmarks)
        try_repeated(&question, &best, (double)base->landmarks, (double)new->landmarks);
    else
        try_repeated(&question, &best, (double)base->length, (double)new->length);
    try_repeated(&question, &best, 1 / base->reps, 1 / new->reps);
    return best;
}

bool trial_is_perfect(const struct trial *trial)
{
    const struct offer *base = &trial->offers[SIDE_BASE], *new = &trial->offers[SIDE_NEW];
    return trial->is_convincing && trial->likeness >= PERFECT &&
           closeness(base->reps, new->reps) >= PERFECT &&
           closeness(base->total_ns, new->total_ns) >= PERFECT &&
           str_equal(base->cycle->items->row->range, new->cycle->items->row->range);
}

/* The repetitions of this side's offer that the trial uses: its pairs for each place that has one.
 */
static double copies_used(const struct unrolled *own)
{
    double pairs = 0, places = 0;
    for (size_t i = 0; i < own->period; i++) {
        double before = pairs;
        for (size_t at = i; at < own->length; at += own->period)
            pairs += own->places[at].mate != NULL;
        places += pairs > before;
    }
    return places > 0 ? round(pairs / places) : 0;
}

void trial_accept(const struct trial *trial)
{
    const struct unrolled *sides = trial->alignment.sides;
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        const struct offer *own = &trial->offers[side], *other = &trial->offers[other_side(side)];
        if (own->is_again || !own->cycle->is_paired)
            own->cycle->spare_reps = own->reps - other->reps * copies_used(&sides[side]) /
                                                     fmax(copies_used(&sides[other_side(side)]), 1);
        own->cycle->is_paired = true;
    }
    alignment_accept(&trial->alignment, trial->is_whole);
}
