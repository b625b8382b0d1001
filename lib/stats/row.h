/* A row of the stats table, and the one table that describes its columns. To add a column, add a
 * member here and a line in row.c: reading, writing, merging and comparing follow from that. */
#ifndef UPLIFTER_STATS_ROW_H
#define UPLIFTER_STATS_ROW_H

#include <stdint.h>

#include "base/str.h"

enum { STATS_MAX_KEYS = 8, STATS_MAX_FIELDS = 88 };

/* Sets of columns beyond the default ones. A table has a set only if it was asked for. */
enum stats_extra {
    STATS_FACTS = 1 << 0, /* cyclestats --facts */
    STATS_WAITS = 1 << 1, /* from trace2seq --waits */
    STATS_WHERE = 1 << 2, /* from trace2seq --where */
    STATS_WORK = 1 << 3,  /* from seqwork */
    STATS_ROLES = 1 << 4, /* from cycroles */
};

/* What is missing is NA, NAN or empty text. The texts belong to whoever holds the row. */
struct stats_row {
    int64_t cycle, index, count;
    int64_t avg_ns, min_ns, max_ns, stddev_ns, median_ns, p95_ns;
    int64_t trimmed_ns, trimmed_se_ns;
    int64_t total_ns, exposed_ns, idle_ns;
    double pct_of_cycle, pct_of_trace;
    int64_t max_dispatch;
    int64_t parent, reps, steps, runs;
    struct str rank, gpu, range, op, shapes;

    /* STATS_FACTS. A launch's own time starts when the earlier launches of its stream have ended,
     * so it leaves out the waiting of a kernel that was started early. */
    struct str kind; /* "kernel", or that of a copy */
    int64_t own_total_ns, own_trimmed_ns, own_se_ns;
    int64_t devices, tick_ns; /* of the whole table */
    int64_t passes;     /* the steps, or else the outermost repetitions, behind the three errors */
    double step_se_pct; /* of this row's time in a step, with passes as the samples */
    double total_se_pct, wall_se_pct; /* the same for the step's kernel time and wall time */

    /* STATS_WAITS: the gaps before the launches, and the parts of them whose cause is known. */
    int64_t gap_ns, host_gap_ns, queued_gap_ns;
    struct str host; /* what the host did for most of host_gap_ns */

    /* STATS_WHERE */
    struct str module, source;

    /* STATS_WORK */
    struct str dtypes, precision, collective;
    int64_t group_size;
    int64_t calls, call_total_ns; /* those whose work is here, and the time of all their kernels */
    double flops, bytes;          /* of one call */
    double tflops, gb_s, bus_gb_s;
    struct str limits_of; /* the GPU whose figures the next two are */
    double peak_tflops, peak_gb_s;
    struct str bound, limit_note;
    double pct_of_limit;
    int64_t headroom_ns; /* over all calls, like call_total_ns */

    /* STATS_ROLES */
    struct str layer, role;

    struct str family, short_name, kernel_name;
    struct str keys[STATS_MAX_KEYS]; /* of a table made with --by; see stats_layout */
};

enum stats_type {
    STATS_INTEGER, /* int64_t */
    STATS_TIME,    /* int64_t nanoseconds */
    STATS_PERCENT, /* double, with two decimals */
    STATS_RATE,    /* double, with three */
    STATS_AMOUNT,  /* double, with none */
    STATS_TEXT,    /* struct str */
};

/* What the column becomes when tables are merged. */
enum stats_merging {
    MERGE_APART, /* merge/ has a rule for this column alone */
    MERGE_SUM,
    MERGE_MEAN, /* weighted by calls, or else by launches */
    MERGE_RATE, /* a mean weighted by the calls' time, or else by launches */
    MERGE_MAX,
    MERGE_COMMONEST,
};

struct stats_field {
    const char *name;
    size_t offset;
    enum stats_type type;
    enum stats_merging merging;
    unsigned extra; /* its enum stats_extra, or 0 for a default column */
};

/* In the order of the columns; cycle, index and count come first. */
extern const struct stats_field stats_fields[];
extern const int stats_field_count;

/* Returns -1 if no field has this name. */
int stats_field_named(struct str name);

static inline void *stats_member(struct stats_row *row, int field)
{
    return (char *)row + stats_fields[field].offset;
}

static inline const void *stats_value(const struct stats_row *row, int field)
{
    return (const char *)row + stats_fields[field].offset;
}

static inline bool stats_is_double(enum stats_type type)
{
    return type == STATS_PERCENT || type == STATS_RATE || type == STATS_AMOUNT;
}

/* A row in which everything is missing. */
struct stats_row stats_row_empty(void);

static inline struct str stats_brief_name(const struct stats_row *row)
{
    return row->short_name.len ? row->short_name : row->kernel_name;
}

/* The time of a usual launch: the trimmed mean, or else the plain one. At least 1. */
double stats_typical_ns(const struct stats_row *row);

/* Whether the row is of copies or memsets, which only a table with STATS_FACTS can tell. */
bool stats_is_copy(const struct stats_row *row);

/* NCCL runs all collectives under one kernel name, so outside cycles a name has a row for each
 * collective and class of size. Those of a class lie within a factor of two. */
int stats_size_class(double bytes);

/* A hash of what tells such rows apart, by which to match them between tables; 0 for a row that
 * is of no collective. */
uint32_t stats_collective_key(const struct stats_row *row);

#endif
