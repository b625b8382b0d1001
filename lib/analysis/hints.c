/* Hints for columns that were asked for but are empty: how to record what is missing. */
#include "analysis/steps.h"

/* Of the kernel time. Some operators lack shapes or a source line however they were recorded, so
 * it takes a half. Where none has them, the recording is to blame, and less will do. */
static const double MIN_MISSING_PCT = 50, MIN_UNRECORDED_PCT = 10;

struct missing { /* kernel time, collectives aside */
    double all_ns, op_ns, shapes_ns, source_ns, limit_ns;
    bool has_shapes, has_source; /* in any row with an operator */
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
        missing.has_shapes |= ns > 0 && row->op.len && row->shapes.len;
        missing.has_source |= ns > 0 && row->op.len && row->source.len;
    }
    return missing;
}

static void hint(struct analysis *analysis, const char *kind, double pct, bool is_unrecorded,
                 const char *lack, const char *way_out)
{
    if (pct >= (is_unrecorded ? MIN_UNRECORDED_PCT : MIN_MISSING_PCT))
        remarks_add(&analysis->hints, kind, SIDE_BASE, "%s of the kernel time has %s. %s.",
                    human_percent(pct, false).text, lack, way_out);
}

void analysis_add_hints(struct analysis *analysis)
{
    unsigned extras = analysis->results.layout.extras;
    struct missing missing = find_missing(&analysis->results);
    if (extras & (STATS_WORK | STATS_WHERE))
        hint(analysis, "no_operators", 100 * missing.op_ns / missing.all_ns, false,
             "no operator, so no rate and no source line of its own",
             "If it is a replayed graph, give --capture a trace of its capture; else record it "
             "with PyTorch's profiler and CPU activity");
    if (extras & STATS_WORK) {
        hint(analysis, "no_shapes", 100 * missing.shapes_ns / missing.all_ns, !missing.has_shapes,
             "no shapes, so no rate", "In PyTorch, record with record_shapes=True");
        hint(analysis, "no_limits", 100 * missing.limit_ns / missing.all_ns, false,
             "rates but no known limit", "Give the GPU's limits with --roofs");
    }
    if (extras & STATS_WHERE)
        hint(analysis, "no_source", 100 * missing.source_ns / missing.all_ns, !missing.has_source,
             "no source line", "In PyTorch, record with with_stack=True");
}
