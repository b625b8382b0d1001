#include "counter/counter_table.h"

#include <math.h>

#include "base/idmap.h"
#include "base/sort.h"
#include "table/reader.h"

static const struct {
    const char *name;
    int decimals;
} metrics[METRIC_COUNT] = {
    [METRIC_THREADS] = {"threads", 0},
    [METRIC_BLOCK_THREADS] = {"block_threads", 0},
    [METRIC_DURATION_US] = {"duration_us", 3},
    [METRIC_FLOPS] = {"flops", 0},
    [METRIC_FLOPS_F16] = {"flops_f16", 0},
    [METRIC_FLOPS_F32] = {"flops_f32", 0},
    [METRIC_FLOPS_F64] = {"flops_f64", 0},
    [METRIC_FLOPS_MATRIX] = {"flops_matrix", 0},
    [METRIC_LDS_BYTES] = {"lds_bytes", 0},
    [METRIC_L1_BYTES] = {"l1_bytes", 0},
    [METRIC_L2_BYTES] = {"l2_bytes", 0},
    [METRIC_L3_BYTES] = {"l3_bytes", 0},
    [METRIC_DRAM_BYTES] = {"dram_bytes", 0},
    [METRIC_L1_HIT_PCT] = {"l1_hit_pct", 3},
    [METRIC_L2_HIT_PCT] = {"l2_hit_pct", 3},
    [METRIC_OCCUPANCY_PCT] = {"occupancy_pct", 3},
    [METRIC_LDS_INSTS] = {"lds_insts", 0},
    [METRIC_LDS_CONFLICTS] = {"lds_conflicts", 0},
    [METRIC_CONFLICTS_PER_ACCESS] = {"conflicts_per_access", 3},
    [METRIC_COALESCING_PCT] = {"coalescing_pct", 3},
    [METRIC_LINES_PER_REQUEST] = {"lines_per_request", 3},
    [METRIC_ATOMICS] = {"atomics", 0},
    [METRIC_ATOMIC_LATENCY_CYCLES] = {"atomic_latency_cycles", 3},
    [METRIC_ATOMIC_BUSY_PCT] = {"atomic_busy_pct", 3},
    [METRIC_ROOF_LDS_GBS] = {"roof_lds_gbs", 3},
    [METRIC_ROOF_L1_GBS] = {"roof_l1_gbs", 3},
    [METRIC_ROOF_L2_GBS] = {"roof_l2_gbs", 3},
    [METRIC_ROOF_L3_GBS] = {"roof_l3_gbs", 3},
    [METRIC_ROOF_DRAM_GBS] = {"roof_dram_gbs", 3},
    [METRIC_ROOF_F32_GFLOPS] = {"roof_f32_gflops", 3},
    [METRIC_ROOF_F64_GFLOPS] = {"roof_f64_gflops", 3},
    [METRIC_ROOF_MATRIX_GFLOPS] = {"roof_matrix_gflops", 3},
};

enum { PRECISION_COUNT = METRIC_FLOPS_MATRIX - METRIC_FLOPS };

static const char *const basis_names[] = {
    [ROOFS_UNKNOWN] = "NA", [ROOFS_MEASURED] = "measured", [ROOFS_PEAK] = "peak"};

const char *metric_name(enum metric metric)
{
    return metrics[metric].name;
}

void counter_write_row(struct tsv *tsv, const struct counter_row *row)
{
    tsv_int(tsv, row->dispatch);
    tsv_int(tsv, row->device);
    tsv_text(tsv, row->arch);
    for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
        if (metric == METRIC_FIRST_ROOF)
            tsv_cstr(tsv, basis_names[row->roof_basis]);
        tsv_double(tsv, row->values[metric], metrics[metric].decimals);
    }
    tsv_text(tsv, row->source);
    tsv_text(tsv, row->kernel_name);
    tsv_end_row(tsv);
}

void mean_add(struct mean *mean, double value, double weight)
{
    if (isnan(value))
        return;
    mean->sum += value * weight;
    mean->weight += weight;
}

double mean_of(const struct mean *mean)
{
    return mean->weight > 0 ? mean->sum / mean->weight : NAN;
}

double sum_of_known(const double *values, size_t count)
{
    struct mean known = {0};
    for (size_t i = 0; i < count; i++)
        mean_add(&known, values[i], 1);
    return known.weight > 0 ? known.sum : NAN;
}

enum maker maker_of_arch(struct str arch)
{
    if (str_starts_nocase(arch, "gfx"))
        return MAKER_AMD;
    if (str_starts_nocase(arch, "sm"))
        return MAKER_NVIDIA;
    return str_is_nocase(arch, "cpu") ? MAKER_CPU : MAKER_UNKNOWN;
}

bool counter_row_has_precisions(const struct counter_row *row)
{
    return !isnan(sum_of_known(row->values + METRIC_FLOPS_F16, PRECISION_COUNT));
}

double counter_row_halves_per_single(const struct counter_row *row)
{
    return maker_of_arch(row->arch) == MAKER_NVIDIA ? 2 : 1;
}

double counter_kernel_mean(const struct counter_kernel *kernel, enum metric metric)
{
    struct mean mean = {0};
    for (size_t i = 0; i < kernel->rows.count; i++)
        mean_add(&mean, kernel->rows.items[i].values[metric], 1);
    return mean_of(&mean);
}

struct counter_columns {
    int dispatch, device, arch, roof_basis, source, kernel_name;
    int metrics[METRIC_COUNT];
};

static struct counter_columns find_columns(struct table *table)
{
    struct counter_columns columns = {
        .dispatch = table_find(table, "dispatch"),
        .device = table_find(table, "device"),
        .arch = table_find(table, "arch"),
        .roof_basis = table_find(table, "roof_basis"),
        .source = table_find(table, "source"),
        .kernel_name = table_require(table, "kernel_name"),
    };
    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        columns.metrics[metric] = table_find(table, metrics[metric].name);
    return columns;
}

static struct str keep_cell(struct intern *texts, const struct table *table, int column)
{
    return intern_keep(texts, table_is_na(table, column) ? STR("") : table_text(table, column));
}

static struct counter_row read_row(struct table *table, const struct counter_columns *columns,
                                   struct intern *texts)
{
    struct counter_row row = {
        .dispatch = table_int(table, columns->dispatch),
        .device = table_int(table, columns->device),
    };
    row.arch = keep_cell(texts, table, columns->arch);
    row.source = keep_cell(texts, table, columns->source);
    row.kernel_name = keep_cell(texts, table, columns->kernel_name);
    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        row.values[metric] = table_double(table, columns->metrics[metric]);
    if (isnan(row.values[METRIC_FLOPS]))
        row.values[METRIC_FLOPS] = sum_of_known(row.values + METRIC_FLOPS_F16, PRECISION_COUNT);
    for (size_t basis = 0; basis < COUNT_OF(basis_names); basis++)
        if (str_is_nocase(table_text(table, columns->roof_basis), basis_names[basis]))
            row.roof_basis = (enum roof_basis)basis;
    if (row.values[METRIC_DURATION_US] < 0)
        table_fail(table, "duration_us is negative; mend or remove this row");
    return row;
}

static void add_row(struct counter_table *counters, struct idmap *kernels, struct idmap *sources,
                    struct counter_row row)
{
    uint32_t source = idmap_number(sources, intern_find(&counters->texts, row.source));
    uint32_t number =
        idmap_number(kernels, idmap_pair(source, intern_find(&counters->texts, row.kernel_name)));
    if (source == counters->source_us.count)
        ARRAY_PUSH(&counters->source_us, 0);
    if (number == counters->kernels.count)
        ARRAY_PUSH(&counters->kernels, (struct counter_kernel){row.kernel_name, row.source,
                                                               row.arch, maker_of_arch(row.arch),
                                                               number, source, .total_us = NAN});
    struct counter_kernel *kernel = &counters->kernels.items[number];
    ARRAY_PUSH(&kernel->rows, row);
    counters->row_count++;
    double us = row.values[METRIC_DURATION_US];
    if (!isnan(us)) {
        kernel->total_us = fmax(kernel->total_us, 0) + us;
        counters->source_us.items[source] += us;
    }
}

static int compare_kernels(const void *left, const void *right)
{
    const struct counter_kernel *a = left, *b = right;
    double a_us = isnan(a->total_us) ? -1 : a->total_us;
    double b_us = isnan(b->total_us) ? -1 : b->total_us;
    return a_us != b_us ? ORDER(b_us, a_us) : ORDER(a->number, b->number);
}

bool counter_table_read(struct counter_table *counters, const char *path, struct error *err)
{
    struct table *table = table_open(path, TABLE_COUNTERS, err);
    return table && counter_table_load(counters, table);
}

bool counter_table_load(struct counter_table *counters, struct table *table)
{
    counters->name = intern_keep(&counters->texts, str_of(table_name(table)));
    struct counter_columns columns = find_columns(table);
    struct idmap kernels = {0}, sources = {0};
    while (table_next(table))
        add_row(counters, &kernels, &sources, read_row(table, &columns, &counters->texts));
    idmap_free(&kernels);
    idmap_free(&sources);
    if (counters->kernels.count > 1)
        qsort(counters->kernels.items, counters->kernels.count, sizeof *counters->kernels.items,
              compare_kernels);
    return table_close(table);
}

void counter_table_free(struct counter_table *counters)
{
    for (size_t k = 0; k < counters->kernels.count; k++)
        free(counters->kernels.items[k].rows.items);
    free(counters->source_us.items);
    free(counters->kernels.items);
    intern_free(&counters->texts);
    *counters = (struct counter_table){0};
}
