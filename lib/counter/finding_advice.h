/* What to do about a finding, in a few sentences. */
#ifndef UPLIFTER_COUNTER_FINDING_ADVICE_H
#define UPLIFTER_COUNTER_FINDING_ADVICE_H

#include "base/strbuf.h"
#include "counter/diagnose.h"

/* Appends what to change for a flagged kernel, what to collect for one that could not be judged,
 * and what its nearest roof means. Appends nothing for a kernel that is clear. */
void advice_add(struct strbuf *out, const struct counter_kernel *kernel,
                const struct finding *finding);

/* Appends whether a change cured or caused the finding, and what it did to the time of a call.
 * Appends nothing where neither run is flagged, but for the nearest roof, which gets the times. */
void advice_add_change(struct strbuf *out, const struct counter_kernel *before,
                       const struct counter_kernel *after, const struct finding *finding);

/* Appends a clause on why the change should not be trusted: the runs did unlike work, or a cure
 * cost time. Returns whether there is one. advice_add_change includes it. */
bool advice_add_doubt(struct strbuf *out, const struct counter_kernel *before,
                      const struct counter_kernel *after, const struct finding *finding);

/* The findings table has no columns for these two, so they are marked inside its advice, as
 * kerndiag(1) describes. Only advice.c writes and reads the marks. */
struct advice_parts {   /* each is part of the advice, or empty */
    struct str warning; /* the clause of advice_add_doubt */
    struct str command; /* that collects missing counters */
};

struct advice_parts advice_parse(struct str advice);

#endif
