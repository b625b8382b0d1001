/* A stable sort of indices, for things too large or too many to move. Traces are mostly in order
 * already, and then it takes linear time. It is inline so that the comparison is.
 * The time that it saves is given in base/sort.c. */
#ifndef UPLIFTER_TRACE_ORDER_H
#define UPLIFTER_TRACE_ORDER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/mem.h"

typedef bool order_before(const void *things, uint32_t a, uint32_t b);

/* Merges the sorted runs that meet at `middle`. The second, never the longer, is put aside. */
static inline __attribute__((always_inline)) void order_merge(const uint32_t *start,
                                                              uint32_t *middle, uint32_t *end,
                                                              uint32_t *aside, order_before *before,
                                                              const void *things)
{
    if (!before(things, middle[0], middle[-1]))
        return;
    size_t left = (size_t)(end - middle);
    memcpy(aside, middle, left * sizeof *aside);
    while (left > 0) {
        bool from_first = middle > start && before(things, aside[left - 1], middle[-1]);
        *--end = from_first ? *--middle : aside[--left];
    }
}

static inline __attribute__((always_inline)) void
order_sort(uint32_t *indices, size_t count, order_before *before, const void *things)
{
    uint32_t *aside = mem_alloc(count / 2, sizeof *aside);
    /* Depth first, so that the things are compared while they are in the cache. */
    for (size_t end = 2; end <= count; end += 2)
        for (size_t run = 1; (end & run) == 0; run *= 2)
            order_merge(indices + end - 2 * run, indices + end - run, indices + end, aside, before,
                        things);
    /* That leaves a run for each bit of the count, the longest first. */
    for (size_t middle = count & (count - 1); middle > 0; middle &= middle - 1)
        order_merge(indices + (middle & (middle - 1)), indices + middle, indices + count, aside,
                    before, things);
    free(aside);
}

/* The indices from 0 to count - 1, sorted. The caller frees them. */
static inline __attribute__((always_inline)) uint32_t *order_of(size_t count, order_before *before,
                                                                const void *things)
{
    uint32_t *indices = mem_alloc(count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint32_t)i;
    order_sort(indices, count, before, things);
    return indices;
}

/* Puts the things in that order, in place, by following the permutation's cycles. `spare` has room
 * for one of them. The order is used up. */
static inline __attribute__((always_inline)) void
order_apply(uint32_t *order, size_t count, void *things, void *spare, size_t size)
{
    char *bytes = things;
    for (uint32_t first = 0; first < count; first++) {
        if (order[first] == first)
            continue;
        memcpy(spare, bytes + first * size, size);
        uint32_t to = first;
        for (uint32_t next; (next = order[to]) != first; to = next) {
            memcpy(bytes + to * size, bytes + next * size, size);
            order[to] = to;
        }
        memcpy(bytes + to * size, spare, size);
        order[to] = to;
    }
}

#endif
