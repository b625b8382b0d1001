/* A call's ranges are those of its own thread. But backward() hands its work to an autograd thread
 * and waits, so a call on such a thread lies inside the ranges of the thread that waits, too. */
#include "trace/host/ranges.h"

static bool is_likelier_caller(const struct host_thread *a, const struct host_thread *b)
{
    /* The caller itself runs the nodes of tensors on the CPU. */
    if (a->backward_nodes != b->backward_nodes)
        return a->backward_nodes < b->backward_nodes;
    return a->kernels > b->kernels;
}

/* For each owner, the thread that calls backward(), or NO_ID. The caller frees the result. */
static uint32_t *find_callers(const struct host_events *events)
{
    const struct host_thread *threads = events->threads.items;
    uint32_t *callers = NEW(uint32_t, events_owner_count(events));
    for (size_t owner = 0; owner < events_owner_count(events); owner++)
        callers[owner] = NO_ID;
    for (uint32_t id = 0; id < events->threads.count; id++) {
        uint32_t *caller = &callers[events_owner(events, id)];
        if (threads[id].has_ranges && threads[id].kernels > 0 &&
            (*caller == NO_ID || is_likelier_caller(&threads[id], &threads[*caller])))
            *caller = id;
    }
    return callers;
}

/* The thread that waits for this one, or NO_ID. */
static uint32_t waiting_thread(const struct host_events *events, const uint32_t *callers,
                               uint32_t thread)
{
    if (events->threads.items[thread].backward_nodes == 0)
        return NO_ID;
    uint32_t caller = callers[events_owner(events, thread)];
    return caller == thread ? NO_ID : caller;
}

uint32_t *ranges_find(struct host_events *events, const struct host_calls *calls,
                      struct nests *nests)
{
    if (events->span_counts[SPAN_RANGE] == 0)
        return NEW(uint32_t, calls->count);
    uint32_t *callers = find_callers(events);
    struct instants instants = issue_instants(calls);
    ARRAY(uint32_t) backward = {0}; /* the calls whose second instants follow, in this order */
    for (uint32_t i = 0; i < calls->count; i++) {
        uint32_t waiting = waiting_thread(events, callers, calls->items[i].thread);
        if (waiting != NO_ID) {
            instants_add(&instants, waiting, calls->items[i].start_ns);
            ARRAY_PUSH(&backward, i);
        }
    }
    instants_sort(&instants);
    uint32_t *range_of = nests_find(nests, events, SPAN_RANGE, &instants);
    for (size_t i = 0; i < backward.count; i++) {
        uint32_t *own = &range_of[backward.items[i]], outer = range_of[calls->count + i];
        if (*own != outer)
            *own = nests_join(nests, outer, *own);
    }
    free(backward.items);
    free(instants.items);
    free(callers);
    return range_of;
}
