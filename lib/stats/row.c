#include "stats/row.h"

#include <math.h>
#include <stddef.h>

#include "base/mem.h"
#include "base/number.h"
#include "table/kind.h"

#define AT(member) offsetof(struct stats_row, member)

const struct stats_field stats_fields[] = {
    {"cycle", AT(cycle), STATS_INTEGER, MERGE_APART, 0},
    {"index", AT(index), STATS_INTEGER, MERGE_APART, 0},
    {"count", AT(count), STATS_INTEGER, MERGE_APART, 0},
    {"avg_duration_us", AT(avg_ns), STATS_TIME, MERGE_APART, 0},
    {"min_duration_us", AT(min_ns), STATS_TIME, MERGE_APART, 0},
    {"max_duration_us", AT(max_ns), STATS_TIME, MERGE_APART, 0},
    {"stddev_us", AT(stddev_ns), STATS_TIME, MERGE_APART, 0},
    {"median_us", AT(median_ns), STATS_TIME, MERGE_APART, 0},
    {"p95_us", AT(p95_ns), STATS_TIME, MERGE_APART, 0},
    {"trimmed_us", AT(trimmed_ns), STATS_TIME, MERGE_APART, 0},
    {"trimmed_se_us", AT(trimmed_se_ns), STATS_TIME, MERGE_APART, 0},
    {"total_us", AT(total_ns), STATS_TIME, MERGE_APART, 0},
    {"exposed_us", AT(exposed_ns), STATS_TIME, MERGE_SUM, 0},
    {"idle_us", AT(idle_ns), STATS_TIME, MERGE_SUM, 0},
    {"pct_of_cycle", AT(pct_of_cycle), STATS_PERCENT, MERGE_APART, 0},
    {"pct_of_trace", AT(pct_of_trace), STATS_PERCENT, MERGE_APART, 0},
    {"max_dispatch", AT(max_dispatch), STATS_INTEGER, MERGE_APART, 0},
    {"parent", AT(parent), STATS_INTEGER, MERGE_APART, 0},
    {"reps", AT(reps), STATS_INTEGER, MERGE_SUM, 0},
    {"steps", AT(steps), STATS_INTEGER, MERGE_APART, 0},
    {"runs", AT(runs), STATS_INTEGER, MERGE_APART, 0},
    {"rank", AT(rank), STATS_TEXT, MERGE_APART, 0},
    {"gpu", AT(gpu), STATS_TEXT, MERGE_COMMONEST, 0},
    {"range", AT(range), STATS_TEXT, MERGE_COMMONEST, 0},
    {"op", AT(op), STATS_TEXT, MERGE_COMMONEST, 0},
    {"shapes", AT(shapes), STATS_TEXT, MERGE_COMMONEST, 0},
    {"kind", AT(kind), STATS_TEXT, MERGE_COMMONEST, STATS_FACTS},
    {"own_total_us", AT(own_total_ns), STATS_TIME, MERGE_SUM, STATS_FACTS},
    {"own_trimmed_us", AT(own_trimmed_ns), STATS_TIME, MERGE_APART, STATS_FACTS},
    {"own_se_us", AT(own_se_ns), STATS_TIME, MERGE_APART, STATS_FACTS},
    {"devices", AT(devices), STATS_INTEGER, MERGE_APART, STATS_FACTS},
    {"tick_us", AT(tick_ns), STATS_TIME, MERGE_MAX, STATS_FACTS},
    {"passes", AT(passes), STATS_INTEGER, MERGE_MAX, STATS_FACTS},
    {"step_se_pct", AT(step_se_pct), STATS_PERCENT, MERGE_APART, STATS_FACTS},
    {"total_se_pct", AT(total_se_pct), STATS_PERCENT, MERGE_APART, STATS_FACTS},
    {"wall_se_pct", AT(wall_se_pct), STATS_PERCENT, MERGE_APART, STATS_FACTS},
    {"gap_us", AT(gap_ns), STATS_TIME, MERGE_SUM, STATS_WAITS},
    {"host_gap_us", AT(host_gap_ns), STATS_TIME, MERGE_SUM, STATS_WAITS},
    {"queued_gap_us", AT(queued_gap_ns), STATS_TIME, MERGE_SUM, STATS_WAITS},
    {"host", AT(host), STATS_TEXT, MERGE_COMMONEST, STATS_WAITS},
    {"module", AT(module), STATS_TEXT, MERGE_COMMONEST, STATS_WHERE},
    {"source", AT(source), STATS_TEXT, MERGE_COMMONEST, STATS_WHERE},
    {"dtypes", AT(dtypes), STATS_TEXT, MERGE_COMMONEST, STATS_WORK},
    {"precision", AT(precision), STATS_TEXT, MERGE_COMMONEST, STATS_WORK},
    {"collective", AT(collective), STATS_TEXT, MERGE_COMMONEST, STATS_WORK},
    {"group_size", AT(group_size), STATS_INTEGER, MERGE_MAX, STATS_WORK},
    {"calls", AT(calls), STATS_INTEGER, MERGE_SUM, STATS_WORK},
    {"call_total_us", AT(call_total_ns), STATS_TIME, MERGE_SUM, STATS_WORK},
    {"flops", AT(flops), STATS_AMOUNT, MERGE_MEAN, STATS_WORK},
    {"bytes", AT(bytes), STATS_AMOUNT, MERGE_MEAN, STATS_WORK},
    {"tflops", AT(tflops), STATS_RATE, MERGE_RATE, STATS_WORK},
    {"gb_s", AT(gb_s), STATS_RATE, MERGE_RATE, STATS_WORK},
    {"bus_gb_s", AT(bus_gb_s), STATS_RATE, MERGE_RATE, STATS_WORK},
    {"limits_of", AT(limits_of), STATS_TEXT, MERGE_COMMONEST, STATS_WORK},
    {"peak_tflops", AT(peak_tflops), STATS_RATE, MERGE_MEAN, STATS_WORK},
    {"peak_gb_s", AT(peak_gb_s), STATS_RATE, MERGE_MEAN, STATS_WORK},
    {"bound", AT(bound), STATS_TEXT, MERGE_COMMONEST, STATS_WORK},
    {"pct_of_limit", AT(pct_of_limit), STATS_PERCENT, MERGE_RATE, STATS_WORK},
    {"limit_note", AT(limit_note), STATS_TEXT, MERGE_COMMONEST, STATS_WORK},
    {"headroom_us", AT(headroom_ns), STATS_TIME, MERGE_SUM, STATS_WORK},
    {"layer", AT(layer), STATS_TEXT, MERGE_COMMONEST, STATS_ROLES},
    {"role", AT(role), STATS_TEXT, MERGE_COMMONEST, STATS_ROLES},
    {"family", AT(family), STATS_TEXT, MERGE_APART, 0},
    {"short_name", AT(short_name), STATS_TEXT, MERGE_APART, 0},
    {"kernel_name", AT(kernel_name), STATS_TEXT, MERGE_APART, 0},
};

const int stats_field_count = COUNT_OF(stats_fields);
_Static_assert(COUNT_OF(stats_fields) <= STATS_MAX_FIELDS, "raise STATS_MAX_FIELDS");

int stats_field_named(struct str name)
{
    for (int i = 0; i < stats_field_count; i++)
        if (str_is(name, stats_fields[i].name))
            return i;
    return -1;
}

struct stats_row stats_row_empty(void)
{
    struct stats_row row = {0};
    for (int i = 0; i < stats_field_count; i++) {
        if (stats_is_double(stats_fields[i].type))
            *(double *)stats_member(&row, i) = NAN;
        else if (stats_fields[i].type != STATS_TEXT)
            *(int64_t *)stats_member(&row, i) = NA;
    }
    return row;
}

double stats_typical_ns(const struct stats_row *row)
{
    return fmax((double)(row->trimmed_ns != NA ? row->trimmed_ns : row->avg_ns), 1);
}

bool stats_is_copy(const struct stats_row *row)
{
    return kind_cell_is_copy(row->kind);
}

int stats_size_class(double bytes)
{
    return bytes >= 1 ? ilogb(bytes) + 1 : 0;
}

uint32_t stats_collective_key(const struct stats_row *row)
{
    enum { FNV_PRIME = 16777619 };
    if (row->collective.len == 0)
        return 0;
    uint32_t key = (uint32_t)row->group_size << 8 | (uint8_t)stats_size_class(row->bytes);
    for (size_t i = 0; i < row->collective.len; i++)
        key = (key * FNV_PRIME) ^ (uint8_t)row->collective.ptr[i];
    return key;
}
