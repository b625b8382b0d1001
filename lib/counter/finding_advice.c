#include "counter/finding_advice.h"

#include <math.h>

#include "base/human.h"
#include "counter/profiler_command.h"

#define COMMAND_MARK "Collect with: "
#define WARNING_MARK "Warning: "

enum { LOW_OCCUPANCY_PCT = 30 };

/* Ratios between two runs' means. Past the first a call got slower, and past the second the runs
 * did unlike work. */
#define SLOWER_RATIO 1.1
#define UNLIKE_RATIO 1.25

/* A launch of under this many microseconds is mostly its own start and end. */
enum { BRIEF_US = 10 };

static void add_what_to_collect(struct finding_advice *advice, const struct counter_kernel *kernel,
                                enum diagnosis diagnosis)
{
    struct strbuf *out = &advice->text;
    enum metric unknown =
        diagnosis == NEAREST_ROOF ? kernel_unknown_for_roofs(kernel) : METRIC_COUNT;
    if (unknown != METRIC_COUNT)
        strbuf_printf(out, "Cannot tell what bounds it, since %s is unknown. ",
                      metric_name(unknown));
    if (diagnosis == NEAREST_ROOF && str_has_word(STR("gfx906 gfx908"), kernel->arch)) {
        strbuf_add_cstr(out, "GPUs before MI200 do not count flops.");
        return;
    }
    if (kernel->maker == MAKER_CPU) {
        strbuf_add_cstr(out, diagnosis != NEAREST_ROOF
                                 ? "This formula is for GPU kernels."
                                 : "After the survey, run advisor --collect=tripcounts --flop "
                                   "--enable-cache-simulation, and export --report=survey "
                                   "--show-all-columns and --report=roofs.");
        return;
    }
    if (diagnosis == MEMORY_ACCESS && counter_kernel_mean(kernel, METRIC_L1_BYTES) == 0) {
        strbuf_add_cstr(out, "The kernel made no global access to judge.");
        return;
    }
    if (diagnosis == ATOMIC_CONTENTION && kernel->maker != MAKER_NVIDIA &&
        counter_kernel_mean(kernel, METRIC_ATOMICS) > 0)
        strbuf_add_cstr(out, "It has atomics, but only those that leave the L2 cache are timed, "
                             "and none was seen to. ");
    if (kernel->maker == MAKER_UNKNOWN) {
        strbuf_add_cstr(out, "Collect on AMD with: ");
        profiler_command_for_amd(out, diagnosis, kernel->arch);
        strbuf_add_cstr(out, "; on NVIDIA with: ");
        profiler_command_for_nvidia(out, diagnosis);
        return;
    }
    if (kernel->maker == MAKER_AMD)
        profiler_command_for_amd(&advice->command, diagnosis, kernel->arch);
    else
        profiler_command_for_nvidia(&advice->command, diagnosis);
    strbuf_printf(out, COMMAND_MARK "%s", advice->command.ptr);
}

static void add_cure(struct strbuf *out, bool is_nvidia, const struct finding *finding)
{
    const char *group = is_nvidia ? "warp" : "wavefront";
    const char *shared = is_nvidia ? "shared memory" : "LDS";
    double value = finding->value;
    switch (finding->measure) {
    case METRIC_CONFLICTS_PER_ACCESS:
        strbuf_printf(out, "Bank conflicts make accesses to %s take %.1f times as long.", shared,
                      1 + value);
        break;
    case MEASURE_CONFLICTS_PER_INST:
        strbuf_printf(out, "Bank conflicts add %.1f cycles to each instruction on %s.", value,
                      shared);
        break;
    case METRIC_COALESCING_PCT:
        strbuf_printf(out, "Only %.0f%% of the sectors that global accesses move are needed.",
                      value);
        break;
    case METRIC_LINES_PER_REQUEST:
        strbuf_printf(out,
                      "A global access touches %.0f cache lines, where a copy of doubles "
                      "touches 16.",
                      value);
        break;
    case METRIC_ATOMIC_BUSY_PCT:
        strbuf_printf(out, "Atomics keep one slice of L2 busy %.0f%% of the time.", value);
        break;
    default:
        strbuf_printf(out, "An atomic that leaves L2 takes %.0f cycles.", value);
    }
    if (finding->diagnosis == BANK_CONFLICT)
        strbuf_printf(out,
                      " Pad each row of the tile by one access (tile[32][33]), or swizzle the "
                      "column with the row (column ^ row), so that the lanes of a %s hit different "
                      "banks.",
                      group);
    else if (finding->diagnosis == MEMORY_ACCESS)
        strbuf_printf(out,
                      " Let neighbouring lanes touch neighbouring addresses: put threadIdx.x "
                      "on the innermost index, split an array of structs into arrays, or "
                      "transpose through %s.",
                      shared);
    else
        strbuf_printf(out,
                      " Reduce within the %s by shuffles, or within the block in %s, and "
                      "issue one atomic for the result; or spread the updates over several "
                      "copies.",
                      group, shared);
}

static const struct {
    const char *name, *cure;
} roofs[METRIC_COUNT] = {
    [METRIC_ROOF_LDS_GBS] = {"the bandwidth of shared memory (LDS)",
                             "keep more in registers, or use wider accesses"},
    [METRIC_ROOF_L1_GBS] = {"L1 bandwidth", "reuse values in registers, or use wider accesses"},
    [METRIC_ROOF_L2_GBS] = {"L2 bandwidth",
                            "tile the work so that data is reused nearer the cores"},
    [METRIC_ROOF_L3_GBS] = {"L3 bandwidth", "block the loops so that their data stays in L2"},
    [METRIC_ROOF_DRAM_GBS] = {"DRAM bandwidth",
                              "fuse it with its neighbours, tile for reuse, or use narrower types"},
    [METRIC_ROOF_F32_GFLOPS] = {"single-precision arithmetic",
                                "do fewer operations, or move them to the matrix units"},
    [METRIC_ROOF_F64_GFLOPS] = {"double-precision arithmetic",
                                "do fewer operations, or use single precision where it is enough"},
    [METRIC_ROOF_MATRIX_GFLOPS] = {"the matrix units", "only a narrower type or less work helps"},
};

static void add_roof(struct strbuf *out, const struct counter_kernel *kernel,
                     const struct finding *finding)
{
    const char *name = roofs[finding->measure].name, *cure = roofs[finding->measure].cure;
    double occupancy_pct = counter_kernel_mean(kernel, METRIC_OCCUPANCY_PCT);
    if (finding->value >= BOUND_PCT)
        strbuf_printf(out, "Bound by %s: %s.", name, cure);
    else if (finding->value >= FAR_PCT)
        strbuf_printf(out, "Nearest to the limit of %s: %s.", name, cure);
    else if (kernel->maker == MAKER_CPU)
        strbuf_add_cstr(out, "Far below every roof, which are those of all the cores: see whether "
                             "it is threaded and vectorized.");
    else if (counter_kernel_mean(kernel, METRIC_DURATION_US) < BRIEF_US)
        strbuf_add_cstr(out, "Too brief to reach any roof: fuse it with its neighbours, or give "
                             "each launch more work.");
    else if (occupancy_pct < LOW_OCCUPANCY_PCT)
        strbuf_printf(out,
                      "Far below every known roof, at %.0f%% occupancy: launch more threads, "
                      "or use fewer registers and less shared memory a block.",
                      occupancy_pct);
    else
        strbuf_add_cstr(out, "Far below every known roof: look for stalls, such as dependent "
                             "loads, barriers and divergence, or for work that is not counted "
                             "(integers, conversions).");
}

static void start_sentence(struct strbuf *out)
{
    if (out->len > 0)
        strbuf_add_char(out, ' ');
}

static double ratio_of_means(const struct counter_kernel *before,
                             const struct counter_kernel *after, enum metric metric)
{
    return counter_kernel_mean(after, metric) / counter_kernel_mean(before, metric);
}

/* The runs did unlike work, or a cure cost time. A fix may rightly change the grid, so threads
 * count only where flops cannot tell. */
static void add_warning(struct strbuf *out, const struct counter_kernel *before,
                        const struct counter_kernel *after, bool is_cured)
{
    enum metric work =
        isnan(ratio_of_means(before, after, METRIC_FLOPS)) ? METRIC_THREADS : METRIC_FLOPS;
    double ratio = ratio_of_means(before, after, work);
    double slowdown = ratio_of_means(before, after, METRIC_DURATION_US);
    /* Plain "sm" is an NVIDIA GPU of unknown architecture. */
    bool knows_archs = before->arch.len > strlen("sm") && after->arch.len > strlen("sm");
    if (knows_archs && !str_equal(before->arch, after->arch))
        strbuf_printf(out, "it ran on %.*s before and on %.*s now, so the runs do not compare",
                      STR_BRIEF(before->arch), STR_BRIEF(after->arch));
    else if (fmax(ratio, 1 / ratio) > UNLIKE_RATIO)
        strbuf_printf(
            out, "a call had %s %s before and has %s now, so the runs may have done unlike work",
            human_number(counter_kernel_mean(before, work), 0, false).text, metric_name(work),
            human_number(counter_kernel_mean(after, work), 0, false).text);
    else if (is_cured && isfinite(slowdown) && slowdown > SLOWER_RATIO)
        strbuf_printf(
            out,
            "a call takes %s times as long, so either the change costs more than it saves or "
            "the runs did unlike work",
            human_number(slowdown, slowdown < 10 ? 1 : 0, false).text);
}

static void add_times(struct strbuf *out, const struct counter_kernel *before,
                      const struct counter_kernel *after)
{
    double before_us = counter_kernel_mean(before, METRIC_DURATION_US);
    double after_us = counter_kernel_mean(after, METRIC_DURATION_US);
    if (!(before_us > 0 && after_us > 0))
        return;
    start_sentence(out);
    strbuf_printf(out, "A call took %s and now takes %s (%s).", human_time(1000 * before_us).text,
                  human_time(1000 * after_us).text,
                  human_percent(100 * (after_us / before_us - 1), true).text);
}

static void add_change(struct finding_advice *advice, const struct counter_kernel *before,
                       const struct counter_kernel *after, const struct finding *finding)
{
    static const char *const if_flagged_before[] = {
        [FLAG_UNKNOWN] = "Flagged before.", [FLAG_NO] = "Fixed.", [FLAG_YES] = "Not fixed."};
    struct strbuf *out = &advice->text;
    enum flag was = diagnose(before, finding->diagnosis).flag;
    if (was != FLAG_YES && finding->flag != FLAG_YES && finding->diagnosis != NEAREST_ROOF)
        return;
    bool is_cured = was == FLAG_YES && finding->flag == FLAG_NO;
    add_warning(&advice->warning, before, after, is_cured);
    if (is_cured && advice->warning.len > 0)
        strbuf_add_cstr(out, "No longer flagged.");
    else if (was == FLAG_YES)
        strbuf_add_cstr(out, if_flagged_before[finding->flag]);
    else if (was == FLAG_NO && finding->flag == FLAG_YES)
        strbuf_add_cstr(out, "New since before.");
    add_times(out, before, after);
    if (advice->warning.len > 0) {
        start_sentence(out);
        strbuf_printf(out, WARNING_MARK "%s.", advice->warning.ptr);
    }
}

struct finding_advice finding_advise(const struct finding *finding,
                                     const struct counter_kernel *kernel,
                                     const struct counter_kernel *before)
{
    struct finding_advice advice = {0};
    if (before)
        add_change(&advice, before, kernel, finding);
    if (finding->flag == FLAG_NO && finding->diagnosis != NEAREST_ROOF)
        return advice;
    start_sentence(&advice.text);
    if (finding->flag == FLAG_UNKNOWN)
        add_what_to_collect(&advice, kernel, finding->diagnosis);
    else if (finding->diagnosis == NEAREST_ROOF)
        add_roof(&advice.text, kernel, finding);
    else
        add_cure(&advice.text, kernel->maker == MAKER_NVIDIA, finding);
    return advice;
}

void finding_advice_free(struct finding_advice *advice)
{
    strbuf_free(&advice->text);
    strbuf_free(&advice->warning);
    strbuf_free(&advice->command);
}

struct str finding_advice_recover_warning(struct str text)
{
    struct str rest = str_after(text, WARNING_MARK);
    return str_slice(rest, 0, MIN(str_find(rest, ". "), rest.len - str_ends(rest, ".")));
}

struct str finding_advice_recover_command(struct str text)
{
    return str_after(text, COMMAND_MARK);
}
