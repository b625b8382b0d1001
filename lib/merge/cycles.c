/* Which merged cycle each cycle of a table is.
 *
 * Every pair that shares over half its kernels, in order, is a candidate, and the likest pairs are
 * taken first. Prefill and decode may run the same kernels, so phase and times count too. A kernel
 * that the merged cycle lacks gets a new place in it, between the same neighbours; a cycle with no
 * partner is new, and takes the next number. */
#include <math.h>

#include "base/random.h"
#include "base/sort.h"
#include "cycle/phase.h"
#include "merge/places.h"
#include "merge/ring.h"

/* Cycles that differ in some kernels are one job only if the others take about as long. */
static const double most_misfit = 0.693;

struct guest { /* a cycle of the table that is being added */
    int64_t number, parent, reps, launches;
    const struct stats_row *rows;
    struct ring ring; /* empty for a parent that has no rows */
    const char *phase;
    uint64_t pattern; /* the same for the same kernels in the same order, from any start */
    bool has_twin;
    uint32_t host;         /* in places.cycles, or NO_ID */
    const uint32_t *mates; /* on the host's members, or NULL */
};

struct candidate {
    uint32_t guest, host;
    double likeness;
    uint32_t *mates;
};

struct matching {
    struct places *places;
    ARRAY(struct guest) guests; /* by number, once all are known */
    ARRAY(struct candidate) candidates;
    uint32_t *tally;
};

static struct bead bead_of(uint32_t name, const struct stats_row *row)
{
    return (struct bead){name, log1p((double)row->total_ns / (double)row->count)};
}

static struct guest guest_of(struct places *places, const struct stats_row *rows, size_t length)
{
    struct guest guest = {rows->cycle,  NA, NA, 0, rows, {NEW(struct bead, length), length},
                          .host = NO_ID};
    struct bead *beads = guest.ring.beads;
    for (size_t i = 0; i < length; i++) {
        beads[i] = bead_of(places_name(places, rows[i].kernel_name), &rows[i]);
        guest.parent = MAX(guest.parent, rows[i].parent);
        guest.reps = MAX(guest.reps, rows[i].reps);
        guest.launches += rows[i].count;
        guest.phase = guest.phase ? guest.phase : phase_of_range(rows[i].range);
    }
    for (size_t i = 0; i < length; i++) {
        struct random mixer = {idmap_pair(beads[i].name, beads[(i + 1) % length].name)};
        guest.pattern += random_next(&mixer);
    }
    return guest;
}

static struct guest *guest_numbered(struct matching *work, int64_t number)
{
    for (size_t i = 0; i < work->guests.count; i++)
        if (work->guests.items[i].number == number)
            return &work->guests.items[i];
    return NULL;
}

static int by_number(const void *left, const void *right)
{
    const struct guest *a = left, *b = right;
    return ORDER(a->number, b->number);
}

static bool phases_differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static void find_guests(struct matching *work, const struct stats_row *rows, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].cycle == rows[first].cycle)
            end++;
        ARRAY_PUSH(&work->guests, guest_of(work->places, &rows[first], end - first));
    }
    size_t with_rows = work->guests.count;
    for (size_t i = 0; i < with_rows; i++) {
        struct guest *guest = &work->guests.items[i];
        for (struct guest *other = work->guests.items; other < guest; other++)
            if (other->pattern == guest->pattern && !phases_differ(other->phase, guest->phase))
                other->has_twin = guest->has_twin = true;
        int64_t parent = guest->parent;
        if (parent > 0 && !guest_numbered(work, parent))
            ARRAY_PUSH(&work->guests, (struct guest){parent, NA, NA, .host = NO_ID});
    }
    qsort(work->guests.items, work->guests.count, sizeof *work->guests.items, by_number);
}

/* The kernels of one repetition. A merged cycle has more places, where its tables differed. */
static double usual_length(size_t places, int64_t launches, int64_t reps)
{
    return reps > 0 ? fmin((double)places, (double)launches / (double)reps) : (double)places;
}

static double share_in_same_range(const struct places *places, const struct merged_cycle *host,
                                  const struct guest *guest, const struct overlay *overlay)
{
    size_t same = 0;
    for (size_t i = 0; i < guest->ring.length; i++)
        if (overlay->mates[i] != NO_ID)
            same += str_equal(places->all.items[host->members.items[overlay->mates[i]]].row.range,
                              guest->rows[i].range);
    return (double)same / (double)overlay->common;
}

static void consider(struct matching *work, uint32_t guest_id, uint32_t host_id, struct ring ring)
{
    const struct guest *guest = &work->guests.items[guest_id];
    const struct merged_cycle *host = &work->places->cycles.items[host_id];
    if (guest->ring.length == 0 || phases_differ(guest->phase, host->phase))
        return;
    double length = fmax(usual_length(guest->ring.length, guest->launches, guest->reps),
                         usual_length(ring.length, host->launches, host->reps));
    struct overlay overlay =
        ring_overlay(ring, guest->ring, (size_t)lround(length) / 2 + 1, work->tally);
    if (!overlay.mates)
        return;

    /* Twins were parted on purpose, by seqcycles --split-by, and only their ranges say how. */
    double in_range = share_in_same_range(work->places, host, guest, &overlay);
    bool is_whole = (double)overlay.common >= length;
    if ((!is_whole && overlay.misfit > most_misfit) ||
        ((guest->has_twin || host->has_twin) && in_range < 0.5)) {
        free(overlay.mates);
        return;
    }
    double likeness = fmin((double)overlay.common / length, 1) + (in_range - overlay.misfit) / 10;
    ARRAY_PUSH(&work->candidates, (struct candidate){guest_id, host_id, likeness, overlay.mates});
}

static void find_candidates(struct matching *work)
{
    const struct places *places = work->places;
    for (uint32_t host = 0; host < places->cycles.count; host++) {
        const struct merged_cycle *cycle = &places->cycles.items[host];
        struct ring ring = {NEW(struct bead, cycle->members.count), cycle->members.count};
        for (size_t i = 0; i < ring.length; i++) {
            const struct place *place = &places->all.items[cycle->members.items[i]];
            ring.beads[i] = bead_of(place->name, &place->row);
        }
        for (uint32_t guest = 0; ring.length && guest < work->guests.count; guest++)
            consider(work, guest, host, ring);
        free(ring.beads);
    }
}

static int by_likeness(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->likeness != b->likeness)
        return ORDER(b->likeness, a->likeness);
    return ORDER(idmap_pair(a->guest, a->host), idmap_pair(b->guest, b->host));
}

/* A step with no kernels of its own is known by the cycles in it. */
static void pair_bare_parent(struct matching *work, const struct guest *child, bool *taken)
{
    const struct merged_cycle *hosts = work->places->cycles.items;
    struct guest *parent = guest_numbered(work, child->parent);
    if (child->host == NO_ID || !parent || parent->host != NO_ID)
        return;
    for (uint32_t host = 0; host < work->places->cycles.count; host++) {
        if (hosts[host].number == hosts[child->host].parent && !taken[host] &&
            (!parent->ring.length || !hosts[host].members.count)) {
            parent->host = host;
            taken[host] = true;
        }
    }
}

static void pair(struct matching *work)
{
    struct candidate *candidates = work->candidates.items;
    if (work->candidates.count == 0)
        return;
    qsort(candidates, work->candidates.count, sizeof *candidates, by_likeness);
    bool *taken = NEW(bool, work->places->cycles.count);
    for (size_t i = 0; i < work->candidates.count; i++) {
        struct guest *guest = &work->guests.items[candidates[i].guest];
        if (guest->host == NO_ID && !taken[candidates[i].host]) {
            guest->host = candidates[i].host;
            guest->mates = candidates[i].mates;
            taken[guest->host] = true;
        }
    }
    for (size_t i = 0; i < work->guests.count; i++)
        pair_bare_parent(work, &work->guests.items[i], taken);
    free(taken);
}

/* The first table's cycles keep their numbers. */
static void open_cycle(struct places *places, struct guest *guest)
{
    size_t count = places->cycles.count;
    int64_t number = count ? places->cycles.items[count - 1].number + 1 : 1;
    bool is_first_table = places->all.count == 0;
    guest->host = (uint32_t)count;
    ARRAY_PUSH(&places->cycles, (struct merged_cycle){
                                    .number = is_first_table ? guest->number : number,
                                    .parent = NA,
                                });
}

static size_t position_of(const struct merged_cycle *host, uint32_t place)
{
    size_t at = 0;
    while (host->members.items[at] != place)
        at++;
    return at;
}

/* Going backwards, a new place stands just before that of the guest's next kernel. */
static void seat(struct places *places, const struct guest *guest, uint32_t *place_of)
{
    struct merged_cycle *host = &places->cycles.items[guest->host];
    size_t length = guest->ring.length, first_mated = length;
    for (size_t i = length; i-- > 0;) {
        bool is_mated = guest->mates && guest->mates[i] != NO_ID;
        place_of[i] = is_mated ? host->members.items[guest->mates[i]]
                               : places_make(places, &guest->rows[i], guest->host);
        first_mated = is_mated ? i : first_mated;
    }
    for (size_t i = length; i-- > 0;) {
        if (guest->mates && guest->mates[i] != NO_ID)
            continue;
        size_t at = i + 1 < length ? position_of(host, place_of[i + 1]) : host->members.count;
        if (i + 1 == length && guest->mates && guest->mates[first_mated] > 0)
            at = guest->mates[first_mated];
        uint32_t *members = ARRAY_RESERVE(&host->members, host->members.count + 1);
        memmove(&members[at + 1], &members[at], (host->members.count++ - at) * sizeof *members);
        members[at] = place_of[i];
    }
}

static void join(struct matching *work, const struct guest *guest)
{
    struct merged_cycle *hosts = work->places->cycles.items, *host = &hosts[guest->host];
    const struct guest *parent = guest_numbered(work, guest->parent);
    if (host->parent == NA && parent && hosts[parent->host].parent != host->number)
        host->parent = hosts[parent->host].number;
    if (guest->ring.length)
        host->reps = host->reps == NA || guest->reps == NA ? NA : host->reps + guest->reps;
    host->launches += guest->launches;
    host->phase = host->phase ? host->phase : guest->phase;
    host->has_twin |= guest->has_twin;
}

void places_add_cycles(struct places *places, const struct stats_row *rows, size_t count,
                       uint32_t *place_of)
{
    if (count == 0)
        return;
    struct matching work = {.places = places};
    find_guests(&work, rows, count);
    work.tally = NEW(uint32_t, intern_count(&places->names));
    find_candidates(&work);
    pair(&work);

    struct guest *guests = work.guests.items;
    for (size_t i = 0; i < work.guests.count; i++)
        if (guests[i].host == NO_ID)
            open_cycle(places, &guests[i]);
    for (size_t i = 0; i < work.guests.count; i++) {
        if (guests[i].ring.length)
            seat(places, &guests[i], &place_of[guests[i].rows - rows]);
        join(&work, &guests[i]);
        free(guests[i].ring.beads);
    }
    for (size_t i = 0; i < work.candidates.count; i++)
        free(work.candidates.items[i].mates);
    free(work.candidates.items);
    free(guests);
    free(work.tally);
}
