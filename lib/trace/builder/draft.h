/* The inside of a builder, shared by builder.c and builder_host.c, which fill it, and finish.c. */
#ifndef UPLIFTER_TRACE_BUILDER_DRAFT_H
#define UPLIFTER_TRACE_BUILDER_DRAFT_H

#include "base/idmap.h"
#include "base/random.h"
#include "trace/builder/builder.h"
#include "trace/builder/losses.h"
#include "trace/host/host.h"

/* With these, no sum or difference of two times overflows. A duration past a month is a clock's
 * reading whose other end was not recorded. */
#define MAX_TIME_NS (INT64_MAX / 2 - MAX_DURATION_NS)
#define MAX_DURATION_NS (INT64_C(31) * 24 * 3600 * 1000000000)

/* These are interned as bytes, so they have no padding. */

struct draft_queue {
    uint64_t scope;
    int64_t rank, device, stream;
    uint64_t gpu, track;
};

struct draft_work {
    uint32_t kind, grid_unit;
    int64_t grid[3], block[3];
};

static inline uint64_t draft_device_key(uint64_t scope, int64_t device)
{
    return random_mix(scope) + (uint64_t)device;
}

struct builder {
    /* Until the finish, a launch's dispatch is its link, and its ids point into the tables
     * here. */
    struct trace *trace;
    struct intern recorded_names;
    struct intern queues, works, contexts;

    struct host *host;
    struct idmap gpus;  /* draft_device_key to a text */
    struct idmap ranks; /* scope to rank */
    struct losses losses;
    struct idmap ran; /* under options.captured, the links of the calls that did launch */
    bool saw_launch_call, scopes_are_documents;
    struct strbuf if_empty, scratch;
    struct trace_options options;
    struct error *err;
};

/* Fails the trace if the text is longer than BUILDER_MAX_NAME_BYTES. */
bool draft_name_fits(struct builder *builder, struct str text);

uint32_t draft_add_work(struct builder *builder, enum launch_kind kind, enum grid_unit unit,
                        const int64_t grid[3], const int64_t block[3]);
void draft_add_launch(struct builder *builder, const struct launch_record *record);

#endif
