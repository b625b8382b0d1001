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

static struct sheet_value prose_value(struct intern *store, const char *prose)
{
    struct strbuf plain = {0};
    prose_add_plain(&plain, prose);
    struct str kept = intern_keep(store, strbuf_str(&plain));
    strbuf_free(&plain);
    return text_value(kept);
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

static struct sheet_value side_value(const struct sheet_column *column,
                                     const struct sheet_source *source, struct intern *store)
{
    const struct stats_row *stats = &source->row->sides[column->side];
    const void *own = member_of(stats, column->member);
    bool in_full = source->as_in_go == (column->content == CONTENT_FIRST_NAME);
    switch (column->content) {
    case CONTENT_TIME:
        return number_value(number_or_nan(*(const int64_t *)own) / 1e3);
    case CONTENT_COUNT:
        return number_value(number_or_nan(*(const int64_t *)own));
    case CONTENT_REAL:
        return number_value(*(const double *)own);
    case CONTENT_PLACE:
        if (stats->cycle <= 0 || stats->index == NA)
            return text_value(STR(""));
        return text_value(str_of(
            prose_format(store, "%lld:%lld", (long long)stats->cycle, (long long)stats->index)));
    case CONTENT_LIMIT:
        return prose_value(store, wording_limit(store, stats));
    default:
        return text_value(in_full && stats->kernel_name.len ? stats->kernel_name
                                                            : source->row->labels[column->side]);
    }
}

static struct sheet_value row_value(const struct sheet_column *column,
                                    const struct sheet_source *source, struct intern *store)
{
    const struct result_row *row = source->row;
    switch (column->content) {
    case CONTENT_ROLE:
        return prose_value(store, wording_role(store, either_text(row, OWN(role))));
    case CONTENT_MATCH_TYPE:
        return text_value(row->match_type);
    case CONTENT_GROUP:
        return number_value((double)row->group);
    case CONTENT_ROW_IMPACT:
        return number_value(source->group->row_count > 1 ? (double)row->impact_ns / 1e3 : NAN);
    default:
        return text_value(either_text(row, column->member));
    }
}

static bool is_heaviest(const struct sheet_source *source)
{
    const struct result_sum *sums = source->group->sums;
    return source->row == sums[result_subject(sums).side].heaviest;
}

bool sheet_shows_verdict(const struct sheet_source *source)
{
    return source->as_in_go || !result_is_paired(source->group->sums) || is_heaviest(source);
}

static struct sheet_value judged_value(const struct sheet_column *column,
                                       const struct sheet_source *source)
{
    const struct result_judgement *judgement = &source->row->judgement;
    if (!sheet_shows_verdict(source))
        return text_value(column->content == CONTENT_VERDICT ? STR(SHEET_IN_GROUP) : STR(""));
    switch (column->content) {
    case CONTENT_CHANGE:
        if (judgement->verdict == RESULT_NEW || judgement->verdict == RESULT_REMOVED)
            return text_value(judgement->verdict == RESULT_NEW ? STR("NEW") : STR("REMOVED"));
        return number_value(judgement->change_pct);
    case CONTENT_VERDICT:
        return text_value(str_of(result_verdict_word(judgement->verdict)));
    case CONTENT_P_VALUE:
        return number_value(judgement->p_value);
    default:
        return number_value(*(const double *)member_of(judgement, column->member));
    }
}

static struct sheet_value group_value(const struct sheet_column *column,
                                      const struct sheet_source *source, struct intern *store)
{
    const struct result_group *group = source->group;
    if (!is_heaviest(source))
        return text_value(STR(""));
    if (column->content == CONTENT_REPLACEMENT)
        return prose_value(store, wording_replacement(store, group));
    if (column->content == CONTENT_WORK_CHANGE)
        return prose_value(store, wording_work_change(store, group));
    if (column->content == CONTENT_VERDICT_BASIS)
        return text_value(str_of(wording_verdict_basis(group)));
    double impact_ns = 0;
    for (size_t i = 0; i < group->row_count; i++)
        impact_ns += (double)group->rows[i].impact_ns;
    return number_value(impact_ns / 1e3);
}

struct sheet_value sheet_value(const struct sheet_column *column, const struct sheet_source *source,
                               struct intern *store)
{
    if (column->content < CONTENT_TEXT)
        return side_value(column, source, store);
    if (column->content < CONTENT_CHANGE)
        return row_value(column, source, store);
    if (column->content < CONTENT_IMPACT)
        return judged_value(column, source);
    return group_value(column, source, store);
}

static bool is_used(const struct sheet_column *column, const struct results *results)
{
    struct intern store = {0};
    bool used = false;
    for (size_t i = 0; !used && i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        for (size_t at = 0; !used && at < group->row_count; at++) {
            struct sheet_source source = {group, &group->rows[at], false};
            struct sheet_value value = sheet_value(column, &source, &store);
            used = value.text.len || !isnan(value.number);
        }
    }
    intern_free(&store);
    return used;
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
