/* A comparison or one run as a doc: its order, its tables of totals, and its advice. */
#include "render/doc/results_doc.h"

#include "analysis/wording.h"

/* Changes, as shares of the base's kernel time. */
static const double QUIET_CHANGE = 0.005; /* less gets no colour */
static const double STILL_SHARE = 0.001;  /* less needs no row of its own */
static const double NOISE_SPAN = 0.05;    /* the least that bars span */

const char *outline_new_title(const struct analysis *analysis)
{
    return analysis->is_scaled ? "new, scaled" : "new";
}

static bool reads_as_zero(const struct doc *doc, double ns)
{
    return !(ns / doc->unit.ns >= 0.5 * pow(10, -doc->decimals));
}

void outline_times(const struct doc *doc, const struct analysis *analysis, struct doc_cell *cells,
                   const double ns[SIDES], double whole_ns)
{
    cells[0] = doc_number(doc, CELL_TIME, ns[SIDE_BASE], TONE_PLAIN);
    if (!analysis->compared) {
        cells[1] = doc_number(doc, CELL_PERCENT, 100 * ns[SIDE_BASE] / whole_ns, TONE_PLAIN);
        cells[2] = cells[0];
        return;
    }
    double change_ns = ns[SIDE_NEW] - ns[SIDE_BASE];
    enum tone tone = change_ns > 0 ? TONE_WORSE : TONE_BETTER;
    if (fabs(change_ns) <= QUIET_CHANGE * analysis->sides[SIDE_BASE].kernel_ns)
        tone = TONE_QUIET;
    cells[1] = doc_number(doc, CELL_TIME, ns[SIDE_NEW], TONE_PLAIN);
    cells[2] = doc_number(doc, CELL_TIME_CHANGE, change_ns, tone);
    cells[3] =
        doc_number(doc, CELL_PERCENT_CHANGE,
                   reads_as_zero(doc, ns[SIDE_BASE]) ? NAN : 100 * change_ns / ns[SIDE_BASE], tone);
    cells[4] = cells[2];
}

/* With a column of labels, and the columns that outline_times fills. */
static struct doc_block *add_totals_table(struct doc *doc, const struct analysis *analysis,
                                          const char *what, const char *label)
{
    const struct doc_column compared[] = {
        {label, COLUMN_LABEL, 0},
        {"base", COLUMN_NUMBER, 2},
        {outline_new_title(analysis), COLUMN_NUMBER, 2},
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
    const char *heading = doc_heading(doc, what);
    struct doc_block *table = analysis->compared
                                  ? doc_add_table(doc, heading, compared, COUNT_OF(compared))
                                  : doc_add_table(doc, heading, alone, COUNT_OF(alone));
    table->is_narrow = true;
    table->least_bar_span = NOISE_SPAN * analysis->sides[SIDE_BASE].kernel_ns / doc->unit.ns;
    return table;
}

static void add_totals_row(const struct doc *doc, const struct analysis *analysis,
                           struct doc_block *table, const char *label, const double ns[SIDES],
                           double whole_ns)
{
    struct doc_row *row = doc_add_row(table);
    row->cells[0].text = label;
    outline_times(doc, analysis, row->cells + 1, ns, whole_ns);
}

static void add_grand_total(const struct doc *doc, const struct analysis *analysis,
                            struct doc_block *table, const double ns[SIDES])
{
    add_totals_row(doc, analysis, table, "total", ns, ns[SIDE_BASE]);
    struct doc_row *row = &table->rows.items[table->rows.count - 1];
    row->is_total = true;
    row->cells[table->column_count - 1] = doc_text("", TONE_PLAIN); /* its bar */
}

/* "8 steps on each of 4 devices, ranks 0-3". */
static const char *extent(const struct side_facts *side)
{
    int64_t runs = MAX(side->runs, 1), devices = MAX(side->devices / runs, 1);
    bool is_even = side->steps % devices == 0;
    const char *text = "steps not marked";
    if (side->steps != NA)
        text = prose_of(
            human_count((double)(is_even ? side->steps / devices : side->steps), "step", "steps"));
    if (devices > 1)
        text = prose_format("%s%s %lld devices", text,
                            side->steps == NA ? ", mean of"
                            : is_even         ? " on each of"
                                              : " on",
                            (long long)devices);
    if (runs > 1)
        return prose_format("%s in %lld runs", text, (long long)runs);
    if (side->rank.len)
        return prose_format("%s, rank%s %s", text, side->ranks > 1 ? "s" : "",
                            prose_name(side->rank));
    return text;
}

static void add_sides(struct doc *doc, const struct analysis *analysis)
{
    static const struct doc_column columns[] = {
        {"run", COLUMN_LABEL, 0},
        {"GPU", COLUMN_WORDS, 0},
        {"recorded", COLUMN_WORDS, 1},
        {"launches", COLUMN_WORDS, 2},
    };
    struct doc_block *table = doc_add_table(doc, "", columns, COUNT_OF(columns));
    for (int side = 0; side < analysis->results.side_count; side++) {
        const struct side_totals *about = &analysis->sides[side];
        struct doc_cell *cells = doc_add_row(table)->cells;
        const char *word = analysis->compared ? result_side_word(side) : "run";
        const char *colon = !about->name.len ? "" : side == SIDE_NEW ? ":  " : ": ";
        cells[0].text = prose_format("%s%s%s", word, colon, prose_name(about->brief));
        cells[1].text = prose_name(about->facts->gpu);
        cells[2].text = extent(about->facts);
        cells[3].text =
            prose_format("%s%s", human_count(about->launches, "launch", "launches").text,
                         analysis->per_step && about->facts->steps != NA ? " a step" : "");
    }
    doc_drop_empty_columns(table);
    outline_remarks(doc, &analysis->overview.warnings, TONE_WARNING, SIZE_MAX);
}

static void add_wall(struct doc *doc, const struct analysis *analysis)
{
    double whole_ns[SIDES] = {analysis->sides[SIDE_BASE].wall_ns,
                              analysis->sides[SIDE_NEW].wall_ns};
    struct doc_block *table = add_totals_table(doc, analysis, "Wall time", "part");
    for (int part = 0; part < WALL_PARTS; part++) {
        const struct share *share = &analysis->wall_parts[part];
        if (part == WALL_COMPUTATION || part == WALL_IDLE ||
            !reads_as_zero(doc, share->ns[SIDE_BASE] + share->ns[SIDE_NEW]))
            add_totals_row(doc, analysis, table, share->name, share->ns, whole_ns[SIDE_BASE]);
    }
    add_grand_total(doc, analysis, table, whole_ns);
    if (analysis->compared && doc->limits.detail == DETAIL_FULL)
        table->chart = CHART_PARTS;
    outline_remarks(doc, &analysis->overview.notes, TONE_PLAIN, SIZE_MAX);
}

/* How many shares get a row of their own. Those that hardly moved are summed, once a few have been
 * named. */
static size_t count_named(const struct doc *doc, const struct analysis *analysis,
                          const struct shares *shares)
{
    enum { FEW = 4 };
    double least_ns = STILL_SHARE * analysis->sides[SIDE_BASE].kernel_ns;
    size_t count = shares->count, named = count;
    while (named > FEW) {
        const double *ns = shares->items[named - 1].ns;
        if (fabs(ns[SIDE_NEW] - ns[SIDE_BASE]) >= least_ns)
            break;
        named--;
    }
    if (named + 1 >= count && count <= doc->limits.families)
        return count;
    return MIN(named, doc->limits.families - 1);
}

static void add_shares(struct doc *doc, const struct analysis *analysis,
                       const struct shares *shares, const char *one, const char *many)
{
    double whole_ns[SIDES] = {analysis->sides[SIDE_BASE].kernel_ns,
                              analysis->sides[SIDE_NEW].kernel_ns};
    const char *what =
        analysis->roles.count ? prose_format("Kernel time by %s", one) : "Kernel time";
    struct doc_block *table = add_totals_table(doc, analysis, what, one);
    table->chart = CHART_ROWS;
    size_t named = count_named(doc, analysis, shares);
    double rest_ns[SIDES] = {0};
    for (size_t i = 0; i < shares->count; i++) {
        const struct share *share = &shares->items[i];
        const char *label = share->name;
        if (!isnan(share->pct_of_limit))
            label = prose_format("%s, at %s of its limit", label,
                                 human_percent(share->pct_of_limit, false).text);
        if (i < named)
            add_totals_row(doc, analysis, table, label, share->ns, whole_ns[SIDE_BASE]);
        for (int side = 0; i >= named && side < SIDES; side++)
            rest_ns[side] += share->ns[side];
    }
    if (named < shares->count)
        add_totals_row(doc, analysis, table,
                       prose_format("%zu more %s", shares->count - named, many), rest_ns,
                       whole_ns[SIDE_BASE]);
    if (doc->limits.detail == DETAIL_FULL)
        add_grand_total(doc, analysis, table, whole_ns);
}

/* Where room is scarce, the roles stand in for the families. */
static void add_kernel_time(struct doc *doc, const struct analysis *analysis)
{
    const struct results *results = &analysis->results;
    bool rows_are_families = results->layout.key_count == 1 && results_has_key(results, "family");
    if (analysis->roles.count)
        add_shares(doc, analysis, &analysis->roles, analysis->compared ? "part" : "role",
                   analysis->compared ? "parts" : "roles");
    if (analysis->families.count && (!rows_are_families || doc->limits.for_workbook) &&
        (!analysis->roles.count || doc->limits.is_roomy))
        add_shares(doc, analysis, &analysis->families, "family", "families");
}

static void add_doubts(struct doc *doc, const struct analysis *analysis)
{
    const struct remarks *doubts = &analysis->doubts;
    if (doubts->count == 0)
        return;
    doc_add(doc, BLOCK_HEADING, TONE_PLAIN,
            doc_partial_heading("What to distrust", doc->limits.remarks, doubts->count));
    outline_remarks(doc, doubts, TONE_WARNING, doc->limits.remarks);
}

/* "12 kernels × 24", in a step if there are steps, and the side's own number for the cycle if that
 * is not in the label. */
static const char *extent_of_side(const struct doc *doc, const struct analysis *analysis,
                                  const struct result_pair *pair, int side)
{
    const struct result_sum *sum = &pair->sums[side];
    if (sum->rows == 0)
        return "none";
    const struct stats_row *stats = &sum->heaviest->sides[side];
    const char *text = prose_of(human_count((double)sum->rows, "kernel", "kernels"));
    if (stats->cycle <= 0 || stats->reps == NA)
        return text;
    int64_t steps = analysis->sides[side].facts->steps;
    bool per_step = analysis->per_step && steps != NA;
    double reps = (double)stats->reps / (per_step ? (double)steps : 1);
    text = prose_format("%s × %s%s", text, doc_number(doc, CELL_COUNT, reps, TONE_PLAIN).text,
                        analysis->per_step && !per_step ? " in all" : "");
    if (stats->cycle == pair->subject.stats->cycle)
        return text;
    return prose_format("%s (its cycle %lld)", text, (long long)stats->cycle);
}

static void add_cycle_row(const struct doc *doc, const struct analysis *analysis,
                          struct doc_block *table, const struct result_pair *pair)
{
    struct doc_row *row = doc_add_row(table);
    row->link.row = pair->rows;
    row->cells[0].text = wording_cycle(pair);
    outline_times(doc, analysis, row->cells + 1, analysis_times(analysis, pair->sums).ns,
                  analysis->sides[SIDE_BASE].kernel_ns);
    const char *holds = extent_of_side(doc, analysis, pair, SIDE_BASE);
    const char *new_holds =
        analysis->compared ? extent_of_side(doc, analysis, pair, SIDE_NEW) : holds;
    if (strcmp(holds, new_holds) != 0)
        holds = prose_format("%s → %s", holds, new_holds);
    row->cells[table->column_count - 1] = doc_text(holds, TONE_QUIET);
}

static void add_cycles(struct doc *doc, const struct analysis *analysis)
{
    struct doc_block *table = add_totals_table(doc, analysis, "Cycles", "cycle");
    const char *holds = analysis->is_scaled ? "holds, as recorded" : "holds";
    table->columns[table->column_count - 1] =
        (struct doc_column){holds, COLUMN_WORDS, 1}; /* for the bar */
    size_t shown = MIN(analysis->cycles.count, doc->limits.cycles);
    for (size_t i = 0; i < shown; i++)
        add_cycle_row(doc, analysis, table, analysis->cycles.items[i]);
    if (shown < analysis->cycles.count)
        doc_add_row(table)->cells[0] =
            doc_text(prose_format("%zu lighter", analysis->cycles.count - shown), TONE_QUIET);
}

static void add_advice(struct doc *doc, const struct analysis *analysis)
{
    if (analysis->hints.count)
        doc_add(doc, BLOCK_HEADING, TONE_PLAIN, "What the trace cannot tell");
    outline_remarks(doc, &analysis->hints, TONE_PLAIN, SIZE_MAX);

    if (analysis->advice.count || analysis->counters_command.len)
        doc_add(doc, BLOCK_HEADING, TONE_PLAIN, "What to do first");
    for (size_t i = 0; i < MIN(analysis->advice.count, doc->limits.advice); i++) {
        const struct advice *advice = &analysis->advice.items[i];
        struct doc_block *item =
            doc_add(doc, BLOCK_ITEM, TONE_PLAIN,
                    prose_format("Up to %s (%s of the %s). %s", human_time(advice->gain_ns).text,
                                 human_percent(advice->gain_pct, false).text,
                                 analysis->per_step ? "step" : "run", advice->text));
        if (advice->group)
            item->link = outline_link(analysis, advice->group);
    }
    if (!analysis->counters_command.len)
        return;
    doc_add(
        doc, BLOCK_ITEM, TONE_PLAIN,
        prose_format(
            "For the counters of the heaviest kernel, %s, put your program in place of COMMAND:",
            analysis->counters_kernel));
    doc_add(doc, BLOCK_COMMAND, TONE_PLAIN, prose_command(analysis->counters_command));
}

void outline_results(struct doc *doc, const struct analysis *analysis)
{
    const struct gate *gate = &analysis->gate;
    bool lists_regressions = gate->failed && gate->regressions.count;
    doc_choose_unit(
        doc, fmax(analysis->sides[SIDE_BASE].kernel_ns, analysis->sides[SIDE_NEW].kernel_ns));

    doc->per_step = analysis->per_step;
    outline_headline(doc, &analysis->overview);
    add_sides(doc, analysis);
    if (analysis->has_gate) {
        doc_add(doc, BLOCK_HEADING, gate->failed ? TONE_WORSE : TONE_BETTER, gate->verdict);
        if (*gate->note)
            doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, gate->note);
        if (lists_regressions)
            outline_regressions(doc, analysis);
    }
    if (analysis->has_wall)
        add_wall(doc, analysis);
    add_kernel_time(doc, analysis);
    if (!analysis->compared)
        outline_heaviest(doc, analysis);
    else if (!lists_regressions || doc->limits.detail != DETAIL_LEAST)
        outline_changes(doc, analysis);
    if (*analysis->terms && doc->limits.detail != DETAIL_LEAST)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, analysis->terms);
    add_doubts(doc, analysis);
    if (analysis->results.layout.by_place && doc->limits.cycles)
        add_cycles(doc, analysis);
    if (doc->limits.advice)
        add_advice(doc, analysis);
}
