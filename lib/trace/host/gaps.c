/* A gap is the host's if the call of the launch that ends it had not returned when it began. What
 * the host did is then the innermost span of the launching thread that fills over half of the
 * wait. Such a span covers the middle of the wait, so it is looked for at that instant. */
#include "trace/host/gaps.h"

#include "base/strbuf.h"
#include "trace/host/calls.h"
#include "trace/host/innermost.h"
#include "trace/host/steps.h"

struct host_wait { /* from the start of a gap until the launch's call returned, or the gap ended */
    int64_t start_ns, end_ns;
    size_t launch;
};

struct host_waits {
    struct host_wait *items;
    size_t count, capacity;
    struct instants middles; /* with the wait's index as id */
};

static void measure_gaps(struct trace *trace)
{
    struct idmap devices = {0};
    uint32_t *device_of = NEW(uint32_t, trace->queues.count);
    int64_t *busy_until_ns = NEW(int64_t, trace->queues.count);
    for (size_t i = 0; i < trace->queues.count; i++) {
        device_of[i] = idmap_number(&devices, launch_device_key(&trace->queues.items[i]));
        busy_until_ns[i] = NA;
    }
    for (size_t i = 0; i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        int64_t *until_ns = &busy_until_ns[device_of[launch->queue]];
        if (*until_ns != NA && *until_ns < launch->start_ns)
            trace->extras[i].gap_ns = launch->start_ns - *until_ns;
        *until_ns = MAX(*until_ns, launch->start_ns + launch->duration_ns);
    }
    free(busy_until_ns);
    free(device_of);
    idmap_free(&devices);
}

static struct host_waits classify_gaps(const struct host_calls *calls, struct trace *trace)
{
    struct host_waits waits = {0};
    for (size_t i = 0; i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        struct launch_extra *extra = &trace->extras[i];
        if (launch->dispatch == NA ||
            calls->items[launch->dispatch].traits & (CALL_INFERRED | CALL_STAND_IN))
            continue;
        const struct host_call *call = &calls->items[launch->dispatch];
        struct host_wait wait = {launch->start_ns - extra->gap_ns,
                                 MIN(launch->start_ns, call->end_ns), i};
        extra->issued_ns = call->start_ns;
        if (extra->gap_ns > 0)
            extra->wait = call->end_ns > wait.start_ns ? WAIT_HOST : WAIT_QUEUED;
        if (extra->wait == WAIT_HOST) {
            ARRAY_PUSH(&waits, wait);
            instants_add(&waits.middles, call->thread,
                         wait.start_ns + (wait.end_ns - wait.start_ns) / 2);
        }
    }
    instants_sort(&waits.middles);
    return waits;
}

static bool fills_most(const struct stored_span *span, const struct host_waits *waits,
                       uint32_t position)
{
    const struct host_wait *wait = &waits->items[waits->middles.items[position].id];
    return MIN(span->end_ns, wait->end_ns) - MAX(span->start_ns, wait->start_ns) >
           (wait->end_ns - wait->start_ns) / 2;
}

/* A device's waits do not overlap, so only the first and the last can stick out of the span. */
static void offer_activity(struct innermost *tree, struct span_scan scan,
                           const struct host_waits *waits, struct intern *texts)
{
    if (scan.kind == SPAN_RANGE && steps_is_mark(scan.text))
        return;
    scan.covered.first += !fills_most(&scan.span, waits, scan.covered.first);
    scan.covered.end -= !fills_most(&scan.span, waits, scan.covered.end - 1);
    if (scan.kind == SPAN_OP)
        scan.text.len = strnlen(scan.text.ptr, scan.text.len);
    if (scan.covered.first < scan.covered.end)
        innermost_offer(tree, &scan, intern_add(texts, scan.text));
}

/* Returns each wait's activity as a cover's value. The caller frees the result. */
static struct cover *find_activities(struct host_events *events, const struct host_waits *waits,
                                     struct intern *texts)
{
    static const enum span_kind kinds[] = {SPAN_FRAME, SPAN_RANGE, SPAN_OP, SPAN_CALL};
    struct innermost tree = innermost_start(&waits->middles);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (struct span_scan scan = scan_start(events, kinds[i], &waits->middles);
             scan_next(&scan);)
            offer_activity(&tree, scan, waits, texts);
    return innermost_finish(&tree);
}

/* Returns for each call the name of a synchronising call that its thread made since the launch
 * before, or 0. The caller frees the result. */
static uint32_t *find_synchronisations(struct host_events *events, const struct host_calls *calls,
                                       struct intern *texts)
{
    uint32_t *names = NEW(uint32_t, calls->count), at = 0;
    struct instants starts = issue_instants(calls);
    instants_sort(&starts);
    struct stored_span span;
    struct str name;
    events_rewind_spans(events, SPAN_CALL);
    while (events_next_span(events, SPAN_CALL, &span, &name)) {
        if (!call_synchronises(name))
            continue;
        at = instants_find(&starts, span.thread, MAX(span.end_ns, span.start_ns + 1), at);
        if (at < starts.count && starts.items[at].thread == span.thread)
            names[starts.items[at].id] = intern_add(texts, name);
    }
    free(starts.items);
    return names;
}

/* A synchronisation is over soon after the gap begins, but it is why nothing was queued. */
static uint32_t describe(struct intern *texts, uint32_t synchronisation, uint32_t activity)
{
    if (!synchronisation || !activity || synchronisation == activity)
        return synchronisation ? synchronisation : activity;
    struct strbuf text = {0};
    strbuf_add(&text, intern_text(texts, synchronisation));
    strbuf_add_cstr(&text, ", then ");
    strbuf_add(&text, intern_text(texts, activity));
    uint32_t id = intern_add(texts, strbuf_str(&text));
    strbuf_free(&text);
    return id;
}

void gaps_explain(struct host_events *events, const struct host_calls *calls, struct trace *trace)
{
    measure_gaps(trace);
    struct host_waits waits = classify_gaps(calls, trace);
    struct cover *activities = find_activities(events, &waits, &trace->texts);
    uint32_t *synchronisations = find_synchronisations(events, calls, &trace->texts);
    for (size_t i = 0; i < waits.count; i++) {
        size_t launch = waits.items[i].launch;
        uint32_t *synchronisation = &synchronisations[trace->launches.items[launch].dispatch];
        trace->extras[launch].host = describe(&trace->texts, *synchronisation, activities[i].value);
        *synchronisation = 0; /* a graph's later gaps are not due to it */
    }
    free(synchronisations);
    free(activities);
    free(waits.middles.items);
    free(waits.items);
}
