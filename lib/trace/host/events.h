/* The host's events, as a reader gave them. They can outnumber launches a hundred to one, and come
 * before them or after, so they wait in spools until the launches are known. */
#ifndef UPLIFTER_TRACE_HOST_EVENTS_H
#define UPLIFTER_TRACE_HOST_EVENTS_H

#include "base/idmap.h"
#include "io/spool.h"
#include "trace/host/span.h"

enum span_kind {
    SPAN_RANGE,
    SPAN_OP,     /* its text is the name, shapes, dtypes and args, with a NUL between them */
    SPAN_MODULE, /* an nn.Module's call */
    SPAN_FRAME,  /* a Python frame of the user's own code */
    SPAN_CALL,   /* a call into the runtime */

    /* These have a number in place of a text: autograd's sequence number, or a flow's id. */
    SPAN_FORWARD,
    SPAN_BACKWARD,
    SPAN_FLOW_START,
    SPAN_FLOW_END,
    SPAN_KINDS,
};

struct stored_span {
    int64_t start_ns, end_ns, number;
    uint32_t thread, text_len;
};

enum call_flag {
    CALL_COUNTS_ITEMS = 1,
    CALL_REPLAYS_GRAPH = 2,
    CALL_INFERRED = 4, /* it was not recorded, and a neighbour's time and thread stand in */
    CALL_STAND_IN = 8, /* it was not recorded, and a range around it stands in */
    CALL_FLAG_BITS = 4,
};

struct host_call {
    int64_t start_ns, end_ns;
    uint32_t thread;
    uint32_t traits; /* the id of its grid and block plus 1, then the flags */
};

struct linked_call {
    int64_t link; /* its correlation, made unique over all scopes */
    struct host_call call;
};

struct host_thread {
    uint32_t scope;   /* numbered from 0 */
    uint32_t process; /* likewise, over all scopes */
    size_t backward_nodes, kernels;
    bool has_calls, has_ranges;
};

struct host_events {
    struct error *err;
    struct spool *spans[SPAN_KINDS], *calls;
    size_t span_counts[SPAN_KINDS];
    struct idmap thread_ids, scope_ids, process_ids;
    ARRAY(struct host_thread) threads;
    bool by_process; /* some scope holds several processes, which are to be kept apart */
};

/* `events` must be all zero, and err must outlive it. */
void events_start(struct host_events *events, struct error *err);
void events_free(struct host_events *events);

/* The thread's index in `threads`, to which it is added if it is new. */
uint32_t events_thread(struct host_events *events, uint64_t scope, uint64_t thread);
void events_set_process(struct host_events *events, uint64_t scope, uint64_t thread,
                        uint64_t process);

/* Threads with one owner share their steps and flows. It is the scope or the process, and
 * is less than events_owner_count. */
uint32_t events_owner(const struct host_events *events, uint32_t thread);
size_t events_owner_count(const struct host_events *events);

void events_add_span(struct host_events *events, enum span_kind kind, const struct host_span *span,
                     int64_t number, struct str text);
void events_add_call(struct host_events *events, const struct linked_call *call);

/* Reading follows all adding, and each pass starts with a rewind. A text is valid until the next
 * span is read. */
void events_rewind_spans(struct host_events *events, enum span_kind kind);
bool events_next_span(struct host_events *events, enum span_kind kind, struct stored_span *span,
                      struct str *text);

void events_rewind_calls(struct host_events *events);
bool events_next_call(struct host_events *events, struct linked_call *call);

#endif
