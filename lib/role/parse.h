/* Reading a cycle by the grammar. Private to lib/role. */
#ifndef UPLIFTER_ROLE_PARSE_H
#define UPLIFTER_ROLE_PARSE_H

#include "role/site.h"

/* Gives a role to each site that has none, where the grammar leaves no doubt. */
void ring_parse(struct sites ring);

#endif
