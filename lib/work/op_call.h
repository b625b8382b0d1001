/* One operator call, read from the cells that trace2seq --args writes.
 *
 * Sizes are doubles, and what is not known is NAN. So nothing overflows, and a formula needs no
 * check of its own: a missing argument makes its result NAN, which is written as NA. */
#ifndef UPLIFTER_WORK_OP_CALL_H
#define UPLIFTER_WORK_OP_CALL_H

#include "work/dtype.h"
#include "json/tree.h"

enum { OPERAND_MAX_RANK = 16 };

struct op_cells { /* NA is empty */
    struct str op, shapes, dtypes, args, kernel_name;
};

enum operand_kind {
    OPERAND_NONE,   /* not passed, None, or a string */
    OPERAND_VALUE,  /* a number, a flag, or a list of them */
    OPERAND_TENSOR, /* a list of tensors counts as one that is flat */
};

struct operand {
    enum operand_kind kind;
    struct str word; /* what the formula calls it */
    const struct dtype *type;
    int rank;
    double dims[OPERAND_MAX_RANK];
    double elements;
    double stored;    /* less those that a stride of 0 repeats */
    struct str value; /* as recorded: "True", "[1, 1]"; empty if it was not */
};

struct op_call { /* all zero is ready; each read replaces the last, and points into its cells */
    struct op_cells cells;
    ARRAY(struct operand) operands;
    const struct json_value *args;
    struct str results; /* the words after "->" */
    bool is_in_place;
    struct json_tree trees[3];
};

/* Returns false if a cell is malformed. */
bool op_call_read(struct op_call *call, const struct op_cells *cells);
void op_call_free(struct op_call *call);

/* Gives the operands their words, by position, from a signature such as "a b _ out -> dtype". */
void op_call_name_operands(struct op_call *call, const char *signature);

static inline bool op_returns(const struct op_call *call, const char *word)
{
    return str_has_word(call->results, str_of(word));
}

#define EACH_OPERAND(each, call) \
    for (const struct operand *(each) = (call)->operands.items; \
         (each) < (call)->operands.items + (call)->operands.count; (each)++)

/* The first operand with this word. Never NULL: one that is absent is an OPERAND_NONE. */
const struct operand *op_get(const struct op_call *call, const char *word)
    __attribute__((returns_nonnull));

/* The bytes of all tensors with this word; 0 if there are none. */
double op_bytes(const struct op_call *call, const char *word);

/* The rest return NAN for an operand of another kind. */

double operand_bytes(const struct operand *tensor);

/* A negative axis counts from the end. */
double operand_dim(const struct operand *tensor, double axis);

/* True is 1 and False is 0. None is `otherwise`. */
double operand_number(const struct operand *operand, double otherwise);

/* Reads a list of numbers or flags, or a single one, and returns how many: 0 for None, and -1 if
 * they are not known or are more than OPERAND_MAX_RANK. */
int operand_numbers(const struct operand *operand, double numbers[OPERAND_MAX_RANK]);

/* A list's item for an axis. A single item serves all axes, and none is `otherwise`. */
double operand_item(const struct operand *list, int axis, double otherwise);

#endif
