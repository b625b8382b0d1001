/* The roofline model of a counter table or a stats table: its roofs, and a point for each kernel
 * at each level. */
#ifndef UPLIFTER_COUNTER_ROOFLINE_H
#define UPLIFTER_COUNTER_ROOFLINE_H

#include "base/cli.h"
#include "counter/counter_table.h"

/* The levels of memory and then the ceilings. Up to ROOF_MATRIX they are in the counter table's
 * order; the rest are the further precisions of a stats table. */
/* clang-format off */
enum roof {
    ROOF_LDS, ROOF_L1, ROOF_L2, ROOF_L3, ROOF_DRAM,
    ROOF_F32, ROOF_F64, ROOF_MATRIX, ROOF_TF32, ROOF_F16, ROOF_BF16, ROOF_F8, ROOF_I8, ROOF_F4,
    ROOF_COUNT
};
/* clang-format on */
enum { LEVEL_COUNT = ROOF_F32 };

/* No real intensity, rate or roof lies outside these, and a plot could not show one. */
static inline bool roofline_can_plot(double value)
{
    return value >= 1e-12 && value <= 1e15;
}

#define PRECISION_NAMES "all|f16|f32|f64|matrix"

enum precision { PRECISION_ALL, PRECISION_F16, PRECISION_F32, PRECISION_F64, PRECISION_MATRIX };

struct roofline_options {   /* all zero is the default */
    struct cli_list levels; /* names, or several with commas */
    struct cli_list roofs;  /* "dram=1600,f64=24000", or the path of a counter table */
    enum precision precision;
};

struct roofline_kernel { /* or a row of a stats table */
    struct str name, source;
    struct str label;  /* if empty, one is made from the name */
    struct str detail; /* for the tooltip */
    bool is_cpu_loop;
};

struct roofline_point {
    size_t kernel; /* an index into the roofline's */
    enum roof level;
    size_t calls; /* the rows that have flops, a time, and bytes at this level */
    double flops, bytes, total_us;
    double intensity, gflops; /* x and y, both above 0 */
    double ceiling_gflops;    /* that of its commonest precision, or NAN */
};

struct roofline {             /* all zero is empty */
    struct str name;          /* the file, for messages */
    struct str source;        /* that of all kernels; empty if they differ */
    double roofs[ROOF_COUNT]; /* GB/s and GFLOP/s; NAN where unknown or not chosen */
    enum roof_basis basis;    /* unknown where the user gave any */
    enum precision precision;
    struct str arch;
    bool is_of_stats;
    ARRAY(struct roofline_kernel) kernels;
    ARRAY(struct roofline_point) points; /* the longest kernel first; a kernel's lie together */
    struct intern texts;                 /* owns every text above */
};

/* Reads a counter table or a stats table; path "-" is standard input. The caller frees the roofline
 * either way. On failure, fills err and returns false; having nothing to draw is STATUS_NEGATIVE.
 */
bool roofline_read(struct roofline *roofline, const char *path,
                   const struct roofline_options *options, struct error *err);

void roofline_free(struct roofline *roofline);

/* As in the options: "dram". */
const char *roof_name(enum roof roof);

/* Returns ROOF_COUNT for a name that is no roof's. */
enum roof roof_named(struct str name);

/* The first point after this one that is of another kernel, or the count of points. */
size_t roofline_next_kernel(const struct roofline *roofline, size_t point);

/* The most GFLOP/s that the roofs allow at the point, or NAN. */
double roofline_limit(const struct roofline *roofline, const struct roofline_point *point);

/* Writes a row a point, and leaves out open. On failure, fills err and returns false. */
bool roofline_write_tsv(const struct roofline *roofline, FILE *out, struct error *err);

/* For roofline_read: adds a point for each row of the stats table that has flops and bytes, and
 * sets the roofs that are still missing. Closes the table. On failure, fills err and returns false.
 */
bool roofline_load_stats(struct roofline *roofline, struct table *table, struct error *err);

#endif
