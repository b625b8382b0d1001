/* The order of a report, and its tables of totals. */
#include "render/doc/outline.h"

#include <math.h>

#include "analysis/prose.h"

static const double QUIET_CHANGE = 0.005; /* of the step: less gets no colour */
static const double STILL_SHARE = 0.001;  /* likewise */
static const double NOISE_SPAN = 0.05;    /* likewise */

const char *outline_heading(const struct outline *outline, const char *what)
{
    return prose_format(&outline->doc->texts, "%s, %s%s", what, outline->doc->unit.name,
                        outline->analysis->per_step ? " a step" : "");
}

const char *outline_new_title(const struct outline *outline)
{
    return outline->analysis->is_scaled ? "new, scaled" : "new";
}

static bool reads_as_zero(const struct doc *doc, double ns)
{
    return !(ns / doc->unit.ns >= 0.5 * pow(10, -doc->decimals));
}

void outline_times(const struct outline *outline, struct doc_cell *cells, const double ns[SIDES],
                   double whole_ns)
{
    struct doc *doc = outline->doc;
    cells[0] = doc_number(doc, CELL_TIME, ns[SIDE_BASE], TONE_PLAIN);
    if (!outline->analysis->compared) {
        cells[1] = doc_number(doc, CELL_PERCENT, 100 * ns[SIDE_BASE] / whole_ns, TONE_PLAIN);
        cells[2] = cells[0];
        return;
    }
    double change_ns = ns[SIDE_NEW] - ns[SIDE_BASE];
    enum tone tone = change_ns > 0 ? TONE_WORSE : TONE_BETTER;
    if (fabs(change_ns) <= QUIET_CHANGE * outline->analysis->sides[SIDE_BASE].kernel_ns)
        tone = TONE_QUIET;
    cells[1] = doc_number(doc, CELL_TIME, ns[SIDE_NEW], TONE_PLAIN);
    cells[2] = doc_number(doc, CELL_TIME_CHANGE, change_ns, tone);
    cells[3] =
        doc_number(doc, CELL_PERCENT_CHANGE,
                   reads_as_zero(doc, ns[SIDE_BASE]) ? NAN : 100 * change_ns / ns[SIDE_BASE], tone);
    cells[4] = cells[2];
}

struct doc_block *outline_add_totals_table(const struct outline *outline, const char *what,
                                           const char *label)
{
    const struct doc_column compared[] = {
        {label, COLUMN_LABEL, 0},
        {"base", COLUMN_NUMBER, 2},
        {outline_new_title(outline), COLUMN_NUMBER, 2},
        {"change", COLUMN_NUMBER, 0},
        {"%", COLUMN_NUMBER, 1},
        {"", COLUMN_BAR, 3},
    };
    const struct doc_column alone[] = {
        {label, COLUMN_LABEL, 0},
        {"time", COLUMN_NUMBER, 0},
        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_BAR, 1},
    };
    const char *heading = outline_heading(outline, what);
    struct doc_block *table =
        outline->analysis->compared
            ? doc_add_table(outline->doc, heading, compared, COUNT_OF(compared))
            : doc_add_table(outline->doc, heading, alone, COUNT_OF(alone));
    table->is_narrow = true;
    table->least_bar_span =
        NOISE_SPAN * outline->analysis->sides[SIDE_BASE].kernel_ns / outline->doc->unit.ns;
    return table;
}

static void add_totals_row(const struct outline *outline, struct doc_block *table,
                           const char *label, const double ns[SIDES], double whole_ns)
{
    struct doc_row *row = doc_add_row(table);
    row->cells[0] = doc_text(label, TONE_PLAIN);
    outline_times(outline, row->cells + 1, ns, whole_ns);
}

static void add_grand_total(const struct outline *outline, struct doc_block *table,
                            const double ns[SIDES])
{
    add_totals_row(outline, table, "total", ns, ns[SIDE_BASE]);
    struct doc_row *row = &table->rows.items[table->rows.count - 1];
    row->is_total = true;
    row->cells[table->column_count - 1] = doc_text("", TONE_PLAIN); /* its bar */
}

static void add_alerts(const struct outline *outline, const struct remarks *remarks, size_t limit)
{
    for (size_t i = 0; i < MIN(remarks->count, limit); i++)
        doc_add(outline->doc, BLOCK_ITEM, TONE_WARNING, remarks->items[i].text);
}

/* "8 steps on each of 4 devices, ranks 0-3". */
static const char *extent(struct doc *doc, const struct side_totals *side)
{
    int64_t runs = MAX(side->runs, 1), devices = MAX(side->devices / runs, 1);
    bool is_even = side->steps % devices == 0;
    const char *text = "steps not marked";
    if (side->steps != NA)
        text = prose_format(
            &doc->texts, "%s",
            human_count((double)(is_even ? side->steps / devices : side->steps), "step", "steps")
                .text);
    if (devices > 1)
        text = prose_format(&doc->texts, "%s%s %lld devices", text,
                            side->steps == NA ? ", mean of"
                            : is_even         ? " on each of"
                                              : " on",
                            (long long)devices);
    if (runs > 1)
        return prose_format(&doc->texts, "%s in %lld runs", text, (long long)runs);
    if (side->rank.len)
        return prose_format(&doc->texts, "%s, rank%s %s", text, side->ranks > 1 ? "s" : "",
                            prose_name(&doc->texts, side->rank));
    return text;
}

static void add_sides(const struct outline *outline)
{
    static const struct doc_column columns[] = {
        {"run", COLUMN_LABEL, 0},
        {"GPU", COLUMN_WORDS, 0},
        {"recorded", COLUMN_WORDS, 1},
        {"launches", COLUMN_WORDS, 2},
    };
    const struct analysis *analysis = outline->analysis;
    struct doc *doc = outline->doc;
    struct doc_block *table = doc_add_table(doc, "", columns, COUNT_OF(columns));
    for (int side = 0; side < analysis->results.side_count; side++) {
        const struct side_totals *about = &analysis->sides[side];
        struct doc_cell *cells = doc_add_row(table)->cells;
        const char *role = analysis->compared ? result_side_word(side) : "run";
        const char *colon = !about->name.len ? "" : side == SIDE_NEW ? ":  " : ": ";
        cells[0] = doc_text(
            prose_format(&doc->texts, "%s%s%s", role, colon, prose_name(&doc->texts, about->brief)),
            TONE_PLAIN);
        cells[1] = doc_text(prose_name(&doc->texts, about->gpu), TONE_PLAIN);
        cells[2] = doc_text(extent(doc, about), TONE_PLAIN);
        cells[3] = doc_text(prose_format(&doc->texts, "%s%s",
                                         human_count(about->launches, "launch", "launches").text,
                                         analysis->per_step && about->steps != NA ? " a step" : ""),
                            TONE_PLAIN);
    }
    doc_drop_empty_columns(table);
    add_alerts(outline, &analysis->warnings, SIZE_MAX);
}

static void add_wall(const struct outline *outline)
{
    const struct analysis *analysis = outline->analysis;
    const struct side_totals *base = &analysis->sides[SIDE_BASE],
                             *fresh = &analysis->sides[SIDE_NEW];
    bool split = !isnan(base->parts_ns[WALL_COMMUNICATION] + fresh->parts_ns[WALL_COMMUNICATION]);
    const char *const parts[WALL_PARTS] = {split ? "computation" : "busy", "exposed communication",
                                           "exposed copies", "idle"};
    struct doc_block *table = outline_add_totals_table(outline, "Wall time", "part");
    for (int part = 0; part < WALL_PARTS; part++) {
        double ns[SIDES] = {base->parts_ns[part], fresh->parts_ns[part]};
        for (int side = 0; !split && part == WALL_COMPUTATION && side < SIDES; side++)
            ns[side] += fmax(analysis->sides[side].parts_ns[WALL_COMMUNICATION], 0);
        if (part == WALL_COMPUTATION || part == WALL_IDLE ||
            !reads_as_zero(outline->doc, ns[SIDE_BASE] + ns[SIDE_NEW]))
            add_totals_row(outline, table, parts[part], ns, base->wall_ns);
    }
    add_grand_total(outline, table, (double[]){base->wall_ns, fresh->wall_ns});
    if (analysis->compared && outline->limits.detail == DETAIL_FULL)
        table->chart = CHART_PARTS;
    for (size_t i = 0; i < analysis->wall_notes.count; i++) {
        const struct remark *note = &analysis->wall_notes.items[i];
        if (outline->limits.detail == DETAIL_FULL || strcmp(note->kind, "overlap") != 0)
            doc_add(outline->doc, BLOCK_ITEM, TONE_PLAIN, note->text);
    }
}

/* How many shares get a row of their own. Those that hardly moved are summed, once a few have been
 * named. */
static size_t count_named(const struct outline *outline, const struct shares *shares)
{
    enum { FEW = 4 };
    double least_ns = STILL_SHARE * outline->analysis->sides[SIDE_BASE].kernel_ns;
    size_t count = shares->count, named = count;
    while (named > FEW) {
        const double *ns = shares->items[named - 1].ns;
        if (fabs(ns[SIDE_NEW] - ns[SIDE_BASE]) >= least_ns)
            break;
        named--;
    }
    if (named + 1 >= count && count <= outline->limits.families)
        return count;
    return MIN(named, outline->limits.families - 1);
}

static void add_shares(const struct outline *outline, const struct shares *shares, const char *one,
                       const char *many)
{
    const struct analysis *analysis = outline->analysis;
    double whole_ns[SIDES] = {analysis->sides[SIDE_BASE].kernel_ns,
                              analysis->sides[SIDE_NEW].kernel_ns};
    struct doc *doc = outline->doc;
    const char *what =
        analysis->roles.count ? prose_format(&doc->texts, "Kernel time by %s", one) : "Kernel time";
    struct doc_block *table = outline_add_totals_table(outline, what, one);
    table->chart = CHART_ROWS;
    size_t named = count_named(outline, shares);
    double rest_ns[SIDES] = {0};
    for (size_t i = 0; i < shares->count; i++) {
        const struct share *share = &shares->items[i];
        const char *label = share->name;
        if (!isnan(share->pct_of_limit))
            label = prose_format(&doc->texts, "%s, at %s of its limit", label,
                                 human_percent(share->pct_of_limit, false).text);
        if (i < named)
            add_totals_row(outline, table, label, share->ns, whole_ns[SIDE_BASE]);
        for (int side = 0; i >= named && side < SIDES; side++)
            rest_ns[side] += share->ns[side];
    }
    if (named < shares->count)
        add_totals_row(outline, table,
                       prose_format(&doc->texts, "%zu more %s", shares->count - named, many),
                       rest_ns, whole_ns[SIDE_BASE]);
    if (outline->limits.detail == DETAIL_FULL)
        add_grand_total(outline, table, whole_ns);
}

/* Where room is scarce, the model's words stand in for the families. */
static void add_kernel_time(const struct outline *outline)
{
    const struct analysis *analysis = outline->analysis;
    const struct results *results = &analysis->results;
    bool rows_are_families = results->layout.key_count == 1 && results_has_key(results, "family");
    if (analysis->roles.count)
        add_shares(outline, &analysis->roles, analysis->compared ? "part" : "role",
                   analysis->compared ? "parts" : "roles");
    if (analysis->families.count && (!rows_are_families || outline->limits.for_workbook) &&
        (!analysis->roles.count || outline->limits.is_roomy))
        add_shares(outline, &analysis->families, "family", "families");
}

static void add_doubts(const struct outline *outline)
{
    const struct remarks *doubts = &outline->analysis->doubts;
    if (doubts->count == 0)
        return;
    const char *heading = "What to distrust";
    if (doubts->count > outline->limits.remarks)
        heading = prose_format(&outline->doc->texts, "%s (%zu of %zu)", heading,
                               outline->limits.remarks, doubts->count);
    doc_add(outline->doc, BLOCK_HEADING, TONE_PLAIN, heading);
    add_alerts(outline, doubts, outline->limits.remarks);
}

void outline_analysis(const struct outline *outline)
{
    const struct analysis *analysis = outline->analysis;
    const struct gate *gate = analysis->has_gate ? &analysis->gate : NULL;
    struct doc *doc = outline->doc;
    doc_choose_unit(
        doc, fmax(analysis->sides[SIDE_BASE].kernel_ns, analysis->sides[SIDE_NEW].kernel_ns));

    doc_add(doc, BLOCK_HEADLINE, TONE_PLAIN, analysis->headline);
    if (*analysis->explanation)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_PLAIN, analysis->explanation);
    add_sides(outline);
    if (gate) {
        doc_add(doc, BLOCK_HEADING, gate->failed ? TONE_WORSE : TONE_BETTER, gate->verdict);
        if (*gate->note)
            doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, gate->note);
        if (gate->failed && gate->regressions.count)
            outline_regressions(outline);
    }
    if (analysis_has_wall(analysis))
        add_wall(outline);
    add_kernel_time(outline);
    bool gate_says_it =
        gate && gate->failed && gate->regressions.count && outline->limits.detail == DETAIL_LEAST;
    if (analysis->compared && !gate_says_it)
        outline_changes(outline);
    else if (!analysis->compared)
        outline_heaviest(outline);
    if (*analysis->terms && outline->limits.detail != DETAIL_LEAST)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, analysis->terms);
    add_doubts(outline);
    if (analysis->results.layout.by_place && outline->limits.cycles)
        outline_cycles(outline);
    if (outline->limits.advice)
        outline_advice(outline);
}
