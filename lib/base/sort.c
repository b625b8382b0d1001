/* A radix sort, a byte at a time, over only those bytes in which the values differ.
 *
 * With qsort in place of this and trace/order.h, and bisection for trace/host/gallop.h, the
 * pipeline takes 13% more processor time on the SGLang trace, and its report 22%. */
#include "base/sort.h"

#include <string.h>

#include "base/mem.h"

enum { FEW = 48 };

static void insertion_sort(int64_t *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        int64_t value = values[i];
        size_t j = i;
        for (; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

static inline size_t byte_of(int64_t value, int64_t least, unsigned shift)
{
    return ((uint64_t)value - (uint64_t)least) >> shift & 0xFF;
}

void sort_int64(int64_t *values, size_t count)
{
    if (count <= FEW) {
        insertion_sort(values, count);
        return;
    }
    int64_t least = values[0], most = values[0];
    for (size_t i = 1; i < count; i++) {
        least = MIN(least, values[i]);
        most = MAX(most, values[i]);
    }
    uint64_t span = (uint64_t)most - (uint64_t)least;
    int64_t *spare = NEW(int64_t, count), *from = values, *to = spare;
    for (unsigned shift = 0; shift < 64 && span >> shift; shift += 8) {
        size_t next[257] = {0};
        for (size_t i = 0; i < count; i++)
            next[byte_of(from[i], least, shift) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            next[byte] += next[byte - 1];
        for (size_t i = 0; i < count; i++)
            to[next[byte_of(from[i], least, shift)]++] = from[i];
        int64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != values)
        memcpy(values, from, count * sizeof *values);
    free(spare);
}
