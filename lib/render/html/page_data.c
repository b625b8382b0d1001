/* The data that page.js explores. Unlike the JSON report, its shape is private to the page. */

#include "analysis/wording.h"
#include "render/doc/results_doc.h"
#include "render/formats.h"
#include "render/json/export.h"
#include "stats/heatgrid.h"

/* These keep a page of any run to a few megabytes beyond its rows. */
enum { MAX_GRIDS = 6, MAX_GRID_CELLS = 40000, MIN_GRID_COLUMNS = 8, MAX_GRID_COLUMNS = 320 };

/* Most of these are empty in most rows, and are then left out. */
static void add_words(struct jsonout *json, const char *key, const char *prose)
{
    if (*prose)
        jsonout_prose(json, key, prose);
}

static void add_group(struct jsonout *json, const struct analysis *analysis,
                      const struct result_group *group, struct intern *names)
{
    static const char *const limit_keys[SIDES] = {"base_limit", "new_limit"};
    const struct result_subject *subject = &group->subject;
    jsonout_open(json, NULL, '{');
    export_group(json, analysis, group, names);
    jsonout_text(json, "key", str_of(outline_link(analysis, group).key));
    add_words(json, "part", analysis->roles.count ? wording_share(group, false) : "");
    add_words(json, "basis", wording_verdict_basis(group));
    add_words(json, "line", wording_source(subject->source));
    add_words(json, "module", prose_quote(subject->stats->module));
    for (int side = 0; side < SIDES; side++)
        if (group->sums[side].rows)
            add_words(json, analysis->compared ? limit_keys[side] : "run_limit",
                      wording_limit(&group->sums[side].heaviest->sides[side]));
    jsonout_close(json, '}');
}

static void add_pairs(struct jsonout *json, const struct analysis *analysis, struct intern *names)
{
    jsonout_open(json, "pairs", '[');
    for (size_t i = 0; i < analysis->results.pairs.count; i++) {
        const struct result_pair *pair = &analysis->results.pairs.items[i];
        jsonout_open(json, NULL, '{');
        jsonout_int(json, "number", pair->number);
        if (analysis->results.layout.by_place || pair->number)
            jsonout_prose(json, "title", wording_cycle(pair));
        jsonout_open(json, "groups", '[');
        for (size_t g = 0; g < pair->group_count; g++)
            add_group(json, analysis, &pair->groups[g], names);
        jsonout_close(json, ']');
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_grid(struct jsonout *json, const char *key, const struct history *history,
                     uint32_t cycle, enum heatgrid_axis axis)
{
    const struct history_cycle *own = &history->cycles.items[cycle];
    size_t fitting = MAX_GRID_CELLS / MAX(own->places.count, 1);
    size_t columns = MIN(MAX(fitting, MIN_GRID_COLUMNS), MAX_GRID_COLUMNS);
    struct heatgrid grid = heatgrid_make(history, cycle, axis, columns);
    jsonout_open(json, key, '{');
    jsonout_int(json, "span", (int64_t)grid.span);
    jsonout_int(json, "per_column", (int64_t)grid.per_column);
    jsonout_open(json, "dispatches", '[');
    for (size_t i = 0; i < grid.columns; i++)
        jsonout_int(json, NULL, grid.dispatches[i] == NO_ID ? NA : grid.dispatches[i]);
    jsonout_close(json, ']');
    jsonout_open(json, "cells", '[');
    for (size_t i = 0; i < grid.rows * grid.columns; i++)
        jsonout_int(json, NULL, rounded_or_na(grid.excess_pct[i]));
    jsonout_close(json, ']');
    jsonout_close(json, '}');
    heatgrid_free(&grid);
}

static void add_cycle(struct jsonout *json, const struct history *history, int side, uint32_t cycle)
{
    const struct history_cycle *own = &history->cycles.items[cycle];
    jsonout_open(json, NULL, '{');
    jsonout_int(json, "side", side);
    jsonout_int(json, "cycle", own->number);
    jsonout_real(json, "share_pct", round(100 * own->total_ns / history->total_ns));
    jsonout_open(json, "places", '[');
    for (size_t i = 0; i < own->places.count; i++) {
        const struct history_place *place = &history->places.items[own->places.items[i]];
        jsonout_open(json, NULL, '{');
        jsonout_int(json, "index", place->index);
        jsonout_text(json, "name", place->short_name);
        jsonout_us(json, "median_us", place->median_ns);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
    add_grid(json, "by_time", history, cycle, HEATGRID_BY_TIME);
    add_grid(json, "by_layer", history, cycle, HEATGRID_BY_LAYER);
    jsonout_close(json, '}');
}

void render_page_data(struct strbuf *out, const struct analysis *analysis, const struct doc *doc)
{
    struct jsonout json = {.out = out};
    struct intern names = {0};
    jsonout_open(&json, NULL, '{');
    jsonout_bool(&json, "compared", analysis->compared);
    jsonout_bool(&json, "per_step", analysis->per_step);
    jsonout_text(&json, "unit", str_of(doc->unit.name));
    jsonout_us(&json, "unit_us", doc->unit.ns);
    jsonout_int(&json, "decimals", doc->decimals);
    jsonout_real(&json, "divisor", analysis->divisor);
    jsonout_text(&json, "new_title", str_of(outline_new_title(analysis)));
    jsonout_prose(&json, "terms", analysis->terms);
    jsonout_open(&json, "steps", '[');
    for (int side = 0; side < analysis->results.side_count; side++)
        jsonout_int(&json, NULL, analysis->per_step ? analysis->sides[side].facts->steps : NA);
    jsonout_close(&json, ']');
    add_pairs(&json, analysis, &names);

    jsonout_open(&json, "names", '[');
    for (uint32_t id = 0; id < intern_count(&names); id++)
        jsonout_text(&json, NULL, intern_text(&names, id));
    jsonout_close(&json, ']');
    intern_free(&names);

    jsonout_open(&json, "heatmaps", '[');
    for (int side = 0; side < SIDES; side++) {
        const struct history *history = &analysis->sides[side].history;
        for (size_t i = 0; i < MIN(history->heaviest_cycles.count, MAX_GRIDS); i++)
            add_cycle(&json, history, side, history->heaviest_cycles.items[i]);
    }
    jsonout_close(&json, ']');
    jsonout_close(&json, '}');
}
