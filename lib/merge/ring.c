/* The longest common subsequence of two rings.
 *
 * Cut both at a pair of beads that belong together, and it is an ordinary diff, which Myers'
 * method finds in time that grows with the number of differences. So a few likely cuts are tried:
 * at the rarest name of each quarter of the guest, where the host goes on alike for longest. Times
 * decide between cuts that pair as many, and between neighbours of one name. */
#include "merge/ring.h"

#include <math.h>

#include "base/mem.h"

enum { QUARTERS = 4, CUTS_A_QUARTER = 3, LOOK_AHEAD = 64, MOST_EDITS = 2048 };

static const double twice = 0.693; /* as a misfit */

struct cut {
    size_t host, guest;
};

struct search {
    struct ring host, guest;
    size_t least_common, most_common;
    struct overlay best;
    ARRAY(uint32_t) reach; /* see reach_row */
};

static size_t wrap(struct ring ring, size_t at)
{
    return at < ring.length ? at : at - ring.length;
}

/* One wild time, such as a collective's, must not outweigh all the others. */
static double gap(const struct search *search, size_t host, size_t guest)
{
    return fmin(fabs(search->host.beads[host].log_ns - search->guest.beads[guest].log_ns),
                3 * twice);
}

/* How many names agree from x and y beads past the cut, up to `most`. */
static size_t agreement(const struct search *search, struct cut cut, size_t x, size_t y,
                        size_t most)
{
    struct ring host = search->host, guest = search->guest;
    size_t count = 0;
    while (count < most && x + count < host.length && y + count < guest.length &&
           host.beads[wrap(host, cut.host + x + count)].name ==
               guest.beads[wrap(guest, cut.guest + y + count)].name)
        count++;
    return count;
}

/* Item i of a row is how far into the host a path gets that drops `edits` beads, i of them from
 * the host. */
static uint32_t *reach_row(const struct search *search, size_t edits)
{
    return search->reach.items + edits * (edits + 1) / 2;
}

/* Where that path stands just after its last drop, and whether that was from the host. */
static size_t after_drop(const struct search *search, size_t edits, size_t i, bool *from_host)
{
    *from_host = false;
    if (edits == 0)
        return 0;
    const uint32_t *before = reach_row(search, edits - 1);
    *from_host = i == edits || (i > 0 && before[i - 1] >= before[i]);
    return *from_host ? before[i - 1] + 1 : before[i];
}

static struct overlay trace_back(const struct search *search, struct cut cut, size_t edits,
                                 size_t i)
{
    struct overlay overlay = {.mates = NEW(uint32_t, search->guest.length)};
    for (size_t at = 0; at < search->guest.length; at++)
        overlay.mates[at] = NO_ID;
    for (size_t row = edits + 1; row-- > 0;) {
        bool from_host;
        size_t end = reach_row(search, row)[i];
        for (size_t x = after_drop(search, row, i, &from_host); x < end; x++) {
            size_t host = wrap(search->host, cut.host + x);
            size_t guest = wrap(search->guest, cut.guest + x + row - 2 * i);
            overlay.mates[guest] = (uint32_t)host;
            overlay.misfit += gap(search, host, guest);
            overlay.common++;
        }
        i -= from_host;
    }
    overlay.misfit /= (double)overlay.common;
    return overlay;
}

static void keep_better(struct search *search, struct overlay trial)
{
    struct overlay *best = &search->best;
    if (trial.common < best->common ||
        (trial.common == best->common && trial.misfit >= best->misfit)) {
        free(trial.mates);
        return;
    }
    free(best->mates);
    *best = trial;
}

static void try_cut(struct search *search, struct cut cut)
{
    if (search->best.mates && search->best.common == search->most_common &&
        search->best.mates[cut.guest] == cut.host)
        return; /* this cut would give the same again */
    size_t needed = MAX(search->least_common, search->best.common);
    size_t most_edits = MIN(search->host.length + search->guest.length - 2 * needed, MOST_EDITS);
    for (size_t edits = 0; edits <= most_edits; edits++) {
        ARRAY_RESERVE(&search->reach, (edits + 1) * (edits + 2) / 2);
        for (size_t i = 0; i <= edits; i++) {
            bool from_host;
            size_t x = after_drop(search, edits, i, &from_host), y = x + edits - 2 * i;
            size_t run = agreement(search, cut, x, y, SIZE_MAX);
            reach_row(search, edits)[i] = (uint32_t)(x + run);
            if (x + run >= search->host.length && y + run >= search->guest.length) {
                keep_better(search, trace_back(search, cut, edits, i));
                return;
            }
        }
    }
}

/* Tries the guest's bead against those of its name, first those after which the host agrees for
 * longest. */
static void try_bead(struct search *search, size_t guest)
{
    size_t longest = 1, tried = 0;
    for (size_t host = 0; host < search->host.length; host++)
        longest = MAX(longest, agreement(search, (struct cut){host, guest}, 0, 0, LOOK_AHEAD));
    for (size_t wanted = longest; wanted > 0 && tried < CUTS_A_QUARTER; wanted /= 2) {
        for (size_t host = 0; host < search->host.length && tried < CUTS_A_QUARTER; host++) {
            size_t length = agreement(search, (struct cut){host, guest}, 0, 0, LOOK_AHEAD);
            if (length >= wanted && length <= longest) {
                try_cut(search, (struct cut){host, guest});
                tried++;
            }
        }
        longest = wanted - 1;
    }
}

/* Finds each quarter's bead whose name the host has least often, but has; SIZE_MAX for none.
 * Returns how many beads could pair if order did not matter. */
static size_t survey(struct ring host, struct ring guest, uint32_t *tally, size_t rarest[QUARTERS])
{
    size_t shared = 0;
    for (size_t at = 0; at < host.length; at++)
        tally[host.beads[at].name]++;
    for (size_t at = 0; at < guest.length; at++) {
        size_t *kept = &rarest[at * QUARTERS / guest.length];
        uint32_t count = tally[guest.beads[at].name];
        if (count && (*kept == SIZE_MAX || count < tally[guest.beads[*kept].name]))
            *kept = at;
    }
    for (size_t at = 0; at < guest.length; at++) {
        if (tally[guest.beads[at].name]) {
            tally[guest.beads[at].name]--;
            shared++;
        }
    }
    for (size_t at = 0; at < host.length; at++)
        tally[host.beads[at].name] = 0;
    return shared;
}

static bool same_name(const struct search *search, size_t host, size_t guest)
{
    return search->host.beads[host].name == search->guest.beads[guest].name;
}

/* Where one side has a kernel twice in a row and the other once, the diff took the first. */
static void settle_neighbours(struct search *search, bool *taken)
{
    uint32_t *mates = search->best.mates;
    for (size_t guest = 0; guest < search->guest.length; guest++) {
        size_t host = mates[guest];
        if (host == NO_ID)
            continue;
        size_t next_host = wrap(search->host, host + 1), next = wrap(search->guest, guest + 1);
        if (!taken[next_host] && same_name(search, next_host, guest) &&
            gap(search, next_host, guest) < gap(search, host, guest)) {
            mates[guest] = (uint32_t)next_host;
            taken[next_host] = true;
            taken[host] = false;
        } else if (mates[next] == NO_ID && same_name(search, host, next) &&
                   gap(search, host, next) < gap(search, host, guest)) {
            mates[next] = (uint32_t)host;
            mates[guest] = NO_ID;
        }
    }
}

static void pair_moved(struct search *search, bool *taken)
{
    struct overlay *overlay = &search->best;
    for (size_t guest = 0; guest < search->guest.length; guest++) {
        if (overlay->mates[guest] != NO_ID)
            continue;
        double nearest = twice;
        for (size_t host = 0; host < search->host.length; host++) {
            if (!taken[host] && same_name(search, host, guest) &&
                gap(search, host, guest) < nearest) {
                nearest = gap(search, host, guest);
                overlay->mates[guest] = (uint32_t)host;
            }
        }
        if (overlay->mates[guest] != NO_ID) {
            taken[overlay->mates[guest]] = true;
            overlay->common++;
        }
    }
}

struct overlay ring_overlay(struct ring host, struct ring guest, size_t least_common,
                            uint32_t *tally)
{
    struct search search = {.host = host, .guest = guest, .least_common = least_common};
    size_t rarest[QUARTERS] = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    search.most_common = survey(host, guest, tally, rarest);
    if (search.most_common < least_common)
        return search.best;

    /* The cycles' own starts come first if they agree, and so win a tie. */
    if (same_name(&search, 0, 0))
        try_cut(&search, (struct cut){0, 0});
    for (size_t quarter = 0; quarter < QUARTERS; quarter++)
        if (rarest[quarter] != SIZE_MAX)
            try_bead(&search, rarest[quarter]);
    free(search.reach.items);
    if (!search.best.mates)
        return search.best;

    bool *taken = NEW(bool, host.length);
    for (size_t at = 0; at < guest.length; at++)
        if (search.best.mates[at] != NO_ID)
            taken[search.best.mates[at]] = true;
    settle_neighbours(&search, taken);
    pair_moved(&search, taken);
    free(taken);
    return search.best;
}
