/* The launches are sorted by link, and each call is looked up among them. So only the calls that
 * launched something take memory. */
#include "trace/host/issue.h"

#include "trace/host/links.h"
#include "trace/host/merged.h"

/* Links further apart are of different scopes, or are hashes and have no order. */
#define MAX_LINK_DISTANCE (UINT64_C(1) << 32)

struct join {
    struct trace *trace;
    struct links links;
    uint32_t *call_at; /* by position in links: the index of its call plus 1, or 0 */
    struct host_calls calls;
    bool links_by_process;
};

static void find_calls(struct join *join, struct host_events *events)
{
    struct links *links = &join->links;
    events_rewind_calls(events);
    for (struct linked_call linked; events_next_call(events, &linked);) {
        int64_t link = join->links_by_process
                           ? link_of(events_owner(events, linked.call.thread), linked.link)
                           : linked.link;
        size_t at = links_find(links, link);
        if (at == links->count || join->call_at[at])
            continue;
        ARRAY_PUSH(&join->calls, linked.call);
        for (; at < links->count && links_at(links, at)->dispatch == link; at++)
            join->call_at[at] = (uint32_t)join->calls.count;
    }
}

/* Copies are no neighbours, so that a kernel's step does not depend on whether they are kept. */
static bool is_neighbour(const struct join *join, size_t at)
{
    return join->call_at[at] && launch_is_kernel(join->trace, links_at(&join->links, at));
}

static uint64_t distance(const struct links *links, size_t low, size_t high)
{
    if (high >= links->count)
        return UINT64_MAX;
    return (uint64_t)links_at(links, high)->dispatch - (uint64_t)links_at(links, low)->dispatch;
}

/* Correlations rise with time, so the launch at `at` was issued between its neighbours. It takes
 * the time of the nearer, but was not issued after it started. */
static void infer_call(struct join *join, size_t before, size_t at, size_t after)
{
    uint64_t behind = distance(&join->links, before, at), ahead = distance(&join->links, at, after);
    if (behind > MAX_LINK_DISTANCE)
        return;
    struct host_call call = join->calls.items[join->call_at[before] - 1];
    if (ahead < behind) {
        int64_t latest_ns = join->calls.items[join->call_at[after] - 1].start_ns;
        latest_ns = MIN(latest_ns, links_at(&join->links, at)->start_ns);
        call.start_ns = MAX(call.start_ns, latest_ns);
    }
    call.traits = CALL_INFERRED;
    ARRAY_PUSH(&join->calls, call);
    join->call_at[at] = (uint32_t)join->calls.count;
}

/* What precedes every recorded call was issued before the recording, and gets none. */
static void infer_calls(struct join *join)
{
    size_t count = join->links.count, before = count, after = 0;
    for (size_t at = 0; at < count; at++) {
        if (is_neighbour(join, at)) {
            before = at;
        } else if (!join->call_at[at] && before < count) {
            for (after = MAX(after, at); after < count && !is_neighbour(join, after);)
                after++;
            infer_call(join, before, at, after);
        }
    }
}

struct host_calls issue_find_calls(struct host_events *events, struct trace *trace)
{
    bool links_by_process = merged_separate(events, trace);
    struct join join = {.trace = trace,
                        .links_by_process = links_by_process,
                        .links = links_sort(trace),
                        .call_at = NEW(uint32_t, trace->launches.count)};
    ARRAY_RESERVE(&join.calls, 1);
    find_calls(&join, events);
    infer_calls(&join);
    for (size_t at = 0; at < join.links.count; at++) {
        struct launch *launch = links_at(&join.links, at);
        launch->dispatch = join.call_at[at] ? join.call_at[at] - 1 : NA;
        if (launch->dispatch != NA && launch_is_kernel(trace, launch))
            events->threads.items[join.calls.items[launch->dispatch].thread].kernels++;
    }
    free(join.call_at);
    free(join.links.order);
    return join.calls;
}

struct instants issue_instants(const struct host_calls *calls)
{
    struct instants instants = {0};
    ARRAY_RESERVE(&instants, calls->count);
    for (size_t i = 0; i < calls->count; i++)
        instants_add(&instants, calls->items[i].thread, calls->items[i].start_ns);
    return instants;
}
