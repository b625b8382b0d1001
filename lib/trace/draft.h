/* The inside of a builder, shared by builder.c, which fills it, and finish.c. */
#ifndef UPLIFTER_TRACE_DRAFT_H
#define UPLIFTER_TRACE_DRAFT_H

#include "base/idmap.h"
#include "base/random.h"
#include "trace/host/host.h"
#include "trace/losses.h"

/* These are interned as bytes, so they have no padding. A launch_context has none before
 * CONTEXT_BYTES. */

struct draft_queue {
    uint64_t scope;
    int64_t rank, device, stream;
    uint64_t gpu;
};

struct draft_work {
    uint32_t kind, grid_unit;
    int64_t grid[3], block[3];
};

#define CONTEXT_BYTES (offsetof(struct launch_context, shapes) + sizeof(uint32_t))

/* Interned structs of one size. A launch is often like the last, which spares the hash. */
struct draft_table {
    struct intern set;
    uint32_t last;
};

static inline uint32_t draft_add(struct draft_table *table, const void *entry, size_t size)
{
    if (intern_count(&table->set) == 0 ||
        memcmp(intern_text(&table->set, table->last).ptr, entry, size) != 0)
        table->last = intern_add(&table->set, (struct str){entry, size});
    return table->last;
}

static inline void draft_get(const struct draft_table *table, uint32_t id, void *entry, size_t size)
{
    memcpy(entry, intern_text(&table->set, id).ptr, size);
}

static inline uint64_t draft_device_key(uint64_t scope, int64_t device)
{
    return random_mix(scope) + (uint64_t)device;
}

struct builder {
    /* Until the finish, a launch's dispatch is its host_link, and its ids point into the tables
     * here. */
    struct trace *trace;
    struct intern recorded_names;
    struct draft_table queues, works, contexts;

    struct host *host;
    struct idmap gpus;  /* draft_device_key to a text */
    struct idmap ranks; /* scope to rank */
    struct losses losses;
    struct strbuf if_empty;
    struct trace_options options;
    struct error *err;
};

#endif
