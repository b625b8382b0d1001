/* A report as JSON. A comparison or one run has a file of its own. */
#include "render/json/export.h"

#include "render/formats.h"

void export_headline(struct jsonout *json, const char *kind, const struct overview *overview)
{
    jsonout_text(json, "kind", str_of(kind));
    jsonout_prose(json, "headline", overview->headline);
    jsonout_prose(json, "explanation", overview->explanation);
}

void export_remarks(struct jsonout *json, const char *key, const struct remarks *remarks,
                    const struct analysis *analysis)
{
    jsonout_open(json, key, '[');
    for (size_t i = 0; i < remarks->count; i++) {
        const struct remark *remark = &remarks->items[i];
        jsonout_open(json, NULL, '{');
        jsonout_text(json, "kind", str_of(remark->kind));
        if (analysis) {
            jsonout_text(
                json, "side",
                str_of(remark->side == SIDES ? "" : export_side_key(analysis, remark->side)));
            jsonout_int(json, "dispatch", remark->dispatch);
        }
        jsonout_prose(json, "text", remark->text);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_naming(struct jsonout *json, const struct place_naming *naming)
{
    jsonout_int(json, "cycle", naming->cycle);
    jsonout_int(json, "index", naming->index);
    jsonout_text(json, "name", naming->name);
    jsonout_text(json, "role", naming->role);
    jsonout_text(json, "family", naming->family);
    jsonout_text(json, "kernel_name", naming->kernel_name);
}

static void add_runs(struct jsonout *json, const struct trend *trend)
{
    jsonout_open(json, "runs", '[');
    for (size_t i = 0; trend->has_times && i < trend->runs.count; i++) {
        const struct trend_run *run = &trend->runs.items[i];
        jsonout_open(json, NULL, '{');
        jsonout_int(json, "run", run->number);
        jsonout_text(json, "name", run->name);
        jsonout_us(json, "kernel_us", run->step_ns);
        jsonout_us(json, "wall_us", run->wall_ns);
        jsonout_real(json, "pace_pct", run->pace_pct);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_changes(struct jsonout *json, const struct trend *trend)
{
    jsonout_open(json, "changes", '[');
    for (size_t i = 0; i < trend->changes.count; i++) {
        const struct trend_change *change = &trend->changes.items[i];
        jsonout_open(json, NULL, '{');
        jsonout_int(json, "run", trend->runs.items[change->run].number);
        jsonout_text(json, "run_name", trend->runs.items[change->run].name);
        jsonout_text(json, "verdict", change->verdict);
        jsonout_real(json, "change_pct", change->pct);
        jsonout_us(json, "impact_us", change->impact_ns);
        jsonout_real(json, "p_value", change->p_value);
        add_naming(json, &change->naming);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_jobs(struct jsonout *json, const struct trend *trend)
{
    jsonout_open(json, "places", '[');
    for (size_t i = 0; i < trend->jobs.count; i++) {
        jsonout_open(json, NULL, '{');
        add_naming(json, &trend->jobs.items[i].naming);
        jsonout_open(json, "times_us", '[');
        for (size_t run = 0; run < trend->runs.count; run++)
            jsonout_us(json, NULL, trend->jobs.items[i].cells[run].ns);
        jsonout_close(json, ']');
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_trend(struct jsonout *json, const struct trend *trend)
{
    export_headline(json, "trend", &trend->overview);
    jsonout_prose(json, "per", !trend->has_times ? "" : trend->per_step ? "step" : "run");
    export_remarks(json, "warnings", &trend->overview.warnings, NULL);
    export_remarks(json, "notes", &trend->overview.notes, NULL);
    add_changes(json, trend);
    add_runs(json, trend);
    add_jobs(json, trend);
}

static void add_spread_places(struct jsonout *json, const struct rank_spread *spread)
{
    jsonout_open(json, "places", '[');
    for (size_t i = 0; i < spread->places.count; i++) {
        const struct spread_place *place = &spread->places.items[i];
        jsonout_open(json, NULL, '{');
        add_naming(json, &place->naming);
        jsonout_bool(json, "collective", place->is_collective);
        jsonout_text(json, "straggler", place->straggler);
        jsonout_int(json, "ranks", place->ranks);
        jsonout_us(json, "usual_us", place->usual_ns);
        jsonout_us(json, "excess_us", place->excess_ns);
        jsonout_us(json, "impact_us", place->impact_ns);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_spread(struct jsonout *json, const struct rank_spread *spread)
{
    export_headline(json, "spread", &spread->overview);
    export_remarks(json, "warnings", &spread->overview.warnings, NULL);
    export_remarks(json, "notes", &spread->overview.notes, NULL);
    jsonout_us(json, "transfer_us", spread->transfer_ns);
    jsonout_us(json, "waiting_us", spread->waiting_ns);
    jsonout_open(json, "ranks", '[');
    for (size_t i = 0; i < spread->ranks.count; i++) {
        const struct spread_rank *rank = &spread->ranks.items[i];
        jsonout_open(json, NULL, '{');
        jsonout_text(json, "rank", rank->name);
        jsonout_bool(json, "late", rank->is_late);
        jsonout_us(json, "lost_us", rank->lost_ns);
        jsonout_us(json, "waited_us", rank->waited_ns);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
    add_spread_places(json, spread);
}

static void add_finding(struct jsonout *json, const struct findings *findings,
                        const struct findings_row *row)
{
    const struct findings_kernel *kernel = &findings->kernels.items[row->kernel];
    jsonout_open(json, NULL, '{');
    jsonout_text(json, "formula", intern_text(&findings->formulas, row->formula));
    if (row->flag == FLAG_UNKNOWN)
        jsonout_int(json, "flagged", NA);
    else
        jsonout_bool(json, "flagged", row->flag == FLAG_YES);
    jsonout_text(json, "metric", row->metric);
    jsonout_real(json, "value", row->value);
    jsonout_real(json, "threshold", row->threshold);
    jsonout_int(json, "calls", kernel->calls);
    jsonout_us(json, "total_us", kernel->total_ns);
    jsonout_real(json, "pct_of_time", kernel->pct_of_time);
    jsonout_text(json, "advice", row->advice);
    if (findings->has_before) {
        jsonout_real(json, "before_value", row->before_value);
        jsonout_us(json, "before_total_us", kernel->before_total_ns);
    }
    jsonout_text(json, "source", kernel->source);
    jsonout_text(json, "name", kernel->short_name);
    jsonout_text(json, "kernel_name", kernel->name);
    jsonout_close(json, '}');
}

static void add_findings(struct jsonout *json, const struct findings *findings)
{
    jsonout_text(json, "kind", STR("findings"));
    jsonout_prose(json, "headline", findings->overview.headline);
    jsonout_open(json, "warnings", '[');
    for (size_t i = 0; i < findings->overview.warnings.count; i++)
        jsonout_prose(json, NULL, findings->overview.warnings.items[i].text);
    for (size_t i = 0; i < findings->advice[FINDINGS_WARNINGS].count; i++)
        jsonout_prose(json, NULL, findings->advice[FINDINGS_WARNINGS].items[i].text);
    jsonout_close(json, ']');
    jsonout_open(json, "findings", '[');
    for (size_t i = 0; i < findings->rows.count; i++)
        add_finding(json, findings, &findings->rows.items[i]);
    jsonout_close(json, ']');
}

void render_json(struct strbuf *out, const struct report *report)
{
    struct jsonout json = {.out = out, .indented = true};
    jsonout_open(&json, NULL, '{');
    if (report->topic == REPORT_ON_RESULTS)
        export_results(&json, &report->analysis);
    else if (report->topic == REPORT_ON_TREND)
        add_trend(&json, &report->trend);
    else if (report->topic == REPORT_ON_SPREAD)
        add_spread(&json, &report->spread);
    else
        add_findings(&json, &report->findings);
    jsonout_close(&json, '}');
}
