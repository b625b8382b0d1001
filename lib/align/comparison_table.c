/* A comparison's steps: load both tables (comparison.c), pair their rows (pairing.c), judge each
 * group (verdict.c), and write the result. */
#include "align/comparison_table.h"

#include <float.h>
#include <math.h>

#include "align/pairing.h"
#include "align/tuning.h"
#include "align/verdict.h"

enum { MOST_JOINED_OPERATORS = 8 };

struct comparison_writer {
    struct tsv tsv;
    const struct comparison *comparison;
    struct stats_layout layout;
    size_t facts_column;            /* the column of the layout that the facts stand before */
    struct strbuf other_ops[SIDES]; /* of the group's other side, for rows that have none */
    int64_t new_ns, scaled_ns;      /* the new run's total over the rows so far */
};

static void add_keys(struct strbuf *out, const struct stats_layout *layout)
{
    strbuf_add_cstr(out, "by ");
    if (layout->by_place)
        strbuf_add_cstr(out, "place");
    for (size_t i = 0; !layout->by_place && i < layout->key_count; i++)
        strbuf_printf(out, "%s%s", i ? "," : "", layout->names[i].ptr);
}

static bool check_keys(const struct stats_table *base, const struct stats_table *new,
                       struct error *err)
{
    struct strbuf base_keys = {0}, new_keys = {0};
    add_keys(&base_keys, &base->layout);
    add_keys(&new_keys, &new->layout);
    bool same = str_equal(strbuf_str(&base_keys), strbuf_str(&new_keys)) &&
                base->layout.by_place == new->layout.by_place;
    if (!same)
        error_set(err, "%s: this table is %s, and %s is %s; give cyclestats the same --by for both",
                  new->name.ptr, new_keys.ptr, base->name.ptr, base_keys.ptr);
    strbuf_free(&base_keys);
    strbuf_free(&new_keys);
    return same;
}

static bool check_scale(const struct comparison *comparison, struct error *err)
{
    const struct side_rows *new = &comparison->sides[SIDE_NEW];
    double total_ns = 0;
    for (size_t i = 0; i < new->count; i++)
        total_ns += (double)new->items[i].row->total_ns;
    return total_ns * comparison->scale.factor < 0x1p62 ||
           error_set(err, "%s: scaled by %g, the times add up to centuries; give a smaller --scale",
                     new->table->name.ptr, comparison->scale.factor);
}

static int64_t most_runs(const struct stats_table *stats)
{
    int64_t runs = 1;
    for (size_t i = 0; i < stats->rows.count; i++)
        runs = MAX(runs, stats->rows.items[i].runs);
    return runs;
}

static void note_lone_run(const struct stats_table *base, const struct stats_table *new,
                          struct error *err)
{
    bool base_is_lone = most_runs(base) == 1;
    if (base_is_lone != (most_runs(new) == 1))
        error_caveat(err, CAVEAT_ONE_RUN,
                     "%s: one run against several, so it is taken to vary as much as those do; "
                     "record it again and use cycmerge for a sharper test",
                     (base_is_lone ? base : new)->name.ptr);
}

/* What only one side has is an addition or a removal. Where both have much of it, pairing failed.
 */
static void note_doubts(const struct groups *groups, const struct comparison *comparison,
                        struct error *err)
{
    double all_ns[SIDES] = {1, 1}, unsure_ns[SIDES] = {0}, unpaired_ns[SIDES] = {0};
    for (const struct job_group *group = groups->items; group < groups->items + groups->count;
         group++) {
        for (size_t i = 0; i < group->size; i++) {
            const struct item *item = group->all[i];
            double ns = item->kernel->is_copy ? 0 : (double)item->row->total_ns;
            all_ns[item->side] += ns;
            unsure_ns[item->side] += group->doubt ? ns : 0;
            unpaired_ns[item->side] += item->is_paired ? 0 : ns;
        }
    }
    double unsure =
        (unsure_ns[SIDE_BASE] / all_ns[SIDE_BASE] + unsure_ns[SIDE_NEW] / all_ns[SIDE_NEW]) / 2;
    double base = unpaired_ns[SIDE_BASE] / all_ns[SIDE_BASE],
           fresh = unpaired_ns[SIDE_NEW] / all_ns[SIDE_NEW];
    const char *file = comparison->sides[SIDE_NEW].table->name.ptr;
    if (unsure >= NOTABLE_SHARE)
        error_caveat(
            err, CAVEAT_PAIRING,
            "%s: warning: rows with %.0f%% of the kernel time may pair unlike work; the "
            "totals hold, and cycalign --facts and uplifter diff say which rows are unsure",
            file, 100 * unsure);
    if (fmin(base, fresh) >= NOTABLE_SHARE)
        error_caveat(
            err, CAVEAT_PAIRING,
            "%s: warning: %.0f%% of its kernel time and %.0f%% of the base's found no sure "
            "partner, and is shown as new and removed; the totals hold",
            file, 100 * fresh, 100 * base);
}

/* The blocks of a convolutional network differ only in their shapes. Where those are unknown and
 * the sides' counts differ, each side's cycles took other blocks. */
static void note_unknown_shapes(const struct groups *groups, const struct comparison *comparison,
                                struct error *err)
{
    double all_ns = 1, uneven_ns = 0;
    for (const struct job_group *group = groups->items; group < groups->items + groups->count;
         group++) {
        for (size_t i = 0; i < group->size; i++) {
            const struct item *item = group->all[i];
            double ns = item->kernel->is_copy ? 0 : item->launches * (double)item->row->avg_ns;
            all_ns += ns;
            if (group->is_uneven && item->kernel->family == FAMILY_CONVOLUTION && !item->tensors)
                uneven_ns += ns;
        }
    }
    if (uneven_ns >= NOTABLE_SHARE * all_ns)
        error_caveat(err, CAVEAT_PAIRING,
                     "%s: warning: convolutions with %.0f%% of the kernel time have no shapes and "
                     "unequal counts, so their rows may pair unlike blocks; the totals hold; "
                     "record shapes, and give trace2seq --ops",
                     comparison->sides[SIDE_NEW].table->name.ptr, 100 * uneven_ns / all_ns);
}

static void write_header(struct comparison_writer *writer)
{
    tsv_names(&writer->tsv, "pair group match_type verdict change_pct delta_us impact_us "
                            "typical_pct ci_low_pct ci_high_pct p_value");
    struct strbuf name = {0};
    for (size_t column = 0; column < 2 * writer->layout.width; column++) {
        if (column == 2 * writer->facts_column)
            tsv_names(&writer->tsv, "scale scale_basis scale_base_count scale_new_count "
                                    "scale_agreement_pct threshold_pct judged_on doubt");
        strbuf_set_len(&name, 0);
        strbuf_printf(&name, "%s_%s", column % 2 ? "new" : "base",
                      writer->layout.names[column / 2].ptr);
        tsv_text(&writer->tsv, strbuf_str(&name));
    }
    strbuf_free(&name);
    tsv_end_row(&writer->tsv);
}

/* Rounding the running total, and not each row, makes the impacts add up to the nanosecond. */
static int64_t scaled_total_ns(struct comparison_writer *writer, const struct stats_row *new)
{
    int64_t before_ns = writer->scaled_ns;
    writer->new_ns += new ? new->total_ns : 0;
    writer->scaled_ns = llround((double)writer->new_ns * writer->comparison->scale.factor);
    return writer->scaled_ns - before_ns;
}

static void write_facts(struct comparison_writer *writer, const struct job_group *group)
{
    static const char *const doubts[] = {[DOUBT_COUNTS] = "counts",
                                         [DOUBT_POOLED] = "pooled",
                                         [DOUBT_NAMES] = "names",
                                         [DOUBT_ORDER] = "order"};
    static const char *const bases[] = {"none", "option", "steps", "repetitions", "equal"};
    const struct scale *scale = &writer->comparison->scale;
    struct tsv *tsv = &writer->tsv;
    tsv_significant(tsv, scale->factor, DBL_DECIMAL_DIG);
    tsv_cstr(tsv, bases[scale->basis]);
    tsv_int(tsv, scale->base_count);
    tsv_int(tsv, scale->new_count);
    tsv_double(tsv, 100 * scale->agreement, 2);
    tsv_significant(tsv, writer->comparison->options.threshold_pct, DBL_DIG);
    tsv_cstr(tsv, group->on_own_time ? "own_time" : "duration");
    tsv_cstr(tsv, doubts[group->doubt]);
}

/* "aten::add + aten::mul": each operator once, and a few at most. */
static void join_operators(struct strbuf *out, const struct job_group *group, enum side side)
{
    uint32_t seen[MOST_JOINED_OPERATORS];
    size_t count = 0;
    for (size_t i = 0; i < group->count[side]; i++) {
        const struct item *item = group->items[side][i];
        size_t at = 0;
        while (at < count && seen[at] != item->op)
            at++;
        if (item->op == NO_ID || at < count)
            continue;
        if (count == COUNT_OF(seen)) {
            strbuf_add_cstr(out, " + ...");
            return;
        }
        seen[count++] = item->op;
        strbuf_printf(out, "%s%.*s", out->len ? " + " : "", STR_ARG(item->row->op));
    }
}

/* Fills `row` with the item's, and with the operator, family and short name that it lacks or that
 * a rule of the user's overrides. Returns it, or NULL for an absent side. */
static const struct stats_row *
complete(struct stats_row *row, const struct comparison_writer *writer, const struct item *item)
{
    if (!item)
        return NULL;
    const struct kernel *kernel = item->kernel;
    *row = *item->row;
    if (!row->op.len && writer->other_ops[item->side].len)
        row->op = strbuf_str(&writer->other_ops[item->side]);
    if (row->kernel_name.len && (!row->family.len || kernel->by_user_rule))
        row->family = intern_text(&writer->comparison->texts, kernel->keys[KEY_FAMILY]);
    if (row->kernel_name.len && (!row->short_name.len || kernel->by_user_rule))
        row->short_name = intern_text(&writer->comparison->texts, kernel->keys[KEY_SHORT_NAME]);
    return row;
}

static void write_row(struct comparison_writer *writer, const struct job_group *group,
                      size_t number, const struct item *base_item, const struct item *new_item)
{
    struct stats_row rows[SIDES];
    const struct stats_row *base = complete(&rows[SIDE_BASE], writer, base_item);
    const struct stats_row *new = complete(&rows[SIDE_NEW], writer, new_item);
    struct tsv *tsv = &writer->tsv;
    tsv_int(tsv, (int64_t)group->pair);
    tsv_int(tsv, (int64_t)number);
    tsv_cstr(tsv, group->match_type);
    tsv_cstr(tsv, group->verdict);
    tsv_double(tsv, group->change_pct, 2);
    tsv_ns(tsv, (new ? new->avg_ns : 0) - (base ? base->avg_ns : 0));
    tsv_ns(tsv, scaled_total_ns(writer, new) - (base ? base->total_ns : 0));
    tsv_double(tsv, group->typical.pct, 2);
    tsv_double(tsv, group->typical.low_pct, 2);
    tsv_double(tsv, group->typical.high_pct, 2);
    tsv_significant(tsv, group->typical.p_value, 3);
    for (size_t column = 0; column < writer->layout.width; column++) {
        if (column == writer->facts_column)
            write_facts(writer, group);
        stats_write_cell(tsv, &writer->layout, base, column);
        stats_write_cell(tsv, &writer->layout, new, column);
    }
    tsv_end_row(tsv);
}

/* The base side's kernels in their order, and the new side's around their mates. */
static void write_group(struct comparison_writer *writer, const struct job_group *group,
                        size_t number)
{
    for (enum side side = SIDE_BASE; side < SIDES && writer->layout.by_place; side++) {
        strbuf_set_len(&writer->other_ops[side], 0);
        join_operators(&writer->other_ops[side], group, other_side(side));
    }
    struct item *const *next = group->items[SIDE_NEW], *const *end = group->all + group->size;
    for (size_t i = 0; i < group->count[SIDE_BASE]; i++) {
        const struct item *base = group->all[i];
        for (; base->mate && next < end && *next < base->mate; next++)
            if (!(*next)->mate)
                write_row(writer, group, number, NULL, *next);
        write_row(writer, group, number, base, base->mate);
    }
    for (; next < end; next++)
        if (!(*next)->mate)
            write_row(writer, group, number, NULL, *next);
}

/* The names come last, but a --by table may have any of them among its keys. */
static size_t first_name_column(const struct stats_layout *layout)
{
    int family = stats_field_named(STR("family"));
    size_t column = layout->width - 1;
    while (stats_field_named(layout->names[column - 1]) >= family)
        column--;
    return column;
}

static bool write_table(const struct groups *groups, const struct comparison *comparison, FILE *out,
                        struct error *err)
{
    struct comparison_writer writer = {.tsv = tsv_start(out),
                                       .comparison = comparison,
                                       .layout = comparison->sides[SIDE_BASE].table->layout};
    stats_layout_extend(&writer.layout, comparison->sides[SIDE_NEW].table->layout.extras);
    writer.facts_column =
        comparison->options.facts ? first_name_column(&writer.layout) : STATS_MAX_WIDTH;
    write_header(&writer);
    for (size_t i = 0; i < groups->count; i++)
        write_group(&writer, &groups->items[i], i + 1);
    strbuf_free(&writer.other_ops[SIDE_BASE]);
    strbuf_free(&writer.other_ops[SIDE_NEW]);
    return tsv_finish(&writer.tsv, err);
}

bool compare_tables(const struct stats_table *base, const struct stats_table *new,
                    const struct kernel_rules *rules, const struct compare_options *options,
                    FILE *out, struct error *err)
{
    if (!check_keys(base, new, err))
        return false;
    struct comparison comparison;
    comparison_init(&comparison, base, new, rules, options);
    struct groups groups = pair_rows(&comparison, err);
    bool ok = check_scale(&comparison, err);
    if (ok) {
        note_lone_run(base, new, err);
        if (base->layout.by_place)
            note_doubts(&groups, &comparison, err);
        note_unknown_shapes(&groups, &comparison, err);
        groups_judge(&groups, &comparison);
        ok = write_table(&groups, &comparison, out, err);
    }
    groups_free(&groups);
    comparison_free(&comparison);
    return ok;
}

bool compare_write_nothing(FILE *out, struct error *err)
{
    struct tsv tsv = tsv_start(out);
    tsv_names(&tsv, kind_columns(TABLE_COMPARISON));
    tsv_end_row(&tsv);
    return tsv_finish(&tsv, err);
}
