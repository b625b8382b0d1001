/* The counter table in memory: what pmc2tsv writes, and what kerndiag and roofline-svg read. */
#ifndef UPLIFTER_COUNTER_COUNTER_TABLE_H
#define UPLIFTER_COUNTER_COUNTER_TABLE_H

#include "base/intern.h"
#include "table/reader.h"
#include "table/writer.h"

/* The columns that hold a measurement, in the table's order. */
enum metric {
    METRIC_THREADS,
    METRIC_BLOCK_THREADS,
    METRIC_DURATION_US,
    METRIC_FLOPS,
    METRIC_FLOPS_F16,
    METRIC_FLOPS_F32,
    METRIC_FLOPS_F64,
    METRIC_FLOPS_MATRIX,
    METRIC_LDS_BYTES,
    METRIC_L1_BYTES,
    METRIC_L2_BYTES,
    METRIC_L3_BYTES,
    METRIC_DRAM_BYTES,
    METRIC_L1_HIT_PCT,
    METRIC_L2_HIT_PCT,
    METRIC_OCCUPANCY_PCT,
    METRIC_LDS_INSTS,
    METRIC_LDS_CONFLICTS,
    METRIC_CONFLICTS_PER_ACCESS,
    METRIC_COALESCING_PCT,
    METRIC_LINES_PER_REQUEST,
    METRIC_ATOMICS,
    METRIC_ATOMIC_LATENCY_CYCLES,
    METRIC_ATOMIC_BUSY_PCT,
    METRIC_ROOF_LDS_GBS,
    METRIC_ROOF_L1_GBS,
    METRIC_ROOF_L2_GBS,
    METRIC_ROOF_L3_GBS,
    METRIC_ROOF_DRAM_GBS,
    METRIC_ROOF_F32_GFLOPS,
    METRIC_ROOF_F64_GFLOPS,
    METRIC_ROOF_MATRIX_GFLOPS,
    METRIC_COUNT,
    METRIC_FIRST_ROOF = METRIC_ROOF_LDS_GBS,
};

const char *metric_name(enum metric metric);

enum roof_basis { ROOFS_UNKNOWN, ROOFS_MEASURED, ROOFS_PEAK };

/* What is missing is NA, NAN or empty text. The texts belong to whoever holds the row. */
struct counter_row {
    int64_t dispatch, device;
    double values[METRIC_COUNT];
    enum roof_basis roof_basis;
    struct str arch, source, kernel_name;
};

enum maker { MAKER_UNKNOWN, MAKER_AMD, MAKER_NVIDIA, MAKER_CPU };

enum maker maker_of_arch(struct str arch);

/* Whether its flops are split by precision, which Advisor's are not. */
bool counter_row_has_precisions(const struct counter_row *row);

/* How many of its flops_f16 take the time of one in single precision. Both makers work on a pair
 * of halves at once, which NVIDIA counts twice and AMD once. */
double counter_row_halves_per_single(const struct counter_row *row);

void counter_write_row(struct tsv *tsv, const struct counter_row *row);

/* The rows that have one source and one name. */
struct counter_kernel {
    struct str name, source, arch; /* the arch of its first row */
    enum maker maker;
    uint32_t number, source_number; /* both in order of first sight */
    ARRAY(struct counter_row) rows; /* in the file's order */
    double total_us;                /* of the rows that have a time; NAN if none has */
};

struct counter_table {                    /* all zero is empty */
    struct str name;                      /* the file, for messages */
    ARRAY(struct counter_kernel) kernels; /* longest total time first, then by number */
    ARRAY(double) source_us;              /* by source_number: the time of all its kernels */
    size_t row_count;
    struct intern texts; /* owns every text above */
};

/* Reads a counter table, of which only kernel_name is required; path "-" is standard input. The
 * caller frees the table either way. On failure, fills err and returns false. */
bool counter_table_read(struct counter_table *counters, const char *path, struct error *err);

/* The same from a table that is open, which it closes. */
bool counter_table_load(struct counter_table *counters, struct table *table);

void counter_table_free(struct counter_table *counters);

/* A mean that passes over what is missing. All zero is empty. */
struct mean {
    double sum, weight;
};

void mean_add(struct mean *mean, double value, double weight);

/* NAN if nothing was added. */
double mean_of(const struct mean *mean);

/* NAN if none is. */
double sum_of_known(const double *values, size_t count);

/* Over the kernel's rows that have the metric; NAN if none has. */
double counter_kernel_mean(const struct counter_kernel *kernel, enum metric metric);

#endif
