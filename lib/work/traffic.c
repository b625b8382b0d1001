/* Operators that the memory limits. Their flops are a convention, one for each element. */
#include "work/formulas.h"

static struct op_cost traffic(double flops, double bytes)
{
    return (struct op_cost){.flops = flops, .bytes = bytes, .arithmetic = ARITHMETIC_NONE};
}

double listed_bytes(const struct op_call *call)
{
    double bytes = op_bytes(call, "in") + op_bytes(call, "out") + op_bytes(call, "both");
    EACH_OPERAND (each, call)
        if (each->kind == OPERAND_TENSOR && str_is(each->word, "both"))
            bytes += each->elements * dtype_bytes(each->type);
    return bytes;
}

/* The elements of the largest tensor that has one of those words; NAN if there is none. */
static double most_elements(const struct op_call *call)
{
    double most = NAN;
    EACH_OPERAND (operand, call)
        if (str_has_word(STR("in out both"), operand->word))
            most = fmax(most, operand->elements);
    return most;
}

/* "-> mask" also writes a flag for each element, and "-> indices" an index. */
static double extra_result_width(const struct op_call *call)
{
    return (double)(op_returns(call, "mask") * sizeof(bool) +
                    op_returns(call, "indices") * sizeof(int64_t));
}

/* For an operator whose arguments give the size of all that it touches. */
struct op_cost cost_listed(const struct op_call *call)
{
    double elements = most_elements(call);
    return traffic(elements, listed_bytes(call) + elements * extra_result_width(call));
}

/* The same, without arithmetic. */
struct op_cost cost_moved(const struct op_call *call)
{
    struct op_cost cost = cost_listed(call);
    cost.flops = isnan(cost.bytes) ? NAN : 0;
    return cost;
}

/* The size to which the inputs broadcast. */
static double broadcast_elements(const struct op_call *call)
{
    double elements = isnan(most_elements(call)) ? NAN : 1;
    for (int axis = 1; axis <= OPERAND_MAX_RANK; axis++) {
        double size = 1;
        EACH_OPERAND (input, call) {
            double own =
                axis <= input->rank && str_is(input->word, "in") ? operand_dim(input, -axis) : 1;
            size = size == 1 ? own : own == 1 || own == size ? size : NAN;
        }
        elements *= size;
    }
    return elements;
}

static bool is_fraction(const struct operand *operand)
{
    if (operand->kind == OPERAND_TENSOR)
        return operand->type && operand->type->class == DTYPE_FLOAT;
    return str_has(operand->value, ".");
}

/* Scalars, and tensors without dimensions, do not widen the others: they only turn integers into
 * floats. */
static const struct dtype *promoted_type(const struct op_call *call)
{
    const struct operand *widest = NULL;
    const struct dtype *type = NULL;
    bool has_fraction = op_returns(call, "float");
    EACH_OPERAND (input, call) {
        if (!str_is(input->word, "in"))
            continue;
        has_fraction |= is_fraction(input);
        if (input->kind != OPERAND_TENSOR || (widest && input->rank == 0))
            continue;
        type = widest && widest->rank > 0 ? dtype_promote(type, input->type) : input->type;
        widest = input;
    }
    return has_fraction && type && type->class < DTYPE_FLOAT ? dtype_named(STR("Float")) : type;
}

/* That of `result` or `dtype` if one is passed, else the inputs'. "-> total" widens integers, and
 * `half_to_float` halves. */
static double result_width(const struct op_call *call)
{
    const struct operand *result = op_get(call, "result"), *dtype = op_get(call, "dtype");
    const struct dtype *type = promoted_type(call);
    if (result->kind == OPERAND_TENSOR)
        return dtype_bytes(result->type);
    if (call->is_in_place)
        return dtype_bytes(op_get(call, "in")->type);
    if (dtype->kind == OPERAND_VALUE)
        return dtype_bytes(dtype_of_code(operand_number(dtype, NAN)));
    if (op_returns(call, "bool"))
        return sizeof(bool);
    if (op_returns(call, "index") ||
        (op_returns(call, "total") && type && type->class < DTYPE_FLOAT))
        return sizeof(int64_t);
    double widens = type && type->arithmetic == ARITHMETIC_F16
                        ? operand_number(op_get(call, "half_to_float"), 0)
                        : 0;
    return dtype_bytes(type) * (1 + widens);
}

struct op_cost cost_pointwise(const struct op_call *call)
{
    double elements = broadcast_elements(call);
    return traffic(elements,
                   listed_bytes(call) + elements * (result_width(call) + extra_result_width(call)));
}

/* The overloads without `keepdim` reduce everything, as does an empty `dim`. A trace
 * without values shows a list as it does None, so there an absent `dim` tells nothing. */
static double elements_left(const struct op_call *call, const struct operand *x)
{
    const struct operand *result = op_get(call, "result"), *dim = op_get(call, "dim");
    const struct operand *keepdim = op_get(call, "keepdim");
    double axes[OPERAND_MAX_RANK], left = x->elements;
    if (result->elements > 0)
        return result->elements;
    if (dim->kind == OPERAND_TENSOR)
        return NAN;
    if (keepdim->kind == OPERAND_NONE || x->rank <= 1)
        return 1;
    int count = keepdim->value.len > 0 ? operand_numbers(dim, axes) : -1;
    for (int i = 0; i < count; i++)
        left /= operand_dim(x, axes[i]);
    return count == 0 ? 1 : count > 0 && left == floor(left) ? left : NAN;
}

/* "-> pair" has two results. */
struct op_cost cost_reduction(const struct op_call *call)
{
    const struct operand *x = op_get(call, "in");
    double width = result_width(call) * (op_returns(call, "pair") ? 2 : 1);
    if (op_get(call, "keepdim")->kind != OPERAND_NONE)
        width += extra_result_width(call);
    return traffic(x->elements, operand_bytes(x) + elements_left(call, x) * width);
}

/* The `k` largest along `dim`, and their indices. */
struct op_cost cost_topk(const struct op_call *call)
{
    const struct operand *x = op_get(call, "in");
    double size = operand_dim(x, operand_number(op_get(call, "dim"), -1));
    double k = operand_number(op_get(call, "k"), NAN);
    double kept = k >= 0 && k <= size ? x->elements / size * k : NAN;
    return traffic(x->elements, operand_bytes(x) + kept * (dtype_bytes(x->type) + sizeof(int64_t)));
}

struct op_cost cost_arange(const struct op_call *call)
{
    double span =
        operand_number(op_get(call, "end"), NAN) - operand_number(op_get(call, "start"), NAN);
    double elements = ceil(span / operand_number(op_get(call, "step"), NAN));
    return traffic(elements, elements * dtype_bytes(op_get(call, "result")->type));
}

/* A `kernel` slides over the last two axes. */
struct op_cost cost_pooling(const struct op_call *call)
{
    const struct operand *x = op_get(call, "in");
    double outputs = x->elements;
    for (int axis = 0; axis < 2; axis++) {
        double size = operand_dim(x, axis - 2);
        outputs = outputs / size *
                  window_count(call, axis, size, operand_item(op_get(call, "kernel"), axis, NAN));
    }
    return traffic(x->elements,
                   operand_bytes(x) + outputs * (dtype_bytes(x->type) + extra_result_width(call)));
}

/* The result has `size` in place of the last dimensions. */
struct op_cost cost_resample(const struct op_call *call)
{
    const struct operand *x = op_get(call, "in");
    double sizes[OPERAND_MAX_RANK];
    int count = operand_numbers(op_get(call, "size"), sizes);
    double outputs = count > 0 ? x->elements : NAN;
    for (int i = 0; i < count; i++)
        outputs = sizes[i] >= 0 ? outputs / operand_dim(x, i - count) * sizes[i] : NAN;
    return traffic(MAX(x->elements, outputs), operand_bytes(x) + outputs * dtype_bytes(x->type));
}

/* Only the slices of `table` along `dim` that `index` names are read. Without a recorded dim, a
 * table with one dimension still has but one. */
struct op_cost cost_index_select(const struct op_call *call)
{
    const struct operand *table = op_get(call, "table"), *index = op_get(call, "index");
    double axis = table->rank == 1 ? 0 : operand_number(op_get(call, "dim"), 0);
    double elements = table->elements / operand_dim(table, axis) * index->elements;
    return traffic(0, operand_bytes(index) + 2 * elements * dtype_bytes(table->type));
}

/* Moves an element to or from `table` for each of `index`, or of `source` where the index names
 * whole slices. A scalar `source` is not read, and "-> total" reads the table before it writes. */
struct op_cost cost_gather(const struct op_call *call)
{
    const struct operand *index = op_get(call, "index"), *source = op_get(call, "source");
    double elements = op_returns(call, "slices") ? source->elements : index->elements;
    double passes = 1 + (source->kind != OPERAND_VALUE) + op_returns(call, "total");
    return traffic(op_returns(call, "total") ? elements : 0,
                   operand_bytes(index) +
                       passes * elements * dtype_bytes(op_get(call, "table")->type));
}

/* Of each head, as much is rotated as a row of `angles` is long; a token reads one such row. */
struct op_cost cost_rotary(const struct op_call *call)
{
    const struct operand *positions = op_get(call, "positions"), *angles = op_get(call, "angles");
    double share = operand_dim(angles, -1) / operand_number(op_get(call, "head_size"), NAN);
    if (!(share <= 1))
        return UNKNOWN_COST;
    return traffic(share * most_elements(call),
                   share * listed_bytes(call) + operand_bytes(positions) +
                       positions->elements * operand_dim(angles, -1) * dtype_bytes(angles->type));
}

/* `k` and `v` go to a few slots of a `cache`, which may be of a narrower type. */
struct op_cost cost_cache_write(const struct op_call *call)
{
    const struct operand *k = op_get(call, "k"), *v = op_get(call, "v");
    return traffic(0, operand_bytes(k) + operand_bytes(v) + listed_bytes(call) +
                          (k->elements + v->elements) * dtype_bytes(op_get(call, "cache")->type));
}

/* A generated kernel's last arguments are the lengths of its loops: one, or two in a reduction. */
static double inductor_iterations(const struct op_call *call)
{
    size_t loops = str_starts(call->cells.op, "triton_poi") ? 1 : 2, count = call->operands.count;
    double iterations = count > loops ? 1 : NAN;
    for (size_t i = 1; i <= loops && i < count; i++)
        iterations *= operand_number(&call->operands.items[count - i], NAN);
    return iterations;
}

/* A kernel that Inductor generated takes each tensor that it reads or writes. The trace does not
 * say which it does both to, so those count once. One that indexes touches no more of a table than
 * it has iterations. */
struct op_cost cost_inductor(const struct op_call *call)
{
    struct str name = call->cells.op;
    bool indexes = str_has(name, "embedding") || str_has(name, "index") ||
                   str_has(name, "gather") || str_has(name, "_scatter");
    double most = indexes ? inductor_iterations(call) : INFINITY, bytes = 0, giga;
    EACH_OPERAND (tensor, call)
        if (tensor->kind == OPERAND_TENSOR)
            bytes += (tensor->stored <= most ? tensor->stored : most) * dtype_bytes(tensor->type);
    if (number_parse_double(json_get(call->args, "kernel_num_gb")->text, &giga) && giga > 0)
        bytes = giga * 1e9;
    struct op_cost cost = traffic(NAN, bytes > 0 ? bytes : NAN);
    int64_t flops = json_int(json_get(call->args, "kernel_flops"));
    if (flops > 0)
        cost.flops = (double)flops;
    if (str_starts(name, "triton_tem")) { /* a template for a product or for attention */
        const struct dtype *type = call->operands.count ? call->operands.items[0].type : NULL;
        cost.arithmetic = type ? type->arithmetic : ARITHMETIC_UNKNOWN;
    }
    return cost;
}
