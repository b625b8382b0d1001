/* The work of one operator call. */
#ifndef UPLIFTER_WORK_COST_H
#define UPLIFTER_WORK_COST_H

#include "work/op_call.h"

/* Bytes are each input read once and each output written once. A multiply-add is two flops. */
struct op_cost {
    double flops, bytes; /* whole numbers below 2^63, or NAN */
    enum arithmetic arithmetic;
    struct str collective; /* empty for other operators */
    double group_size;     /* of a collective; 0 if it is not known */
};

/* `call` is room for the parsing. The result may point into it. */
struct op_cost op_cost_of(struct op_call *call, const struct op_cells *cells);

/* The same for a copy or memset that the driver ran, whatever operator asked for it. */
struct op_cost op_cost_of_copy(struct op_call *call, const struct op_cells *cells);

/* Bus bandwidth over bytes / time, as nccl-tests defines it; NAN if it does not. */
double collective_bus_factor(struct str collective, double group_size);

#endif
