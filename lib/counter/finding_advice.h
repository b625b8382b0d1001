/* What to do about a finding, in a few sentences. */
#ifndef UPLIFTER_COUNTER_FINDING_ADVICE_H
#define UPLIFTER_COUNTER_FINDING_ADVICE_H

#include "base/strbuf.h"
#include "counter/diagnose.h"

struct finding_advice {
    struct strbuf text;    /* for people, with the other two in it; may be empty */
    struct strbuf warning; /* a clause on why the change since before should not be trusted */
    struct strbuf command; /* that collects the missing counters */
};

/* Says what to change for a flagged kernel, what to collect for one that could not be judged, and
 * what its nearest roof means. With the kernel as it was `before`, which may be NULL, it first says
 * whether the change cured or caused the finding, and what it did to the time of a call. The caller
 * frees the result. */
struct finding_advice finding_advise(const struct finding *finding,
                                     const struct counter_kernel *kernel,
                                     const struct counter_kernel *before);
void finding_advice_free(struct finding_advice *advice);

/* A findings table has columns for the warning and the command only from kerndiag --facts. For any
 * other, these recover them from the text, by the marks that kerndiag(1) promises. Each returns a
 * part of the text, or empty text. */
struct str finding_advice_recover_warning(struct str text);
struct str finding_advice_recover_command(struct str text);

#endif
