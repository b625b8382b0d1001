/* The shorter of two cycles is written out as often as it fits into the longer. So a cycle of eight
 * layers meets a cycle of one, and a layer meets the step that holds it on the other side. */
#include "align/cycles/cycle_match.h"

#include <math.h>

#include "align/affinity.h"
#include "align/cycles/fusion.h"
#include "align/cycles/reorder.h"
#include "align/tuning.h"
#include "cycle/phase.h"

struct cycle_part cycle_part_of(struct side_cycle *cycle, bool is_spare_reps)
{
    struct cycle_part part = {.cycle = cycle, .is_spare_reps = is_spare_reps};
    if (is_spare_reps && (!cycle->is_paired || cycle->spare_reps <= 0))
        return part;
    double launches = 0, once_ns = 0;
    for (const struct item *item = cycle->items; item < cycle->items + cycle->length; item++) {
        if (cycle_part_holds(&part, item)) {
            part.length++;
            part.landmarks += item->in_attention ? item->kernel->family == FAMILY_SOFTMAX
                                                 : kernel_is_landmark(item->kernel);
            launches += item->launches;
            once_ns += item->typical_ns;
        }
    }
    part.reps = is_spare_reps ? cycle->spare_reps : launches / (double)MAX(part.length, 1);
    part.total_ns = once_ns * part.reps;
    return part;
}

static struct unrolled unroll(const struct cycle_part *part, size_t copies)
{
    struct unrolled ring = {NEW(struct unrolled_place, part->length * copies), 0, part->length};
    for (size_t copy = 0; copy < copies; copy++)
        for (size_t i = 0; i < part->cycle->length; i++)
            if (cycle_part_holds(part, &part->cycle->items[i]))
                ring.places[ring.length++].item = &part->cycle->items[i];
    return ring;
}

static double copies_of(const struct cycle_match *match, enum side side)
{
    const struct unrolled *own = &match->alignment.sides[side];
    return (double)own->length / (double)own->period;
}

/* How often this side ran all the copies that the match has of it. */
static double reps_of(const struct cycle_match *match, enum side side)
{
    return match->parts[side].reps / copies_of(match, side);
}

static bool are_both_unpaired(const struct cycle_part parts[SIDES])
{
    return !parts[SIDE_BASE].cycle->is_paired && !parts[SIDE_NEW].cycle->is_paired;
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

/* Below 1 where a repeated part has fewer launches than the match uses. Without a scale, nothing
 * says how many it has. */
static double share_available(const struct cycle_match *match, const struct scale *scale)
{
    for (enum side side = SIDE_BASE; side < SIDES && scale->basis != SCALE_NONE; side++)
        if (copies_of(match, side) > 1)
            return fmin(reps_of(match, side) / reps_of(match, other_side(side)), 1);
    return 1;
}

static double score_of(const struct cycle_match *match, const struct scale *scale)
{
    const struct cycle_part *base = &match->parts[SIDE_BASE], *new = &match->parts[SIDE_NEW];
    const struct stats_row *base_row = base->cycle->items->row, *new_row = new->cycle->items->row;
    double context =
        BONUS_FOR_REPS * closeness(reps_of(match, SIDE_BASE), reps_of(match, SIDE_NEW)) +
        BONUS_FOR_TIME * closeness(base->total_ns, new->total_ns) +
        BONUS_FOR_PHASE * in_same_phase(base_row->range, new_row->range) +
        BONUS_FOR_RANGE * str_equal(base_row->range, new_row->range) +
        BONUS_FOR_ONE_TO_ONE * (copies_of(match, SIDE_BASE) == copies_of(match, SIDE_NEW)) +
        BONUS_FOR_NUMBER * (base_row->cycle == new_row->cycle);
    return match->likeness * (1 + context) * share_available(match, scale);
}

static double likeness_of(const struct alignment *alignment)
{
    return sqrt(alignment_cover(alignment, SIDE_BASE) * alignment_cover(alignment, SIDE_NEW));
}

/* Small blocks of GEMMs and adds are much alike. So anything less than two whole cycles needs
 * several good pairs whose times fit, and launches enough on both sides. */
static bool has_evidence(const struct cycle_match *match)
{
    const struct alignment *alignment = &match->alignment;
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
        if (!match->parts[other_side(side)].is_spare_reps &&
            reps_of(match, side) * MOST_IMBALANCE < reps_of(match, other_side(side)))
            return false;
    return quality >= LEAST_STRETCH_QUALITY * fmax(pairs, FEWEST_STRETCH_PAIRS) &&
           misfit <= MOST_STRETCH_MISFIT * pairs;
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

struct match_request {
    const struct comparison *comparison;
    const struct cycle_part *parts;
    const struct speed *known;
    bool is_chosen;
};

static struct cycle_match match_copies(const struct match_request *request, enum side repeated,
                                       size_t copies)
{
    const struct cycle_part *parts = request->parts;
    struct cycle_match match = {.parts = {parts[SIDE_BASE], parts[SIDE_NEW]}};
    struct alignment *alignment = &match.alignment;
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        alignment->sides[side] = unroll(&parts[side], side == repeated ? copies : 1);
    alignment->speed = are_both_unpaired(parts) ? speed_within(alignment) : *request->known;
    alignment_pair_in_order(alignment);
    if (request->comparison->options.mode == COMPARE_ALIGN) {
        align_moved(alignment);
        align_fusions(alignment);
    } else {
        align_unordered(alignment);
    }
    match.likeness = likeness_of(alignment);
    match.is_whole = request->is_chosen || match.likeness >= LEAST_LIKENESS;
    if (!match.is_whole)
        keep_stretches_only(alignment);
    match.is_convincing = (match.is_whole && are_both_unpaired(parts)) || has_evidence(&match);
    match.score = score_of(&match, &request->comparison->scale);
    return match;
}

static bool is_better(const struct cycle_match *a, const struct cycle_match *b)
{
    return a->is_convincing != b->is_convincing ? a->is_convincing : a->score > b->score;
}

/* Tries the smaller part as often as it fits into the larger, and keeps the better match. */
static void try_repeated(const struct match_request *request, struct cycle_match *best,
                         double base_size, double new_size)
{
    enum side smaller = base_size < new_size ? SIDE_BASE : SIDE_NEW;
    const struct cycle_part *own = &request->parts[smaller];
    const struct cycle_part *other = &request->parts[other_side(smaller)];
    double copies = round(1 / closeness(base_size, new_size));
    if (own->is_spare_reps)
        copies = fmin(copies, round(own->reps / other->reps));
    if (copies < 2 || copies == copies_of(best, smaller) ||
        copies * (double)own->length > MOST_FUSED * (double)other->length)
        return;
    struct cycle_match repeated = match_copies(request, smaller, (size_t)copies);
    bool wins = is_better(&repeated, best);
    alignment_free(wins ? &best->alignment : &repeated.alignment);
    if (wins)
        *best = repeated;
}

/* Fusion changes a layer's length more than its landmarks, and its repetitions not at all. */
struct cycle_match cycle_match_find(const struct comparison *comparison,
                                    const struct cycle_part parts[SIDES], const struct speed *known,
                                    bool is_chosen)
{
    const struct cycle_part *base = &parts[SIDE_BASE], *new = &parts[SIDE_NEW];
    struct match_request request = {comparison, parts, known, is_chosen};
    struct cycle_match best = match_copies(&request, SIDE_BASE, 1);
    if (base->landmarks && new->landmarks)
        try_repeated(&request, &best, (double)base->landmarks, (double)new->landmarks);
    else
        try_repeated(&request, &best, (double)base->length, (double)new->length);
    try_repeated(&request, &best, 1 / base->reps, 1 / new->reps);
    return best;
}

bool cycle_match_is_perfect(const struct cycle_match *match)
{
    const struct cycle_part *base = &match->parts[SIDE_BASE], *new = &match->parts[SIDE_NEW];
    return match->is_convincing && match->likeness >= PERFECT &&
           closeness(base->reps, new->reps) >= PERFECT &&
           closeness(base->total_ns, new->total_ns) >= PERFECT &&
           str_equal(base->cycle->items->row->range, new->cycle->items->row->range);
}

/* The repetitions of this side's part that the match uses: its pairs for each place that has one.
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

void cycle_match_accept(const struct cycle_match *match)
{
    const struct unrolled *sides = match->alignment.sides;
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        const struct cycle_part *own = &match->parts[side],
                                *other = &match->parts[other_side(side)];
        if (own->is_spare_reps || !own->cycle->is_paired)
            own->cycle->spare_reps = own->reps - other->reps * copies_used(&sides[side]) /
                                                     fmax(copies_used(&sides[other_side(side)]), 1);
        own->cycle->is_paired = true;
    }
    alignment_accept(&match->alignment, match->is_whole);
}
