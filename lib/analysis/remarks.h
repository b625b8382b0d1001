/* The sentences that every kind of report has. All text is prose, as in prose.h. */
#ifndef UPLIFTER_ANALYSIS_REMARKS_H
#define UPLIFTER_ANALYSIS_REMARKS_H

#include "align/sides.h"
#include "analysis/prose.h"

struct remark {
    const char *kind; /* one fixed word, for scripts */
    const char *text;
    int side;         /* SIDES where it concerns both, or there are none */
    int64_t dispatch; /* or NA */
    bool is_minor;    /* a short report may leave it out */

    /* Set if the remark leaves the gate without an answer: what the user can do about it. */
    const char *way_out;
    bool spares_totals; /* it spoils only the rows, so a gate on wall time can go on */
};

struct remarks {
    struct remark *items;
    size_t count, capacity;
};

struct overview {                       /* its owner frees the remarks' items */
    const char *headline, *explanation; /* the explanation may be empty */
    struct remarks warnings;            /* on what was measured */
    struct remarks notes;
};

/* Adds a remark whose text is made as by prose_sentence. The result is valid until the next is
 * added. */
struct remark *remarks_add(struct remarks *remarks, const char *kind, int side, const char *format,
                           ...) __attribute__((format(printf, 4, 5)));

#endif
