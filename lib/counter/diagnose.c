/* Each diagnosis is a list of rules, of which the first whose measure is known decides. A CLEARS
 * rule decides only when it holds: no conflicts clear a kernel, but some do not yet flag it.
 *
 * Nsight Compute warns once a tenth of the wavefronts are conflicts. AMD's coalescing_pct cannot
 * judge, since a perfect copy of doubles scores its floor of 25; that copy takes 16 lines a
 * request, and a full scatter 64. The 1000 cycles are IntelliPerf's. */
#include "counter/diagnose.h"

#include <math.h>

enum rule_test { CLEARS_AT, CLEARS_BELOW, FLAGS_ABOVE, FLAGS_BELOW };
enum rule_scope { ON_ANY, ON_NVIDIA, OFF_NVIDIA };

static const struct diagnosis_rule {
    enum diagnosis diagnosis;
    enum rule_scope scope;
    unsigned measure;
    enum rule_test test;
    double threshold;
} rules[] = {
    {BANK_CONFLICT, ON_ANY, METRIC_LDS_CONFLICTS, CLEARS_AT, 0},
    {BANK_CONFLICT, ON_ANY, METRIC_CONFLICTS_PER_ACCESS, FLAGS_ABOVE, 0.1},
    {BANK_CONFLICT, ON_ANY, MEASURE_CONFLICTS_PER_INST, FLAGS_ABOVE, 0.1},
    {MEMORY_ACCESS, ON_NVIDIA, METRIC_COALESCING_PCT, FLAGS_BELOW, 90},
    {MEMORY_ACCESS, OFF_NVIDIA, METRIC_LINES_PER_REQUEST, FLAGS_ABOVE, 20},
    {ATOMIC_CONTENTION, ON_ANY, METRIC_ATOMICS, CLEARS_BELOW, 1000},
    {ATOMIC_CONTENTION, ON_ANY, METRIC_ATOMIC_BUSY_PCT, FLAGS_ABOVE, 50},
    {ATOMIC_CONTENTION, ON_ANY, METRIC_ATOMIC_LATENCY_CYCLES, FLAGS_ABOVE, 1000},
};

const char *diagnosis_name(enum diagnosis diagnosis)
{
    static const char *const names[DIAGNOSIS_COUNT] = {"bankConflict", "memoryAccess",
                                                       "atomicContention", "diagnoseOnly"};
    return names[diagnosis];
}

const char *measure_name(unsigned measure)
{
    return measure < METRIC_COUNT ? metric_name((enum metric)measure) : "conflicts_per_inst";
}

/* The bytes or flops that count against a roof. Flops of no known precision go against the higher
 * roof. */
static double work_under(const struct counter_row *row, unsigned roof)
{
    const double *values = row->values;
    bool is_split = counter_row_has_precisions(row);
    switch (roof) {
    case METRIC_ROOF_F32_GFLOPS:
        return is_split ? values[METRIC_FLOPS_F32] +
                              fmax(values[METRIC_FLOPS_F16], 0) / counter_row_halves_per_single(row)
                        : values[METRIC_FLOPS];
    case METRIC_ROOF_F64_GFLOPS:
        return is_split || !isnan(values[METRIC_ROOF_F32_GFLOPS]) ? values[METRIC_FLOPS_F64]
                                                                  : values[METRIC_FLOPS];
    case METRIC_ROOF_MATRIX_GFLOPS:
        return values[METRIC_FLOPS_MATRIX];
    default:
        return values[METRIC_LDS_BYTES + (roof - METRIC_ROOF_LDS_GBS)];
    }
}

static double measure_row(const struct counter_row *row, unsigned measure)
{
    const double *values = row->values;
    double value;
    if (measure == MEASURE_CONFLICTS_PER_INST)
        value = values[METRIC_LDS_CONFLICTS] / values[METRIC_LDS_INSTS];
    else if (measure >= METRIC_FIRST_ROOF)
        value =
            100 * work_under(row, measure) / (1000 * values[METRIC_DURATION_US] * values[measure]);
    else
        value = values[measure];
    return isfinite(value) ? value : NAN;
}

double measure_mean(const struct counter_kernel *kernel, unsigned measure)
{
    struct mean mean = {0};
    bool is_roof = measure >= METRIC_FIRST_ROOF && measure < METRIC_COUNT;
    for (size_t i = 0; i < kernel->rows.count; i++) {
        const struct counter_row *row = &kernel->rows.items[i];
        mean_add(&mean, measure_row(row, measure), is_roof ? row->values[METRIC_DURATION_US] : 1);
    }
    return mean_of(&mean);
}

static enum flag judge(const struct diagnosis_rule *rule, double value)
{
    if (isnan(value))
        return FLAG_UNKNOWN;
    switch (rule->test) {
    case CLEARS_AT:
        return value == rule->threshold ? FLAG_NO : FLAG_UNKNOWN;
    case CLEARS_BELOW:
        return value < rule->threshold ? FLAG_NO : FLAG_UNKNOWN;
    case FLAGS_ABOVE:
        return value > rule->threshold ? FLAG_YES : FLAG_NO;
    default:
        return value < rule->threshold ? FLAG_YES : FLAG_NO;
    }
}

static bool is_known(const struct counter_kernel *kernel, enum metric metric)
{
    return !isnan(counter_kernel_mean(kernel, metric));
}

static enum metric unknown_flops(const struct counter_kernel *kernel)
{
    if (!is_known(kernel, METRIC_FLOPS))
        return METRIC_FLOPS;
    if (kernel->maker == MAKER_AMD || kernel->maker == MAKER_NVIDIA)
        for (enum metric flops = METRIC_FLOPS_MATRIX; flops > METRIC_FLOPS; flops--)
            if (!is_known(kernel, flops))
                return flops;
    for (enum metric roof = METRIC_ROOF_F32_GFLOPS; roof < METRIC_COUNT; roof++) {
        for (size_t i = 0; i < kernel->rows.count; i++) {
            const struct counter_row *row = &kernel->rows.items[i];
            bool has_other_roof =
                !counter_row_has_precisions(row) && !(isnan(row->values[METRIC_ROOF_F32_GFLOPS]) &&
                                                      isnan(row->values[METRIC_ROOF_F64_GFLOPS]));
            if (work_under(row, roof) > 0 && isnan(row->values[roof]) && !has_other_roof)
                return roof;
        }
    }
    return METRIC_COUNT;
}

/* Every machine has DRAM. It has another level if the table gives that level's bytes or roof. */
static enum metric unknown_bytes(const struct counter_kernel *kernel)
{
    for (enum metric bytes = METRIC_DRAM_BYTES; bytes >= METRIC_LDS_BYTES; bytes--) {
        enum metric roof = METRIC_ROOF_LDS_GBS + (bytes - METRIC_LDS_BYTES);
        if (!is_known(kernel, bytes) && (bytes == METRIC_DRAM_BYTES || is_known(kernel, roof)))
            return bytes;
        if (counter_kernel_mean(kernel, bytes) > 0 && !is_known(kernel, roof))
            return roof;
    }
    return METRIC_COUNT;
}

enum metric kernel_unknown_for_roofs(const struct counter_kernel *kernel)
{
    if (!is_known(kernel, METRIC_DURATION_US))
        return METRIC_DURATION_US;
    enum metric flops = unknown_flops(kernel);
    return flops != METRIC_COUNT ? flops : unknown_bytes(kernel);
}

static struct finding find_nearest_roof(const struct counter_kernel *kernel)
{
    struct finding nearest = {NEAREST_ROOF, FLAG_UNKNOWN, METRIC_ROOF_DRAM_GBS, NAN, NAN};
    for (unsigned roof = METRIC_FIRST_ROOF; roof < METRIC_COUNT; roof++) {
        double pct = measure_mean(kernel, roof);
        if (pct > 0 && !(pct <= nearest.value))
            nearest = (struct finding){NEAREST_ROOF, FLAG_NO, roof, pct, NAN};
    }
    if (nearest.value < BOUND_PCT && kernel_unknown_for_roofs(kernel) != METRIC_COUNT)
        nearest.flag = FLAG_UNKNOWN;
    return nearest;
}

struct finding diagnose(const struct counter_kernel *kernel, enum diagnosis diagnosis)
{
    if (diagnosis == NEAREST_ROOF)
        return find_nearest_roof(kernel);

    enum rule_scope unfit = kernel->maker == MAKER_NVIDIA ? OFF_NVIDIA : ON_NVIDIA;
    struct finding undecided = {diagnosis, FLAG_UNKNOWN, 0, NAN, NAN};
    for (const struct diagnosis_rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (rule->diagnosis != diagnosis || rule->scope == unfit)
            continue;
        double value = measure_mean(kernel, rule->measure);
        enum flag flag = judge(rule, value);
        if (flag != FLAG_UNKNOWN)
            return (struct finding){diagnosis, flag, rule->measure, value, rule->threshold};

        /* An undecided finding names the first measure that this maker's counters could give. */
        bool could_flag = rule->test >= FLAGS_ABOVE && (rule->measure != METRIC_ATOMIC_BUSY_PCT ||
                                                        kernel->maker == MAKER_NVIDIA);
        if (could_flag && isnan(undecided.threshold)) {
            undecided.measure = rule->measure;
            undecided.threshold = rule->threshold;
        }
    }
    return undecided;
}
