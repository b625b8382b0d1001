/* Keeps a place from averaging shapes that differ from layer to layer of one step. */
#ifndef UPLIFTER_CYCLE_LABEL_SHAPES_H
#define UPLIFTER_CYCLE_LABEL_SHAPES_H

#include "cycle/label/depths.h"

/* Moves layers of other shapes to new groups, where there are enough of them. Else it marks their
 * differing launches, which belong to the enclosing cycle. Returns these marks in the sequences's
 * order, for the caller to free, or NULL if the launches have no shapes. */
bool *shapes_split_layers(struct grouping *grouping, const struct depths *depths);

#endif
