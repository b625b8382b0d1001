/* The host's side of a trace: calls, ranges, operators and steps, and from them what was going on
 * when each launch was issued. Private to the builder. */
#ifndef UPLIFTER_TRACE_HOST_HOST_H
#define UPLIFTER_TRACE_HOST_HOST_H

#include "trace/builder.h"

enum { HOST_MAX_NESTING = 64 }; /* deeper ranges leave out those just outside the innermost */

/* What the host says of one launch. */
struct host_issue {
    struct launch_context context;
    uint32_t work;     /* as given to host_add_call */
    bool counts_items; /* the call's grid counts work-items */
};

struct host;

/* Texts go into `texts`, which like err must outlive the result. The caller owns it. */
struct host *host_new(struct intern *texts, struct error *err);
void host_free(struct host *host);

/* A correlation that is unique over all scopes, or NA. */
int64_t host_link(uint64_t scope, int64_t correlation);

/* Each span must have a start, and all but a call's an end. `work` may be NO_ID. */
void host_add_call(struct host *host, const struct host_span *span, int64_t correlation,
                   struct str name, uint32_t work);
void host_add_range(struct host *host, const struct host_span *span, struct str text);
void host_add_op(struct host *host, const struct host_span *span, struct str name,
                 struct str shapes);
void host_add_step(struct host *host, const struct host_span *span, int64_t step);

/* Whether any call launched a kernel, to go by its name. */
bool host_saw_launch(const struct host *host);

/* Call once, after all has been added. Each launch's `dispatch` holds its host_link, and is
 * replaced by a number for host_issue, or by NA if its call is not in the trace. */
void host_resolve(struct host *host, struct launch *launches, size_t count);
struct host_issue host_issue(struct host *host, int64_t number);

#endif
