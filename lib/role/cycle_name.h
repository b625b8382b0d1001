/* A cycle's name for people. Private to lib/role. */
#ifndef UPLIFTER_ROLE_CYCLE_NAME_H
#define UPLIFTER_ROLE_CYCLE_NAME_H

#include "role/tokens.h"

/* Appends the name of a cycle whose roles are set, or nothing. `holds_cycles` says that it is an
 * outermost cycle with others inside it. */
void cycle_name_add(struct strbuf *out, struct tokens ring, bool holds_cycles);

#endif
