/* A comparison or one run as JSON. */
#include "analysis/wording.h"
#include "render/json/export.h"

static double two_decimals(double value)
{
    return round(100 * value) / 100;
}

static void add_times(struct jsonout *json, const struct analysis *analysis, const double ns[SIDES])
{
    jsonout_us(json, analysis->compared ? "base_us" : "time_us", ns[SIDE_BASE]);
    if (analysis->compared) {
        jsonout_us(json, "new_us", ns[SIDE_NEW]);
        jsonout_us(json, "change_us", ns[SIDE_NEW] - ns[SIDE_BASE]);
    }
}

static void add_kernel(struct jsonout *json, const struct result_row *row, int side,
                       struct intern *names)
{
    const struct stats_row *stats = &row->sides[side];
    jsonout_open(json, NULL, '{');
    jsonout_int(json, "cycle", stats->cycle);
    jsonout_int(json, "index", stats->index);
    jsonout_int(json, "count", stats->count);
    jsonout_us(json, "avg_us", number_or_nan(stats->avg_ns));
    jsonout_us(json, "median_us", number_or_nan(stats->median_ns));
    jsonout_us(json, "max_us", number_or_nan(stats->max_ns));
    jsonout_text(json, "name", row->labels[side]);
    if (names)
        jsonout_int(json, "kernel_name", intern_add(names, stats->kernel_name));
    else
        jsonout_text(json, "kernel_name", stats->kernel_name);
    jsonout_close(json, '}');
}

static void add_wording(struct jsonout *json, const struct analysis *analysis,
                        const struct result_group *group)
{
    const struct result_subject *subject = &group->subject;
    jsonout_prose(json, "place", wording_group_place(group));
    jsonout_text(json, "role", subject->role);
    jsonout_prose(json, "role_name", wording_role(subject->role));
    jsonout_text(json, "source", subject->source);
    if (analysis->compared) {
        jsonout_prose(json, "replacement", wording_replacement(group));
        jsonout_prose(json, "work_change", wording_work_change(group));
        jsonout_text(json, "doubt", group->judgement.doubt);
    } else {
        jsonout_text(json, "bound", subject->stats->bound);
        jsonout_real(json, "pct_of_limit", subject->stats->pct_of_limit);
    }
}

void export_group(struct jsonout *json, const struct analysis *analysis,
                  const struct result_group *group, struct intern *names)
{
    const struct result_subject *subject = &group->subject;
    const struct result_judgement *judgement = &group->judgement;
    jsonout_text(json, "name", subject->label);
    jsonout_text(json, "family", subject->stats->family);
    jsonout_text(json, "op", subject->op);
    jsonout_text(json, "shapes", subject->shapes);
    add_wording(json, analysis, group);
    add_times(json, analysis, analysis_times(analysis, group->sums).ns);
    if (analysis->compared) {
        jsonout_int(json, "pair", group->rows->pair_number);
        jsonout_int(json, "group", group->rows->group_number);
        jsonout_text(json, "match_type", group->rows->match_type);
        jsonout_text(json, "verdict", str_of(result_verdict_word(judgement->verdict)));
        jsonout_real(json, "change_pct", judgement->change_pct);
        jsonout_real(json, "typical_pct", judgement->typical_pct);
        jsonout_real(json, "ci_low_pct", judgement->ci_low_pct);
        jsonout_real(json, "ci_high_pct", judgement->ci_high_pct);
        jsonout_real(json, "p_value", judgement->p_value);
    }
    for (int side = 0; side < analysis->results.side_count; side++) {
        jsonout_open(json, export_side_key(analysis, side), '[');
        for (size_t i = 0; i < group->row_count; i++)
            if (group->rows[i].has[side])
                add_kernel(json, &group->rows[i], side, names);
        jsonout_close(json, ']');
    }
}

static void add_side(struct jsonout *json, const struct analysis *analysis, int side)
{
    const struct side_totals *about = &analysis->sides[side];
    bool split = !isnan(about->parts_ns[WALL_COMMUNICATION]);
    jsonout_open(json, export_side_key(analysis, side), '{');
    jsonout_text(json, "name", about->name);
    jsonout_text(json, "gpu", about->facts->gpu);
    jsonout_text(json, "rank", about->facts->rank);
    jsonout_int(json, "steps", about->facts->steps);
    jsonout_int(json, "runs", about->facts->runs);
    jsonout_real(json, "launches", two_decimals(about->launches));
    jsonout_us(json, "kernel_us", about->kernel_ns);
    jsonout_us(json, "wall_us", about->wall_ns);
    jsonout_us(json, "computation_us", split ? about->parts_ns[WALL_COMPUTATION] : NAN);
    jsonout_us(json, "exposed_communication_us", about->parts_ns[WALL_COMMUNICATION]);
    jsonout_us(json, "exposed_copies_us", about->parts_ns[WALL_COPIES]);
    jsonout_us(json, "idle_us", about->parts_ns[WALL_IDLE]);
    jsonout_us(json, "late_launch_us", about->late_ns);
    jsonout_int(json, "devices", about->facts->devices);
    jsonout_open(json, "recorded", '{');
    jsonout_real(json, "launches", about->recorded.launches);
    jsonout_us(json, "kernel_us", about->recorded.kernel_ns);
    jsonout_us(json, "wall_us", about->recorded.wall_ns);
    jsonout_close(json, '}');
    jsonout_close(json, '}');
}

static void add_gate(struct jsonout *json, const struct analysis *analysis, const struct gate *gate)
{
    jsonout_open(json, "gate", '{');
    jsonout_bool(json, "passed", !gate->failed);
    jsonout_prose(json, "text", gate->verdict);
    jsonout_real(json, "min_impact_pct", gate->options.min_impact_pct);
    jsonout_real(json, "cost_pct", two_decimals(gate->cost_pct));
    jsonout_us(json, "cost_us", gate->cost_ns);
    jsonout_real(json, "total_pct", two_decimals(gate->total_pct));
    jsonout_real(json, "total_margin_pct", two_decimals(gate->total_margin_pct));
    jsonout_real(json, "least_seen_pct", two_decimals(gate->least_seen_pct));
    jsonout_prose(json, "note", gate->note);
    jsonout_open(json, "regressions", '[');
    for (size_t i = 0; i < gate->regressions.count; i++) {
        jsonout_open(json, NULL, '{');
        jsonout_us(json, "cost_us", gate->regressions.items[i].cost_ns);
        export_group(json, analysis, gate->regressions.items[i].group, NULL);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
    jsonout_close(json, '}');
}

static void add_shares(struct jsonout *json, const struct analysis *analysis, const char *key,
                       const char *name_key, const struct shares *shares)
{
    jsonout_open(json, key, '[');
    for (size_t i = 0; i < shares->count; i++) {
        jsonout_open(json, NULL, '{');
        jsonout_prose(json, name_key, shares->items[i].name);
        add_times(json, analysis, shares->items[i].ns);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_rankings(struct jsonout *json, const struct analysis *analysis)
{
    add_shares(json, analysis, "families", "family", &analysis->families);
    add_shares(json, analysis, "roles", "name", &analysis->roles);
    jsonout_open(json, "rows", '[');
    for (size_t i = 0; i < analysis->ranked.count; i++) {
        jsonout_open(json, NULL, '{');
        export_group(json, analysis, analysis->ranked.items[i].group, NULL);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_scale(struct jsonout *json, const struct analysis *analysis)
{
    const struct result_facts *facts = &analysis->results.facts;
    jsonout_open(json, "scale", '{');
    jsonout_real(json, "factor", analysis->results.scales[SIDE_NEW]);
    jsonout_text(json, "basis", facts->scale_basis);
    jsonout_int(json, "base_count", facts->scale_basis.len ? facts->scale_counts[SIDE_BASE] : NA);
    jsonout_int(json, "new_count", facts->scale_basis.len ? facts->scale_counts[SIDE_NEW] : NA);
    jsonout_real(json, "agreement_pct", facts->scale_agreement_pct);
    jsonout_close(json, '}');
}

static void add_advice(struct jsonout *json, const struct analysis *analysis)
{
    jsonout_open(json, "advice", '[');
    for (size_t i = 0; i < analysis->advice.count; i++) {
        const struct advice *advice = &analysis->advice.items[i];
        const struct stats_row *row = advice->group ? advice->group->subject.stats : NULL;
        jsonout_open(json, NULL, '{');
        jsonout_text(json, "kind", str_of(advice->kind));
        jsonout_us(json, "gain_us", advice->gain_ns);
        jsonout_int(json, "cycle", row ? row->cycle : NA);
        jsonout_int(json, "index", row ? row->index : NA);
        jsonout_prose(json, "text", advice->text);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
    jsonout_text(json, "counters_command", analysis->counters_command);
    export_remarks(json, "hints", &analysis->hints, analysis);
}

void export_results(struct jsonout *json, const struct analysis *analysis)
{
    export_headline(json, analysis->compared ? "comparison" : "run", &analysis->overview);
    jsonout_text(json, "per", analysis->per_step ? STR("step") : STR("run"));
    for (int side = 0; side < analysis->results.side_count; side++)
        add_side(json, analysis, side);
    if (analysis->compared) {
        jsonout_real(json, "paired_pct", two_decimals(analysis->paired_pct));
        add_scale(json, analysis);
    }
    export_remarks(json, "warnings", &analysis->overview.warnings, analysis);
    export_remarks(json, "notes", &analysis->overview.notes, analysis);
    export_remarks(json, "doubts", &analysis->doubts, analysis);
    if (analysis->has_gate)
        add_gate(json, analysis, &analysis->gate);
    if (!analysis->compared)
        add_advice(json, analysis);
    add_rankings(json, analysis);
}
