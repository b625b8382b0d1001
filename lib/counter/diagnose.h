/* What holds a kernel back, judged from the means of its counters. */
#ifndef UPLIFTER_COUNTER_DIAGNOSE_H
#define UPLIFTER_COUNTER_DIAGNOSE_H

#include "counter/counter_table.h"

/* The formulas have the names that AMD's IntelliPerf gives them. */
#define DIAGNOSIS_NAMES "bankConflict|memoryAccess|atomicContention|diagnoseOnly"

enum diagnosis { BANK_CONFLICT, MEMORY_ACCESS, ATOMIC_CONTENTION, NEAREST_ROOF, DIAGNOSIS_COUNT };

enum flag { FLAG_UNKNOWN, FLAG_NO, FLAG_YES };

/* What a finding rests on: a column of the counter table, or this ratio of two. As a measure, a
 * roof is the percentage of it that the kernel reaches. */
enum { MEASURE_CONFLICTS_PER_INST = METRIC_COUNT };

/* Shares of a roof: past the first a kernel is bound by it, and below the second by none. */
enum { BOUND_PCT = 60, FAR_PCT = 30 };

struct finding {
    enum diagnosis diagnosis;
    enum flag flag;
    unsigned measure;
    double value, threshold; /* NAN where there is none */
};

const char *diagnosis_name(enum diagnosis diagnosis);
const char *measure_name(unsigned measure);

/* The mean over the kernel's rows, or NAN. That of a roof is weighted by time, as on the plot. */
double measure_mean(const struct counter_kernel *kernel, unsigned measure);

/* A column for want of which the kernel may be at a roof unseen, or METRIC_COUNT. */
enum metric kernel_unknown_for_roofs(const struct counter_kernel *kernel);

/* The nearest roof is FLAG_UNKNOWN, with or without a value, if the kernel is bound by no known
 * roof and could be by an unknown one. */
struct finding diagnose(const struct counter_kernel *kernel, enum diagnosis diagnosis);

#endif
