/* Operators that run on the matrix units: products, convolutions and attention. */
#include "work/formulas.h"

/* With fewer rows than this for each expert, some experts' weights are likely not read. */
enum { ROWS_TO_READ_EVERY_EXPERT = 4 };

static bool is_tensor(const struct operand *operand)
{
    return operand->kind == OPERAND_TENSOR;
}

/* Whether float products run as TF32 is a setting that traces lack, but most kernels say. */
static bool runs_as_tf32(struct str kernel_name)
{
    return str_has(kernel_name, "tf32") || str_has(kernel_name, "xf32") ||
           str_has(kernel_name, "tensorop") || str_has(kernel_name, "s1688");
}

/* Takes multiply-adds as the shapes count them. "-> f4" and "-> f8" tell what plain bytes hold. */
static struct op_cost product(const struct op_call *call, const struct operand *factor,
                              double multiply_adds, double bytes)
{
    const struct dtype *type = factor->type;
    struct op_cost cost = {.flops = 2 * multiply_adds, .bytes = bytes};
    cost.arithmetic = type ? type->arithmetic : ARITHMETIC_UNKNOWN;
    if (op_returns(call, "f4"))
        cost.arithmetic = ARITHMETIC_F4;
    else if (op_returns(call, "f8") && cost.arithmetic == ARITHMETIC_I8)
        cost.arithmetic = ARITHMETIC_F8;
    else if (cost.arithmetic == ARITHMETIC_F32 && runs_as_tf32(call->cells.kernel_name))
        cost.arithmetic = ARITHMETIC_TF32;
    if (cost.arithmetic == ARITHMETIC_F4) /* two to an element */
        cost.flops *= 2;
    if (type && type->class == DTYPE_COMPLEX)
        cost.flops *= 4;
    return cost;
}

/* "-> dtype": the first number among the arguments is the result's type. Its position varies with
 * the version. */
static double result_width(const struct op_call *call)
{
    if (is_tensor(op_get(call, "result")))
        return dtype_bytes(op_get(call, "result")->type);
    if (op_returns(call, "int32"))
        return sizeof(int32_t);
    EACH_OPERAND (operand, call) {
        if (!op_returns(call, "dtype") || operand->kind != OPERAND_VALUE)
            continue;
        if (operand->value.len == 0 || char_is_digit(operand->value.ptr[0]))
            return dtype_bytes(dtype_of_code(operand_number(operand, NAN)));
    }
    return dtype_bytes(op_get(call, "a")->type);
}

/* `b` is [.., K, N]; `weights` may also be [.., N, K]. A vector is one column. */
static const struct operand *right_factor(const struct op_call *call, double *columns)
{
    const struct operand *b = op_get(call, "b"), *weights = op_get(call, "weights");
    double depth = operand_dim(op_get(call, "a"), -1);
    if (is_tensor(weights))
        b = weights;
    if (b->rank == 1)
        *columns = b->elements == depth ? 1 : NAN;
    else if (operand_dim(b, -2) == depth)
        *columns = operand_dim(b, -1);
    else
        *columns = b == weights && operand_dim(b, -1) == depth ? operand_dim(b, -2) : NAN;
    return b;
}

/* The number of products, where the leading dimensions broadcast. */
static double batch_count(const struct operand *a, const struct operand *b)
{
    double count = 1;
    for (int axis = 3; axis <= MAX(a->rank, b->rank); axis++) {
        double left = axis <= a->rank ? operand_dim(a, -axis) : 1;
        double right = axis <= b->rank ? operand_dim(b, -axis) : 1;
        count *= left == 1 ? right : right == 1 || right == left ? left : NAN;
    }
    return count;
}

/* result = a b + beta c */
struct op_cost cost_matmul(const struct op_call *call)
{
    double columns;
    const struct operand *a = op_get(call, "a"), *b = right_factor(call, &columns);
    double outputs = batch_count(a, b) * (a->rank > 1 ? operand_dim(a, -2) : 1) * columns;
    bool adds = is_tensor(op_get(call, "c")) && operand_number(op_get(call, "beta"), 1) != 0;
    double bytes = operand_bytes(a) + operand_bytes(b) + listed_bytes(call) +
                   outputs * result_width(call) + (adds ? op_bytes(call, "c") : 0);
    struct op_cost cost = product(call, a, outputs * operand_dim(a, -1), bytes);
    cost.flops += adds ? outputs : 0;
    return cost;
}

/* `offsets` cut a factor that has two dimensions into groups: a's rows, b's columns, or if both
 * have two, the dimension that they share. All of it is taken to be in some group. */
struct op_cost cost_grouped_matmul(const struct op_call *call)
{
    double columns;
    const struct operand *a = op_get(call, "a"), *b = right_factor(call, &columns);
    if (a->rank == 3 && b->rank == 3)
        return cost_matmul(call);
    if (a->rank > 3 || b->rank > 3)
        return UNKNOWN_COST;
    double rows = operand_dim(a, -2), outputs = rows * columns;
    double results = a->rank == 2 && b->rank == 2 ? op_get(call, "offsets")->elements : 1;
    double bytes = operand_bytes(a) + operand_bytes(b) + listed_bytes(call) +
                   results * outputs * result_width(call);
    if (b->rank == 3 && rows < ROWS_TO_READ_EVERY_EXPERT * b->dims[0])
        bytes = NAN;
    return product(call, a, outputs * operand_dim(a, -1), bytes);
}

/* Quantised weights are packed in a library's own way, and the arguments move from version to
 * version. But the first matrix of floats is the result or the scales, and both have N columns. */
struct op_cost cost_packed_matmul(const struct op_call *call)
{
    const struct operand *a = op_get(call, "a");
    double columns = NAN;
    EACH_OPERAND (each, call)
        if (isnan(columns) && each != a && each->rank == 2 && each->type &&
            each->type->class == DTYPE_FLOAT)
            columns = each->dims[1];
    double outputs = a->elements / operand_dim(a, -1) * columns;
    return product(call, a, a->elements * columns,
                   operand_bytes(a) + listed_bytes(call) + outputs * sizeof(uint16_t));
}

/* However `a` and `b` are transposed, the three sizes are MK, KN and MN. */
struct op_cost cost_matmul_by_sizes(const struct op_call *call)
{
    const struct operand *a = op_get(call, "a"), *b = op_get(call, "b"), *out = op_get(call, "out");
    double depth = sqrt(a->elements * b->elements / out->elements);
    if (depth != floor(depth))
        return UNKNOWN_COST;
    return product(call, a, out->elements * depth,
                   operand_bytes(a) + operand_bytes(b) + listed_bytes(call));
}

double window_count(const struct op_call *call, int axis, double size, double kernel)
{
    double stride =
        operand_item(op_get(call, "stride"), axis, op_returns(call, "pooled") ? kernel : 1);
    double padding = operand_item(op_get(call, "padding"), axis, 0);
    double dilation = operand_item(op_get(call, "dilation"), axis, 1);
    double reach = dilation * (kernel - 1) + 1, count;
    if (op_returns(call, "transposed") || operand_number(op_get(call, "transposed"), 0) != 0)
        count = (size - 1) * stride - 2 * padding + reach +
                operand_item(op_get(call, "output_padding"), axis, 0);
    else if (operand_number(op_get(call, "ceil_mode"), 0) != 0)
        count =
            fmin(ceil((size + 2 * padding - reach) / stride) + 1, ceil((size + padding) / stride));
    else
        count = floor((size + 2 * padding - reach) / stride) + 1;
    return stride >= 1 && padding >= 0 && dilation >= 1 && count >= 1 ? count : NAN;
}

/* The `weights` are [channels, channels of a group, kernel...]. Each element of the tensor that has
 * the first channels meets one such row. */
static double convolution_multiply_adds(const struct operand *weights, const struct operand *side)
{
    if (weights->rank < 3 || side->rank != weights->rank || side->dims[1] != weights->dims[0])
        return NAN;
    return side->elements * weights->elements / weights->dims[0];
}

/* `x` is [batch, channels, ...]. A bias is left out: mostly a nested operator adds it. */
struct op_cost cost_convolution(const struct op_call *call)
{
    const struct operand *x = op_get(call, "x"), *weights = op_get(call, "weights");
    double transposed =
        op_returns(call, "transposed") ? 1 : operand_number(op_get(call, "transposed"), 0);
    if (x->rank < 3 || x->rank != weights->rank || isnan(transposed) ||
        op_get(call, "stride")->kind != OPERAND_VALUE ||
        fmod(x->dims[1], weights->dims[transposed != 0 ? 0 : 1]) != 0)
        return UNKNOWN_COST;
    struct operand y = *x;
    y.dims[1] = transposed != 0 ? weights->dims[1] * operand_number(op_get(call, "groups"), NAN)
                                : weights->dims[0];
    y.elements = y.dims[0] * y.dims[1];
    for (int axis = 2; axis < x->rank; axis++)
        y.elements *= window_count(call, axis - 2, x->dims[axis], weights->dims[axis]);
    return product(call, x, convolution_multiply_adds(weights, transposed != 0 ? x : &y),
                   operand_bytes(x) + operand_bytes(weights) + y.elements * dtype_bytes(x->type));
}

/* `mask` asks for the gradients of x and of the weights. Each costs what the forward pass did,
 * and reads the one tensor and writes the size of the other. */
struct op_cost cost_convolution_backward(const struct op_call *call)
{
    const struct operand *grad = op_get(call, "grad"), *x = op_get(call, "x");
    const struct operand *weights = op_get(call, "weights"), *mask = op_get(call, "mask");
    double passes = operand_item(mask, 0, NAN) + operand_item(mask, 1, NAN);
    double transposed = operand_number(op_get(call, "transposed"), NAN);
    if (!(passes == 1 || passes == 2) || isnan(transposed))
        return UNKNOWN_COST;
    return product(call, grad,
                   passes * convolution_multiply_adds(weights, transposed != 0 ? x : grad),
                   operand_bytes(grad) + passes * (operand_bytes(x) + operand_bytes(weights)));
}

/* Before PyTorch 1.11. Those versions do not record the size of the result. */
struct op_cost cost_convolution_to_input(const struct op_call *call)
{
    const struct operand *grad = op_get(call, "grad");
    return product(call, grad, convolution_multiply_adds(op_get(call, "weights"), grad), NAN);
}

/* The integral of min(max(t, 0), keys) from 0 to `to`. */
static double ramp_area(double to, double keys)
{
    return to <= 0 ? 0 : to <= keys ? to * to / 2 : keys * (to - keys / 2);
}

/* The area of the score matrix in which key < query + offset. */
static double area_below(double offset, double queries, double keys)
{
    return ramp_area(queries + offset, keys) - ramp_area(offset, keys);
}

/* The scores that the mask keeps, as an area, so that a causal square has exactly half. `causal`
 * is anchored at the last query, and `causal_from_top` at the first unless it is 2. A window of
 * `left` and `right` keys is open at a side that is negative. */
static double scores_kept(const struct op_call *call, double queries, double keys)
{
    double from_top = operand_number(op_get(call, "causal_from_top"), 0);
    double causal = operand_number(op_get(call, "causal"), 0) + from_top;
    double left = operand_number(op_get(call, "left"), -1);
    double right = causal != 0 ? 0 : operand_number(op_get(call, "right"), -1);
    double diagonal = from_top == 1 ? 0 : keys - queries;
    if (isnan(causal + left + right) || (left == 0 && right == 0) ||
        operand_number(op_get(call, "chunk"), 0) != 0 ||
        (op_get(call, "causal")->kind == OPERAND_NONE &&
         op_get(call, "causal_from_top")->kind == OPERAND_NONE))
        return NAN;
    return (right < 0 ? queries * keys : area_below(diagonal + right, queries, keys)) -
           (left < 0 ? 0 : area_below(diagonal - left, queries, keys));
}

/* Sequences that are packed end to end have their `starts` on the GPU, so their lengths are known
 * only if there is one, or all are as long as the `longest`. */
static double sequence_length(const struct op_call *call, double tokens, const char *longest)
{
    double sequences = op_get(call, "starts")->elements - 1;
    if (sequences == 1 || sequences * operand_number(op_get(call, longest), NAN) == tokens)
        return tokens / sequences;
    return NAN;
}

/* `q`, `k` and `v` are [batch, tokens, heads, D], or with "-> heads_first" [batch, heads, tokens,
 * D]. With `pages`, k and v are a whole pool. "-> grads" computes the scores again, and then four
 * gradients. */
struct op_cost cost_attention(const struct op_call *call)
{
    const struct operand *q = op_get(call, "q"), *k = op_get(call, "k"), *v = op_get(call, "v");
    bool is_packed = is_tensor(op_get(call, "starts")) && (q->rank == 3 || q->dims[0] == 1);
    int token_axis = op_returns(call, "heads_first") && q->rank == 4 ? -2 : -3;
    double depth = operand_dim(q, -1), value_depth = operand_dim(v, -1);
    if (q->rank != (is_packed ? MIN(MAX(q->rank, 3), 4) : 4) || k->rank != q->rank ||
        op_bytes(call, "pages") != 0 || operand_dim(k, -1) != depth ||
        v->elements / value_depth != k->elements / depth)
        return UNKNOWN_COST;

    double queries = operand_dim(q, token_axis), keys = operand_dim(k, token_axis);
    if (is_packed) {
        queries = sequence_length(call, queries, "longest_q");
        keys = sequence_length(call, keys, "longest_k");
    }
    double rows = q->elements / depth, scores = rows / queries * scores_kept(call, queries, keys);
    double bytes = operand_bytes(q) + operand_bytes(k) + operand_bytes(v) +
                   rows * value_depth * fmax(dtype_bytes(q->type), sizeof(uint16_t));
    if (op_returns(call, "grads"))
        return product(call, q, scores * (3 * depth + 2 * value_depth),
                       2 * bytes + listed_bytes(call));
    return product(call, q, scores * (depth + value_depth), bytes + listed_bytes(call));
}
