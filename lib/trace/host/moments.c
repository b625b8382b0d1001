#include "trace/host/moments.h"

#include "trace/host/search.h"
#include "trace/order.h"

uint32_t moments_add(struct moments *moments, uint32_t thread, int64_t time_ns)
{
    uint32_t id = (uint32_t)moments->count;
    ARRAY_PUSH(moments, (struct moment){time_ns, thread, id});
    return id;
}

static inline bool is_earlier(const struct moment *a, const struct moment *b)
{
    return a->thread != b->thread ? a->thread < b->thread : a->time_ns < b->time_ns;
}

static bool moment_before(const void *things, uint32_t a, uint32_t b)
{
    const struct moment *moments = things;
    return is_earlier(&moments[a], &moments[b]);
}

void moments_sort(struct moments *moments)
{
    uint32_t *order = order_of(moments->count, moment_before, moments->items);
    struct moment spare;
    order_apply(order, moments->count, moments->items, &spare, sizeof spare);
    free(order);
}

struct moment_target {
    const struct moment *moments;
    struct moment wanted;
};

static bool time_reached(const void *context, size_t at)
{
    const struct moment_target *target = context;
    return !is_earlier(&target->moments[at], &target->wanted);
}

uint32_t moments_find(const struct moments *moments, uint32_t thread, int64_t time_ns,
                      uint32_t guess)
{
    struct moment_target target = {moments->items, {time_ns, thread, 0}};
    return (uint32_t)search_near(guess, moments->count, time_reached, &target);
}

struct span_scan scan_start(struct host_events *events, enum span_kind kind,
                            const struct moments *moments)
{
    events_rewind_spans(events, kind);
    return (struct span_scan){.events = events, .kind = kind, .moments = moments};
}

bool scan_next(struct span_scan *scan)
{
    const struct stored_span *span = &scan->span;
    struct moment_slice *covered = &scan->covered;
    while (scan->moments->count > 0 &&
           events_next_span(scan->events, scan->kind, &scan->span, &scan->text)) {
        covered->first = moments_find(scan->moments, span->thread, span->start_ns, covered->first);
        covered->end = moments_find(scan->moments, span->thread, span->end_ns, covered->first);
        if (covered->first < covered->end)
            return true;
    }
    return false;
}
