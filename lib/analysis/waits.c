#include "analysis/waits.h"

#include "base/sort.h"
#include "trace/host/calls.h"

static void add_row(struct host_activities *all, struct intern *ids, const struct stats_row *row)
{
    if (row->host_gap_ns <= 0)
        return;
    uint32_t id = intern_add(ids, row->host);
    if (id >= all->count)
        ARRAY_PUSH(all,
                   (struct host_activity){row->host, call_synchronises(row->host), .worst = row});
    struct host_activity *activity = &all->items[id];
    activity->late_ns += (double)row->host_gap_ns;
    if (row->host_gap_ns > activity->worst->host_gap_ns)
        activity->worst = row;
}

static int compare_activities(const void *left, const void *right)
{
    const struct host_activity *a = left, *b = right;
    return a->late_ns != b->late_ns ? ORDER(b->late_ns, a->late_ns) : str_compare(a->name, b->name);
}

struct host_activities host_activities_of(const struct analysis *analysis, int side)
{
    const struct results *results = &analysis->results;
    struct host_activities all = {0};
    struct intern ids = {0};
    for (size_t i = 0; i < results->rows.count; i++)
        add_row(&all, &ids, &results->rows.items[i].sides[side]);
    for (size_t i = 0; i < results->copies[side].count; i++)
        add_row(&all, &ids, &results->copies[side].items[i]);
    intern_free(&ids);
    const struct side_totals *totals = &analysis->sides[side];
    for (size_t i = 0; i < all.count; i++) {
        struct host_activity *activity = &all.items[i];
        activity->is_one_gap = activity->worst->count <= MAX(totals->steps, totals->devices) &&
                               (double)activity->worst->host_gap_ns > activity->late_ns / 2;
        activity->late_ns *= totals->wall_ns / totals->recorded.wall_ns;
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_activities);
    return all;
}
