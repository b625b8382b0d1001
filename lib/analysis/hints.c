/* Hints for columns that were asked for but are mostly empty: how to record what is missing. */
#include "analysis/prose.h"
#include "analysis/steps.h"
#include "base/human.h"

static const double MIN_MISSING_PCT = 50; /* of the kernel time */

struct missing { /* percentages of the kernel time, collectives aside */
    double op, shapes, source, limit;
};

static struct missing find_missing(const struct results *results)
{
    struct missing missing = {0};
    double all_ns = 0;
    for (size_t i = 0; i < results->groups.count; i++)
        if (!result_is_collective(&results->groups.items[i]))
            all_ns += results->groups.items[i].sums[SIDE_BASE].total_ns;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct stats_row *row = &results->groups.items[i].rows->sides[SIDE_BASE];
        double pct = 100 * (double)row->total_ns / all_ns;
        if (result_is_collective(&results->groups.items[i]))
            continue;
        missing.op += row->op.len ? 0 : pct;
        missing.shapes += row->op.len && !row->shapes.len ? pct : 0;
        missing.source += row->op.len && !row->source.len ? pct : 0;
        missing.limit += row->bytes > 0 && !row->limits_of.len ? pct : 0;
    }
    return missing;
}

static void hint(struct analysis *analysis, const char *kind, double pct, const char *lack,
                 const char *way_out)
{
    if (pct >= MIN_MISSING_PCT)
        remarks_add(&analysis->hints, kind, SIDE_BASE,
                    prose_format(&analysis->texts, "%s of the kernel time has %s. %s.",
                                 human_percent(pct, false).text, lack, way_out));
}

void analysis_add_hints(struct analysis *analysis)
{
    unsigned extras = analysis->results.layout.extras;
    struct missing missing = find_missing(&analysis->results);
    if (extras & (STATS_WORK | STATS_WHERE))
        hint(analysis, "no_operators", missing.op,
             "no operator, so no rate and no source line of its own",
             "If it is a replayed graph, give --capture a trace of its capture; else record it "
             "with PyTorch's profiler and CPU activity");
    if (extras & STATS_WORK) {
        hint(analysis, "no_shapes", missing.shapes, "no shapes, so no rate",
             "Record with record_shapes=True");
        hint(analysis, "no_limits", missing.limit, "rates but no known limit",
             "Give the GPU's limits with --roofs");
    }
    if (extras & STATS_WHERE)
        hint(analysis, "no_source", missing.source, "no source line",
             "Record with with_stack=True");
}
