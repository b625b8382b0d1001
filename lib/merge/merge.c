/* One stats table from several.
 *
 * Each table is read, matched to the places so far (merged_places.c), added to them and dropped.
 * All that a place keeps can be recovered from its row in the result, so merged tables merge to the
 * same as their parts. Most columns follow their rule in stats/row.c; trimmed means and standard
 * errors are left to runs.c. */
#include "merge/merge.h"
#include "base/majority.h"
#include "merge/moments.h"
#include "merge/runs.h"

/* A percentage has two decimals, so it is off by this at most. */
static const double rounding_pct = 0.005;

struct sums { /* of one place, beside those in its row */
    struct moments durations;
    struct rankset ranks;
    struct majority *majorities; /* one for each MERGE_COMMONEST field */
    double cycle_ns; /* with --by: the time of the cycles that the rows were shares of */
};

struct merging {
    struct merged_places places;
    struct runs *runs;
    ARRAY(struct sums) sums; /* by place */
    int64_t steps, devices, tick_ns;
    double traces_ns; /* all kernel time, also of rows that were dropped from a table */
    char *gpu;        /* of the first table that names one */
    bool has_other_gpu;
    struct error *err;
};

static int64_t plus(int64_t sum, int64_t value)
{
    return sum == NA || value == NA ? NA : sum + value;
}

/* Keeps the text that has most of the launches, if one has. */
static void vote(struct str *kept, struct majority *majority, struct str text, int64_t launches,
                 struct intern *texts)
{
    if (text.len == 0 || launches <= 0)
        return;
    majority_add(majority, intern_add(texts, text), (uint32_t)MIN(launches, UINT32_MAX));
    *kept = intern_text(texts, majority_leader(*majority));
}

/* `share` is the new value's weight among all so far. What one table lacks stays NA. */
static void add_number(void *sum, const void *value, const struct stats_field *field, double share)
{
    if (stats_is_double(field->type)) {
        double *kept = sum, more = *(const double *)value;
        *kept = share == 1                    ? more
                : field->merging == MERGE_SUM ? *kept + more
                : field->merging == MERGE_MAX ? fmax(*kept, more)
                                              : *kept + (more - *kept) * share;
        return;
    }
    int64_t *kept = sum, more = *(const int64_t *)value;
    if (share == 1 || field->merging == MERGE_MAX)
        *kept = MAX(*kept, more);
    else if (field->merging == MERGE_SUM || *kept == NA || more == NA)
        *kept = plus(*kept, more);
    else
        *kept += llround((double)(more - *kept) * share);
}

/* The part that `more` is of both, if both are known. */
static double share_or(int64_t so_far, int64_t more, double fallback)
{
    return so_far > 0 && more > 0 ? (double)more / ((double)so_far + (double)more) : fallback;
}

static void add_by_rule(struct stats_row *sum, struct sums *sums, const struct stats_row *row,
                        struct intern *texts)
{
    double share = (double)row->count / (sums->durations.count + (double)row->count);
    double of_calls = share_or(sum->calls, row->calls, share);
    double of_time = share_or(sum->call_total_ns, row->call_total_ns, share);
    struct majority *majority = sums->majorities;
    for (int i = 0; i < stats_field_count; i++) {
        if (stats_fields[i].merging == MERGE_COMMONEST)
            vote(stats_member(sum, i), majority++, *(const struct str *)stats_value(row, i),
                 row->count, texts);
        else if (stats_fields[i].merging != MERGE_APART)
            add_number(stats_member(sum, i), stats_value(row, i), &stats_fields[i],
                       stats_fields[i].merging == MERGE_RATE   ? of_time
                       : stats_fields[i].merging == MERGE_MEAN ? of_calls
                                                               : share);
    }
}

static void start_row(struct stats_row *sum, struct sums *sums, const struct stats_row *first)
{
    size_t votes = 0;
    for (int i = 0; i < stats_field_count; i++)
        votes += stats_fields[i].merging == MERGE_COMMONEST;
    sums->majorities = NEW(struct majority, votes);
    sum->min_ns = first->min_ns;
    sum->max_ns = first->max_ns;
    sum->max_dispatch = first->max_dispatch;
    sum->parent = first->parent;
}

/* NA is below every number. A tie goes to the lower dispatch, whichever table came first. */
static void add_extremes(struct stats_row *sum, const struct stats_row *row)
{
    sum->min_ns = MIN(sum->min_ns, row->min_ns);
    if (sum->max_ns == NA || row->max_ns == NA) {
        sum->max_ns = sum->max_dispatch = NA;
    } else if (row->max_ns > sum->max_ns) {
        sum->max_ns = row->max_ns;
        sum->max_dispatch = row->max_dispatch;
    } else if (row->max_ns == sum->max_ns) {
        sum->max_dispatch = MIN(sum->max_dispatch, row->max_dispatch);
    }
}

/* Its count and total are in the sum already. */
static void add_row(struct stats_row *sum, struct sums *sums, const struct stats_row *row,
                    struct intern *texts)
{
    if (!sums->majorities)
        start_row(sum, sums, row);
    add_by_rule(sum, sums, row, texts);
    add_extremes(sum, row);
    double count = (double)row->count, total_ns = (double)row->total_ns;
    double squares = row->count > 1 ? pow(number_or_nan(row->stddev_ns), 2) * (count - 1) : 0;
    moments_add(&sums->durations, (struct moments){count, total_ns / count, squares});
    sums->cycle_ns +=
        100 * total_ns / (row->pct_of_cycle == 0 ? rounding_pct / 2 : row->pct_of_cycle);
    rankset_add_text(&sums->ranks, row->rank);
}

/* Shares that fall short of 100 by more than their rounding show that rows were dropped. The gate
 * looks for that, so the merged shares must fall short too. */
static double trace_ns_of(const struct stats_table *table)
{
    double total_ns = 0, pct = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        total_ns += (double)table->rows.items[i].total_ns;
        pct += table->rows.items[i].pct_of_trace;
    }
    bool is_whole = pct + rounding_pct * (double)table->rows.count >= 100;
    return is_whole || total_ns == 0 ? total_ns : 100 * total_ns / pct;
}

static void warn_of_other_gpu(struct merging *merge, const struct stats_table *table)
{
    struct str gpu = table->rows.items[0].gpu;
    if (gpu.len == 0 || merge->has_other_gpu)
        return;
    merge->gpu = merge->gpu ? merge->gpu : str_copy(gpu);
    merge->has_other_gpu = !str_is(gpu, merge->gpu);
    if (merge->has_other_gpu)
        error_caveat(
            merge->err, CAVEAT_MIXED,
            "%s: warning: it ran on %.*s, but earlier tables on %.80s, and their times are "
            "mixed; to compare two tables, use cycalign",
            table->name.ptr, STR_BRIEF(gpu), merge->gpu);
}

static void add_table(void *context, const struct merge_input *input)
{
    struct merging *merge = context;
    while (merge->sums.count < merge->places.all.count)
        ARRAY_PUSH(&merge->sums, (struct sums){0});
    for (size_t i = 0; i < input->table.rows.count; i++)
        add_row(&merge->places.all.items[input->place_of[i]].row,
                &merge->sums.items[input->place_of[i]], &input->table.rows.items[i],
                &merge->places.texts);
    merge->devices = plus(merge->devices, input->devices);
    merge->tick_ns = MAX(merge->tick_ns, input->tick_ns);
    merge->steps = plus(merge->steps, input->steps);
    merge->traces_ns += trace_ns_of(&input->table);
    runs_add(merge->runs, input);
    warn_of_other_gpu(merge, &input->table);
}

static void set_shares(struct merging *merge)
{
    const struct merged_places *places = &merge->places;
    size_t outside = places->cycles.count;
    double *cycles_ns = NEW(double, outside + 1);
    for (size_t i = 0; i < places->all.count; i++)
        cycles_ns[MIN(places->all.items[i].cycle, outside)] +=
            (double)places->all.items[i].row.total_ns;
    for (size_t i = 0; i < places->all.count; i++) {
        struct merged_place *place = &places->all.items[i];
        double cycle_ns = places->layout.by_place ? cycles_ns[MIN(place->cycle, outside)]
                                                  : merge->sums.items[i].cycle_ns;
        place->row.pct_of_cycle = 100 * (double)place->row.total_ns / cycle_ns;
        place->row.pct_of_trace = 100 * (double)place->row.total_ns / merge->traces_ns;
    }
    free(cycles_ns);
}

static void make_rows(struct merging *merge, struct stats_table *merged)
{
    struct intern *texts = &merge->places.texts;
    struct strbuf ranks = {0};
    runs_finish(merge->runs, &merge->places, merge->err);
    places_number(&merge->places);
    set_shares(merge);
    for (size_t i = 0; i < merge->sums.count; i++) {
        const struct sums *sums = &merge->sums.items[i];
        struct stats_row row = merge->places.all.items[i].row;
        row.avg_ns = (row.total_ns + row.count / 2) / row.count;
        row.stddev_ns = rounded_or_na(moments_deviation(sums->durations));
        row.steps = merge->steps;
        row.devices = merge->devices;
        row.tick_ns = merge->tick_ns;
        row.rank = intern_keep(texts, rankset_format(&sums->ranks, &ranks));
        ARRAY_PUSH(&merged->rows, row);
    }
    strbuf_free(&ranks);
}

bool merge_read(struct stats_table *merged, const struct merge_inputs *inputs, struct error *err)
{
    struct merging merge = {.runs = runs_new(inputs->mode), .tick_ns = NA, .err = err};
    bool ok = merge_inputs_read(inputs, &merge.places,
                                &(struct merge_sink){&merge, add_table, NULL}, err);
    if (ok)
        make_rows(&merge, merged);
    merged->layout = merge.places.layout;
    merged->texts = merge.places.texts;
    merge.places.texts = (struct intern){0};
    stats_table_sort(merged);

    for (size_t i = 0; i < merge.sums.count; i++) {
        rankset_free(&merge.sums.items[i].ranks);
        free(merge.sums.items[i].majorities);
    }
    free(merge.sums.items);
    free(merge.gpu);
    runs_free(merge.runs);
    places_free(&merge.places);
    return ok;
}
