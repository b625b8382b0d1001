/* The inside of a host, shared by host.c, which fills it, and resolve.c. */
#ifndef UPLIFTER_TRACE_HOST_STATE_H
#define UPLIFTER_TRACE_HOST_STATE_H

#include "base/idmap.h"
#include "io/spool.h"
#include "trace/host/host.h"
#include "trace/host/steps.h"

enum { CALL_COUNTS_ITEMS = 1, CALL_REPLAYS_GRAPH = 2, CALL_FLAG_BITS = 2, BATCH_CALLS = 1024 };

struct issue { /* a call that may have launched something */
    int64_t time_ns;
    uint32_t thread;
    uint32_t traits; /* the work plus 1, then the CALL_ flags */
};

struct call {
    int64_t link;
    struct issue issue;
};

struct spooled_span { /* its text and its shapes follow */
    int64_t start_ns, end_ns;
    uint32_t thread, text_len, shapes_len, unused;
};

struct op_label {
    uint32_t name, shapes;
};

struct host {
    struct intern *texts;
    struct error *err;
    struct spool *calls, *ranges, *ops;
    struct call batch[BATCH_CALLS];
    size_t batch_count;
    bool saw_launch;
    struct steps steps;
    struct idmap threads;
    ARRAY(uint64_t) thread_scopes;

    ARRAY(struct issue) issues;
    uint32_t *by_time;
    uint32_t *range_of; /* by issue; NULL where the trace has none */
    struct op_label *op_of;
    struct idmap nests; /* a nest and one more range, to the text of both */
};

/* Moves the batch to the spool. */
void host_flush_calls(struct host *host);

#endif
