/* The columns of STATS_WAITS: why the device stood idle before a row's launches. */
#include "stats/summary/internal.h"

/* A gap may reach back before the device's first kernel, where the wall time has not begun. */
static int64_t gap_of(const struct summary *summary, size_t sample, struct summary_wait wait)
{
    int64_t gap_ns = MAX(wait.gap_ns, 0);
    return summary->lacks_starts ? gap_ns : MIN(gap_ns, summary->timings[sample].idle_ns);
}

struct host_times {   /* what the host did in the gaps */
    struct idmap ids; /* by group and text */
    ARRAY(int64_t) spent_ns;
    int64_t *longest_ns; /* by group */
};

/* Returns whether this is now what the host did longest before the group's launches. */
static bool add_host_time(struct host_times *times, uint32_t group, uint32_t text, int64_t gap_ns)
{
    uint32_t id = idmap_number(&times->ids, idmap_pair(group, text));
    if (id == times->spent_ns.count)
        ARRAY_PUSH(&times->spent_ns, 0);
    times->spent_ns.items[id] += gap_ns;
    if (times->spent_ns.items[id] <= times->longest_ns[group])
        return false;
    times->longest_ns[group] = times->spent_ns.items[id];
    return true;
}

void summary_add_waits(struct summary *summary, struct stats_row *rows, struct intern *texts)
{
    uint32_t group_count = intern_count(&summary->groups);
    struct host_times times = {.longest_ns = NEW(int64_t, group_count)};
    for (uint32_t group = 0; group < group_count; group++)
        rows[group].gap_ns = rows[group].host_gap_ns = rows[group].queued_gap_ns = 0;
    for (size_t i = 0; i < summary->samples.count; i++) {
        const struct summary_sample *sample = &summary->samples.items[i];
        if (sample->skipped)
            continue;
        struct stats_row *row = &rows[sample->group];
        struct summary_wait wait = summary->waits.items[sample->row];
        int64_t gap_ns = MIN(gap_of(summary, i, wait), INT64_MAX / 2 - row->gap_ns);
        row->gap_ns += gap_ns;
        row->host_gap_ns += wait.cause == CAUSE_HOST ? gap_ns : 0;
        row->queued_gap_ns += wait.cause == CAUSE_QUEUED ? gap_ns : 0;
        if (wait.cause == CAUSE_HOST && add_host_time(&times, sample->group, wait.host, gap_ns))
            row->host = intern_keep(texts, intern_text(summary->texts, wait.host));
    }
    idmap_free(&times.ids);
    free(times.spent_ns.items);
    free(times.longest_ns);
}
