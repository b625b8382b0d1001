/* Hints for columns that were asked for but are mostly empty: how to record what is missing. */
#include "analysis/steps.h"

static const double MIN_MISSING_PCT = 50; /* of the kernel time */

struct missing { /* kernel time, collectives aside */
    double all_ns, op_ns, shapes_ns, source_ns, limit_ns;
};

static struct missing find_missing(const struct results *results)
{
    struct missing missing = {0};
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        const struct stats_row *row = group->subject.stats;
        double ns = group->is_collective ? 0 : (double)row->total_ns;
        missing.all_ns += ns;
        missing.op_ns += row->op.len ? 0 : ns;
        missing.shapes_ns += row->op.len && !row->shapes.len ? ns : 0;
        missing.source_ns += row->op.len && !row->source.len ? ns : 0;
        missing.limit_ns += row->bytes > 0 && !row->limits_of.len ? ns : 0;
    }
    return missing;
}

static void hint(struct analysis *analysis, const char *kind, double pct, const char *lack,
                 const char *way_out)
{
    if (pct >= MIN_MISSING_PCT)
        remarks_add(&analysis->hints, kind, SIDE_BASE, "%s of the kernel time has %s. %s.",
                    human_percent(pct, false).text, lack, way_out);
}

void analysis_add_hints(struct analysis *analysis)
{
    unsigned extras = analysis->results.layout.extras;
    struct missing missing = find_missing(&analysis->results);
    if (extras & (STATS_WORK | STATS_WHERE))
        hint(analysis, "no_operators", 100 * missing.op_ns / missing.all_ns,
             "no operator, so no rate and no source line of its own",
             "If it is a replayed graph, give --capture a trace of its capture; else record it "
             "with PyTorch's profiler and CPU activity");
    if (extras & STATS_WORK) {
        hint(analysis, "no_shapes", 100 * missing.shapes_ns / missing.all_ns,
             "no shapes, so no rate", "Record with record_shapes=True");
        hint(analysis, "no_limits", 100 * missing.limit_ns / missing.all_ns,
             "rates but no known limit", "Give the GPU's limits with --roofs");
    }
    if (extras & STATS_WHERE)
        hint(analysis, "no_source", 100 * missing.source_ns / missing.all_ns, "no source line",
             "Record with with_stack=True");
}
