/* How likely two rows in the same place are to do the same job. Private to lib/align. */
#ifndef UPLIFTER_ALIGN_AFFINITY_H
#define UPLIFTER_ALIGN_AFFINITY_H

#include "align/comparison.h"

/* From their names alone: 0, which is never, to AFFINITY_EXACT. */
int affinity_of(const struct kernel *a, const struct kernel *b);

/* Adds what the rows' operators, shapes and roles say to the affinity of their names. */
int affinity_with_context(const struct item *a, const struct item *b, int of_names);

/* Whether one is the softmax of attention that runs an operator at a time, and the other an
 * attention kernel, or a new one of no known family. Their times then say nothing. */
bool affinity_is_attention(const struct item *a, const struct item *b);

/* Whether only their place and their times speak for a pair. */
bool affinity_is_guess(const struct item *a, const struct item *b);

/* Why one kernel may have taken over the work of another, the weakest reason first. */
enum fusion_sign {
    FUSION_NONE,
    FUSION_POSSIBLE, /* it is some fusion, and the other is of the kind that gets fused */
    FUSION_IMPLIED,  /* the other is a step of its family's job, as a mean is of a norm */
    FUSION_NAMED,    /* its name says so */
};

enum fusion_sign affinity_fusion_sign(const struct kernel *whole, const struct kernel *piece);

#endif
