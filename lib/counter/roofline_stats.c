/* The roofline of a stats table. cyclestats has worked out each row's rates and roofs, so this only
 * gathers and names them. */
#include <math.h>

#include "base/human.h"
#include "base/sort.h"
#include "counter/roofline.h"
#include "stats/table.h"

#define NEARLY_ALL_PCT 99.5

/* Calls on a handful of numbers would stretch the axes by many powers of ten, so they are drawn
 * only if they take a share of the time. */
static bool has_point(const struct stats_row *row)
{
    enum { LEAST_FLOPS = 100000, LEAST_PCT_OF_TIME = 1 };
    return row->calls > 0 && row->call_total_ns > 0 && row->flops > 0 && row->bytes > 0 &&
           (row->flops >= LEAST_FLOPS || !(row->pct_of_trace < LEAST_PCT_OF_TIME));
}

static int by_falling_time(const void *left, const void *right)
{
    const struct stats_row *a = *(const struct stats_row *const *)left,
                           *b = *(const struct stats_row *const *)right;
    return a->call_total_ns != b->call_total_ns ? ORDER(b->call_total_ns, a->call_total_ns)
                                                : ORDER(a, b);
}

static struct str keep(struct roofline *roofline, struct strbuf *text)
{
    struct str kept = intern_keep(&roofline->texts, strbuf_str(text));
    strbuf_free(text);
    return kept;
}

/* "3:9", "outside cycles", or the keys of a table made with --by. */
static struct str name_row(struct roofline *roofline, const struct stats_layout *layout,
                           const struct stats_row *row)
{
    struct strbuf text = {0};
    if (layout->by_place && row->cycle > 0)
        strbuf_printf(&text, "%lld:%lld", (long long)row->cycle, (long long)row->index);
    else if (layout->by_place)
        strbuf_add_cstr(&text, "outside cycles");
    for (size_t i = 0; !layout->by_place && i < layout->key_count; i++)
        strbuf_printf(&text, "%s%.*s", i ? " " : "",
                      STR_ARG(row->keys[i].len ? row->keys[i] : STR("NA")));
    return keep(roofline, &text);
}

/* A role or an operator says more than the name of a library's kernel. */
static struct roofline_kernel describe_row(struct roofline *roofline,
                                           const struct stats_layout *layout,
                                           const struct stats_row *row)
{
    struct roofline_kernel kernel = {.name = intern_keep(&roofline->texts, row->kernel_name),
                                     .source = name_row(roofline, layout, row)};
    struct str what = row->role.len ? row->role : row->op.len ? row->op : row->short_name;
    struct strbuf label = {0}, detail = {0};
    if (str_starts(what, "aten::"))
        what = str_slice(what, strlen("aten::"), what.len);
    if (!layout->by_place)
        strbuf_add(&label, kernel.source);
    else if (row->cycle > 0)
        strbuf_printf(&label, "%.*s at %s", STR_ARG(what), kernel.source.ptr);
    else
        strbuf_add(&label, what);
    kernel.label = keep(roofline, &label);
    strbuf_printf(&detail, "%.*s %.*s", STR_ARG(row->op), STR_ARG(row->shapes));
    if (row->limit_note.len > 0)
        strbuf_printf(&detail, " (%.*s)", STR_ARG(row->limit_note));
    kernel.detail = str_trim(keep(roofline, &detail));
    return kernel;
}

static void set_if_missing(double *roof, double value)
{
    if (isnan(*roof) && roofline_can_plot(value))
        *roof = value;
}

static void add_row(struct roofline *roofline, const struct stats_layout *layout,
                    const struct stats_row *row)
{
    enum roof ceiling = roof_named(row->precision);
    struct roofline_point point = {
        .kernel = roofline->kernels.count,
        .level = ROOF_DRAM,
        .calls = (size_t)row->calls,
        .flops = row->flops * (double)row->calls,
        .bytes = row->bytes * (double)row->calls,
        .total_us = (double)row->call_total_ns / 1000,
        .intensity = row->flops / row->bytes,
        .gflops = row->flops * (double)row->calls / (double)row->call_total_ns,
        .ceiling_gflops = NAN,
    };
    set_if_missing(&roofline->roofs[ROOF_DRAM], row->peak_gb_s);
    if (ceiling > ROOF_DRAM && ceiling < ROOF_COUNT) {
        set_if_missing(&roofline->roofs[ceiling], 1000 * row->peak_tflops);
        point.ceiling_gflops = roofline->roofs[ceiling];
    }
    if (!roofline_can_plot(point.intensity) || !roofline_can_plot(point.gflops))
        return;
    ARRAY_PUSH(&roofline->points, point);
    ARRAY_PUSH(&roofline->kernels, describe_row(roofline, layout, row));
}

static void add_rows(struct roofline *roofline, const struct stats_table *stats, struct error *err)
{
    ARRAY(const struct stats_row *) drawn = {0};
    double all_ns = 0, drawn_ns = 0;
    for (const struct stats_row *row = stats->rows.items;
         row < stats->rows.items + stats->rows.count; row++) {
        all_ns += (double)row->total_ns;
        if (has_point(row))
            ARRAY_PUSH(&drawn, row);
    }
    if (drawn.count > 0) {
        qsort(drawn.items, drawn.count, sizeof(const struct stats_row *), by_falling_time);
        struct str limits_of = drawn.items[0]->limits_of;
        roofline->arch = intern_keep(&roofline->texts,
                                     str_is(limits_of, "given") ? STR("given roofs") : limits_of);
    }
    bool mixes_gpus = false;
    for (size_t i = 0; i < drawn.count; i++) {
        add_row(roofline, &stats->layout, drawn.items[i]);
        drawn_ns += (double)drawn.items[i]->call_total_ns;
        mixes_gpus |= !str_equal(drawn.items[i]->limits_of, drawn.items[0]->limits_of);
    }
    if (mixes_gpus)
        error_note(err,
                   "%s: warning: the rows are of several GPUs, and the roofs of one; plot each GPU "
                   "by itself",
                   roofline->name.ptr);
    if (drawn.count > 0 && 100 * drawn_ns < NEARLY_ALL_PCT * all_ns)
        error_note(
            err, "%s: %s of the time has no point: its flops or bytes are unknown, or next to none",
            roofline->name.ptr, human_percent(100 * (1 - drawn_ns / all_ns), false).text);
    free(drawn.items);
}

bool roofline_load_stats(struct roofline *roofline, struct table *table, struct error *err)
{
    struct stats_table stats = {0};
    if (table_find(table, "call_total_us") < 0)
        table_fail(table, "this stats table has no flops and bytes; make it with trace2seq --args "
                          "| seqwork | seqcycles | cyclestats");
    stats_table_load(&stats, table);
    bool ok = table_close(table);
    if (ok)
        add_rows(roofline, &stats, err);
    stats_table_free(&stats);
    return ok;
}
