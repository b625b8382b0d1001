/* The columns of STATS_WAITS: why the device stood idle before a row's launches. */
#include "stats/summary/internal.h"

/* A gap may reach back before the device's first kernel, where the wall time has not begun. */
static int64_t gap_of(const struct summary *summary, uint32_t sample)
{
    int64_t gap_ns = summary->waits.items[summary->samples.items[sample].row].gap_ns;
    return summary->lacks_starts ? MAX(gap_ns, 0)
                                 : MIN(MAX(gap_ns, 0), summary->timings[sample].idle_ns);
}

void summary_add_waits(struct summary *summary, const struct summary_grouping *grouping,
                       struct stats_row *rows, struct intern *texts)
{
    int64_t *host_ns = NEW(int64_t, intern_count(&summary->texts)); /* by what the host did */
    for (size_t group = 0; group < grouping->group_count; group++) {
        const uint32_t *first = grouping->members + grouping->first[group];
        const uint32_t *end = grouping->members + grouping->first[group + 1];
        struct stats_row *row = &rows[group];
        uint32_t longest = TEXT_NA;
        row->gap_ns = row->host_gap_ns = row->queued_gap_ns = 0;
        for (const uint32_t *at = first; at < end; at++) {
            struct summary_wait wait = summary->waits.items[summary->samples.items[*at].row];
            int64_t gap_ns = MIN(gap_of(summary, *at), INT64_MAX / 2 - row->gap_ns);
            row->gap_ns += gap_ns;
            row->host_gap_ns += wait.cause == CAUSE_HOST ? gap_ns : 0;
            row->queued_gap_ns += wait.cause == CAUSE_QUEUED ? gap_ns : 0;
            if (wait.cause == CAUSE_HOST && (host_ns[wait.host] += gap_ns) > host_ns[longest])
                longest = wait.host;
        }
        row->host = intern_keep(texts, intern_text(&summary->texts, longest));
        for (const uint32_t *at = first; at < end; at++)
            host_ns[summary->waits.items[summary->samples.items[*at].row].host] = 0;
    }
    free(host_ns);
}
