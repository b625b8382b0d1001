/* From a vendor's counters to the columns of the counter table, by a table of formulas.
 *
 * A formula gives a column, or a name for the formulas after it. They are tried in order, and
 * the first one for a name that yields a number holds. An expression has:
 *
 *     + - * / ( )     as usual; a missing operand or a division by zero gives a missing result
 *     NAME, 'A name'  a column or name from above, else a counter or a fact; case does not matter
 *     NAME?           the same, but 0 where it is missing
 *     known(a, ...)   the sum of those that are known, missing if none is
 *     zero(a)         0 if a is 0, else missing
 *     busiest(count, value, ...)  the value after the greatest count; the first if all are 0
 */
#ifndef UPLIFTER_COUNTER_FORMULA_H
#define UPLIFTER_COUNTER_FORMULA_H

#include "base/strbuf.h"
#include "counter/counter_table.h"

struct formula {
    const char *archs; /* the beginnings of the architectures that it suits; "" is all, known or
                        * not. Several have a space between them, and "!" before the list
                        * means all others. */
    const char *result;
    const char *expression;
};

struct formula_list {
    const struct formula *items;
    size_t count;
};

#define FORMULA_LIST(array) \
    { \
        array, COUNT_OF(array) \
    }

struct vendor {
    struct formula_list metrics;
    struct formula_list measured_roofs, peak_roofs; /* the second only where the first gives none */

    /* Appends the one spelling that the formulas use for a counter. May be NULL. */
    void (*respell)(struct strbuf *out, struct str recorded);

    /* Whether an input is worked out from this counter, which no formula reads. May be NULL. */
    bool (*needs_readings)(struct str counter);
};

extern const struct vendor amd_vendor, nvidia_vendor, intel_vendor;

struct formulas;

/* The caller owns the result. A formula that does not parse is a bug, and aborts when applied. */
struct formulas *formulas_compile(const struct vendor *vendor);

/* Accepts NULL. */
void formulas_free(struct formulas *formulas);

/* The inputs are the names that some formula reads and none gives. They count from 0. */
uint32_t formulas_input_count(const struct formulas *formulas);

/* Returns NO_ID for a name that no formula reads. */
uint32_t formulas_find_input(struct formulas *formulas, struct str recorded);

/* Fills the values and roof_basis of a row whose arch is set. A missing input is NAN. */
void formulas_apply(struct formulas *formulas, const double *inputs, struct counter_row *row);

#endif
