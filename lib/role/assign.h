/* Naming the places and cycles of a stats table in the model's words. */
#ifndef UPLIFTER_ROLE_ASSIGN_H
#define UPLIFTER_ROLE_ASSIGN_H

#include "stats/table.h"

/* Adds STATS_ROLES to a table in the order of stats_table_sort, and sets `layer` and `role` of each
 * row. Both are empty where they cannot be told, as in a table that is not by place. */
void roles_assign(struct stats_table *stats);

#endif
