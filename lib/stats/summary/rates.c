/* The columns of STATS_WORK: how fast a row's calls ran, and how near the GPU's limits.
 *
 * This is the roofline model. A call needs at least flops / peak and at least bytes / bandwidth;
 * the larger is its limit, and the rest of its time is headroom. A call counts in the row of the
 * launch that has its work, with the time of all its kernels. */
#include <math.h>

#include "base/human.h"
#include "stats/summary/internal.h"
#include "work/cost.h"

/* About what the shortest kernels take. Work that needs less cannot get near its limit. */
enum { LATENCY_NS = 2000 };

/* Twice the largest cache, that of the MI300X. More data than this cannot owe its speed to one. */
enum { MOST_CACHED_BYTES = 512 << 20 };

enum bound { BOUND_COMPUTE, BOUND_MEMORY, BOUND_LATENCY, BOUND_COUNT };

struct timed_call {
    double flops, bytes, ns, group_size;
    enum arithmetic arithmetic;
    uint32_t collective; /* a text */
};

struct rate { /* over the calls for which the amount is known */
    double amount, ns, calls;
};

struct call_tally { /* of a row's calls; the arrays hold time */
    struct rate flops, bytes, bus_bytes, limit_ns;
    double by_bound[BOUND_COUNT], past_limit[BOUND_COUNT], by_arithmetic[ARITHMETIC_UNKNOWN + 1];
};

static void rate_add(struct rate *rate, double amount, double ns)
{
    if (!isnan(amount))
        *rate = (struct rate){rate->amount + amount, rate->ns + ns, rate->calls + 1};
}

static double per_ns(struct rate rate)
{
    return rate.ns > 0 ? rate.amount / rate.ns : NAN;
}

static unsigned largest_of(const double *values, unsigned count)
{
    unsigned largest = 0;
    for (unsigned i = 1; i < count; i++)
        largest = values[i] > values[largest] ? i : largest;
    return largest;
}

static double known(double limit)
{
    return limit > 0 ? limit : NAN;
}

static double peak_tflops(const struct gpu_limits *limits, enum arithmetic arithmetic)
{
    return arithmetic < ARITHMETIC_NONE ? known(limits->tflops[arithmetic]) : NAN;
}

/* Returns false for a launch that has no work, as a call's lesser kernels. A table that someone
 * gave flops and bytes by hand, and no precision, is taken to be of floats. */
static bool find_call(const struct summary *summary, uint32_t member, struct timed_call *call)
{
    const struct summary_sample *sample = &summary->samples.items[member];
    const struct summary_work *work = &summary->works.items[sample->row];
    if (!(work->flops > 0 || work->bytes > 0))
        return false;
    struct summary_context context = summary_context(summary, sample);
    *call = (struct timed_call){
        work->flops,      work->bytes,    (double)summary->call_times_ns.items[work->call],
        work->group_size, ARITHMETIC_F32, context.texts[CONTEXT_COLLECTIVE]};
    if (summary->context[CONTEXT_PRECISION] >= 0)
        call->arithmetic =
            arithmetic_named(intern_text(summary->texts, context.texts[CONTEXT_PRECISION]));
    return true;
}

struct row_calls {
    ARRAY(struct timed_call) calls;
    struct gpu_limits limits;
};

/* Float products that beat the FP32 peak must have run as TF32, whatever the kernel's name says. */
static bool assume_tf32(struct row_calls *row)
{
    struct rate floats = {0};
    for (size_t i = 0; i < row->calls.count; i++)
        if (row->calls.items[i].arithmetic == ARITHMETIC_F32)
            rate_add(&floats, row->calls.items[i].flops, row->calls.items[i].ns);
    if (!(per_ns(floats) / 1000 > peak_tflops(&row->limits, ARITHMETIC_F32)) ||
        isnan(peak_tflops(&row->limits, ARITHMETIC_TF32)))
        return false;
    for (size_t i = 0; i < row->calls.count; i++)
        if (row->calls.items[i].arithmetic == ARITHMETIC_F32)
            row->calls.items[i].arithmetic = ARITHMETIC_TF32;
    return true;
}

/* A call that beats its limit counts as being at it. */
static void judge(struct call_tally *tally, const struct timed_call *call,
                  const struct gpu_limits *limits)
{
    double memory_ns = call->bytes / known(limits->gb_s), compute_ns = 0;
    if (call->arithmetic != ARITHMETIC_NONE)
        compute_ns = call->flops / 1000 / peak_tflops(limits, call->arithmetic);
    if (isnan(memory_ns + compute_ns) || call->ns <= 0)
        return;
    double limit_ns = fmax(memory_ns, compute_ns);
    enum bound bound = limit_ns < LATENCY_NS && limit_ns < call->ns / 2 ? BOUND_LATENCY
                       : compute_ns > memory_ns                         ? BOUND_COMPUTE
                                                                        : BOUND_MEMORY;
    tally->by_bound[bound] += call->ns;
    tally->past_limit[bound] += limit_ns > call->ns ? call->ns : 0;
    rate_add(&tally->limit_ns, fmin(limit_ns, call->ns), call->ns);
}

static struct call_tally tally_calls(const struct summary *summary, const struct row_calls *row)
{
    struct call_tally tally = {0};
    for (size_t i = 0; i < row->calls.count; i++) {
        const struct timed_call *call = &row->calls.items[i];
        struct str collective = intern_text(summary->texts, call->collective);
        rate_add(&tally.flops, call->flops, call->ns);
        rate_add(&tally.bytes, call->bytes, call->ns);
        if (collective.len > 0)
            rate_add(&tally.bus_bytes,
                     call->bytes * collective_bus_factor(collective, call->group_size), call->ns);
        tally.by_arithmetic[call->arithmetic] += call->ns;
        judge(&tally, call, &row->limits);
    }
    return tally;
}

/* The texts are literals, so they outlive the row. */
static void set_limit(struct stats_row *row, const struct call_tally *tally, bool assumes_tf32)
{
    static const char *const bounds[BOUND_COUNT] = {"compute", "memory", "latency"};
    size_t bound = largest_of(tally->by_bound, BOUND_COUNT);
    row->bound = str_of(bounds[bound]);
    row->pct_of_limit = 100 * per_ns(tally->limit_ns);
    row->headroom_ns = llround(tally->limit_ns.ns - tally->limit_ns.amount);
    if (2 * tally->past_limit[bound] >= tally->by_bound[bound])
        row->limit_note = bound == BOUND_MEMORY && row->bytes < MOST_CACHED_BYTES
                              ? STR("cache")
                              : STR("above_peak");
    else if (assumes_tf32)
        row->limit_note = STR("tf32_assumed");
    else if (str_is(row->precision, "tf32"))
        row->limit_note = STR("tf32");
}

static void set_rates(const struct summary *summary, struct row_calls *calls, struct stats_row *row)
{
    bool assumes_tf32 = assume_tf32(calls);
    struct call_tally tally = tally_calls(summary, calls);
    enum arithmetic arithmetic = largest_of(tally.by_arithmetic, COUNT_OF(tally.by_arithmetic));
    row->calls = (int64_t)calls->calls.count;
    double total_ns = 0;
    for (size_t i = 0; i < COUNT_OF(tally.by_arithmetic); i++)
        total_ns += tally.by_arithmetic[i];
    row->call_total_ns = llround(fmin(total_ns, 0x1p62));
    row->precision = str_of(arithmetic_name(arithmetic));
    row->flops = tally.flops.calls > 0 ? tally.flops.amount / tally.flops.calls : NAN;
    row->bytes = tally.bytes.calls > 0 ? tally.bytes.amount / tally.bytes.calls : NAN;
    row->tflops = per_ns(tally.flops) / 1000;
    row->gb_s = per_ns(tally.bytes);
    row->bus_gb_s = per_ns(tally.bus_bytes);
    row->peak_tflops = peak_tflops(&calls->limits, arithmetic);
    row->peak_gb_s = arithmetic == ARITHMETIC_UNKNOWN ? NAN : known(calls->limits.gb_s);
    if (tally.limit_ns.calls > 0)
        set_limit(row, &tally, assumes_tf32);
}

/* Those of --roofs, and for the rest those of the row's GPU. */
static struct gpu_limits find_limits(const struct summary *summary, struct stats_row *row,
                                     struct intern *texts)
{
    struct gpu_limits limits = summary->given_limits;
    const struct gpu_model *model = gpu_model_of(row->gpu);
    struct strbuf name = {0};
    if (summary->has_given_limits)
        strbuf_add_cstr(&name, "given");
    else if (model)
        strbuf_printf(&name, "%s%s", model->assumed ? model->assumed : model->words,
                      model->assumed ? " (assumed)" : "");
    if (model)
        gpu_limits_complete(&limits, &model->limits);
    row->limits_of = intern_keep(texts, strbuf_str(&name));
    strbuf_free(&name);
    return limits;
}

/* "allreduce 5.75 MB" says more than the name of a kernel that runs every collective. */
static void name_collective(struct stats_row *row, struct intern *texts)
{
    struct strbuf name = {0};
    strbuf_add(&name, row->collective);
    if (row->bytes > 0)
        strbuf_printf(&name, " %s", human_bytes(row->bytes).text);
    row->short_name = intern_keep(texts, strbuf_str(&name));
    strbuf_free(&name);
}

static void note_unknown_gpu(const struct summary *summary, struct str gpu)
{
    error_note(summary->err,
               "%s: %s%.*s, so bound, pct_of_limit and headroom_us are NA; give the limits as "
               "--roofs MI300X or --roofs dram=4300,bf16=650000",
               table_name(summary->table), gpu.len ? "no limits are known for " : "no GPU is named",
               STR_BRIEF(gpu));
}

/* Gives each row the most work that one of its launches has: 0 or NA, unless it has calls. */
static void find_most_work(const struct summary *summary, struct stats_row *rows)
{
    for (size_t i = 0; i < summary->samples.count; i++) {
        const struct summary_sample *sample = &summary->samples.items[i];
        const struct summary_work *work = &summary->works.items[sample->row];
        struct stats_row *row = &rows[sample->group];
        if (sample->skipped)
            continue;
        row->flops = fmax(row->flops, work->flops);
        row->bytes = fmax(row->bytes, work->bytes);
        row->group_size = work->group_size ? work->group_size : row->group_size;
    }
}

void summary_add_rates(struct summary *summary, const struct summary_grouping *grouping,
                       struct stats_row *rows, struct intern *texts)
{
    struct row_calls calls = {0};
    const struct stats_row *without_limits = NULL;
    find_most_work(summary, rows);
    for (size_t group = 0; group < grouping->group_count; group++) {
        struct stats_row *row = &rows[group];
        if (row->flops > 0 || row->bytes > 0) {
            struct timed_call call;
            calls.calls.count = 0;
            for (size_t i = grouping->first[group]; i < grouping->first[group + 1]; i++)
                if (find_call(summary, grouping->members[i], &call))
                    ARRAY_PUSH(&calls.calls, call);
            calls.limits = find_limits(summary, row, texts);
            set_rates(summary, &calls, row);
            without_limits =
                row->limits_of.len == 0 && row->precision.len > 0 ? row : without_limits;
        }
        if (row->collective.len > 0 && summary->layout.by_place)
            name_collective(row, texts);
    }
    if (without_limits && !(summary->layout.extras & STATS_FACTS)) /* else a report says so */
        note_unknown_gpu(summary, without_limits->gpu);
    free(calls.calls.items);
}
