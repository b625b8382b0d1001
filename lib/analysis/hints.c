/* Hints for columns that were asked for but are empty: why, and how to record what is missing. */
#include "analysis/steps.h"

/* The least share of the kernel time for a hint. Even a full recording leaves some kernels without
 * an operator, shapes or a source line, so a lack proves little unless it is large. The lower limit
 * is for a cause that is sure, as where no operator at all has shapes. */
static const double MIN_MISSING_PCT = 50, MIN_SURE_PCT = 10;

struct missing { /* the kernel time that lacks each thing; collectives are left out */
    double all_ns, op_ns, shapes_ns, work_ns, source_ns, limit_ns;
    bool has_shapes, has_source; /* in any row with an operator */
    const struct stats_row *heaviest_without_work;
};

static void add_operator_row(struct missing *missing, const struct stats_row *row)
{
    double ns = (double)row->total_ns;
    missing->shapes_ns += row->shapes.len ? 0 : ns;
    missing->source_ns += row->source.len ? 0 : ns;
    missing->has_shapes |= row->shapes.len > 0;
    missing->has_source |= row->source.len > 0;
    if (!row->shapes.len || !isnan(row->bytes) || !isnan(row->flops))
        return;
    missing->work_ns += ns;
    if (!missing->heaviest_without_work || row->total_ns > missing->heaviest_without_work->total_ns)
        missing->heaviest_without_work = row;
}

static struct missing find_missing(const struct results *results)
{
    struct missing missing = {0};
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct stats_row *row = results->groups.items[i].subject.stats;
        double ns = (double)row->total_ns;
        if (results->groups.items[i].is_collective)
            continue;
        missing.all_ns += ns;
        missing.limit_ns += row->bytes > 0 && !row->limits_of.len ? ns : 0;
        if (row->op.len)
            add_operator_row(&missing, row);
        else
            missing.op_ns += ns;
    }
    return missing;
}

static void hint(struct analysis *analysis, const char *kind, double pct, double least_pct,
                 const char *lack, const char *way_out)
{
    if (pct >= least_pct)
        remarks_add(&analysis->hints, kind, SIDE_BASE, "%s of the kernel time has %s. %s.",
                    human_percent(pct, false).text, lack, way_out);
}

static void hint_at_rates(struct analysis *analysis, const struct missing *missing)
{
    hint(analysis, "no_shapes", 100 * missing->shapes_ns / missing->all_ns,
         missing->has_shapes ? MIN_MISSING_PCT : MIN_SURE_PCT, "no shapes, so no rate",
         "In PyTorch, record with record_shapes=True");
    if (missing->heaviest_without_work)
        hint(analysis, "no_work", 100 * missing->work_ns / missing->all_ns, MIN_SURE_PCT,
             prose_format("shapes but no rate, as in %s",
                          prose_name(missing->heaviest_without_work->op)),
             "The operator has no formula, or its work depends on more than the trace shows; see "
             "seqwork(1). Hardware counters can measure it");
    hint(analysis, "no_limits", 100 * missing->limit_ns / missing->all_ns, MIN_MISSING_PCT,
         "rates but no known limit", "Give the GPU's limits with --roofs");
}

void analysis_add_hints(struct analysis *analysis)
{
    unsigned extras = analysis->results.layout.extras;
    struct missing missing = find_missing(&analysis->results);
    if (extras & (STATS_WORK | STATS_WHERE))
        hint(analysis, "no_operators", 100 * missing.op_ns / missing.all_ns, MIN_MISSING_PCT,
             "no operator, so no rate and no source line of its own",
             "If it is a replayed graph, give --capture a trace of its capture; else record it "
             "with PyTorch's profiler and CPU activity");
    if (extras & STATS_WORK)
        hint_at_rates(analysis, &missing);
    if (extras & STATS_WHERE)
        hint(analysis, "no_source", 100 * missing.source_ns / missing.all_ns,
             missing.has_source ? MIN_MISSING_PCT : MIN_SURE_PCT, "no source line",
             "In PyTorch, record with with_stack=True");
}
