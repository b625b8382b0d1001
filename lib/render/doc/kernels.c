/* The tables of a report that list kernels. */
#include <math.h>

#include "analysis/prose.h"
#include "analysis/wording.h"
#include "render/doc/outline.h"

static const double MIN_BESIDE_LARGEST = 0.02; /* a smaller change explains nothing */
static const double MIN_EXPOSED = 0.9;         /* of a collective's change, or it says so */

static enum tone verdict_tone(enum result_verdict verdict)
{
    if (verdict == RESULT_SLOWER || verdict == RESULT_NEW)
        return TONE_WORSE;
    return verdict == RESULT_FASTER || verdict == RESULT_REMOVED ? TONE_BETTER : TONE_QUIET;
}

static const char *label_title(const struct outline *outline)
{
    return outline->analysis->results.layout.by_place ? "kernel" : "key";
}

/* The columns that end each of these tables. Those that stay empty are dropped. */
/* clang-format off */
#define DETAIL_COLUMNS(spare_place) \
    {"place", COLUMN_NUMBER, spare_place}, {"kernel", COLUMN_ASIDE, 0}, \
    {"kernels", COLUMN_ASIDE, 0}, {"work", COLUMN_ASIDE, 0}, {"source", COLUMN_ASIDE, 0}, \
    {"operator", COLUMN_ASIDE, 0}, {"shapes", COLUMN_ASIDE, 0}
/* clang-format on */
enum { PLACE, KERNEL, REPLACEMENT, WORK, SOURCE, OPERATOR, SHAPES, DETAILS };

struct doc_link outline_link(struct intern *store, const struct results *results,
                             const struct result_group *group)
{
    struct result_subject subject = result_subject(group->sums);
    const struct stats_row *stats = subject.stats;
    struct doc_link link = {.row = group->sums[subject.side].heaviest};
    if (results->layout.by_place && stats->cycle > 0 && stats->index != NA)
        link.key =
            prose_format(store, "%s%lld:%lld", subject.side + 1 < results->side_count ? "base" : "",
                         (long long)stats->cycle, (long long)stats->index);
    else
        link.key = prose_format(store, "%td", group - results->groups.items + 1);
    return link;
}

/* A comparison says whether the work changed and, where there is room, how near its limit it runs
 * now. */
static const char *describe_work(const struct outline *outline, const struct result_group *group)
{
    struct intern *texts = &outline->doc->texts;
    const char *limit = wording_limit(texts, result_subject(group->sums).stats);
    if (!outline->analysis->compared)
        return limit;
    const char *change =
        prose_join(texts, wording_verdict_basis(group), ", ", wording_work_change(texts, group));
    return outline->limits.is_roomy ? prose_join(texts, change, ", ", limit) : change;
}

static struct doc_cell name_cell(const char *text, struct str full)
{
    struct doc_cell cell = doc_text(text, TONE_PLAIN);
    cell.full = full;
    return cell;
}

/* A row with its label and its DETAIL_COLUMNS. The label is the role, or else the kernel; a
 * collective's own name says more than its role. */
static struct doc_cell *add_group_row(const struct outline *outline, struct doc_block *table,
                                      const struct result_group *group)
{
    const struct analysis *analysis = outline->analysis;
    struct intern *texts = &outline->doc->texts;
    struct result_subject subject = result_subject(group->sums);
    struct doc_row *row = doc_add_row(table);
    struct doc_cell *details = &row->cells[table->column_count - DETAILS];
    struct doc_cell kernel =
        name_cell(prose_name(texts, subject.label), subject.stats->kernel_name);
    const char *role = result_is_collective(group) ? "" : wording_role(texts, subject.role);
    row->link = outline_link(texts, &analysis->results, group);
    row->cells[0] = *role ? doc_text(role, TONE_PLAIN) : kernel;
    details[PLACE] = doc_text(wording_place(texts, &analysis->results, group), TONE_PLAIN);
    if (outline->limits.detail == DETAIL_LEAST && *role)
        row->cells[0] = name_cell(prose_format(texts, "%s: %s", role, kernel.text), kernel.full);
    if (outline->limits.detail == DETAIL_LEAST || !subject.stats->kernel_name.len)
        return row->cells;
    if (*role)
        details[KERNEL] = kernel;
    details[REPLACEMENT] = doc_text(wording_replacement(texts, group), TONE_PLAIN);
    if (result_is_paired(group->sums))
        details[REPLACEMENT].full = group->sums[SIDE_BASE].heaviest->sides[SIDE_BASE].kernel_name;
    details[WORK] = doc_text(describe_work(outline, group), TONE_PLAIN);
    details[SOURCE] = name_cell(wording_source(texts, subject.source), subject.source);
    details[OPERATOR] = name_cell(prose_name(texts, subject.op), subject.op);
    details[SHAPES] = doc_text(prose_shapes(texts, subject.shapes), TONE_PLAIN);
    return row->cells;
}

/* Fills three cells: the typical change, its interval and the verdict. */
static void put_judgement(struct doc *doc, struct doc_cell *cells,
                          const struct result_judgement *judgement)
{
    enum tone tone = verdict_tone(judgement->verdict);
    double low = judgement->ci_low_pct, high = judgement->ci_high_pct;
    double pct = isnan(judgement->typical_pct) ? judgement->change_pct : judgement->typical_pct;
    int decimals = high - low < 2 && fmax(fabs(low), fabs(high)) < 100;
    cells[0] = doc_number(doc, CELL_PERCENT_CHANGE, pct, tone);
    cells[1] = doc_text("", TONE_QUIET);
    if (!isnan(low + high))
        cells[1] =
            doc_text(prose_format(&doc->texts, "%s..%s", human_number(low, decimals, true).text,
                                  human_number(high, decimals, true).text),
                     TONE_QUIET);
    cells[2] = doc_text(result_verdict_word(judgement->verdict), tone);
}

void outline_regressions(const struct outline *outline)
{
    const struct doc_column columns[] = {
        {label_title(outline), COLUMN_LABEL, 0},
        {"proven cost", COLUMN_NUMBER, 0},
        {"typical", COLUMN_NUMBER, 0},
        {"95% interval", COLUMN_NUMBER, 2},
        {"verdict", COLUMN_WORDS, 1},
        DETAIL_COLUMNS(1),
    };
    const struct gate *gate = &outline->analysis->gate;
    struct doc *doc = outline->doc;
    struct doc_block *table =
        doc_add_table(doc, outline_heading(outline, "Regressions"), columns, COUNT_OF(columns));
    size_t count = gate->regressions.count, limit = outline->limits.rows;
    size_t named = count <= limit ? count : limit - 1;
    double rest_ns = 0;
    for (size_t i = 0; i < named; i++) {
        const struct gate_regression *regression = &gate->regressions.items[i];
        const struct result_judgement *judgement = &regression->group->judgement;
        struct doc_cell *cells = add_group_row(outline, table, regression->group);
        cells[1] = doc_number(doc, CELL_TIME_CHANGE, regression->cost_ns, TONE_WORSE);
        put_judgement(doc, cells + 2, judgement);
        if (regression->is_added && judgement->verdict != RESULT_NEW)
            cells[4] = doc_text("more launches", TONE_WORSE);
    }
    for (size_t i = named; i < count; i++)
        rest_ns += gate->regressions.items[i].cost_ns;
    if (named < count) {
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0] = doc_text(prose_format(&doc->texts, "%zu more", count - named), TONE_PLAIN);
        cells[1] = doc_number(doc, CELL_TIME_CHANGE, rest_ns, TONE_WORSE);
    }
    doc_drop_empty_columns(table);
}

static struct doc_block *add_changes_table(const struct outline *outline, const char *what)
{
    const struct doc_column columns[] = {
        {label_title(outline), COLUMN_LABEL, 0},
        {"base", COLUMN_NUMBER, 4},
        {outline_new_title(outline), COLUMN_NUMBER, 4},
        {"change", COLUMN_NUMBER, 0},
        {"typical", COLUMN_NUMBER, 0},
        {"95% interval", COLUMN_NUMBER, 2},
        {"verdict", COLUMN_WORDS, 1},
        DETAIL_COLUMNS(3),
    };
    const struct analysis *analysis = outline->analysis;
    struct doc_block *table =
        doc_add_table(outline->doc, outline_heading(outline, what), columns, COUNT_OF(columns));
    table->least_bar_span =
        analysis->ranked.items[0].weight_ns / analysis->divisor / outline->doc->unit.ns;
    return table;
}

static void add_change(const struct outline *outline, struct doc_block *table,
                       const struct ranked_group *rank)
{
    const struct result_group *group = rank->group;
    double impact_ns = result_impact_ns(group->sums), steps = outline->analysis->divisor;
    double ns[SIDES] = {group->sums[SIDE_BASE].total_ns / steps,
                        group->sums[SIDE_NEW].total_ns / steps};
    struct doc_cell *cells = add_group_row(outline, table, group);
    if (rank->weight_ns < MIN_EXPOSED * fabs(impact_ns))
        cells[0].text = prose_format(&outline->doc->texts, "%s, overlapped", cells[0].text);
    outline_times(outline, cells + 1, ns, NAN);
    bool confirmed = verdict_tone(group->judgement.verdict) != TONE_QUIET;
    cells[3].tone = !confirmed ? TONE_QUIET : impact_ns > 0 ? TONE_WORSE : TONE_BETTER;
    put_judgement(outline->doc, cells + 4, &group->judgement);
}

/* How many of the first `among` ranks are losses, or else gains, that are worth a row. */
static size_t count_changes(const struct analysis *analysis, bool losses, size_t among)
{
    const struct ranked_group *ranks = analysis->ranked.items;
    size_t count = 0;
    for (size_t i = 0; i < MIN(among, analysis->ranked.count); i++)
        count += (result_impact_ns(ranks[i].group->sums) >= 0) == losses &&
                 ranks[i].weight_ns >= MIN_BESIDE_LARGEST * ranks[0].weight_ns;
    return count;
}

/* Adds the largest losses or gains, of which there must be `count`. Returns the time they move. */
static double add_changes(const struct outline *outline, struct doc_block *table, bool losses,
                          size_t count)
{
    double moved_ns = 0;
    for (const struct ranked_group *rank = outline->analysis->ranked.items; count > 0; rank++) {
        double impact_ns = result_impact_ns(rank->group->sums);
        if ((impact_ns >= 0) == losses) {
            add_change(outline, table, rank);
            moved_ns += fabs(impact_ns);
            count--;
        }
    }
    return moved_ns;
}

static double add_changes_apart(const struct outline *outline, const char *what, bool losses)
{
    size_t count = MIN(count_changes(outline->analysis, losses, SIZE_MAX), outline->limits.rows);
    if (count == 0)
        return 0;
    struct doc_block *table = add_changes_table(outline, what);
    double moved_ns = add_changes(outline, table, losses, count);
    doc_drop_empty_columns(table);
    return moved_ns;
}

/* The changes that go the way of the total come first, and get half of the rows or more. */
static double add_changes_together(const struct outline *outline)
{
    const struct analysis *analysis = outline->analysis;
    bool loses = result_impact_ns(analysis->results.sums) >= 0;
    size_t limit = outline->limits.rows;
    size_t along = MAX(count_changes(analysis, loses, limit), (limit + 1) / 2);
    along = MIN(along, count_changes(analysis, loses, SIZE_MAX));
    size_t against = MIN(limit - along, count_changes(analysis, !loses, SIZE_MAX));
    struct doc_block *table = add_changes_table(outline, "Top changes");
    double moved_ns = add_changes(outline, table, loses, along);
    moved_ns += add_changes(outline, table, !loses, against);
    doc_drop_empty_columns(table);
    return moved_ns;
}

static const char *tally_of_verdicts(const struct outline *outline)
{
    static const enum result_verdict order[] = {RESULT_SLOWER,  RESULT_FASTER, RESULT_NEW,
                                                RESULT_REMOVED, RESULT_UNSURE, RESULT_SAME};
    const struct results *results = &outline->analysis->results;
    const char *text = "";
    for (size_t at = 0; at < COUNT_OF(order); at++) {
        double count = 0;
        for (size_t i = 0; i < results->groups.count; i++)
            count += results->groups.items[i].judgement.verdict == order[at];
        if (count > 0)
            text = prose_format(&outline->doc->texts, "%s%s%s %s", text, *text ? ", " : "",
                                human_number(count, 0, false).text, result_verdict_word(order[at]));
    }
    return text;
}

void outline_changes(const struct outline *outline)
{
    const struct results *results = &outline->analysis->results;
    struct doc *doc = outline->doc;
    double shown_ns = 0, all_ns = 0;
    if (outline->limits.for_workbook) {
        shown_ns += add_changes_apart(outline, "Largest regressions", true);
        shown_ns += add_changes_apart(outline, "Largest gains", false);
    } else if (outline->analysis->ranked.count) {
        shown_ns = add_changes_together(outline);
    }
    for (size_t i = 0; i < results->groups.count; i++)
        all_ns += fabs(result_impact_ns(results->groups.items[i].sums));

    const char *tally = tally_of_verdicts(outline);
    if (outline->analysis->ranked.count == 0)
        doc_add(doc, BLOCK_HEADING, TONE_PLAIN,
                prose_format(&doc->texts, "No change stands out: %s.", tally));
    else if (outline->limits.detail == DETAIL_FULL && all_ns > 0)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
                prose_format(&doc->texts, "These rows are %s of all change. Verdicts: %s.",
                             human_percent(100 * shown_ns / all_ns, false).text, tally));
    if (*outline->analysis->ranking_note)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET, outline->analysis->ranking_note);
}

void outline_heaviest(const struct outline *outline)
{
    const struct doc_column columns[] = {
        {label_title(outline), COLUMN_LABEL, 0},
        {"time", COLUMN_NUMBER, 0},
        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_BAR, 4},
        {"launches", COLUMN_NUMBER, 3},
        {"average", COLUMN_NUMBER, 1},
        DETAIL_COLUMNS(2),
    };
    const struct analysis *analysis = outline->analysis;
    struct doc *doc = outline->doc;
    struct doc_block *table =
        doc_add_table(doc, outline_heading(outline, "Heaviest"), columns, COUNT_OF(columns));
    for (size_t i = 0; i < MIN(analysis->ranked.count, outline->limits.rows); i++) {
        const struct result_group *group = analysis->ranked.items[i].group;
        const struct result_sum *sum = &group->sums[SIDE_BASE];
        struct doc_cell *cells = add_group_row(outline, table, group);
        outline_times(outline, cells + 1, (double[]){sum->total_ns / analysis->divisor, 0},
                      analysis->sides[SIDE_BASE].kernel_ns);
        cells[4] = doc_number(doc, CELL_COUNT, sum->launches / analysis->divisor, TONE_PLAIN);
        cells[5] = doc_text(
            prose_format(&doc->texts, "%s", human_time(sum->total_ns / sum->launches).text),
            TONE_PLAIN);
    }
    doc_drop_empty_columns(table);
}
