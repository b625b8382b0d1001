/* All the spans that are open at an instant, outermost first, as one text: "step > forward". */
#ifndef UPLIFTER_TRACE_HOST_NESTS_H
#define UPLIFTER_TRACE_HOST_NESTS_H

#include "trace/host/instants.h"

enum {
    NEST_MAX_DEPTH = 64,      /* a deeper nest leaves out the spans just outside the innermost */
    NEST_MAX_BYTES = 1 << 20, /* a longer one leaves out its inner spans */
};

struct nests { /* set `texts`, whose id 0 must be the empty text; the owner frees `joined` */
    struct intern *texts;
    struct idmap joined;
};

/* The id of "outer > inner", or of the one that is not empty. */
uint32_t nests_join(struct nests *nests, uint32_t outer, uint32_t inner);

/* Returns each instant's nest, by its id. The caller frees the result. */
uint32_t *nests_find(struct nests *nests, struct host_events *events, enum span_kind kind,
                     const struct instants *instants);

#endif
