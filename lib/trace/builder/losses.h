/* What a damaged trace has cost, gathered into one message. */
#ifndef UPLIFTER_TRACE_BUILDER_LOSSES_H
#define UPLIFTER_TRACE_BUILDER_LOSSES_H

#include "base/error.h"
#include "base/mem.h"
#include "base/strbuf.h"
#include "trace/trace.h"

struct loss {
    const char *what;
    size_t count;
};

struct losses { /* all zero is none */
    struct strbuf place, cut;
    ARRAY(struct loss) skipped;
};

/* As builder_skipped and builder_cut. */
void losses_skip(struct losses *losses, const char *place, const char *what, size_t count);
void losses_cut(struct losses *losses, const char *place, const char *cause);

/* Adds the caveat to err. Returns false under `strict` or if nothing was kept, which is a failure
 * unless the trace `may_be_lost`. Without a loss it does nothing. */
bool losses_report(const struct losses *losses, const char *name, size_t kept_kernels,
                   const struct trace_options *options, struct error *err);

/* Says why a file lost all its kernels: as a caveat if it may, and else as a failure. */
void losses_report_all(struct error *err, enum status status, bool may_be_lost, const char *name,
                       const char *why);

void losses_free(struct losses *losses);

#endif
