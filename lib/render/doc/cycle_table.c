/* The table of a report that lists the cycles. */
#include "analysis/prose.h"
#include "analysis/wording.h"
#include "base/sort.h"
#include "render/doc/outline.h"

/* "12 kernels × 24", in a step if there are steps, and the side's own number for the cycle if that
 * is not in the label. */
static const char *extent_of_side(const struct outline *outline, const struct result_pair *pair,
                                  int side)
{
    struct doc *doc = outline->doc;
    const struct result_sum *sum = &pair->sums[side];
    if (sum->rows == 0)
        return "none";
    const struct stats_row *stats = &sum->heaviest->sides[side];
    const char *text =
        prose_format(&doc->texts, "%s", human_count((double)sum->rows, "kernel", "kernels").text);
    if (stats->cycle <= 0 || stats->reps == NA)
        return text;
    int64_t steps = outline->analysis->sides[side].steps;
    bool per_step = outline->analysis->per_step && steps != NA;
    double reps = (double)stats->reps / (per_step ? (double)steps : 1);
    text = prose_format(&doc->texts, "%s × %s%s", text,
                        doc_number(doc, CELL_COUNT, reps, TONE_PLAIN).text,
                        outline->analysis->per_step && !per_step ? " in all" : "");
    if (stats->cycle == result_subject(pair->sums).stats->cycle)
        return text;
    return prose_format(&doc->texts, "%s (its cycle %lld)", text, (long long)stats->cycle);
}

static void add_cycle_row(const struct outline *outline, struct doc_block *table,
                          const struct result_pair *pair)
{
    const struct analysis *analysis = outline->analysis;
    struct doc *doc = outline->doc;
    struct doc_row *row = doc_add_row(table);
    row->link.row = pair->rows;
    row->cells[0].text = wording_cycle(&doc->texts, &analysis->results, pair);
    double ns[SIDES] = {pair->sums[SIDE_BASE].total_ns / analysis->divisor,
                        pair->sums[SIDE_NEW].total_ns / analysis->divisor};
    outline_times(outline, row->cells + 1, ns, analysis->sides[SIDE_BASE].kernel_ns);
    const char *holds = extent_of_side(outline, pair, SIDE_BASE);
    const char *new_holds = analysis->compared ? extent_of_side(outline, pair, SIDE_NEW) : holds;
    if (strcmp(holds, new_holds) != 0)
        holds = prose_format(&doc->texts, "%s → %s", holds, new_holds);
    row->cells[table->column_count - 1] = doc_text(holds, TONE_QUIET);
}

static int compare_by_time(const void *left, const void *right)
{
    const struct result_pair *a = *(const struct result_pair *const *)left;
    const struct result_pair *b = *(const struct result_pair *const *)right;
    double a_ns = a->sums[SIDE_BASE].total_ns + a->sums[SIDE_NEW].total_ns;
    double b_ns = b->sums[SIDE_BASE].total_ns + b->sums[SIDE_NEW].total_ns;
    return a_ns != b_ns ? ORDER(b_ns, a_ns) : ORDER(a, b);
}

void outline_cycles(const struct outline *outline)
{
    const struct results *results = &outline->analysis->results;
    struct doc_block *table = outline_add_totals_table(outline, "Cycles", "cycle");
    const char *holds = outline->analysis->is_scaled ? "holds, as recorded" : "holds";
    table->columns[table->column_count - 1] =
        (struct doc_column){holds, COLUMN_WORDS, 1}; /* for the bar */
    const struct result_pair **pairs = NEW(const struct result_pair *, results->pairs.count);
    for (size_t i = 0; i < results->pairs.count; i++)
        pairs[i] = &results->pairs.items[i];
    qsort(pairs, results->pairs.count, sizeof *pairs, compare_by_time);
    size_t shown = MIN(results->pairs.count, outline->limits.cycles);
    for (size_t i = 0; i < shown; i++)
        add_cycle_row(outline, table, pairs[i]);
    free(pairs);
    if (shown < results->pairs.count)
        doc_add_row(table)->cells[0] = doc_text(
            prose_format(&outline->doc->texts, "%zu lighter", results->pairs.count - shown),
            TONE_QUIET);
}
