/* A cycle's name for people. Private to lib/role. */
#ifndef UPLIFTER_ROLE_LAYER_H
#define UPLIFTER_ROLE_LAYER_H

#include "role/site.h"

/* Appends the name of a cycle whose roles are set, or nothing. `holds_cycles` says that it is an
 * outermost cycle with others inside it. */
void layer_add_name(struct strbuf *out, struct sites ring, bool holds_cycles);

#endif
