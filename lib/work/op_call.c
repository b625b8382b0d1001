#include "work/op_call.h"

#include <math.h>

static const struct operand absent = {.elements = NAN, .stored = NAN};

/* Runs beside another array; once it is used up, or if it is no array, its items are absent. */
struct beside {
    const struct json_value *next, *end;
};

static struct beside beside(const struct json_value *array)
{
    return (struct beside){array + 1, array + (array->type == JSON_ARRAY ? array->size : 1)};
}

static const struct json_value *take(struct beside *items)
{
    if (items->next == items->end)
        return &json_absent;
    const struct json_value *item = items->next;
    items->next += item->size;
    return item;
}

static bool read_tensor(struct operand *tensor, const struct json_value *dims,
                        const struct json_value *strides)
{
    struct beside stride = beside(strides);
    tensor->kind = OPERAND_TENSOR;
    tensor->elements = tensor->stored = 1;
    JSON_EACH (dim, dims) {
        int64_t size;
        if (dim->type != JSON_NUMBER || !number_parse_int(dim->text, &size) || size < 0 ||
            tensor->rank == OPERAND_MAX_RANK)
            return false;
        tensor->dims[tensor->rank++] = (double)size;
        tensor->elements *= (double)size;
        tensor->stored *= (double)(json_int(take(&stride)) == 0 ? MIN(size, 1) : size);
    }
    return dims->type == JSON_ARRAY;
}

/* The trace gives a list no type. Old versions give it no shapes either, nor do new ones if it is
 * long. */
static bool read_list(struct operand *list, const struct json_value *shapes,
                      const struct json_value *strides, struct str kernel_name)
{
    struct beside stride = beside(strides);
    *list = (struct operand){OPERAND_TENSOR, .type = dtype_of_kernel(kernel_name), .rank = 1};
    JSON_EACH (dims, shapes) {
        struct operand tensor = {0};
        if (!read_tensor(&tensor, dims, take(&stride)))
            return false;
        list->elements += tensor.elements;
        list->stored += tensor.stored;
    }
    if (shapes->size == 1)
        list->elements = list->stored = NAN;
    list->dims[0] = list->elements;
    return true;
}

static bool read_operand(struct op_call *call, const struct json_value *dims, struct str type,
                         const struct json_value *strides, struct str value)
{
    ARRAY_PUSH(&call->operands, absent);
    struct operand *operand = &call->operands.items[call->operands.count - 1];
    if (dims->type != JSON_ARRAY)
        return false;
    if (str_is(type, "TensorList") || (dims->size > 1 && dims[1].type == JSON_ARRAY))
        return read_list(operand, dims, strides, call->cells.kernel_name);
    operand->type = dtype_of_c_name(type);
    if (operand->type || dims->size > 1)
        return read_tensor(operand, dims, strides);
    operand->kind =
        type.len > 0 || value.len > 0 || call->cells.dtypes.len == 0 ? OPERAND_VALUE : OPERAND_NONE;
    operand->value = value;
    return true;
}

/* Returns NULL for a cell that is neither empty nor of the type. */
static const struct json_value *parse_cell(struct json_tree *tree, struct str cell,
                                           enum json_type type)
{
    if (cell.len == 0)
        return &json_absent;
    const struct json_value *value = tree_parse(tree, cell);
    return value && value->type == type ? value : NULL;
}

static size_t count_items(const struct json_value *array)
{
    size_t count = 0;
    JSON_EACH (item, array)
        count++;
    return count;
}

static bool runs_beside(const struct json_value *list, const struct json_value *shapes)
{
    return list->type == JSON_NULL ||
           (list->type == JSON_ARRAY && count_items(list) == count_items(shapes));
}

bool op_call_read(struct op_call *call, const struct op_cells *cells)
{
    call->cells = *cells;
    call->operands.count = 0;
    ARRAY_RESERVE(&call->operands, 1);
    call->args = parse_cell(&call->trees[0], cells->args, JSON_OBJECT);
    const struct json_value *shapes = parse_cell(&call->trees[1], cells->shapes, JSON_ARRAY);
    const struct json_value *dtypes = parse_cell(&call->trees[2], cells->dtypes, JSON_ARRAY);
    if (!call->args || !shapes || !dtypes)
        return false;
    const struct json_value *strides = json_get(call->args, "strides");
    const struct json_value *inputs = json_get(call->args, "inputs");
    if (shapes->type == JSON_ARRAY &&
        !(runs_beside(dtypes, shapes) && runs_beside(strides, shapes) &&
          runs_beside(inputs, shapes)))
        return false;
    struct beside type = beside(dtypes), stride = beside(strides), input = beside(inputs);
    JSON_EACH (dims, shapes)
        if (!read_operand(call, dims, take(&type)->text, take(&stride), take(&input)->text))
            return false;
    return true;
}

void op_call_free(struct op_call *call)
{
    free(call->operands.items);
    for (size_t i = 0; i < COUNT_OF(call->trees); i++)
        tree_free(&call->trees[i]);
}

void op_call_name_operands(struct op_call *call, const char *signature)
{
    struct str words = str_before(str_of(signature), " -> ");
    call->results = str_after(str_of(signature), " -> ");
    for (size_t i = 0; i < call->operands.count; i++)
        if (!str_split(&words, ' ', &call->operands.items[i].word))
            break;
}

const struct operand *op_get(const struct op_call *call, const char *word)
{
    EACH_OPERAND (operand, call)
        if (str_is(operand->word, word))
            return operand;
    return &absent;
}

double op_bytes(const struct op_call *call, const char *word)
{
    double bytes = 0;
    EACH_OPERAND (operand, call)
        if (operand->kind == OPERAND_TENSOR && str_is(operand->word, word))
            bytes += operand_bytes(operand);
    return bytes;
}

double operand_bytes(const struct operand *tensor)
{
    return tensor->stored * dtype_bytes(tensor->type);
}

double operand_dim(const struct operand *tensor, double axis)
{
    axis += axis < 0 ? tensor->rank : 0;
    return axis >= 0 && axis < tensor->rank ? tensor->dims[(int)axis] : NAN;
}

static double parse_number(struct str text)
{
    double number;
    if (str_is(text, "True") || str_is(text, "False"))
        return str_is(text, "True");
    return number_parse_double(text, &number) ? number : NAN;
}

double operand_number(const struct operand *operand, double otherwise)
{
    return operand->kind == OPERAND_NONE ? otherwise : parse_number(operand->value);
}

int operand_numbers(const struct operand *operand, double numbers[OPERAND_MAX_RANK])
{
    struct str rest = operand->value, item;
    if (operand->kind == OPERAND_NONE || str_is(rest, "[]"))
        return 0;
    if (str_starts(rest, "[") && str_ends(rest, "]"))
        rest = str_slice(rest, 1, rest.len - 1);
    int count = 0;
    while (str_split(&rest, ',', &item)) {
        double number = parse_number(str_trim(item));
        if (count == OPERAND_MAX_RANK || number != floor(number))
            return -1;
        numbers[count++] = number;
    }
    return count > 0 ? count : -1;
}

double operand_item(const struct operand *list, int axis, double otherwise)
{
    double numbers[OPERAND_MAX_RANK];
    int count = operand_numbers(list, numbers);
    return count == 0 ? otherwise : count == 1 ? numbers[0] : axis < count ? numbers[axis] : NAN;
}
