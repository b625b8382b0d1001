/* What XLA says of a launch, which is the same in its xplane files and in its trace JSON. */
#ifndef UPLIFTER_TRACE_FORMATS_XLA_H
#define UPLIFTER_TRACE_FORMATS_XLA_H

#include "base/strbuf.h"
#include "trace/builder/builder.h"

struct xla_stats { /* each is empty where absent */
    struct str kernel_details;
    struct str hlo_op, hlo_module, jax_scope; /* the last is the stat "name" */
    struct str tf_op;                         /* or else "annotation" */
};

/* Sets the record's grid, block, operator and range. The range's text replaces that of `range`. */
void xla_describe(const struct xla_stats *stats, struct strbuf *range,
                  struct launch_record *record);

#endif
