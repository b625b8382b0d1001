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

bool counter_row_has_precisions(const struct counter_row *row)
{
    return !isnan(sum_of_known(row->values + METRIC_FLOPS_F16, PRECISION_COUNT));
}

double counter_row_halves_per_single(const struct counter_row *row)
{
    return str_is_nocase(str_slice(row->arch, 0, 2), "sm") ? 2 : 1;
}

double counter_kernel_mean(const struct counter_kernel *kernel, enum metric metric)
{
    struct mean mean = {0};
    for (size_t i = 0; i < kernel->count; i++)
        mean_add(&mean, kernel->rows[i].values[metric], 1);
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

/* Puts each kernel's rows together, by a counting sort. */
static void group_rows(struct counter_table *counters)
{
    size_t count = counters->rows.count;
    struct idmap numbers = {0};
    uint32_t *kernel_of = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const struct counter_row *row = &counters->rows.items[i];
        kernel_of[i] =
            idmap_number(&numbers, idmap_pair(intern_find(&counters->texts, row->source),
                                              intern_find(&counters->texts, row->kernel_name)));
        if (kernel_of[i] == counters->kernels.count)
            ARRAY_PUSH(&counters->kernels, (struct counter_kernel){0});
        counters->kernels.items[kernel_of[i]].count++;
    }
    struct counter_row *grouped = NEW(struct counter_row, count);
    size_t *next = NEW(size_t, counters->kernels.count);
    for (size_t k = 0, first = 0; k < counters->kernels.count; k++) {
        counters->kernels.items[k].rows = grouped + first;
        next[k] = first;
        first += counters->kernels.items[k].count;
    }
    for (size_t i = 0; i < count; i++)
        grouped[next[kernel_of[i]]++] = counters->rows.items[i];
    free(counters->rows.items);
    counters->rows.items = grouped;
    counters->rows.capacity = count;
    free(next);
    free(kernel_of);
    idmap_free(&numbers);
}

static void add_up_times(struct counter_table *counters)
{
    double *source_us = NEW(double, counters->kernels.count);
    uint32_t *source_of = NEW(uint32_t, counters->kernels.count);
    struct idmap sources = {0};
    for (size_t k = 0; k < counters->kernels.count; k++) {
        struct counter_kernel *kernel = &counters->kernels.items[k];
        struct mean time = {0};
        for (size_t i = 0; i < kernel->count; i++)
            mean_add(&time, kernel->rows[i].values[METRIC_DURATION_US], 1);
        kernel->total_us = time.weight > 0 ? time.sum : NAN;
        source_of[k] = idmap_number(&sources, intern_find(&counters->texts, kernel->rows->source));
        source_us[source_of[k]] += time.sum;
    }
    for (size_t k = 0; k < counters->kernels.count; k++)
        counters->kernels.items[k].source_us = source_us[source_of[k]];
    counters->source_count = sources.count;
    idmap_free(&sources);
    free(source_of);
    free(source_us);
}

static int compare_kernels(const void *left, const void *right)
{
    const struct counter_kernel *a = left, *b = right;
    double a_us = isnan(a->total_us) ? -1 : a->total_us;
    double b_us = isnan(b->total_us) ? -1 : b->total_us;
    return a_us != b_us ? ORDER(b_us, a_us) : ORDER(a->rows, b->rows);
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
    while (table_next(table))
        ARRAY_PUSH(&counters->rows, read_row(table, &columns, &counters->texts));
    if (!table_close(table))
        return false;
    group_rows(counters);
    add_up_times(counters);
    if (counters->kernels.count > 1)
        qsort(counters->kernels.items, counters->kernels.count, sizeof *counters->kernels.items,
              compare_kernels);
    return true;
}

void counter_table_free(struct counter_table *counters)
{
    free(counters->rows.items);
    free(counters->kernels.items);
    intern_free(&counters->texts);
    *counters = (struct counter_table){0};
}
