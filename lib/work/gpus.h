/* The limits of GPUs: how fast each moves data, and computes in each precision. */
#ifndef UPLIFTER_WORK_GPUS_H
#define UPLIFTER_WORK_GPUS_H

#include "base/error.h"
#include "base/str.h"

/* The precision in which a call computes, which decides its ceiling. */
enum arithmetic {
    ARITHMETIC_F64,
    ARITHMETIC_F32,
    ARITHMETIC_TF32,
    ARITHMETIC_F16,
    ARITHMETIC_BF16,
    ARITHMETIC_F8,
    ARITHMETIC_I8,
    ARITHMETIC_F4,
    ARITHMETIC_NONE,    /* too little to matter: only the memory limits the call */
    ARITHMETIC_UNKNOWN, /* or data crosses a link; no limit of the GPU applies */
};
enum { CEILING_COUNT = ARITHMETIC_NONE };

/* The word in the column `precision`: "bf16", "none", or "" if it is unknown. */
const char *arithmetic_name(enum arithmetic arithmetic);
enum arithmetic arithmetic_named(struct str name);

struct gpu_limits { /* 0 is unknown */
    double gb_s;
    double tflops[CEILING_COUNT]; /* dense, on the matrix units where those take the precision */
};

struct gpu_model {
    const char *words; /* that the name of such a device holds */
    struct gpu_limits limits;
    const char *assumed; /* the variant that the figures are of, where the name leaves it open */
};

/* Takes a name as the driver gives it. Returns NULL for one that is not in the table. */
const struct gpu_model *gpu_model_of(struct str name);

/* Reads a list such as "MI300X", or "dram=4300,bf16=650000" in GB/s and GFLOP/s, over the limits.
 * On failure, fills err and returns false. */
bool gpu_limits_parse(struct gpu_limits *limits, struct str list, struct error *err);

/* Sets those of the limits that are unknown. */
void gpu_limits_complete(struct gpu_limits *limits, const struct gpu_limits *from);

#endif
