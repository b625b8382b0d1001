/* A comparison's first twelve columns are those of the Go Uplifter. */
#include "render/workbook/columns.h"

#include "analysis/prose.h"
#include "analysis/wording.h"

#define OWN(member) offsetof(struct stats_row, member)
#define JUDGED(member) offsetof(struct result_judgement, member)

static const struct sheet_column comparison_columns[] = {
    {"Baseline Kernel", 28, CONTENT_FIRST_NAME, SIDE_BASE, 0, 0},
    {"Base Avg (µs)", 11, CONTENT_TIME, SIDE_BASE, OWN(avg_ns), SHEET_SUMMED},
    {"Base Min", 10.5, CONTENT_TIME, SIDE_BASE, OWN(min_ns), 0},
    {"Base Max", 10.5, CONTENT_TIME, SIDE_BASE, OWN(max_ns), 0},
    {"Base StdDev", 10.5, CONTENT_TIME, SIDE_BASE, OWN(stddev_ns), 0},
    {"New Kernel", 28, CONTENT_FIRST_NAME, SIDE_NEW, 0, 0},
    {"New Avg (µs)", 11, CONTENT_TIME, SIDE_NEW, OWN(avg_ns), SHEET_SUMMED},
    {"New Min", 10.5, CONTENT_TIME, SIDE_NEW, OWN(min_ns), 0},
    {"New Max", 10.5, CONTENT_TIME, SIDE_NEW, OWN(max_ns), 0},
    {"New StdDev", 10.5, CONTENT_TIME, SIDE_NEW, OWN(stddev_ns), 0},
    {"Change (%)", 11.5, CONTENT_CHANGE, 0, 0, 0},
    {"Match Type", 10.5, CONTENT_MATCH_TYPE, 0, 0, 0},
    {"Verdict", 11, CONTENT_VERDICT, 0, 0, SHEET_TERMS},
    {"Impact (µs)", 26, CONTENT_IMPACT, 0, 0, SHEET_SUMMED | SHEET_BARS},
    {"Role", 12, CONTENT_ROLE, 0, 0, SHEET_IF_USED},
    {"Typical (%)", 10, CONTENT_JUDGED, 0, JUDGED(typical_pct), SHEET_TERMS},
    {"95% Low", 10, CONTENT_JUDGED, 0, JUDGED(ci_low_pct), 0},
    {"95% High", 10, CONTENT_JUDGED, 0, JUDGED(ci_high_pct), 0},
    {"p", 9, CONTENT_P_VALUE, 0, 0, 0},
    {"Group", 8.5, CONTENT_GROUP, 0, 0, 0},
    {"Family", 12, CONTENT_TEXT, 0, OWN(family), SHEET_LAST_PRINTED},
    {"Operator", 12, CONTENT_TEXT, 0, OWN(op), 0},
    {"Shapes", 12, CONTENT_TEXT, 0, OWN(shapes), 0},
    {"Base Place", 8.5, CONTENT_PLACE, SIDE_BASE, 0, 0},
    {"New Place", 8.5, CONTENT_PLACE, SIDE_NEW, 0, 0},
    {"Base Count", 9, CONTENT_COUNT, SIDE_BASE, OWN(count), 0},
    {"New Count", 9, CONTENT_COUNT, SIDE_NEW, OWN(count), 0},
    {"Row's Own Impact (µs)", 14, CONTENT_ROW_IMPACT, 0, 0, SHEET_IF_USED},
    {"On the Verdict", 12, CONTENT_VERDICT_BASIS, 0, 0, SHEET_IF_USED},
    {"Kernels", 12, CONTENT_REPLACEMENT, 0, 0, SHEET_IF_USED},
    {"Work", 12, CONTENT_WORK_CHANGE, 0, 0, SHEET_IF_USED},
    {"Base TFLOP/s", 11, CONTENT_REAL, SIDE_BASE, OWN(tflops), SHEET_IF_USED},
    {"New TFLOP/s", 11, CONTENT_REAL, SIDE_NEW, OWN(tflops), SHEET_IF_USED},
    {"Base GB/s", 11, CONTENT_REAL, SIDE_BASE, OWN(gb_s), SHEET_IF_USED},
    {"New GB/s", 11, CONTENT_REAL, SIDE_NEW, OWN(gb_s), SHEET_IF_USED},
    {"Base Limit", 12, CONTENT_LIMIT, SIDE_BASE, 0, SHEET_IF_USED},
    {"New Limit", 12, CONTENT_LIMIT, SIDE_NEW, 0, SHEET_IF_USED},
    {"Layer", 12, CONTENT_TEXT, 0, OWN(layer), SHEET_IF_USED},
    {"Module", 12, CONTENT_TEXT, 0, OWN(module), SHEET_IF_USED},
    {"Source", 12, CONTENT_TEXT, 0, OWN(source), SHEET_IF_USED},
    {"Base", 12, CONTENT_LAST_NAME, SIDE_BASE, 0, 0},
    {"New", 12, CONTENT_LAST_NAME, SIDE_NEW, 0, 0},
};

static const struct sheet_column run_columns[] = {
    {"Kernel", 28, CONTENT_FIRST_NAME, SIDE_BASE, 0, 0},
    {"Place", 8.5, CONTENT_PLACE, SIDE_BASE, 0, SHEET_TERMS},
    {"Count", 9, CONTENT_COUNT, SIDE_BASE, OWN(count), 0},
    {"Avg (µs)", 12, CONTENT_TIME, SIDE_BASE, OWN(avg_ns), SHEET_SUMMED},
    {"Min", 10.5, CONTENT_TIME, SIDE_BASE, OWN(min_ns), 0},
    {"Max", 10.5, CONTENT_TIME, SIDE_BASE, OWN(max_ns), 0},
    {"StdDev", 10.5, CONTENT_TIME, SIDE_BASE, OWN(stddev_ns), 0},
    {"Median", 10.5, CONTENT_TIME, SIDE_BASE, OWN(median_ns), 0},
    {"P95", 10.5, CONTENT_TIME, SIDE_BASE, OWN(p95_ns), 0},
    {"Total (µs)", 28, CONTENT_TIME, SIDE_BASE, OWN(total_ns), SHEET_SUMMED | SHEET_BARS},
    {"Of Cycle (%)", 10, CONTENT_REAL, SIDE_BASE, OWN(pct_of_cycle), 0},
    {"Of Trace (%)", 10, CONTENT_REAL, SIDE_BASE, OWN(pct_of_trace), 0},
    {"Role", 12, CONTENT_ROLE, 0, 0, SHEET_IF_USED},
    {"TFLOP/s", 11, CONTENT_REAL, SIDE_BASE, OWN(tflops), SHEET_IF_USED},
    {"GB/s", 11, CONTENT_REAL, SIDE_BASE, OWN(gb_s), SHEET_IF_USED},
    {"Of Limit (%)", 10, CONTENT_REAL, SIDE_BASE, OWN(pct_of_limit), SHEET_IF_USED},
    {"Limit", 12, CONTENT_LIMIT, SIDE_BASE, 0, SHEET_IF_USED},
    {"Family", 12, CONTENT_TEXT, 0, OWN(family), SHEET_LAST_PRINTED},
    {"Operator", 12, CONTENT_TEXT, 0, OWN(op), 0},
    {"Shapes", 12, CONTENT_TEXT, 0, OWN(shapes), 0},
    {"Layer", 12, CONTENT_TEXT, 0, OWN(layer), SHEET_IF_USED},
    {"Module", 12, CONTENT_TEXT, 0, OWN(module), SHEET_IF_USED},
    {"Source", 12, CONTENT_TEXT, 0, OWN(source), SHEET_IF_USED},
    {"Kernel", 12, CONTENT_LAST_NAME, SIDE_BASE, 0, 0},
};

static struct sheet_value number_value(double number)
{
    return (struct sheet_value){number, STR("")};
}

static struct sheet_value text_value(struct str text)
{
    return (struct sheet_value){NAN, text};
}

static struct sheet_value prose_value(const char *prose)
{
    return text_value(prose_plain(prose));
}

static const void *member_of(const void *record, size_t offset)
{
    return (const char *)record + offset;
}

static struct str either_text(const struct result_row *row, size_t member)
{
    const struct str *base = member_of(&row->sides[SIDE_BASE], member);
    const struct str *fresh = member_of(&row->sides[SIDE_NEW], member);
    return fresh->len ? *fresh : *base;
}

bool sheet_shows_verdict(const struct result_row *row, bool as_in_go)
{
    return as_in_go || !result_is_paired(row->group->sums) || row == row->group->subject.row;
}

static struct sheet_value change_value(const struct result_judgement *judgement)
{
    if (judgement->verdict == RESULT_NEW || judgement->verdict == RESULT_REMOVED)
        return text_value(judgement->verdict == RESULT_NEW ? STR("NEW") : STR("REMOVED"));
    return number_value(judgement->change_pct);
}

struct sheet_value sheet_value(const struct sheet_column *column, const struct result_row *row,
                               bool as_in_go)
{
    const struct result_group *group = row->group;
    const struct stats_row *stats = &row->sides[column->side];
    const void *own = member_of(stats, column->member);
    struct str label = row->labels[column->side];
    struct str full_name = stats->kernel_name.len ? stats->kernel_name : label;
    bool is_judged = sheet_shows_verdict(row, as_in_go), is_heaviest = row == group->subject.row;
    switch (column->content) {
    case CONTENT_FIRST_NAME:
        return text_value(as_in_go ? full_name : label);
    case CONTENT_LAST_NAME:
        return text_value(as_in_go ? label : full_name);
    case CONTENT_TIME:
        return number_value(number_or_nan(*(const int64_t *)own) / 1e3);
    case CONTENT_COUNT:
        return number_value(number_or_nan(*(const int64_t *)own));
    case CONTENT_REAL:
        return number_value(*(const double *)own);
    case CONTENT_PLACE:
        return prose_value(wording_place(stats->cycle, stats->index));
    case CONTENT_LIMIT:
        return prose_value(wording_limit(stats));
    case CONTENT_TEXT:
        return text_value(either_text(row, column->member));
    case CONTENT_ROLE:
        return prose_value(wording_role(either_text(row, OWN(role))));
    case CONTENT_MATCH_TYPE:
        return text_value(row->match_type);
    case CONTENT_GROUP:
        return number_value((double)row->group_number);
    case CONTENT_ROW_IMPACT:
        return number_value(group->row_count > 1 ? (double)row->impact_ns / 1e3 : NAN);
    case CONTENT_CHANGE:
        return is_judged ? change_value(&row->judgement) : number_value(NAN);
    case CONTENT_VERDICT:
        return prose_value(is_judged ? result_verdict_word(row->judgement.verdict)
                                     : SHEET_IN_GROUP);
    case CONTENT_JUDGED:
        return number_value(is_judged ? *(const double *)member_of(&row->judgement, column->member)
                                      : NAN);
    case CONTENT_P_VALUE:
        return number_value(is_judged ? row->judgement.p_value : NAN);
    case CONTENT_IMPACT:
        return number_value(is_heaviest ? group->stated_impact_ns / 1e3 : NAN);
    case CONTENT_REPLACEMENT:
        return prose_value(is_heaviest ? wording_replacement(group) : "");
    case CONTENT_WORK_CHANGE:
        return prose_value(is_heaviest ? wording_work_change(group) : "");
    case CONTENT_VERDICT_BASIS:
        return prose_value(is_heaviest ? wording_verdict_basis(group) : "");
    }
    return number_value(NAN);
}

static bool is_used(const struct sheet_column *column, const struct results *results)
{
    for (size_t i = 0; i < results->rows.count; i++) {
        struct sheet_value value = sheet_value(column, &results->rows.items[i], false);
        if (value.text.len || !isnan(value.number))
            return true;
    }
    return false;
}

struct sheet_columns sheet_columns_choose(const struct results *results)
{
    bool compared = results->side_count == SIDES;
    const struct sheet_column *all = compared ? comparison_columns : run_columns;
    struct sheet_columns columns = {0};
    for (size_t i = 0; i < (compared ? COUNT_OF(comparison_columns) : COUNT_OF(run_columns)); i++)
        if (!(all[i].flags & SHEET_IF_USED) || is_used(&all[i], results))
            ARRAY_PUSH(&columns, all[i]);
    return columns;
}
