/* Roles outside the layers, where order says little. Private to lib/role. */
#ifndef UPLIFTER_ROLE_OUTSIDE_LAYERS_H
#define UPLIFTER_ROLE_OUTSIDE_LAYERS_H

#include "role/tokens.h"

/* Takes all the tokens of a table, after its cycles were parsed. */
void assign_outside_layers(struct tokens all);

#endif
