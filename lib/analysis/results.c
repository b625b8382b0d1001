#include "analysis/results.h"

#include "base/sort.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "merge/rankset.h"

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
        return stats_brief_name(stats);
    struct strbuf label = {0};
    for (size_t i = 0; i < layout->key_count; i++) {
        bool is_name = str_is(layout->names[i], "kernel_name");
        add_key(&label, layout->names[i], is_name ? stats_brief_name(stats) : stats->keys[i]);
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
        sum->averages_ns += stats->avg_ns == NA ? 0 : (double)stats->avg_ns;
        if (!sum->heaviest || stats->total_ns > sum->heaviest->sides[side].total_ns)
            sum->heaviest = row;
    }
}

static int compare_rows(const void *left, const void *right)
{
    const struct result_row *a = left, *b = right;
    if (a->pair_number != b->pair_number)
        return b->pair_number == 0 || (a->pair_number != 0 && a->pair_number < b->pair_number) ? -1
                                                                                               : 1;
    return a->group_number != b->group_number ? ORDER(a->group_number, b->group_number)
                                              : ORDER(a->position, b->position);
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

static struct result_subject subject_of(const struct results *results,
                                        const struct result_sum sums[SIDES])
{
    int side = sums[SIDE_NEW].rows ? SIDE_NEW : SIDE_BASE;
    const struct result_row *row = sums[side].heaviest, *base = sums[SIDE_BASE].heaviest;
    const struct stats_row *stats = &row->sides[side];
    const struct stats_row *with_op = !stats->op.len && base ? &base->sides[SIDE_BASE] : stats;
    const struct stats_row *with_role = !stats->role.len && base ? &base->sides[SIDE_BASE] : stats;
    return (struct result_subject){
        .row = row,
        .stats = stats,
        .side = side,
        .is_gone = results->side_count == SIDES && side == SIDE_BASE,
        .has_place = results->layout.by_place && stats->cycle > 0 && stats->index != NA,
        .label = row->labels[side],
        .op = with_op->op,
        .shapes = with_op->shapes,
        .role = with_role->role,
        .source = stats->source.len ? stats->source : with_op->source,
    };
}

static void add_to_group(struct results *results, struct result_group *group,
                         struct result_row *row)
{
    for (int side = 0; side < SIDES; side++) {
        if (!row->has[side])
            continue;
        row->labels[side] = label_of(results, &row->sides[side]);
        group->exposed_change_ns += number_or_nan(row->sides[side].exposed_ns) *
                                    (side == SIDE_NEW ? results->scales[side] : -1);
    }
    row->group = group;
    group->row_count++;
    group->stated_impact_ns += (double)row->impact_ns;
    add_to_sums(results, group->sums, row);
    group->subject = subject_of(results, group->sums);
    group->is_collective = str_is(group->subject.stats->family, FAMILY_NAME_COMMUNICATION);
}

static void gather_rows(struct results *results)
{
    ARRAY_RESERVE(&results->groups, results->rows.count); /* rows and pairs point into it */
    struct result_pair *pair = NULL;
    struct result_group *group = NULL;
    for (size_t i = 0; i < results->rows.count; i++) {
        struct result_row *row = &results->rows.items[i];
        bool opens_pair = !pair || row->pair_number != pair->number;
        bool opens_group = opens_pair || row->group_number != group->rows->group_number;
        if (opens_group) {
            group = &results->groups.items[results->groups.count++];
            *group = (struct result_group){.rows = row, .judgement = row->judgement};
        }
        if (opens_pair) {
            ARRAY_PUSH(
                &results->pairs,
                (struct result_pair){.number = row->pair_number, .rows = row, .groups = group});
            pair = &results->pairs.items[results->pairs.count - 1];
        }
        add_to_group(results, group, row);
        pair->row_count++;
        pair->group_count += opens_group;
        add_to_sums(results, pair->sums, row);
        pair->subject = subject_of(results, pair->sums);
        add_to_sums(results, results->sums, row);
    }
}

/* A rank counts if any row has it. The other facts are the same in every row. */
static struct side_facts stated_facts(struct results *results, int side)
{
    const struct result_row *heaviest = results->sums[side].heaviest;
    struct stats_row row = heaviest ? heaviest->sides[side] : stats_row_empty();
    struct side_facts facts = {
        .gpu = row.gpu,
        .steps = row.steps > 0 ? row.steps : NA,
        .runs = row.runs,
        .devices = row.devices,
        .samples = row.runs > 1 ? row.runs : row.passes,
        .total_se_pct = row.total_se_pct,
        .wall_se_pct = row.wall_se_pct,
    };
    struct rankset ranks = {0};
    struct strbuf text = {0};
    for (size_t i = 0; i < results->rows.count; i++)
        rankset_add_text(&ranks, results->rows.items[i].sides[side].rank);
    for (size_t i = 0; i < ranks.spans.count; i++)
        facts.ranks += ranks.spans.items[i].last - ranks.spans.items[i].first + 1;
    facts.rank = intern_keep(&results->texts, rankset_format(&ranks, &text));
    strbuf_free(&text);
    rankset_free(&ranks);
    return facts;
}

/* Undoes any sort, gathers the rows into groups and pairs, and completes the facts. */
static void arrange(struct results *results)
{
    if (results->rows.count == 0)
        return;
    set_copies_apart(results);
    ARRAY_SORT(&results->rows, compare_rows);
    results->scales[SIDE_BASE] = 1;
    results_recover_scale(results);
    gather_rows(results);
    for (int side = 0; side < SIDES; side++)
        results->facts.sides[side] = stated_facts(results, side);
    results_recover_facts(results);
}

void results_from_stats(struct results *results, struct stats_table *stats)
{
    *results = (struct results){
        .name = stats->name, .side_count = 1, .layout = stats->layout, .texts = stats->texts};
    for (size_t i = 0; i < stats->rows.count; i++) {
        const struct stats_row *own = &stats->rows.items[i];
        struct result_row row = {
            .pair_number = stats->layout.by_place ? own->cycle : 0,
            .group_number = (int64_t)i + 1,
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
    row.pair_number = table_int(table, at->pair);
    row.group_number = table_int(table, at->group);
    row.match_type = intern_keep(&results->texts, table_text(table, at->match_type));
    row.judgement.verdict = read_verdict(table, at->verdict);
    row.judgement.change_pct = table_double(table, at->change);
    row.impact_ns = table_ns(table, at->impact);
    row.judgement.typical_pct = table_double(table, at->typical);
    row.judgement.ci_low_pct = table_double(table, at->ci_low);
    row.judgement.ci_high_pct = table_double(table, at->ci_high);
    row.judgement.p_value = table_double(table, at->p_value);
    row.judgement.shown_pct =
        isnan(row.judgement.typical_pct) ? row.judgement.change_pct : row.judgement.typical_pct;
    row.judgement.on_own_time = str_is(table_text(table, at->judged_on), "own_time");
    row.judgement.doubt = read_word(results, table, at->doubt);

    bool whole = row.pair_number != NA && row.group_number != NA && row.impact_ns != NA;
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

double results_paired_pct(const struct results *results, bool with_collectives)
{
    double paired_ns[SIDES] = {0}, all_ns[SIDES] = {0}, pct = 100;
    for (size_t i = 0; i < results->groups.count; i++) {
        const struct result_group *group = &results->groups.items[i];
        if (!with_collectives && group->is_collective)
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
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct result_row *both = &results->rows.items[i];
        for (int side = 0; side < SIDES; side++) {
            const struct stats_row *row = &both->sides[side];
            if (!both->has[side] || (both->group->is_collective && !with_collectives))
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

/* The averages sum to one repetition on each side. That is the same work only within one pair of
 * cycles, and not where one side's repetition holds two layers and the other's one. */
struct result_total results_total(const struct results *results, const struct result_row *rows,
                                  size_t count)
{
    const double least_closeness = 2.0 / 3; /* of the two sides' repetitions */
    struct result_total total = {.change_pct = NAN};
    for (size_t i = 0; i < count; i++)
        add_to_sums(results, total.sums, &rows[i]);
    const struct result_sum *base = &total.sums[SIDE_BASE], *fresh = &total.sums[SIDE_NEW];
    if (rows->pair_number != 0 && rows->pair_number == rows[count - 1].pair_number &&
        closeness(base->total_ns / base->averages_ns, fresh->total_ns / fresh->averages_ns) >
            least_closeness)
        total.change_pct = 100 * (fresh->averages_ns / base->averages_ns - 1);
    return total;
}
