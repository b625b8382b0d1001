/* Sets of ranks, which a merged table writes as "0-3,8". */
#ifndef UPLIFTER_MERGE_RANKSET_H
#define UPLIFTER_MERGE_RANKSET_H

#include <stdint.h>

#include "base/mem.h"
#include "base/strbuf.h"

struct rank_span {
    int64_t first, last;
};

struct rankset {                   /* all zero is empty */
    ARRAY(struct rank_span) spans; /* ascending, with a gap between any two */
};

void rankset_add_span(struct rankset *set, struct rank_span span);

/* Adds the ranks of a `rank` cell; empty text and a number below zero name none. Returns false for
 * text that is neither a number nor a list. */
bool rankset_add_text(struct rankset *set, struct str text);

void rankset_add_all(struct rankset *set, const struct rankset *more);
bool rankset_overlaps(const struct rankset *a, const struct rankset *b);
bool rankset_equal(const struct rankset *a, const struct rankset *b);

/* Replaces the text in `out`, and returns it. */
struct str rankset_format(const struct rankset *set, struct strbuf *out);

/* Leaves the set empty and ready for use. */
void rankset_free(struct rankset *set);

#endif
