#include "stats/median.h"

#include "base/mem.h"

/* Hoare's selection: puts the value of this rank in its place, with none greater before it. */
static double select_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return values[rank];
}

double median_of(double *values, size_t count)
{
    double upper = select_rank(values, (ptrdiff_t)count, (ptrdiff_t)count / 2);
    if (count % 2)
        return upper;
    double lower = values[0];
    for (size_t i = 1; i < count / 2; i++)
        lower = MAX(lower, values[i]);
    return (lower + upper) / 2;
}

double lower_median_of(double *values, size_t count)
{
    return select_rank(values, (ptrdiff_t)count, (ptrdiff_t)(count - 1) / 2);
}
