/* A galloping search. Events come nearly in order, so each lies near the one before it.
 * The time that it saves is given in base/sort.c. */
#ifndef UPLIFTER_TRACE_HOST_GALLOP_H
#define UPLIFTER_TRACE_HOST_GALLOP_H

#include <stdbool.h>

#include "base/mem.h"

/* The first index for which `reached` holds, as it must from there on; else count. It is inline
 * so that `reached` is. */
static inline __attribute__((always_inline)) size_t
gallop(size_t guess, size_t count, bool (*reached)(const void *, size_t), const void *target)
{
    size_t low = guess, high = guess;
    for (size_t stride = 1; high < count && !reached(target, high); stride *= 2) {
        low = high + 1;
        high = MIN(high + stride, count);
    }
    for (size_t stride = 1; low > 0 && reached(target, low - 1); stride *= 2) {
        high = low - 1;
        low -= MIN(stride, low);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (reached(target, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

#endif
