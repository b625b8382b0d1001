/* The table of seqcycles --list. */
#ifndef UPLIFTER_CYCLE_LABEL_LIST_H
#define UPLIFTER_CYCLE_LABEL_LIST_H

#include "cycle/label/labels.h"

/* Writes a row for each cycle, from launches read with their details. `rules_path` may be NULL. On
 * failure, fills err and returns false, having written nothing. */
bool list_write(const struct launches *launches, const struct labels *labels,
                const char *rules_path, struct tsv *tsv, struct error *err);

#endif
