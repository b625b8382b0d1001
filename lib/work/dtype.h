/* PyTorch's element types. Each function returns NULL for a type that it does not know. */
#ifndef UPLIFTER_WORK_DTYPE_H
#define UPLIFTER_WORK_DTYPE_H

#include "work/gpus.h"

/* In the order in which PyTorch promotes them. */
enum dtype_class { DTYPE_BOOL, DTYPE_INTEGER, DTYPE_FLOAT, DTYPE_COMPLEX };

struct dtype {
    const char *name;    /* of the ScalarType: "BFloat16" */
    const char *c_names; /* as compilers spell it, with commas between */
    int code;            /* of the ScalarType */
    int bytes;
    enum dtype_class class;
    enum arithmetic arithmetic; /* of a matrix product */
};

const struct dtype *dtype_named(struct str name);
const struct dtype *dtype_of_c_name(struct str name);
const struct dtype *dtype_of_code(double code);

/* The type that one of PyTorch's kernels for lists of tensors was compiled for. */
const struct dtype *dtype_of_kernel(struct str kernel_name);

/* The type of a + b, for tensors that both have dimensions. */
const struct dtype *dtype_promote(const struct dtype *a, const struct dtype *b);

/* NAN for NULL. */
double dtype_bytes(const struct dtype *type);

#endif
