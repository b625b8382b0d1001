/* What a site's neighbours in its ring say of it. Private to lib/role. */
#ifndef UPLIFTER_ROLE_NEIGHBOURS_H
#define UPLIFTER_ROLE_NEIGHBOURS_H

#include "role/site.h"

/* Before parsing: finds operations that were written out in primitives, and compares the GEMMs. */
void ring_prepare(struct sites ring);

/* After parsing: gives helpers the role of their GEMM, and finds the residual additions. */
void ring_finish(struct sites ring);

#endif
