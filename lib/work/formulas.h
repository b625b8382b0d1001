/* The formulas that operators.c lists. Private to work/.
 *
 * A signature gives each argument a word, by position. These words mean the same to every formula:
 *
 *     in    a tensor that is read          out   one that is written
 *     both  one that is read, and as much is written: in place, or to a result like it
 *     _     an argument that does not matter, as all past the last word
 *
 * The others are given at each formula, and those after "->" say what is returned. */
#ifndef UPLIFTER_WORK_FORMULAS_H
#define UPLIFTER_WORK_FORMULAS_H

#include <math.h>

#include "work/cost.h"

typedef struct op_cost cost_formula(const struct op_call *call);

#define UNKNOWN_COST \
    ((struct op_cost){.flops = NAN, .bytes = NAN, .arithmetic = ARITHMETIC_UNKNOWN})

/* products.c */
cost_formula cost_matmul, cost_grouped_matmul, cost_packed_matmul, cost_matmul_by_sizes;
cost_formula cost_convolution, cost_convolution_backward, cost_convolution_to_input;
cost_formula cost_attention;

/* The places of a kernel as it slides along one axis, by `stride`, `padding` and `dilation`. */
double window_count(const struct op_call *call, int axis, double size, double kernel);

/* traffic.c */
cost_formula cost_listed, cost_moved, cost_pointwise, cost_reduction, cost_topk, cost_arange;
cost_formula cost_pooling, cost_resample, cost_index_select, cost_gather;
cost_formula cost_rotary, cost_cache_write, cost_inductor;

/* The bytes of the operands called in, out and both. */
double listed_bytes(const struct op_call *call);

/* collective.c */
cost_formula cost_collective, cost_recorded_collective;

#endif
