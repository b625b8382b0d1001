/* Making the sites of a stats table. Private to lib/role. */
#ifndef UPLIFTER_ROLE_SITES_H
#define UPLIFTER_ROLE_SITES_H

#include "role/site.h"

/* A site for each row that is a kernel's. The caller frees `items`. */
struct sites sites_of(struct stats_table *stats);

/* Takes the sites of the first cycle from *rest. Returns false if there is none. */
bool sites_next_cycle(struct sites *rest, struct sites *cycle);

/* Whether two times are close enough to be those of one kernel on equal work. */
bool site_times_agree(int64_t a_ns, int64_t b_ns);

#endif
