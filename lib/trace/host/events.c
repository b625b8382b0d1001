#include "trace/host/events.h"

#include "base/random.h"

void events_start(struct host_events *events, struct error *err)
{
    events->err = err;
    events->calls = spool_new();
    for (int kind = 0; kind < SPAN_KINDS; kind++)
        events->spans[kind] = spool_new();
}

void events_free(struct host_events *events)
{
    spool_free(events->calls);
    for (int kind = 0; kind < SPAN_KINDS; kind++)
        spool_free(events->spans[kind]);
    idmap_free(&events->thread_ids);
    idmap_free(&events->scope_ids);
    idmap_free(&events->process_ids);
    free(events->threads.items);
}

uint32_t events_thread(struct host_events *events, uint64_t scope, uint64_t thread)
{
    uint32_t id = idmap_number(&events->thread_ids, random_mix(scope) + thread);
    if (id == events->threads.count)
        ARRAY_PUSH(&events->threads,
                   (struct host_thread){
                       .scope = idmap_number(&events->scope_ids, scope),
                       .process = idmap_number(&events->process_ids, random_mix(scope)),
                   });
    return id;
}

void events_set_process(struct host_events *events, uint64_t scope, uint64_t thread,
                        uint64_t process)
{
    uint32_t id = events_thread(events, scope, thread);
    events->threads.items[id].process =
        idmap_number(&events->process_ids, random_mix(scope) + process);
}

uint32_t events_owner(const struct host_events *events, uint32_t thread)
{
    const struct host_thread *about = &events->threads.items[thread];
    return events->by_process ? about->process : about->scope;
}

size_t events_owner_count(const struct host_events *events)
{
    return events->by_process ? events->process_ids.count : events->scope_ids.count;
}

static void put(struct host_events *events, struct spool *spool, const void *bytes, size_t len)
{
    if (events->err->status == STATUS_OK && len > 0)
        spool_write(spool, (struct str){bytes, len}, events->err);
}

void events_add_span(struct host_events *events, enum span_kind kind, const struct host_span *span,
                     int64_t number, struct str text)
{
    struct stored_span stored = {span->start_ns, span->end_ns, number,
                                 events_thread(events, span->scope, span->thread),
                                 (uint32_t)text.len};
    put(events, events->spans[kind], &stored, sizeof stored);
    put(events, events->spans[kind], text.ptr, text.len);
    events->span_counts[kind]++;
}

void events_add_call(struct host_events *events, const struct linked_call *call)
{
    events->threads.items[call->call.thread].has_calls = true;
    put(events, events->calls, call, sizeof *call);
}

void events_rewind_spans(struct host_events *events, enum span_kind kind)
{
    spool_rewind(events->spans[kind]);
}

bool events_next_span(struct host_events *events, enum span_kind kind, struct stored_span *span,
                      struct str *text)
{
    if (spool_read(events->spans[kind], (char *)span, sizeof *span, events->err) < sizeof *span)
        return false;
    *text = spool_take(events->spans[kind], span->text_len, events->err);
    return true;
}

void events_rewind_calls(struct host_events *events)
{
    spool_rewind(events->calls);
}

bool events_next_call(struct host_events *events, struct linked_call *call)
{
    return spool_read(events->calls, (char *)call, sizeof *call, events->err) == sizeof *call;
}
