/* The data that page.js explores. Unlike the JSON report, its shape is private to the page. */
#include <math.h>

#include "analysis/wording.h"
#include "base/sort.h"
#include "render/doc/outline.h"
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
                      const struct result_group *group, struct intern *names, struct intern *texts)
{
    static const char *const limit_keys[SIDES] = {"base_limit", "new_limit"};
    struct result_subject subject = result_subject(group->sums);
    jsonout_open(json, NULL, '{');
    export_group(json, analysis, group, names, texts);
    jsonout_text(json, "key", str_of(outline_link(texts, &analysis->results, group).key));
    add_words(json, "part", analysis->roles.count ? wording_share(texts, group, false) : "");
    add_words(json, "basis", wording_verdict_basis(group));
    add_words(json, "line", wording_source(texts, subject.source));
    add_words(json, "module", prose_quote(texts, subject.stats->module));
    for (int side = 0; side < SIDES; side++)
        if (group->sums[side].rows)
            add_words(json, analysis->compared ? limit_keys[side] : "run_limit",
                      wording_limit(texts, &group->sums[side].heaviest->sides[side]));
    jsonout_close(json, '}');
}

static void add_pairs(struct jsonout *json, const struct analysis *analysis, struct intern *names)
{
    struct intern texts = {0};
    jsonout_open(json, "pairs", '[');
    for (size_t i = 0; i < analysis->results.pairs.count; i++) {
        const struct result_pair *pair = &analysis->results.pairs.items[i];
        jsonout_open(json, NULL, '{');
        jsonout_int(json, "number", pair->number);
        if (analysis->results.layout.by_place || pair->number)
            jsonout_prose(json, "title", wording_cycle(&texts, &analysis->results, pair));
        jsonout_open(json, "groups", '[');
        for (size_t g = 0; g < pair->group_count; g++)
            add_group(json, analysis, &pair->groups[g], names, &texts);
        jsonout_close(json, ']');
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
    intern_free(&texts);
}

/* A cell is its percentage over the place's median. */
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
    for (size_t i = 0; i < grid.rows * grid.columns; i++) {
        double median_ns = history->places.items[own->places.items[i / grid.columns]].median_ns;
        jsonout_real(json, NULL, round(100 * (grid.mean_ns[i] / median_ns - 1)));
    }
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

static int compare_cycles(const void *left, const void *right)
{
    const struct history_cycle *a = *(const struct history_cycle *const *)left;
    const struct history_cycle *b = *(const struct history_cycle *const *)right;
    return a->total_ns != b->total_ns ? ORDER(b->total_ns, a->total_ns) : ORDER(a, b);
}

static void add_heaviest_cycles(struct jsonout *json, const struct history *history, int side)
{
    const struct history_cycle **cycles = NEW(const struct history_cycle *, history->cycles.count);
    for (size_t i = 0; i < history->cycles.count; i++)
        cycles[i] = &history->cycles.items[i];
    qsort(cycles, history->cycles.count, sizeof *cycles, compare_cycles);
    for (size_t i = 0; i < MIN(history->cycles.count, MAX_GRIDS); i++)
        add_cycle(json, history, side, (uint32_t)(cycles[i] - history->cycles.items));
    free(cycles);
}

void export_page_data(struct strbuf *out, const struct analysis *analysis, const struct doc *doc)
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
    jsonout_text(&json, "new_title",
                 str_of(outline_new_title(&(struct outline){.analysis = analysis})));
    jsonout_prose(&json, "terms", analysis->terms);
    jsonout_open(&json, "steps", '[');
    for (int side = 0; side < analysis->results.side_count; side++)
        jsonout_int(&json, NULL, analysis->per_step ? analysis->sides[side].steps : NA);
    jsonout_close(&json, ']');
    add_pairs(&json, analysis, &names);

    jsonout_open(&json, "names", '[');
    for (uint32_t id = 0; id < intern_count(&names); id++)
        jsonout_text(&json, NULL, intern_text(&names, id));
    jsonout_close(&json, ']');
    intern_free(&names);

    jsonout_open(&json, "heatmaps", '[');
    for (int side = 0; side < SIDES; side++)
        if (analysis->sides[side].history)
            add_heaviest_cycles(&json, analysis->sides[side].history, side);
    jsonout_close(&json, ']');
    jsonout_close(&json, '}');
}
