/* What XLA says of a launch, which is the same in its xplane files and in its trace JSON. */
#ifndef UPLIFTER_TRACE_FORMATS_XLA_H
#define UPLIFTER_TRACE_FORMATS_XLA_H

#include "base/strbuf.h"
#include "trace/builder/builder.h"

/* The stats of an event, or of a plane, that we use. */
enum xla_stat {
    XLA_KERNEL_DETAILS,
    XLA_MEMCPY_DETAILS,
    XLA_MEMSET_DETAILS,
    XLA_CORRELATION,
    XLA_GROUP,
    XLA_STEP_NUMBER,
    XLA_HLO_OP,
    XLA_HLO_MODULE,
    XLA_JAX_SCOPE,
    XLA_TF_ANNOTATION,
    XLA_TF_OP,
    XLA_TF_SHAPE,
    XLA_TENSOR_SHAPES,
    XLA_GPU_NAME,
    XLA_STAT_COUNT,
};

extern const char *const xla_stat_names[XLA_STAT_COUNT];

struct xla_value { /* all zero is absent */
    bool present;
    int64_t number; /* NA for a text */
    struct str text;
};

static inline int64_t xla_number(const struct xla_value *value)
{
    return value->present ? value->number : NA;
}

/* Sets all of the record that the stats tell. Its kind stays unless they show a copy or a memset.
 * The range's text replaces that of `range`. */
void xla_describe(const struct xla_value stats[XLA_STAT_COUNT], struct strbuf *range,
                  struct launch_record *record);

#endif
