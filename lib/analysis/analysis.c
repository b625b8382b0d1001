#include "analysis/analysis.h"

#include "analysis/caveats.h"
#include "analysis/prose.h"
#include "analysis/steps.h"
#include "base/human.h"
#include "stats/summary.h"

void gate_check_options(const struct gate_options *options)
{
    if (options->mode == GATE_OFF &&
        (!isnan(options->min_impact_pct) || options->count_collectives))
        cli_usage_error("--min-impact and --count-collectives need --fail-on slower");
}

void analysis_check_options(const struct analysis_options *options)
{
    if (options->launches.count > SIDES)
        cli_usage_error("--launches takes one file for each run, so two at most");
    gate_check_options(&options->gate);
}

static void read_labelled(struct analysis *analysis, struct table *table, struct error *err)
{
    struct summary *summary = summary_start(table, &(struct summary_options){.facts = true}, err);
    if (!summary)
        return;
    struct history *history = &analysis->histories[SIDE_BASE];
    history_start(history, table);
    while (table_next(table)) {
        summary_add(summary);
        history_add(history, table);
    }
    history_finish(history);
    analysis->sides[SIDE_BASE].history = history;
    struct stats_table stats = {0};
    if (summary_finish(summary, &stats))
        results_from_stats(&analysis->results, &stats);
    stats_table_free(&stats);
}

/* The launches may be more than the table's, as after cyclestats --skip, but never less. */
static void warn_of_other_launches(const struct analysis *analysis, int side, const char *path,
                                   struct error *err)
{
    const double rounding = 1e-4;
    const struct results *results = &analysis->results;
    double table_ns = results->sums[side].total_ns / results->scales[side];
    if (analysis->histories[side].total_ns < table_ns * (1 - rounding))
        error_note(err,
                   "%s: warning: these launches take less time than the table's %s run; give "
                   "--launches the rows that it was made from, the base run's first",
                   path, result_side_word(side));
}

static bool read_launches(struct analysis *analysis, const struct cli_list *paths,
                          struct error *err)
{
    static const char *const ways_out[] = {
        "this table has no use for --launches; leave it out",
        "this table is of one run; give --launches once",
        "this table is a comparison; give --launches twice, the base run's first",
    };
    int wanted = analysis->sides[SIDE_BASE].history ? 0 : analysis->results.side_count;
    if (paths->count > 0 && paths->count != (size_t)wanted)
        return error_set(err, "%s", ways_out[wanted]);
    for (int side = 0; side < (int)paths->count; side++) {
        analysis->sides[side].history = &analysis->histories[side];
        for (size_t i = 0; i < analysis->results.rows.count; i++)
            if (analysis->results.rows.items[i].has[side])
                history_learn_kernel(&analysis->histories[side],
                                     &analysis->results.rows.items[i].sides[side]);
        if (!history_read(&analysis->histories[side], paths->items[side], err))
            return false;
        warn_of_other_launches(analysis, side, paths->items[side], err);
    }
    return true;
}

/* A saved table holds the launches outside steps, which uplifter leaves out of a trace. */
static void explain_left_out(struct analysis *analysis)
{
    struct remark *unequal = NULL;
    size_t left_out = 0;
    for (size_t i = 0; i < analysis->warnings.count; i++) {
        struct remark *warning = &analysis->warnings.items[i];
        unequal = strcmp(warning->kind, "unequal_work") == 0 ? warning : unequal;
        left_out += strcmp(warning->kind, caveat_word(CAVEAT_LEFT_OUT)) == 0;
    }
    if (unequal && left_out == 1)
        unequal->text = prose_format(&analysis->texts,
                                     "%s Or one side is a table that kept the launches which the "
                                     "other left out: then give --all-launches.",
                                     unequal->text);
}

static bool conclude(struct analysis *analysis, const struct analysis_options *options,
                     struct error *err)
{
    const char *names[SIDES] = {options->names[SIDE_BASE], options->names[SIDE_NEW]};
    analysis->compared = analysis->results.side_count == SIDES;
    if (!analysis->compared && !names[SIDE_BASE])
        names[SIDE_BASE] = names[SIDE_NEW];
    analysis_add_totals(analysis, names);
    analysis_add_rankings(analysis);
    analysis_add_wall_notes(analysis);
    analysis_add_warnings(analysis);
    if (!caveats_add(&analysis->warnings, &analysis->texts, analysis, &options->notes, err))
        return false;
    explain_left_out(analysis);
    analysis_add_headline(analysis);
    analysis_add_doubts(analysis);
    if (!analysis->compared) {
        analysis_add_advice(analysis);
        analysis_add_hints(analysis);
    }
    return options->gate.mode == GATE_OFF || analysis_add_gate(analysis, &options->gate, err);
}

bool analysis_make(struct analysis *analysis, struct table *table,
                   const struct analysis_options *options, struct error *err)
{
    if (table_kind(table) == TABLE_LABELLED)
        read_labelled(analysis, table, err);
    else
        results_load(&analysis->results, table);
    if (table_close(table))
        return read_launches(analysis, &options->launches, err) && conclude(analysis, options, err);
    if (options->gate.mode != GATE_OFF)
        err->status = STATUS_ERROR; /* a table without rows is no regression, and no pass */
    return false;
}

void analysis_tell_gate(const struct analysis *analysis, struct error *err)
{
    enum { NAMED = 3 };
    const struct gate *gate = &analysis->gate;
    if (!gate->failed)
        return;
    struct strbuf text = {0};
    if (gate->total_failure) {
        strbuf_printf(&text, "the gate fails: %s", gate->total_failure);
    } else {
        strbuf_printf(&text, "the gate fails: regressions cost %.2f%%, over the limit of %g%%",
                      100 * gate->cost_ns / gate->step_ns, gate->options.min_impact_pct);
    }
    for (size_t i = 0; i < MIN(gate->regressions.count, NAMED); i++) {
        const struct gate_regression *regression = &gate->regressions.items[i];
        strbuf_printf(&text, "%s%.*s (%s)", i ? ", " : ": ",
                      STR_BRIEF(result_subject(regression->group->sums).label),
                      human_time(regression->cost_ns).text);
    }
    if (gate->regressions.count > NAMED)
        strbuf_printf(&text, " and %zu more", gate->regressions.count - NAMED);
    error_negative(err, "%s", text.ptr);
    strbuf_free(&text);
}
