#include "trace/host/instants.h"

#include "trace/host/gallop.h"
#include "trace/order.h"

uint32_t instants_add(struct instants *instants, uint32_t thread, int64_t time_ns)
{
    uint32_t id = (uint32_t)instants->count;
    ARRAY_PUSH(instants, (struct instant){time_ns, thread, id});
    return id;
}

static inline bool is_earlier(const struct instant *a, const struct instant *b)
{
    return a->thread != b->thread ? a->thread < b->thread : a->time_ns < b->time_ns;
}

static bool instant_before(const void *things, uint32_t a, uint32_t b)
{
    const struct instant *instants = things;
    return is_earlier(&instants[a], &instants[b]);
}

void instants_sort(struct instants *instants)
{
    uint32_t *order = order_of(instants->count, instant_before, instants->items);
    struct instant spare;
    order_apply(order, instants->count, instants->items, &spare, sizeof spare);
    free(order);
}

struct instant_target {
    const struct instant *instants;
    struct instant wanted;
};

static bool time_reached(const void *context, size_t at)
{
    const struct instant_target *target = context;
    return !is_earlier(&target->instants[at], &target->wanted);
}

uint32_t instants_find(const struct instants *instants, uint32_t thread, int64_t time_ns,
                       uint32_t guess)
{
    struct instant_target target = {instants->items, {time_ns, thread, 0}};
    return (uint32_t)gallop(guess, instants->count, time_reached, &target);
}

struct span_scan scan_start(struct host_events *events, enum span_kind kind,
                            const struct instants *instants)
{
    events_rewind_spans(events, kind);
    return (struct span_scan){.events = events, .kind = kind, .instants = instants};
}

bool scan_next(struct span_scan *scan)
{
    const struct stored_span *span = &scan->span;
    struct instant_slice *covered = &scan->covered;
    while (scan->instants->count > 0 &&
           events_next_span(scan->events, scan->kind, &scan->span, &scan->text)) {
        covered->first =
            instants_find(scan->instants, span->thread, span->start_ns, covered->first);
        covered->end = instants_find(scan->instants, span->thread, span->end_ns, covered->first);
        if (covered->first < covered->end)
            return true;
    }
    return false;
}
