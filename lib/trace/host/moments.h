/* Moments on the host's threads, and the spans that were open at each.
 *
 * Once the moments are sorted by thread and time, a span covers a slice of them. Spans are read
 * from their spool one by one, so those that cover no moment take no memory. */
#ifndef UPLIFTER_TRACE_HOST_MOMENTS_H
#define UPLIFTER_TRACE_HOST_MOMENTS_H

#include "trace/host/events.h"

struct moment {
    int64_t time_ns;
    uint32_t thread;
    uint32_t id; /* counts from 0 in the order of adding */
};

struct moments { /* all zero is empty; its owner frees items */
    struct moment *items;
    size_t count, capacity;
};

struct moment_slice {
    uint32_t first, end;
};

/* Returns the moment's id. */
uint32_t moments_add(struct moments *moments, uint32_t thread, int64_t time_ns);

/* Call once, after adding, and before any of what follows. */
void moments_sort(struct moments *moments);

/* The position of the thread's first moment at or after time_ns. If it has none, that of a later
 * thread's, or the count. The search starts at `guess`. */
uint32_t moments_find(const struct moments *moments, uint32_t thread, int64_t time_ns,
                      uint32_t guess);

/* Visits the spans of one kind that cover a moment:
 *
 *     for (struct span_scan scan = scan_start(events, kind, moments); scan_next(&scan);)
 */
struct span_scan {
    struct host_events *events;
    enum span_kind kind;
    const struct moments *moments;

    struct stored_span span;
    struct str text; /* valid until the next */
    struct moment_slice covered;
};

struct span_scan scan_start(struct host_events *events, enum span_kind kind,
                            const struct moments *moments);
bool scan_next(struct span_scan *scan);

#endif
