/* The work of NVIDIA's tensor cores, from the counters of Nsight Compute's tensor roofline. */
#ifndef UPLIFTER_COUNTER_TENSOR_H
#define UPLIFTER_COUNTER_TENSOR_H

#include "counter/recording.h"

bool is_tensor_counter(struct str name);

/* Gives each dispatch that has such readings the counters tensor.sum, tensor.sum.per_cycle_elapsed
 * and tensor.sum.per_second over all types of operand, and tensor.sum.peak_sustained of the type
 * that it used most. */
void tensor_add_totals(struct recording *recording);

#endif
