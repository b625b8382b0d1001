/* The tables of a report that list kernels. */

#include "analysis/wording.h"
#include "render/doc/results_doc.h"

static enum tone verdict_tone(enum result_verdict verdict)
{
    if (verdict == RESULT_SLOWER || verdict == RESULT_NEW)
        return TONE_WORSE;
    return verdict == RESULT_FASTER || verdict == RESULT_REMOVED ? TONE_BETTER : TONE_QUIET;
}

static const char *label_title(const struct analysis *analysis)
{
    return analysis->results.layout.by_place ? "kernel" : "key";
}

/* The columns that end each of these tables. Those that stay empty are dropped. */
/* clang-format off */
#define DETAIL_COLUMNS(spare_place) \
    {"place", COLUMN_NUMBER, spare_place}, {"kernel", COLUMN_ASIDE, 0}, \
    {"kernels", COLUMN_ASIDE, 0}, {"work", COLUMN_ASIDE, 0}, {"source", COLUMN_ASIDE, 0}, \
    {"operator", COLUMN_ASIDE, 0}, {"shapes", COLUMN_ASIDE, 0}
/* clang-format on */
enum { PLACE, KERNEL, REPLACEMENT, WORK, SOURCE, OPERATOR, SHAPES, DETAILS };

struct doc_link outline_link(const struct analysis *analysis, const struct result_group *group)
{
    const struct result_subject *subject = &group->subject;
    if (!subject->has_place)
        return (struct doc_link){subject->row,
                                 prose_format("%td", group - analysis->results.groups.items + 1)};
    const char *place = wording_place(subject->stats->cycle, subject->stats->index);
    return (struct doc_link){subject->row,
                             prose_format("%s%s", subject->is_gone ? "base" : "", place)};
}

/* A comparison says whether the work changed and, where there is room, how near its limit it runs
 * now. */
static const char *describe_work(const struct doc *doc, const struct analysis *analysis,
                                 const struct result_group *group)
{
    const char *limit = wording_limit(group->subject.stats);
    if (!analysis->compared)
        return limit;
    const char *change = prose_join(wording_verdict_basis(group), ", ", wording_work_change(group));
    return doc->limits.is_roomy ? prose_join(change, ", ", limit) : change;
}

/* A row with its label and its DETAIL_COLUMNS. The label is the role, or else the kernel; a
 * collective's own name says more than its role. */
static struct doc_cell *add_group_row(const struct doc *doc, const struct analysis *analysis,
                                      struct doc_block *table, const struct result_group *group)
{
    const struct result_subject *subject = &group->subject;
    struct doc_row *row = doc_add_row(table);
    struct doc_cell *details = &row->cells[table->column_count - DETAILS];
    struct doc_cell kernel = doc_name(prose_name(subject->label), subject->stats->kernel_name);
    const char *role = group->is_collective ? "" : wording_role(subject->role);
    row->link = outline_link(analysis, group);
    row->cells[0] = *role ? doc_text(role, TONE_PLAIN) : kernel;
    details[PLACE].text = wording_group_place(group);
    if (doc->limits.detail == DETAIL_LEAST && *role)
        row->cells[0] = doc_name(prose_format("%s: %s", role, kernel.text), kernel.full);
    if (doc->limits.detail == DETAIL_LEAST || !subject->stats->kernel_name.len)
        return row->cells;
    if (*role)
        details[KERNEL] = kernel;
    details[REPLACEMENT].text = wording_replacement(group);
    if (result_is_paired(group->sums))
        details[REPLACEMENT].full = group->sums[SIDE_BASE].heaviest->sides[SIDE_BASE].kernel_name;
    details[WORK].text = describe_work(doc, analysis, group);
    details[SOURCE] = doc_name(wording_source(subject->source), subject->source);
    details[OPERATOR] = doc_name(prose_name(subject->op), subject->op);
    details[SHAPES].text = prose_shapes(subject->shapes);
    return row->cells;
}

/* Fills three cells: the typical change, its interval and the verdict. */
static void put_judgement(const struct doc *doc, struct doc_cell *cells,
                          const struct result_judgement *judgement)
{
    enum tone tone = verdict_tone(judgement->verdict);
    double low = judgement->ci_low_pct, high = judgement->ci_high_pct;
    int decimals = high - low < 2 && fmax(fabs(low), fabs(high)) < 100;
    cells[0] = doc_number(doc, CELL_PERCENT_CHANGE, judgement->shown_pct, tone);
    cells[1] = doc_text("", TONE_QUIET);
    if (!isnan(low + high))
        cells[1].text = prose_format("%s..%s", human_number(low, decimals, true).text,
                                     human_number(high, decimals, true).text);
    cells[2] = doc_text(result_verdict_word(judgement->verdict), tone);
}

void outline_regressions(struct doc *doc, const struct analysis *analysis)
{
    const struct doc_column columns[] = {
        {label_title(analysis), COLUMN_LABEL, 0},
        {"proven cost", COLUMN_NUMBER, 0},
        {"typical", COLUMN_NUMBER, 0},
        {"95% interval", COLUMN_NUMBER, 2},
        {"verdict", COLUMN_WORDS, 1},
        DETAIL_COLUMNS(1),
    };
    const struct gate *gate = &analysis->gate;
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, "Regressions"), columns, COUNT_OF(columns));
    size_t count = gate->regressions.count, limit = doc->limits.rows;
    size_t named = count <= limit ? count : limit - 1;
    double rest_ns = 0;
    for (size_t i = 0; i < named; i++) {
        const struct gate_regression *regression = &gate->regressions.items[i];
        const struct result_judgement *judgement = &regression->group->judgement;
        struct doc_cell *cells = add_group_row(doc, analysis, table, regression->group);
        cells[1] = doc_number(doc, CELL_TIME_CHANGE, regression->cost_ns, TONE_WORSE);
        put_judgement(doc, cells + 2, judgement);
        if (regression->is_added && judgement->verdict != RESULT_NEW)
            cells[4] = doc_text("more launches", TONE_WORSE);
    }
    for (size_t i = named; i < count; i++)
        rest_ns += gate->regressions.items[i].cost_ns;
    if (named < count) {
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0].text = prose_format("%zu more", count - named);
        cells[1] = doc_number(doc, CELL_TIME_CHANGE, rest_ns, TONE_WORSE);
    }
    doc_drop_empty_columns(table);
}

static struct doc_block *add_changes_table(struct doc *doc, const struct analysis *analysis,
                                           const char *what)
{
    const struct doc_column columns[] = {
        {label_title(analysis), COLUMN_LABEL, 0},
        {"base", COLUMN_NUMBER, 4},
        {outline_new_title(analysis), COLUMN_NUMBER, 4},
        {"change", COLUMN_NUMBER, 0},
        {"typical", COLUMN_NUMBER, 0},
        {"95% interval", COLUMN_NUMBER, 2},
        {"verdict", COLUMN_WORDS, 1},
        DETAIL_COLUMNS(3),
    };
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, what), columns, COUNT_OF(columns));
    table->least_bar_span = analysis->ranked.items[0].weight_ns / analysis->divisor / doc->unit.ns;
    return table;
}

static void add_change(const struct doc *doc, const struct analysis *analysis,
                       struct doc_block *table, const struct ranked_group *rank)
{
    const struct result_group *group = rank->group;
    struct doc_cell *cells = add_group_row(doc, analysis, table, group);
    if (rank->is_overlapped)
        cells[0].text = prose_format("%s, overlapped", cells[0].text);
    outline_times(doc, analysis, cells + 1, analysis_times(analysis, group->sums).ns, NAN);
    cells[3].tone = !result_is_confirmed(group)         ? TONE_QUIET
                    : result_impact_ns(group->sums) > 0 ? TONE_WORSE
                                                        : TONE_BETTER;
    put_judgement(doc, cells + 4, &group->judgement);
}

/* How many of the first `among` ranks are losses, or else gains, that are worth a row. */
static size_t count_changes(const struct analysis *analysis, bool losses, size_t among)
{
    const struct ranked_group *ranks = analysis->ranked.items;
    size_t count = 0;
    for (size_t i = 0; i < MIN(among, analysis->ranked.count); i++)
        count += (result_impact_ns(ranks[i].group->sums) >= 0) == losses && !ranks[i].is_negligible;
    return count;
}

/* Adds the largest losses or gains, of which there must be `count`. Returns the time they move. */
static double add_changes(const struct doc *doc, const struct analysis *analysis,
                          struct doc_block *table, bool losses, size_t count)
{
    double moved_ns = 0;
    for (const struct ranked_group *rank = analysis->ranked.items; count > 0; rank++) {
        double impact_ns = result_impact_ns(rank->group->sums);
        if ((impact_ns >= 0) == losses) {
            add_change(doc, analysis, table, rank);
            moved_ns += fabs(impact_ns);
            count--;
        }
    }
    return moved_ns;
}

static double add_changes_apart(struct doc *doc, const struct analysis *analysis, const char *what,
                                bool losses)
{
    size_t count = MIN(count_changes(analysis, losses, SIZE_MAX), doc->limits.rows);
    if (count == 0)
        return 0;
    struct doc_block *table = add_changes_table(doc, analysis, what);
    double moved_ns = add_changes(doc, analysis, table, losses, count);
    doc_drop_empty_columns(table);
    return moved_ns;
}

/* The changes that go the way of the total come first, and get half of the rows or more. */
static double add_changes_together(struct doc *doc, const struct analysis *analysis)
{
    bool loses = result_impact_ns(analysis->results.sums) >= 0;
    size_t limit = doc->limits.rows;
    size_t along = MAX(count_changes(analysis, loses, limit), (limit + 1) / 2);
    along = MIN(along, count_changes(analysis, loses, SIZE_MAX));
    size_t against = MIN(limit - along, count_changes(analysis, !loses, SIZE_MAX));
    struct doc_block *table = add_changes_table(doc, analysis, "Top changes");
    double moved_ns = add_changes(doc, analysis, table, loses, along);
    moved_ns += add_changes(doc, analysis, table, !loses, against);
    doc_drop_empty_columns(table);
    return moved_ns;
}

static const char *tally_of_verdicts(const struct analysis *analysis)
{
    static const enum result_verdict order[] = {RESULT_SLOWER,  RESULT_FASTER, RESULT_NEW,
                                                RESULT_REMOVED, RESULT_UNSURE, RESULT_SAME};
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        double count = (double)analysis->verdict_counts[order[i]];
        if (count > 0)
            text = prose_format("%s%s%s %s", text, *text ? ", " : "",
                                human_number(count, 0, false).text, result_verdict_word(order[i]));
    }
    return text;
}

void outline_changes(struct doc *doc, const struct analysis *analysis)
{
    double shown_ns = 0;
    if (doc->limits.for_workbook) {
        shown_ns += add_changes_apart(doc, analysis, "Largest regressions", true);
        shown_ns += add_changes_apart(doc, analysis, "Largest gains", false);
    } else if (analysis->ranked.count) {
        shown_ns = add_changes_together(doc, analysis);
    }

    const char *tally = tally_of_verdicts(analysis);
    if (analysis->ranked.count == 0)
        doc_add(doc, BLOCK_HEADING, TONE_PLAIN, prose_format("No change stands out: %s.", tally));
    else if (doc->limits.detail == DETAIL_FULL && analysis->moved_ns > 0)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
                prose_format("These rows are %s of all change. Verdicts: %s.",
                             human_percent(100 * shown_ns / analysis->moved_ns, false).text,
                             tally));
    if (*analysis->ranking_note)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, analysis->ranking_note);
}

void outline_heaviest(struct doc *doc, const struct analysis *analysis)
{
    const struct doc_column columns[] = {
        {label_title(analysis), COLUMN_LABEL, 0},
        {"time", COLUMN_NUMBER, 0},
        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_BAR, 4},
        {"launches", COLUMN_NUMBER, 3},
        {"average", COLUMN_NUMBER, 1},
        DETAIL_COLUMNS(2),
    };
    struct doc_block *table =
        doc_add_table(doc, doc_heading(doc, "Heaviest"), columns, COUNT_OF(columns));
    for (size_t i = 0; i < MIN(analysis->ranked.count, doc->limits.rows); i++) {
        const struct result_group *group = analysis->ranked.items[i].group;
        const struct result_sum *sum = &group->sums[SIDE_BASE];
        struct doc_cell *cells = add_group_row(doc, analysis, table, group);
        outline_times(doc, analysis, cells + 1, analysis_times(analysis, group->sums).ns,
                      analysis->sides[SIDE_BASE].kernel_ns);
        cells[4] = doc_number(doc, CELL_COUNT, sum->launches / analysis->divisor, TONE_PLAIN);
        cells[5].text = prose_of(human_time(sum->total_ns / sum->launches));
    }
    doc_drop_empty_columns(table);
}
