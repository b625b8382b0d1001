/* Roles outside the layers, where order says little. Private to lib/role. */
#ifndef UPLIFTER_ROLE_OUTSIDE_H
#define UPLIFTER_ROLE_OUTSIDE_H

#include "role/site.h"

/* Takes all the sites of a table, after its cycles were parsed. */
void outside_assign(struct sites all);

#endif
