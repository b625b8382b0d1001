#include "work/dtype.h"

#include <math.h>

#include "base/mem.h"

/* Names and codes are those of torch/headeronly/core/ScalarType.h. */
static const struct dtype dtypes[] = {
    {"Byte", "unsigned char", 0, 1, DTYPE_INTEGER, ARITHMETIC_I8},
    {"Char", "signed char,char", 1, 1, DTYPE_INTEGER, ARITHMETIC_I8},
    {"Short", "short int,short", 2, 2, DTYPE_INTEGER, ARITHMETIC_UNKNOWN},
    {"Int", "int", 3, 4, DTYPE_INTEGER, ARITHMETIC_UNKNOWN},
    {"Long", "long int,long,long long,__int64", 4, 8, DTYPE_INTEGER, ARITHMETIC_UNKNOWN},
    {"Half", "c10::Half", 5, 2, DTYPE_FLOAT, ARITHMETIC_F16},
    {"Float", "float", 6, 4, DTYPE_FLOAT, ARITHMETIC_F32},
    {"Double", "double", 7, 8, DTYPE_FLOAT, ARITHMETIC_F64},
    {"ComplexHalf", "c10::complex<c10::Half>", 8, 4, DTYPE_COMPLEX, ARITHMETIC_F16},
    {"ComplexFloat", "c10::complex<float>", 9, 8, DTYPE_COMPLEX, ARITHMETIC_F32},
    {"ComplexDouble", "c10::complex<double>", 10, 16, DTYPE_COMPLEX, ARITHMETIC_F64},
    {"Bool", "bool", 11, 1, DTYPE_BOOL, ARITHMETIC_UNKNOWN},
    {"BFloat16", "c10::BFloat16", 15, 2, DTYPE_FLOAT, ARITHMETIC_BF16},
    {"Float8_e5m2", "c10::Float8_e5m2", 23, 1, DTYPE_FLOAT, ARITHMETIC_F8},
    {"Float8_e4m3fn", "c10::Float8_e4m3fn", 24, 1, DTYPE_FLOAT, ARITHMETIC_F8},
    {"Float8_e5m2fnuz", "c10::Float8_e5m2fnuz", 25, 1, DTYPE_FLOAT, ARITHMETIC_F8},
    {"Float8_e4m3fnuz", "c10::Float8_e4m3fnuz", 26, 1, DTYPE_FLOAT, ARITHMETIC_F8},
    {"UInt16", "short unsigned int,unsigned short", 27, 2, DTYPE_INTEGER, ARITHMETIC_UNKNOWN},
    {"UInt32", "unsigned int", 28, 4, DTYPE_INTEGER, ARITHMETIC_UNKNOWN},
    {"UInt64", "long unsigned int,unsigned long", 29, 8, DTYPE_INTEGER, ARITHMETIC_UNKNOWN},
    {"Float8_e8m0fnu", "c10::Float8_e8m0fnu", 44, 1, DTYPE_FLOAT, ARITHMETIC_UNKNOWN},
    {"Float4_e2m1fn_x2", "c10::Float4_e2m1fn_x2", 45, 1, DTYPE_FLOAT, ARITHMETIC_F4},
};

#define EACH_DTYPE(type) \
    for (const struct dtype *(type) = dtypes; (type) < dtypes + COUNT_OF(dtypes); (type)++)

const struct dtype *dtype_named(struct str name)
{
    EACH_DTYPE (type)
        if (str_is(name, type->name))
            return type;
    return NULL;
}

const struct dtype *dtype_of_c_name(struct str name)
{
    EACH_DTYPE (type)
        for (struct str rest = str_of(type->c_names), known; str_split(&rest, ',', &known);)
            if (str_equal(name, known))
                return type;
    return NULL;
}

const struct dtype *dtype_of_code(double code)
{
    EACH_DTYPE (type)
        if (type->code == code)
            return type;
    return NULL;
}

/* The first template argument of the first template whose name holds `mark`. */
static struct str template_argument(struct str name, const char *mark)
{
    struct str from_mark = str_slice(name, str_find(name, mark), name.len);
    return str_trim(str_before(str_after(from_mark, "<"), ","));
}

const struct dtype *dtype_of_kernel(struct str kernel_name)
{
    /* cat copies bytes, so newer versions have one kernel for all types of a size. */
    struct str size = template_argument(kernel_name, "OpaqueType<");
    EACH_DTYPE (type)
        if (size.len > 1 && size.ptr[0] - '0' == type->bytes && !char_is_digit(size.ptr[1]))
            return type;
    if (str_has(kernel_name, "CatArrayBatchedCopy"))
        return dtype_of_c_name(template_argument(kernel_name, "CatArrayBatchedCopy"));
    if (str_has(kernel_name, "CopyFunctor<")) /* converts, so there are two types */
        return NULL;
    return dtype_of_c_name(template_argument(kernel_name, "Functor<"));
}

const struct dtype *dtype_promote(const struct dtype *a, const struct dtype *b)
{
    if (!a || !b)
        return NULL;
    if (a->class != b->class)
        return a->class > b->class ? a : b;
    if (a != b && a->bytes == b->bytes) /* neither holds the other */
        return dtype_named(a->class == DTYPE_FLOAT ? STR("Float") : STR("Short"));
    return a->bytes > b->bytes ? a : b;
}

double dtype_bytes(const struct dtype *type)
{
    return type ? (double)type->bytes : NAN;
}
