/* cycreport(1) documents these keys, and scripts rely on them. */
#include "render/json/many_runs_json.h"

#include "render/json/jsonout.h"

static void add_remark_list(struct jsonout *json, const char *key, const struct remarks *remarks)
{
    jsonout_open(json, key, '[');
    for (size_t i = 0; i < remarks->count; i++) {
        jsonout_open(json, NULL, '{');
        jsonout_text(json, "kind", str_of(remarks->items[i].kind));
        jsonout_prose(json, "text", remarks->items[i].text);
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
            jsonout_us(json, NULL, trend->jobs.items[i].ns[run]);
        jsonout_close(json, ']');
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_trend(struct jsonout *json, const struct trend *trend)
{
    jsonout_text(json, "kind", STR("trend"));
    jsonout_prose(json, "headline", trend->headline);
    jsonout_prose(json, "explanation", trend->explanation);
    jsonout_text(json, "per",
                 !trend->has_times ? STR("")
                 : trend->per_step ? STR("step")
                                   : STR("run"));
    add_remark_list(json, "warnings", &trend->warnings);
    add_remark_list(json, "notes", &trend->notes);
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
    jsonout_text(json, "kind", STR("spread"));
    jsonout_prose(json, "headline", spread->headline);
    jsonout_prose(json, "explanation", spread->explanation);
    add_remark_list(json, "warnings", &spread->warnings);
    add_remark_list(json, "notes", &spread->notes);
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

void many_runs_export(struct strbuf *out, const struct many_runs *many)
{
    struct jsonout json = {.out = out, .indented = true};
    jsonout_open(&json, NULL, '{');
    if (many->is_trend)
        add_trend(&json, &many->trend);
    else
        add_spread(&json, &many->spread);
    jsonout_close(&json, '}');
}
