#include "analysis/results.h"

#include <math.h>

#include "base/sort.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"

static const char *const verdict_words[] = {
    [RESULT_SAME] = "same",     [RESULT_UNSURE] = "unsure", [RESULT_FASTER] = "faster",
    [RESULT_SLOWER] = "slower", [RESULT_NEW] = "new",       [RESULT_REMOVED] = "removed",
};

const char *result_verdict_word(enum result_verdict verdict)
{
    return verdict_words[verdict];
}

const char *result_side_word(int side)
{
    return side == SIDE_BASE ? "base" : "new";
}

static struct str brief_name(const struct stats_row *stats)
{
    return stats->short_name.len ? stats->short_name : stats->kernel_name;
}

/* A number needs its column's name beside it, as in "step 3"; a word speaks for itself. */
static void add_key(struct strbuf *label, struct str column, struct str value)
{
    double number;
    if (label->len)
        strbuf_add_cstr(label, ", ");
    if (value.len == 0)
        strbuf_printf(label, "no %.*s", STR_ARG(column));
    else if (number_parse_double(value, &number))
        strbuf_printf(label, "%.*s %.*s", STR_ARG(column), STR_ARG(value));
    else
        strbuf_add(label, value);
}

static struct str label_of(struct results *results, const struct stats_row *stats)
{
    const struct stats_layout *layout = &results->layout;
    if (layout->by_place)
        return brief_name(stats);
    struct strbuf label = {0};
    for (size_t i = 0; i < layout->key_count; i++) {
        bool is_name = str_is(layout->names[i], "kernel_name");
        add_key(&label, layout->names[i], is_name ? brief_name(stats) : stats->keys[i]);
    }
    struct str kept = intern_keep(&results->texts, strbuf_str(&label));
    strbuf_free(&label);
    return kept;
}

static void add_to_sums(const struct results *results, struct result_sum sums[SIDES],
                        const struct result_row *row)
{
    for (int side = 0; side < SIDES; side++) {
        struct result_sum *sum = &sums[side];
        const struct stats_row *stats = &row->sides[side];
        if (!row->has[side])
            continue;
        sum->rows++;
        sum->launches += (double)stats->count * results->scales[side];
        sum->total_ns += (double)stats->total_ns * results->scales[side];
        if (!sum->heaviest || stats->total_ns > sum->heaviest->sides[side].total_ns)
            sum->heaviest = row;
    }
}

/* The default columns do not state the scale. They do define it: an impact is the new total times
 * the scale, less the base total. */
static double scale_of_new_side(const struct results *results)
{
    double scaled_ns = 0, recorded_ns = 0;
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct result_row *row = &results->rows.items[i];
        if (!row->has[SIDE_NEW])
            continue;
        scaled_ns += (double)row->impact_ns;
        scaled_ns += row->has[SIDE_BASE] ? (double)row->sides[SIDE_BASE].total_ns : 0;
        recorded_ns += (double)row->sides[SIDE_NEW].total_ns;
    }
    return scaled_ns > 0 && recorded_ns > 0 ? scaled_ns / recorded_ns : 1;
}

static int compare_rows(const void *left, const void *right)
{
    const struct result_row *a = left, *b = right;
    if (a->pair != b->pair)
        return b->pair == 0 || (a->pair != 0 && a->pair < b->pair) ? -1 : 1;
    return a->group != b->group ? ORDER(a->group, b->group) : ORDER(a->position, b->position);
}

/* A table of nothing but copies keeps them as its rows. */
static void set_copies_apart(struct results *results)
{
    size_t kept = 0;
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct result_row *row = &results->rows.items[i];
        if (!stats_is_copy(&row->sides[row->has[SIDE_BASE] ? SIDE_BASE : SIDE_NEW])) {
            results->rows.items[kept++] = *row;
            continue;
        }
        for (int side = 0; side < SIDES; side++)
            if (row->has[side])
                ARRAY_PUSH(&results->copies[side], row->sides[side]);
    }
    if (kept > 0)
        results->rows.count = kept;
    else
        results->copies[SIDE_BASE].count = results->copies[SIDE_NEW].count = 0;
}

/* Undoes any sort, and gathers the rows into groups and pairs. */
static void arrange(struct results *results)
{
    if (results->rows.count == 0)
        return;
    set_copies_apart(results);
    qsort(results->rows.items, results->rows.count, sizeof *results->rows.items, compare_rows);
    results->scales[SIDE_BASE] = 1;
    if (!(results->scales[SIDE_NEW] > 0))
        results->scales[SIDE_NEW] = scale_of_new_side(results);
    ARRAY_RESERVE(&results->groups, results->rows.count); /* pairs point into it */

    struct result_pair *pair = NULL;
    struct result_group *group = NULL;
    for (size_t i = 0; i < results->rows.count; i++) {
        struct result_row *row = &results->rows.items[i];
        bool opens_pair = !pair || row->pair != pair->number;
        bool opens_group = opens_pair || row->group != group->rows->group;
        if (opens_group) {
            group = &results->groups.items[results->groups.count++];
            *group = (struct result_group){.rows = row, .judgement = row->judgement};
        }
        if (opens_pair) {
            ARRAY_PUSH(&results->pairs,
                       (struct result_pair){.number = row->pair, .rows = row, .groups = group});
            pair = &results->pairs.items[results->pairs.count - 1];
        }
        for (int side = 0; side < SIDES; side++)
            if (row->has[side])
                row->labels[side] = label_of(results, &row->sides[side]);
        group->row_count++;
        pair->row_count++;
        pair->group_count += opens_group;
        add_to_sums(results, group->sums, row);
        add_to_sums(results, pair->sums, row);
        add_to_sums(results, results->sums, row);
    }
}

void results_from_stats(struct results *results, struct stats_table *stats)
{
    *results = (struct results){
        .name = stats->name, .side_count = 1, .layout = stats->layout, .texts = stats->texts};
    for (size_t i = 0; i < stats->rows.count; i++) {
        const struct stats_row *own = &stats->rows.items[i];
        struct result_row row = {
            .pair = stats->layout.by_place ? own->cycle : 0,
            .group = (int64_t)i + 1,
            .has = {true, false},
            .sides = {*own, stats_row_empty()},
        };
        ARRAY_PUSH(&results->rows, row);
    }
    free(stats->rows.items);
    *stats = (struct stats_table){0};
    arrange(results);
}

struct comparison_columns {
    int pair, group, match_type, verdict, impact, change, typical, ci_low, ci_high, p_value;
    int judged_on, doubt;
    struct stats_columns sides[SIDES];
};

static void find_columns(struct comparison_columns *at, struct table *table, struct intern *texts)
{
    at->pair = table_require(table, "pair");
    at->group = table_require(table, "group");
    at->match_type = table_require(table, "match_type");
    at->verdict = table_require(table, "verdict");
    at->impact = table_require(table, "impact_us");
    at->change = table_find(table, "change_pct");
    at->typical = table_find(table, "typical_pct");
    at->ci_low = table_find(table, "ci_low_pct");
    at->ci_high = table_find(table, "ci_high_pct");
    at->p_value = table_find(table, "p_value");
    at->judged_on = table_find(table, "judged_on");
    at->doubt = table_find(table, "doubt");
    table_require(table, "base_count");
    table_require(table, "new_count");
    table_require(table, "base_total_us");
    table_require(table, "new_total_us");
    stats_columns_find(&at->sides[SIDE_BASE], table, "base_", texts);
    stats_columns_find(&at->sides[SIDE_NEW], table, "new_", texts);
}

static struct str read_word(struct results *results, struct table *table, int column)
{
    return intern_keep(&results->texts, table_known_text(table, column));
}

/* Every row has them. */
static void read_facts(struct results *results, struct table *table)
{
    results->scales[SIDE_NEW] = table_double(table, table_find(table, "scale"));
    if (results->scales[SIDE_NEW] > 0x1p62) /* more than any ratio of two counts */
        table_fail(table, "scale is too large; make the table again with cycalign");
    results->facts = (struct result_facts){
        .scale_basis = read_word(results, table, table_find(table, "scale_basis")),
        .scale_counts = {table_int(table, table_find(table, "scale_base_count")),
                         table_int(table, table_find(table, "scale_new_count"))},
        .scale_agreement_pct = table_double(table, table_find(table, "scale_agreement_pct")),
        .threshold_pct = table_double(table, table_find(table, "threshold_pct")),
    };
}

static enum result_verdict read_verdict(struct table *table, int column)
{
    struct str word = table_text(table, column);
    for (size_t i = 0; i < COUNT_OF(verdict_words); i++)
        if (str_is_nocase(word, verdict_words[i]))
            return (enum result_verdict)i;
    table_fail(table, "\"%.*s\" is not a verdict; make the table again with cycalign",
               STR_BRIEF(word));
    return RESULT_UNSURE;
}

static struct result_row read_row(struct results *results, const struct comparison_columns *at,
                                  struct table *table)
{
    struct result_row row = {.position = results->rows.count};
    row.pair = table_int(table, at->pair);
    row.group = table_int(table, at->group);
    row.match_type = intern_keep(&results->texts, table_text(table, at->match_type));
    row.judgement.verdict = read_verdict(table, at->verdict);
    row.judgement.change_pct = table_double(table, at->change);
    row.impact_ns = table_ns(table, at->impact);
    row.judgement.typical_pct = table_double(table, at->typical);
    row.judgement.ci_low_pct = table_double(table, at->ci_low);
    row.judgement.ci_high_pct = table_double(table, at->ci_high);
    row.judgement.p_value = table_double(table, at->p_value);
    row.judgement.on_own_time = str_is(table_text(table, at->judged_on), "own_time");
    row.judgement.doubt = read_word(results, table, at->doubt);

    bool whole = row.pair != NA && row.group != NA && row.impact_ns != NA;
    for (int side = 0; side < SIDES; side++) {
        row.sides[side] = stats_row_read(&at->sides[side], table, &results->texts);
        row.has[side] = row.sides[side].count != NA;
        whole &= row.has[side] == (row.sides[side].total_ns != NA);
    }
    if (!whole || !(row.has[SIDE_BASE] || row.has[SIDE_NEW]))
        table_fail(table, "the row lacks its pair, group or impact_us, or a side's count or "
                          "total_us; make the table again with cycalign");
    return row;
}

/* The Go Uplifter's files have only names, and those as recorded. */
static void name_kernels(struct stats_table *stats)
{
    for (size_t i = 0; i < stats->rows.count; i++) {
        struct stats_row *row = &stats->rows.items[i];
        struct strbuf name = {0}, brief = {0};
        kernel_demangle(&name, row->kernel_name);
        kernel_short_name(&brief, BUILT_IN_RULES, strbuf_str(&name));
        row->family =
            intern_keep(&stats->texts, str_of(kernel_family(BUILT_IN_RULES, strbuf_str(&name))));
        row->short_name = intern_keep(&stats->texts, strbuf_str(&brief));
        strbuf_free(&name);
        strbuf_free(&brief);
    }
}

void results_load(struct results *results, struct table *table)
{
    if (table_kind(table) != TABLE_COMPARISON) {
        struct stats_table stats = {0};
        stats_table_load(&stats, table);
        if (table_kind(table) == TABLE_GO_CYCLE)
            name_kernels(&stats);
        if (table_ok(table))
            results_from_stats(results, &stats);
        stats_table_free(&stats);
        return;
    }
    struct comparison_columns at;
    find_columns(&at, table, &results->texts);
    results->name = intern_keep(&results->texts, str_of(table_name(table)));
    results->side_count = SIDES;
    results->layout = at.sides[SIDE_BASE].layout;
    while (table_next(table)) {
        if (results->rows.count == 0)
            read_facts(results, table);
        struct result_row row = read_row(results, &at, table);
        ARRAY_PUSH(&results->rows, row);
    }
    if (table_ok(table))
        arrange(results);
}

void results_free(struct results *results)
{
    free(results->rows.items);
    for (int side = 0; side < SIDES; side++)
        free(results->copies[side].items);
    free(results->groups.items);
    free(results->pairs.items);
    intern_free(&results->texts);
    *results = (struct results){0};
}

bool results_has_key(const struct results *results, const char *column)
{
    for (size_t i = 0; !results->layout.by_place && i < results->layout.key_count; i++)
        if (str_is(results->layout.names[i], column))
            return true;
    return false;
}

bool result_is_untested(const struct result_group *group)
{
    return group->judgement.verdict == RESULT_UNSURE && isnan(group->judgement.p_value);
}

bool result_is_collective(const struct result_group *group)
{
    return str_is(result_subject(group->sums).stats->family, FAMILY_COMMUNICATION);
}

struct result_subject result_subject(const struct result_sum sums[SIDES])
{
    int side = sums[SIDE_NEW].rows ? SIDE_NEW : SIDE_BASE;
    const struct result_row *row = sums[side].heaviest, *base = sums[SIDE_BASE].heaviest;
    const struct stats_row *stats = &row->sides[side];
    const struct stats_row *with_op = !stats->op.len && base ? &base->sides[SIDE_BASE] : stats;
    const struct stats_row *with_role = !stats->role.len && base ? &base->sides[SIDE_BASE] : stats;
    return (struct result_subject){.stats = stats,
                                   .side = side,
                                   .label = row->labels[side],
                                   .op = with_op->op,
                                   .shapes = with_op->shapes,
                                   .role = with_role->role,
                                   .source = stats->source.len ? stats->source : with_op->source};
}

double results_paired_pct(const struct results *results, bool with_collectives)
{
    double paired_ns[SIDES] = {0}, all_ns[SIDES] = {0}, pct = 100;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        if (!with_collectives && result_is_collective(group))
            continue;
        for (int side = 0; side < SIDES; side++) {
            all_ns[side] += group->sums[side].total_ns;
            paired_ns[side] += result_is_paired(group->sums) ? group->sums[side].total_ns : 0;
        }
    }
    for (int side = 0; side < SIDES; side++)
        pct = fmin(pct, all_ns[side] > 0 ? 100 * paired_ns[side] / all_ns[side] : 0);
    return pct;
}

double results_added_by_name_ns(const struct results *results, double launch_ratio,
                                bool with_collectives)
{
    struct intern names = {0};
    struct result_sum(*sums)[SIDES] = mem_zalloc(SIDES * results->rows.count, sizeof *sums);
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        bool counts = with_collectives || !result_is_collective(group);
        for (size_t j = 0; counts && j < SIDES * group->row_count; j++) {
            size_t side = j % SIDES;
            const struct stats_row *row = &group->rows[j / SIDES].sides[side];
            if (!group->rows[j / SIDES].has[side])
                continue;
            double scale = side == SIDE_NEW ? results->scales[side] / launch_ratio : 1;
            struct result_sum *sum = &sums[intern_add(&names, row->kernel_name)][side];
            sum->launches += (double)row->count * scale;
            sum->total_ns += (double)row->total_ns * scale;
        }
    }
    double ns = 0;
    for (uint32_t id = 0; id < intern_count(&names); id++) {
        double more = sums[id][SIDE_NEW].launches - sums[id][SIDE_BASE].launches;
        const struct result_sum *larger = &sums[id][more > 0 ? SIDE_NEW : SIDE_BASE];
        ns += more == 0 ? 0 : more * larger->total_ns / larger->launches;
    }
    free(sums);
    intern_free(&names);
    return ns;
}

double result_exposed_change_ns(const struct results *results, const struct result_group *group)
{
    double change_ns = 0;
    for (size_t i = 0; i < group->row_count; i++)
        for (int side = 0; side < SIDES; side++)
            if (group->rows[i].has[side])
                change_ns += number_or_nan(group->rows[i].sides[side].exposed_ns) *
                             (side == SIDE_NEW ? results->scales[side] : -1);
    return change_ns;
}
