/* Two recordings rarely hold the same amount of work. One factor for the whole table brings the new
 * run to the base run's amount, so that the rows' impacts add up to the whole difference. */
#ifndef UPLIFTER_ALIGN_SCALE_SCALE_H
#define UPLIFTER_ALIGN_SCALE_SCALE_H

#include <stdint.h>

enum scale_basis {
    SCALE_NONE, /* there is no evidence, and 1 is assumed */
    SCALE_OPTION,
    SCALE_STEPS,
    SCALE_REPETITIONS,
    SCALE_EQUAL, /* the paired work ran equally often */
};

struct scale {
    double factor; /* for the new run's totals */
    enum scale_basis basis;
    int64_t base_count, new_count; /* the steps or repetitions that were counted, or NA */
    double agreement;              /* the share of the paired time that bears it out, or NAN */
};

static inline const char *scale_basis_word(enum scale_basis basis)
{
    static const char *const words[] = {"none", "option", "steps", "repetitions", "equal"};
    return words[basis];
}

#endif
