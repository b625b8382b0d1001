/* Parsing a cycle by the grammar of a model. Private to lib/role. */
#ifndef UPLIFTER_ROLE_GRAMMAR_H
#define UPLIFTER_ROLE_GRAMMAR_H

#include "role/tokens.h"

/* Gives a role to each token that has none, where the grammar leaves no doubt. */
void grammar_parse(struct tokens ring);

#endif
