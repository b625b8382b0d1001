/* Sorting integers in linear time. */
#ifndef UPLIFTER_BASE_SORT_H
#define UPLIFTER_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Ascending. Takes as much memory again while it runs. */
void sort_int64(int64_t *values, size_t count);

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts an ARRAY, which may be empty: qsort must not be given NULL. */
#define ARRAY_SORT(array, compare) \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) \
                    : (void)0)

#endif
