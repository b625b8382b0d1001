/* A trace's launches in order of link, which until the join is what their `dispatch` holds. */
#ifndef UPLIFTER_TRACE_HOST_LINKS_H
#define UPLIFTER_TRACE_HOST_LINKS_H

#include "base/random.h"
#include "trace/host/gallop.h"
#include "trace/order.h"
#include "trace/trace.h"

/* A correlation that is unique over all scopes, and within one keeps its order; or NA. */
static inline int64_t link_of(uint64_t scope, int64_t correlation)
{
    return correlation == NA ? NA : (int64_t)(random_mix(scope) + (uint64_t)correlation);
}

struct links { /* its owner frees `order` */
    struct launch *launches;
    uint32_t *order;
    size_t count;
    int64_t wanted; /* of the last search */
    size_t found;
};

static inline struct launch *links_at(const struct links *links, size_t position)
{
    return &links->launches[links->order[position]];
}

static inline bool link_before(const void *things, uint32_t a, uint32_t b)
{
    const struct launch *launches = things;
    return launches[a].dispatch < launches[b].dispatch;
}

static inline struct links links_sort(struct trace *trace)
{
    size_t count = trace->launches.count;
    return (struct links){.launches = trace->launches.items,
                          .order = order_of(count, link_before, trace->launches.items),
                          .count = count};
}

static inline bool link_reached(const void *context, size_t position)
{
    const struct links *links = context;
    return links_at(links, position)->dispatch >= links->wanted;
}

/* The position of the first launch with this link, or the count if there is none. */
static inline size_t links_find(struct links *links, int64_t link)
{
    links->wanted = link;
    size_t at = links->found = gallop(links->found, links->count, link_reached, links);
    return at < links->count && links_at(links, at)->dispatch == link ? at : links->count;
}

#endif
