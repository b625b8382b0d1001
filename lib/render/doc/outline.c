/* The order of a report, and its tables of totals. */
#include "render/doc/outline.h"

#include <math.h>

#include "analysis/prose.h"

static const double QUIET_CHANGE = 0.005; /* of the step: less gets no colour */
static const double STILL_FAMILY = 0.001; /* likewise */
static const double NOISE_SPAN = 0.05;    /* likewise */

const char *outline_heading(const struct outline *outline, const char *what)
{
    return prose_format(&outline->doc->texts, "%s, %s%s", what, outline->doc->unit.name,
                        outline->story->per_step ? " a step" : "");
}

void outline_times(const struct outline *outline, struct doc_cell *cells, const double ns[SIDES],
                   double whole_ns)
{
    struct doc *doc = outline->doc;
    cells[0] = doc_number(doc, CELL_TIME, ns[SIDE_BASE], TONE_PLAIN);
    if (!outline->story->compared) {
        cells[1] = doc_number(doc, CELL_PERCENT, 100 * ns[SIDE_BASE] / whole_ns, TONE_PLAIN);
        cells[2] = cells[0];
        return;
    }
    double change_ns = ns[SIDE_NEW] - ns[SIDE_BASE];
    enum tone tone = change_ns > 0 ? TONE_WORSE : TONE_BETTER;
    if (fabs(change_ns) <= QUIET_CHANGE * outline->story->sides[SIDE_BASE].kernel_ns)
        tone = TONE_QUIET;
    cells[1] = doc_number(doc, CELL_TIME, ns[SIDE_NEW], TONE_PLAIN);
    cells[2] = doc_number(doc, CELL_TIME_CHANGE, change_ns, tone);
    cells[3] = doc_number(doc, CELL_PERCENT_CHANGE, 100 * change_ns / ns[SIDE_BASE], tone);
    cells[4] = cells[2];
}

struct doc_block *outline_add_totals_table(const struct outline *outline, const char *what,
                                           const char *label)
{
    const struct doc_column compared[] = {
        {label, COLUMN_LABEL, 0},     {"base", COLUMN_NUMBER, 2}, {"new", COLUMN_NUMBER, 2},
        {"change", COLUMN_NUMBER, 0}, {"%", COLUMN_NUMBER, 1},    {"", COLUMN_BAR, 3},
    };
    const struct doc_column alone[] = {
        {label, COLUMN_LABEL, 0},
        {"time", COLUMN_NUMBER, 0},
        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_BAR, 1},
    };
    const char *heading = outline_heading(outline, what);
    struct doc_block *table =
        outline->story->compared
            ? doc_add_table(outline->doc, heading, compared, COUNT_OF(compared))
            : doc_add_table(outline->doc, heading, alone, COUNT_OF(alone));
    table->is_narrow = true;
    table->least_bar_span =
        NOISE_SPAN * outline->story->sides[SIDE_BASE].kernel_ns / outline->doc->unit.ns;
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

static void add_alerts(const struct outline *outline, const struct story_remarks *remarks,
                       size_t limit)
{
    for (size_t i = 0; i < MIN(remarks->count, limit); i++)
        doc_add(outline->doc, BLOCK_ITEM, TONE_WARNING, remarks->items[i].text);
}

static const char *extent(struct doc *doc, const struct story_side *side)
{
    const char *text = side->steps == NA ? "steps not marked" : "";
    if (side->steps != NA)
        text =
            prose_format(&doc->texts, "%s", human_count((double)side->steps, "step", "steps").text);
    if (side->runs > 1)
        return prose_format(&doc->texts, "%s in %lld runs", text, (long long)side->runs);
    if (side->rank.len)
        return prose_format(&doc->texts, "%s, rank %s", text, prose_name(&doc->texts, side->rank));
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
    const struct story *story = outline->story;
    struct doc *doc = outline->doc;
    struct doc_block *table = doc_add_table(doc, "", columns, COUNT_OF(columns));
    for (int side = 0; side < story->results->side_count; side++) {
        const struct story_side *about = &story->sides[side];
        struct doc_cell *cells = doc_add_row(table)->cells;
        const char *role = story->compared ? result_side_word(side) : "run";
        const char *colon = !about->name.len ? "" : side == SIDE_NEW ? ":  " : ": ";
        cells[0] = doc_text(
            prose_format(&doc->texts, "%s%s%s", role, colon, prose_name(&doc->texts, about->brief)),
            TONE_PLAIN);
        cells[1] = doc_text(prose_name(&doc->texts, about->gpu), TONE_PLAIN);
        cells[2] = doc_text(extent(doc, about), TONE_PLAIN);
        cells[3] = doc_text(prose_format(&doc->texts, "%s%s",
                                         human_count(about->launches, "launch", "launches").text,
                                         story->per_step ? " a step" : ""),
                            TONE_PLAIN);
    }
    doc_drop_empty_columns(table);
    add_alerts(outline, &story->warnings, SIZE_MAX);
}

static void add_wall(const struct outline *outline)
{
    const struct story *story = outline->story;
    const struct story_side *base = &story->sides[SIDE_BASE], *fresh = &story->sides[SIDE_NEW];
    bool split = !isnan(base->parts_ns[WALL_COMMUNICATION] + fresh->parts_ns[WALL_COMMUNICATION]);
    const char *const parts[WALL_PARTS] = {split ? "computation" : "busy", "exposed communication",
                                           "idle"};
    struct doc_block *table = outline_add_totals_table(outline, "Wall time", "part");
    for (int part = 0; part < WALL_PARTS; part++) {
        double ns[SIDES] = {base->parts_ns[part], fresh->parts_ns[part]};
        if (!split && part == WALL_COMPUTATION)
            for (int side = 0; side < SIDES; side++)
                ns[side] = story->sides[side].wall_ns - story->sides[side].parts_ns[WALL_IDLE];
        if (part != WALL_COMMUNICATION || (split && outline->limits.detail == DETAIL_FULL) ||
            ns[SIDE_BASE] + ns[SIDE_NEW] > 0)
            add_totals_row(outline, table, parts[part], ns, base->wall_ns);
    }
    add_grand_total(outline, table, (double[]){base->wall_ns, fresh->wall_ns});
    if (story->compared && outline->limits.detail == DETAIL_FULL)
        table->chart = CHART_PARTS;
    for (size_t i = 0; i < story->wall_notes.count; i++) {
        const struct story_remark *note = &story->wall_notes.items[i];
        if (outline->limits.detail == DETAIL_FULL || strcmp(note->kind, "overlap") != 0)
            doc_add(outline->doc, BLOCK_ITEM, TONE_PLAIN, note->text);
    }
}

/* How many families get a row of their own. A workbook charts them all; elsewhere those that hardly
 * moved are summed, once a few have been named. */
static size_t count_named_families(const struct outline *outline)
{
    enum { FEW = 4 };
    const struct story *story = outline->story;
    double least_ns = STILL_FAMILY * story->sides[SIDE_BASE].kernel_ns;
    size_t count = story->families.count, named = count;
    while (named > FEW && !outline->limits.for_workbook) {
        const double *ns = story->families.items[named - 1].ns;
        if (fabs(ns[SIDE_NEW] - ns[SIDE_BASE]) >= least_ns)
            break;
        named--;
    }
    if (named + 1 >= count && count <= outline->limits.families)
        return count;
    return MIN(named, outline->limits.families - 1);
}

static void add_families(const struct outline *outline)
{
    const struct story *story = outline->story;
    const struct story_side *base = &story->sides[SIDE_BASE], *fresh = &story->sides[SIDE_NEW];
    struct doc *doc = outline->doc;
    struct doc_block *table = outline_add_totals_table(outline, "Kernel time", "family");
    table->chart = CHART_ROWS;
    size_t count = story->families.count, named = count_named_families(outline);
    double rest_ns[SIDES] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct story_family *family = &story->families.items[i];
        if (i < named)
            add_totals_row(outline, table, prose_quote(&doc->texts, family->name), family->ns,
                           base->kernel_ns);
        for (int side = 0; i >= named && side < SIDES; side++)
            rest_ns[side] += family->ns[side];
    }
    if (named < count)
        add_totals_row(outline, table,
                       prose_format(&doc->texts, "%zu more families", count - named), rest_ns,
                       base->kernel_ns);
    if (outline->limits.detail == DETAIL_FULL)
        add_grand_total(outline, table, (double[]){base->kernel_ns, fresh->kernel_ns});
}

static void add_doubts(const struct outline *outline)
{
    const struct story_remarks *doubts = &outline->story->doubts;
    if (doubts->count == 0)
        return;
    const char *heading = "What to distrust";
    if (doubts->count > outline->limits.remarks)
        heading = prose_format(&outline->doc->texts, "%s (%zu of %zu)", heading,
                               outline->limits.remarks, doubts->count);
    doc_add(outline->doc, BLOCK_HEADING, TONE_PLAIN, heading);
    add_alerts(outline, doubts, outline->limits.remarks);
}

void outline_story(const struct outline *outline)
{
    const struct story *story = outline->story;
    const struct gate *gate = outline->gate;
    struct doc *doc = outline->doc;
    doc_choose_unit(doc, fmax(story->sides[SIDE_BASE].kernel_ns, story->sides[SIDE_NEW].kernel_ns));

    doc_add(doc, BLOCK_HEADLINE, TONE_PLAIN, story->headline);
    if (*story->explanation)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_PLAIN, story->explanation);
    add_sides(outline);
    if (gate) {
        doc_add(doc, BLOCK_HEADING, gate->failed ? TONE_WORSE : TONE_BETTER, gate->verdict);
        if (*gate->note)
            doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, gate->note);
        if (gate->failed)
            outline_regressions(outline);
    }
    if (story_has_wall(story))
        add_wall(outline);
    bool rows_are_families =
        story->results->layout.key_count == 1 && results_has_key(story->results, "family");
    if (story->families.count && (!rows_are_families || outline->limits.for_workbook))
        add_families(outline);
    bool gate_says_it = gate && gate->failed && outline->limits.detail == DETAIL_LEAST;
    if (story->compared && !gate_says_it)
        outline_changes(outline);
    else if (!story->compared)
        outline_heaviest(outline);
    add_doubts(outline);
    if (story->results->layout.by_place && outline->limits.cycles)
        outline_cycles(outline);
}
