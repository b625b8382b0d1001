/* Instants on the host's threads, and the spans that were open at each.
 *
 * Once the instants are sorted by thread and time, a span covers a slice of them. Spans are read
 * from their spool one by one, so those that cover no instant take no memory. */
#ifndef UPLIFTER_TRACE_HOST_INSTANTS_H
#define UPLIFTER_TRACE_HOST_INSTANTS_H

#include "trace/host/events.h"

struct instant {
    int64_t time_ns;
    uint32_t thread;
    uint32_t id; /* counts from 0 in the order of adding */
};

struct instants { /* all zero is empty; its owner frees items */
    struct instant *items;
    size_t count, capacity;
};

struct instant_slice {
    uint32_t first, end;
};

/* Returns the instant's id. */
uint32_t instants_add(struct instants *instants, uint32_t thread, int64_t time_ns);

/* Call once, after adding, and before any of what follows. */
void instants_sort(struct instants *instants);

/* The position of the thread's first instant at or after time_ns. If it has none, that of a later
 * thread's, or the count. The search starts at `guess`. */
uint32_t instants_find(const struct instants *instants, uint32_t thread, int64_t time_ns,
                       uint32_t guess);

/* Visits the spans of one kind that cover an instant:
 *
 *     for (struct span_scan scan = scan_start(events, kind, instants); scan_next(&scan);)
 */
struct span_scan {
    struct host_events *events;
    enum span_kind kind;
    const struct instants *instants;

    struct stored_span span;
    struct str text; /* valid until the next */
    struct instant_slice covered;
};

struct span_scan scan_start(struct host_events *events, enum span_kind kind,
                            const struct instants *instants);
bool scan_next(struct span_scan *scan);

#endif
