/* If the profiler drops a kernel's name, or records one twice, later durations attach to the wrong
 * kernels. The file is still valid, but every average is wrong. This file detects that shift.
 *
 * A repetition's profile is the logarithm of its durations, place by place. A shift shows as a
 * lasting change of profile, where the new one matches the old one moved by a few places. A change
 * of batch size alters a profile too, but does not move it. */
#include <math.h>

#include "stats/anomaly.h"

/* Mean distances between two profiles: 0.25 is a factor of 1.28, and 0.4 one of 1.5. */
static const double ALIKE = 0.25, UNLIKE = 0.4;
static const double MOVED_FITS_BETTER = 3; /* times */

enum { MAX_SHIFT = 8, MIN_PLACES = 4 };

struct profile {
    double *logs; /* NAN where the repetition lacks a place */
    size_t length, repetition;
};

static double log_duration(const struct history_launch *launch)
{
    return log((double)launch->duration_ns + 1);
}

/* Returns whether the repetition holds most of its places. */
static bool take_profile(struct profile *profile, const struct history *history,
                         const struct history_track *track, size_t repetition)
{
    const struct history_launch *launches = history->launches.items;
    uint32_t first = track->repetitions.items[repetition].first;
    size_t held = 0;
    for (uint32_t at = first; at != NO_ID; at = launches[at].next)
        held++;
    if (2 * held <= profile->length)
        return false;
    for (size_t position = 0; position < profile->length; position++)
        profile->logs[position] = NAN;
    for (uint32_t at = first; at != NO_ID; at = launches[at].next)
        profile->logs[history->places.items[launches[at].place].position] =
            log_duration(&launches[at]);
    profile->repetition = repetition;
    return true;
}

static void copy_profile(struct profile *to, const struct profile *from)
{
    memcpy(to->logs, from->logs, from->length * sizeof *from->logs);
    to->repetition = from->repetition;
}

/* NAN, which is neither alike nor unlike, if they share too few places. */
static double distance(const struct profile *a, const struct profile *b, size_t shift)
{
    double sum = 0;
    size_t shared = 0;
    for (size_t position = 0; position < a->length; position++) {
        double apart = fabs(a->logs[position] - b->logs[(position + shift) % a->length]);
        if (!isnan(apart)) {
            sum += apart;
            shared++;
        }
    }
    return shared < MIN_PLACES ? NAN : sum / (double)shared;
}

static bool has_moved(const struct profile *before, const struct profile *after)
{
    double in_place = distance(before, after, 0);
    if (!(in_place > UNLIKE))
        return false;
    for (size_t shift = 1; shift <= MIN(MAX_SHIFT, before->length / 2); shift++) {
        double moved = fmin(distance(before, after, shift), distance(after, before, shift));
        if (moved < ALIKE && moved * MOVED_FITS_BETTER < in_place)
            return true;
    }
    return false;
}

/* The first launch after `before` that does not fit its place there, or the launches outside
 * cycles just before it: a name that was recorded twice belongs to no cycle. */
static uint32_t first_misfit(const struct history *history, const struct history_track *track,
                             const struct profile *before, size_t end)
{
    const struct history_launch *launches = history->launches.items;
    for (size_t i = before->repetition; i <= end; i++) {
        for (uint32_t at = track->repetitions.items[i].first; at != NO_ID; at = launches[at].next) {
            double was = before->logs[history->places.items[launches[at].place].position];
            if (!(fabs(log_duration(&launches[at]) - was) > UNLIKE))
                continue;
            while (at > 0 && launches[at - 1].place == NO_ID &&
                   launches[at - 1].device == launches[at].device)
                at--;
            return launches[at].dispatch;
        }
    }
    return NO_ID;
}

struct anomaly_slip anomaly_find_slip(const struct history *history,
                                      const struct history_track *track)
{
    const struct history_cycle *cycle = &history->cycles.items[track->cycle];
    size_t length = cycle->places.count;
    double *logs = NEW(double, 3 * length);
    struct profile settled = {logs, length, 0}, previous = {logs + length, length, 0},
                   current = {logs + 2 * length, length, 0};
    struct anomaly_slip slip = {.cycle = cycle->number};
    bool started = false;

    for (size_t i = 0; i < track->repetitions.count; i++) {
        if (!take_profile(&current, history, track, i))
            continue;
        if (!started || distance(&previous, &current, 0) < ALIKE) {
            if (started && has_moved(&settled, &current) && slip.count++ < ANOMALY_MAX_SLIPS)
                slip.dispatches[slip.count - 1] = first_misfit(history, track, &settled, i);
            copy_profile(&settled, &current);
        }
        copy_profile(&previous, &current);
        started = true;
    }
    free(logs);
    slip.cost_ns = slip.count ? cycle->total_ns : 0;
    return slip;
}
