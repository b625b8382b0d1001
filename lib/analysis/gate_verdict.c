/* What the gate says: why it has no answer, or else its verdict in words. */
#include "analysis/steps.h"

static const double DEFAULT_LIMIT_PCT = 1;

enum { NAMED_REGRESSIONS = 3 };

static bool refuse(const struct analysis *analysis, const char *prose, const char *way_out,
                   struct error *err)
{
    return error_set(err, "%.*s: the gate cannot judge this. %s %s",
                     STR_ARG(analysis->results.name), prose_plain(prose).ptr, way_out);
}

static bool check_remarks(const struct analysis *analysis, const struct remarks *remarks,
                          struct error *err)
{
    bool needs_rows = analysis->gate.options.mode == GATE_SLOWER;
    for (size_t i = 0; i < remarks->count; i++) {
        const struct remark *remark = &remarks->items[i];
        if (remark->way_out && (needs_rows || !remark->spares_totals))
            return refuse(analysis, remark->text, remark->way_out, err);
    }
    return true;
}

static bool has_only_collectives(const struct results *results)
{
    for (size_t i = 0; i < results->groups.count; i++)
        if (!results->groups.items[i].is_collective)
            return false;
    return true;
}

static bool can_judge(const struct analysis *analysis, struct error *err)
{
    const struct gate_options *options = &analysis->gate.options;
    if (!analysis->compared)
        return refuse(analysis, "It is one run, not a comparison.",
                      "Pass it and a baseline through cycalign first", err);
    for (int side = 0; side < SIDES; side++)
        if (!(analysis->sides[side].kernel_ns > 0))
            return refuse(analysis,
                          prose_sentence("%s has no kernel time.", analysis->sides[side].called),
                          "Check its trace with trace2seq --info", err);
    if (options->mode == GATE_WALL &&
        !(analysis->sides[SIDE_BASE].wall_ns > 0 && analysis->sides[SIDE_NEW].wall_ns > 0))
        return refuse(analysis, "The table has no wall time.",
                      "Make it from launches that have start_us", err);
    if (!check_remarks(analysis, &analysis->overview.warnings, err))
        return false;
    if (options->mode == GATE_SLOWER && !options->count_collectives &&
        has_only_collectives(&analysis->results))
        return refuse(analysis, "All the kernels are collectives, which it does not count.",
                      "Give --count-collectives, or --fail-on wall", err);
    double paired_pct = results_paired_pct(&analysis->results, options->count_collectives);
    if (options->mode == GATE_SLOWER && paired_pct < ANALYSIS_MIN_PAIRED_PCT)
        return refuse(
            analysis,
            prose_format("Only %s of the kernel time is paired, and it needs %.0f%%.",
                         human_percent(floor(paired_pct), false).text, ANALYSIS_MIN_PAIRED_PCT),
            "Read the report without --fail-on, and renew the baseline if the work has changed",
            err);
    return check_remarks(analysis, &analysis->doubts, err);
}

static const char *share_of_step(const struct analysis *analysis, double ns)
{
    return prose_format("%s, or %s%% of %s", human_time(ns).text,
                        human_number(100 * ns / analysis->gate.step_ns, 2, false).text,
                        analysis->per_step ? "a step's kernel time" : "the kernel time");
}

static const char *total_failure(const struct gate *gate)
{
    return prose_format("%s is %.1f%% longer, where noise and the limit allow %.1f%%",
                        gate->options.mode == GATE_WALL ? "the wall time"
                                                        : "the sum of the kernels' typical times",
                        gate->total_pct, gate->least_seen_pct);
}

static const char *verdict(const struct analysis *analysis)
{
    const struct gate *gate = &analysis->gate;
    if (gate->by_total)
        return prose_format("The gate fails: %s.", total_failure(gate));
    if (gate->options.mode == GATE_WALL)
        return prose_format("The gate passes: the wall time changes by %+.1f%%, and it would have "
                            "failed from %+.1f%%.",
                            gate->total_pct, gate->least_seen_pct);
    const char *found = "no regression was found";
    if (gate->cost_ns > 0)
        found =
            prose_format("regressions cost at least %s", share_of_step(analysis, gate->cost_ns));
    return prose_format("The gate %s: %s; the limit is %g%%.", gate->failed ? "fails" : "passes",
                        found, gate->options.min_impact_pct);
}

static const char *note(const struct gate *gate)
{
    if (gate->options.mode == GATE_WALL)
        return gate->has_margin_between_steps
                   ? ""
                   : "The table does not show how much the wall time varies from step to step: "
                     "that takes three steps, and cyclestats --facts.";
    const char *seen = "", *collectives = "", *unsure = "";
    if (!gate->failed && !isnan(gate->least_seen_in_row_pct))
        seen = prose_format("It would have seen all kernels %s slower, or the heaviest %s slower.",
                            human_percent(gate->least_seen_pct, false).text,
                            human_percent(gate->least_seen_in_row_pct, false).text);
    if (gate->collectives_ns > 0)
        collectives = prose_format("Not counted: %s in slower collectives (--count-collectives).",
                                   human_time(gate->collectives_ns).text);
    if (gate->unsure_ns > 0)
        unsure = prose_format("Not counted: %s that may be noise, or a wrong pairing.",
                              human_time(gate->unsure_ns).text);
    return prose_join(seen, " ", prose_join(collectives, " ", unsure));
}

static const char *complaint(const struct gate *gate)
{
    const char *text = gate->by_total
                           ? total_failure(gate)
                           : prose_format("regressions cost %.2f%%, over the limit of %g%%",
                                          gate->cost_pct, gate->options.min_impact_pct);
    for (size_t i = 0; i < MIN(gate->regressions.count, NAMED_REGRESSIONS); i++) {
        const struct gate_regression *regression = &gate->regressions.items[i];
        text = prose_format("%s%s%s (%s)", text, i ? ", " : ": ",
                            prose_name(regression->group->subject.label),
                            human_time(regression->cost_ns).text);
    }
    if (gate->regressions.count > NAMED_REGRESSIONS)
        text = prose_format("%s and %zu more", text, gate->regressions.count - NAMED_REGRESSIONS);
    return text;
}

bool analysis_add_gate_verdict(struct analysis *analysis, const struct gate_options *options,
                               struct error *err)
{
    struct gate *gate = &analysis->gate;
    analysis->has_gate = true;
    gate->options = *options;
    if (isnan(options->min_impact_pct))
        gate->options.min_impact_pct = DEFAULT_LIMIT_PCT;
    if (!can_judge(analysis, err))
        return false;
    analysis_add_gate(analysis);
    if (gate->lacks_samples)
        return refuse(analysis,
                      prose_format("Kernels that ran too seldom for a test lose %s.",
                                   share_of_step(analysis, gate->untested_ns)),
                      "Record more steps", err);
    gate->verdict = verdict(analysis);
    gate->note = note(gate);
    gate->complaint = gate->failed ? complaint(gate) : "";
    return true;
}
