/* Finding the cycles of a text. The way in to detect/. */
#ifndef UPLIFTER_CYCLE_DETECT_SEARCH_H
#define UPLIFTER_CYCLE_DETECT_SEARCH_H

#include "cycle/detect/forest.h"

/* Finds the cycles of a text of names, which starts and ends with TEXT_END, and adds their patterns
 * to the catalog. Overwrites the text. The caller frees the result's two arrays. */
struct forest search_recording(struct text *text, struct catalog *catalog,
                               const struct detect_rules *rules);

#endif
