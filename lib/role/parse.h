/* Reading a cycle by the grammar. Private to lib/role. */
#ifndef UPLIFTER_ROLE_PARSE_H
#define UPLIFTER_ROLE_PARSE_H

#include "role/tokens.h"

/* Gives a role to each token that has none, where the grammar leaves no doubt. */
void parse_cycle(struct tokens ring);

#endif
