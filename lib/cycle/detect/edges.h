/* Where a pattern starts, and what becomes of the odd ends of its runs. */
#ifndef UPLIFTER_CYCLE_DETECT_EDGES_H
#define UPLIFTER_CYCLE_DETECT_EDGES_H

#include "cycle/detect/search.h"

/* Takes runs in any order, with positions that count from the catalog's first symbol. Settles the
 * first place of each new pattern, and leaves the layout as search.h describes it.
 * `is_recording` says that the sequence's ends may have cut a repetition. */
void edges_settle(struct layout *layout, struct catalog *catalog, const struct rules *rules,
                  struct sequence sequence, bool is_recording);

#endif
