/* What a run's host was doing while its GPU waited for a launch. */
#include "analysis/steps.h"
#include "base/sort.h"
#include "trace/host/calls.h"

static void add_row(struct side_totals *run, struct intern *ids, const struct stats_row *row)
{
    if (row->host_gap_ns <= 0)
        return;
    uint32_t id = intern_add(ids, row->host);
    if (id >= run->activities.count)
        ARRAY_PUSH(&run->activities,
                   (struct host_activity){row->host, call_synchronises(row->host), .worst = row});
    struct host_activity *activity = &run->activities.items[id];
    activity->late_ns += (double)row->host_gap_ns;
    if (row->host_gap_ns > activity->worst->host_gap_ns)
        activity->worst = row;
}

static int compare_activities(const void *left, const void *right)
{
    const struct host_activity *a = left, *b = right;
    return a->late_ns != b->late_ns ? ORDER(b->late_ns, a->late_ns) : str_compare(a->name, b->name);
}

void analysis_add_host_activities(struct analysis *analysis, int side)
{
    const struct results *results = &analysis->results;
    struct side_totals *run = &analysis->sides[side];
    struct intern ids = {0};
    for (size_t i = 0; i < results->rows.count; i++)
        add_row(run, &ids, &results->rows.items[i].sides[side]);
    for (size_t i = 0; i < results->copies[side].count; i++)
        add_row(run, &ids, &results->copies[side].items[i]);
    intern_free(&ids);
    for (size_t i = 0; i < run->activities.count; i++) {
        struct host_activity *activity = &run->activities.items[i];
        activity->is_one_gap =
            activity->worst->count <= MAX(run->facts->steps, run->facts->devices) &&
            (double)activity->worst->host_gap_ns > activity->late_ns / 2;
        activity->late_ns *= run->wall_ns / run->recorded.wall_ns;
    }
    ARRAY_SORT(&run->activities, compare_activities);
}
