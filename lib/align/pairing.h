/* Which rows of two stats tables do the same job, and how much work each table holds. */
#ifndef UPLIFTER_ALIGN_PAIRING_H
#define UPLIFTER_ALIGN_PAIRING_H

#include "align/groups.h"

/* Sets the comparison's scale, and joins its items into groups. Caveats go to err. The caller frees
 * the result, which points into the comparison. */
struct groups pair_rows(struct comparison *comparison, struct error *err);

#endif
