#include "trace/select/number_set.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/sort.h"

enum { MAX_RUNS_SHOWN = 12 };

void number_set_add(struct number_set *set, int64_t value)
{
    size_t count = set->values.count;
    if (value == NA)
        return;
    set->least = count ? MIN(set->least, value) : value;
    set->greatest = count ? MAX(set->greatest, value) : value;
    if (count < NUMBER_SET_MAX && idmap_number(&set->seen, (uint64_t)value) == count)
        ARRAY_PUSH(&set->values, value);
}

static void add_runs(struct strbuf *out, const int64_t *sorted, size_t count)
{
    size_t at = 0;
    for (int shown = 0; at < count && shown < MAX_RUNS_SHOWN; shown++) {
        size_t last = at;
        while (last + 1 < count && sorted[last + 1] == sorted[last] + 1)
            last++;
        strbuf_printf(out, "%s%" PRId64, at ? ", " : "", sorted[at]);
        if (last > at)
            strbuf_printf(out, "%s%" PRId64, last > at + 1 ? " to " : ", ", sorted[last]);
        at = last + 1;
    }
    if (at < count)
        strbuf_printf(out, " and %zu more up to %" PRId64, count - at, sorted[count - 1]);
}

void number_set_describe(struct strbuf *out, const struct number_set *set)
{
    size_t count = set->values.count;
    if (count == NUMBER_SET_MAX) {
        strbuf_printf(out, "between %" PRId64 " and %" PRId64, set->least, set->greatest);
    } else if (count > 0) {
        int64_t *sorted = memcpy(NEW(int64_t, count), set->values.items, count * sizeof *sorted);
        sort_int64(sorted, count);
        add_runs(out, sorted, count);
        free(sorted);
    }
}

void number_set_free(struct number_set *set)
{
    free(set->values.items);
    idmap_free(&set->seen);
}
