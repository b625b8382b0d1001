/* A kernel's event names a track of the GPU, and not the process that launched it. So each track
 * is paired with the process whose calls explain most of its launches: they have its correlation,
 * and began before it. Ranks of one program may explain each other's launches equally well, and
 * are then paired in the order of the file. */
#include "trace/host/merged.h"

#include "trace/host/links.h"

enum {
    MAX_PAIRS = 1 << 22,     /* of a track and a process; past it, no launch gets a call */
    MAX_SHARED_LINKS = 4096, /* launches with one correlation that count as evidence */
};

static const double TIE = 0.9; /* clocks are not exact, so this share of the best is as good */

struct track_pairing {
    size_t track_count, process_count;
    uint32_t *track_of;   /* by queue */
    size_t *explained;    /* by track, then process */
    uint32_t *process_of; /* by track, or NO_ID */
    bool links_collide;
    bool *is_paired; /* by process */
};

static bool has_shared_scope(const struct host_events *events)
{
    struct idmap process_of = {0};
    bool shared = false;
    for (size_t i = 0; i < events->threads.count && !shared; i++) {
        const struct host_thread *thread = &events->threads.items[i];
        if (!thread->has_calls)
            continue;
        uint32_t other = idmap_get(&process_of, thread->scope);
        shared = other != NO_ID && other != thread->process;
        idmap_put(&process_of, thread->scope, thread->process);
    }
    idmap_free(&process_of);
    return shared;
}

static void number_tracks(struct track_pairing *pairing, const struct trace *trace)
{
    struct idmap tracks = {0};
    pairing->track_of = NEW(uint32_t, trace->queues.count);
    for (size_t i = 0; i < trace->queues.count; i++)
        pairing->track_of[i] = idmap_number(&tracks, trace->queues.items[i].track);
    pairing->track_count = tracks.count;
    idmap_free(&tracks);
}

static void count_explained(struct track_pairing *pairing, struct host_events *events,
                            struct trace *trace)
{
    struct links links = links_sort(trace);
    uint32_t *caller_at = NEW(uint32_t, links.count + 1); /* a process plus 1 */
    events_rewind_calls(events);
    for (struct linked_call linked; events_next_call(events, &linked);) {
        size_t at = links_find(&links, linked.link);
        size_t end = MIN(at + MAX_SHARED_LINKS, links.count);
        uint32_t process = events_owner(events, linked.call.thread);
        size_t *explained = pairing->explained + process;
        pairing->links_collide |= at < end && caller_at[at] && caller_at[at] != process + 1;
        caller_at[at] = process + 1;
        for (; at < end && links_at(&links, at)->dispatch == linked.link; at++) {
            const struct launch *launch = links_at(&links, at);
            explained[pairing->track_of[launch->queue] * pairing->process_count] +=
                linked.call.start_ns <= launch->start_ns;
        }
    }
    free(caller_at);
    free(links.order);
}

/* The first process that is not yet paired, and explains the track as well as any; or NO_ID. */
static uint32_t free_process(const struct track_pairing *pairing, size_t track, uint32_t *best)
{
    const size_t *explained = pairing->explained + track * pairing->process_count;
    *best = 0;
    for (uint32_t process = 0; process < pairing->process_count; process++)
        if (explained[process] > explained[*best])
            *best = process;
    for (uint32_t process = 0; process < pairing->process_count; process++)
        if (!pairing->is_paired[process] && explained[process] > 0 &&
            (double)explained[process] >= TIE * (double)explained[*best])
            return process;
    return NO_ID;
}

static void pair_tracks(struct track_pairing *pairing)
{
    uint32_t best;
    for (size_t track = 0; track < pairing->track_count; track++) {
        uint32_t process = free_process(pairing, track, &best);
        pairing->process_of[track] = process != NO_ID ? process : best; /* one with several GPUs */
        if (process != NO_ID)
            pairing->is_paired[process] = true;
    }
    /* A process that is left over has its launches on another's track, mixed with that one's. */
    for (size_t track = 0; track < pairing->track_count; track++)
        if (free_process(pairing, track, &best) != NO_ID)
            pairing->process_of[track] = NO_ID;
}

static void rank_if_devices_collide(const struct track_pairing *pairing, struct trace *trace)
{
    struct idmap owners = {0}, ranks = {0};
    bool collide = false;
    for (size_t i = 0; i < trace->queues.count; i++) {
        uint64_t device = launch_device_key(&trace->queues.items[i]);
        uint32_t process = pairing->process_of[pairing->track_of[i]];
        uint32_t owner = idmap_get(&owners, device);
        if (process == NO_ID)
            continue;
        collide |= owner != NO_ID && owner != process;
        idmap_put(&owners, device, process);
    }
    for (size_t i = 0; collide && i < trace->queues.count; i++)
        trace->queues.items[i].rank =
            idmap_number(&ranks, pairing->process_of[pairing->track_of[i]]);
    idmap_free(&owners);
    idmap_free(&ranks);
}

bool merged_separate(struct host_events *events, struct trace *trace)
{
    events->by_process = has_shared_scope(events);
    if (!events->by_process)
        return false;
    struct track_pairing pairing = {.process_count = events_owner_count(events)};
    number_tracks(&pairing, trace);
    pairing.process_of = NEW(uint32_t, pairing.track_count);
    pairing.is_paired = NEW(bool, pairing.process_count);
    bool fits = pairing.track_count * pairing.process_count <= MAX_PAIRS;
    if (fits) {
        pairing.explained = NEW(size_t, pairing.track_count * pairing.process_count);
        count_explained(&pairing, events, trace);
        pair_tracks(&pairing);
        rank_if_devices_collide(&pairing, trace);
    }
    bool relinks = pairing.links_collide || !fits;
    for (size_t i = 0; relinks && i < trace->launches.count; i++) {
        struct launch *launch = &trace->launches.items[i];
        uint32_t process = fits ? pairing.process_of[pairing.track_of[launch->queue]] : NO_ID;
        launch->dispatch = process == NO_ID ? NA : link_of(process, launch->dispatch);
    }
    free(pairing.track_of);
    free(pairing.explained);
    free(pairing.process_of);
    free(pairing.is_paired);
    return relinks;
}
