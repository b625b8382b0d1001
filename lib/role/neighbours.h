/* What a token's neighbours in its ring say of it. Private to lib/role. */
#ifndef UPLIFTER_ROLE_NEIGHBOURS_H
#define UPLIFTER_ROLE_NEIGHBOURS_H

#include "role/tokens.h"

/* Before parsing: finds operations that were written out in primitives, and compares the GEMMs. */
void neighbours_mark_symbols(struct tokens ring);

/* After parsing: gives helpers the role of their GEMM, and finds the residual additions. */
void neighbours_share_roles(struct tokens ring);

#endif
