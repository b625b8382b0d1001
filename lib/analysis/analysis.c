#include "analysis/analysis.h"

#include "analysis/steps.h"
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

/* The table's families and short names may be the user's own, so the launches take those. */
static void finish_history(struct analysis *analysis, int side)
{
    struct history *history = &analysis->sides[side].history;
    for (size_t i = 0; i < analysis->results.rows.count; i++)
        history_name_place(history, &analysis->results.rows.items[i].sides[side]);
    history_finish(history);
}

void analysis_load(struct analysis *analysis, struct table *table, struct error *err)
{
    if (table_kind(table) != TABLE_LABELLED) {
        results_load(&analysis->results, table);
        return;
    }
    struct summary *summary = summary_start(table, &(struct summary_options){.facts = true}, err);
    if (!summary)
        return;
    struct history *history = &analysis->sides[SIDE_BASE].history;
    history_start(history, table);
    while (table_next(table)) {
        summary_add(summary);
        history_add(history, table);
    }
    struct stats_table stats = {0};
    if (summary_finish(summary, &stats))
        results_from_stats(&analysis->results, &stats);
    stats_table_free(&stats);
    finish_history(analysis, SIDE_BASE);
}

/* The launches may be more than the table's, as after cyclestats --skip, but never less. */
static void warn_of_other_launches(const struct analysis *analysis, int side, const char *path,
                                   struct error *err)
{
    const double rounding = 1e-4;
    const struct results *results = &analysis->results;
    double table_ns = results->sums[side].total_ns / results->scales[side];
    if (analysis->sides[side].history.total_ns < table_ns * (1 - rounding))
        error_note(err,
                   "%s: warning: these launches take less time than the table's %s run; give "
                   "--launches the rows that it was made from, the base run's first",
                   path, result_side_word(side));
}

bool analysis_read_launches(struct analysis *analysis, const struct cli_list *paths,
                            struct error *err)
{
    static const char *const ways_out[] = {
        "this table has no use for --launches; leave it out",
        "this table is of one run; give --launches once",
        "this table is a comparison; give --launches twice, the base run's first",
    };
    int wanted =
        analysis->sides[SIDE_BASE].history.launches.count ? 0 : analysis->results.side_count;
    if (paths->count > 0 && paths->count != (size_t)wanted)
        return error_set(err, "%s", ways_out[wanted]);
    for (int side = 0; side < (int)paths->count; side++) {
        if (!history_read(&analysis->sides[side].history, paths->items[side], err))
            return false;
        finish_history(analysis, side);
        warn_of_other_launches(analysis, side, paths->items[side], err);
    }
    return true;
}

bool analysis_conclude(struct analysis *analysis, const struct analysis_options *options,
                       const struct caveats *caveats, struct error *err)
{
    const char *names[SIDES] = {options->names[SIDE_BASE], options->names[SIDE_NEW]};
    analysis->compared = analysis->results.side_count == SIDES;
    if (!analysis->compared && !names[SIDE_BASE])
        names[SIDE_BASE] = names[SIDE_NEW];
    analysis_add_totals(analysis, names);
    analysis_add_rankings(analysis);
    for (int side = 0; side < analysis->results.side_count; side++)
        analysis_add_host_activities(analysis, side);
    analysis_add_wall_notes(analysis);
    analysis_add_warnings(analysis, caveats);
    analysis_add_headline(analysis);
    analysis_add_doubts(analysis);
    if (!analysis->compared) {
        analysis_add_advice(analysis);
        analysis_add_hints(analysis);
    }
    return options->gate.mode == GATE_OFF ||
           analysis_add_gate_verdict(analysis, &options->gate, err);
}

void analysis_free(struct analysis *analysis)
{
    results_free(&analysis->results);
    for (int side = 0; side < SIDES; side++) {
        free(analysis->sides[side].activities.items);
        history_free(&analysis->sides[side].history);
    }
    free(analysis->overview.warnings.items);
    free(analysis->overview.notes.items);
    free(analysis->doubts.items);
    free(analysis->hints.items);
    free(analysis->families.items);
    free(analysis->roles.items);
    free(analysis->ranked.items);
    free(analysis->cycles.items);
    free(analysis->advice.items);
    free(analysis->gate.regressions.items);
}
