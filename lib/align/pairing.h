/* Which rows of two stats tables do the same job, and how much work each table holds. */
#ifndef UPLIFTER_ALIGN_PAIRING_H
#define UPLIFTER_ALIGN_PAIRING_H

#include "align/scale/scale.h"
#include "kernel/kernel.h"
#include "stats/table.h"

struct paired_row {
    uint32_t group; /* from 0; a group that has rows of one side only is new or removed */
    uint32_t mate;  /* the other side's row that is shown beside it, or NO_ID */
};

struct pairing {
    struct paired_row *rows[2]; /* the base table's, then the new one's */
    size_t group_count;
    struct scale scale;
};

/* Pairs as cycalign does by default. The tables must have the same keys. The caller frees the
 * result, which keeps no argument. */
struct pairing pairing_find(const struct stats_table *base, const struct stats_table *new,
                            const struct kernel_rules *rules);
void pairing_free(struct pairing *pairing);

#endif
