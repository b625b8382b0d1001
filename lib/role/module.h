/* What the `module` column says of roles. Private to lib/role. */
#ifndef UPLIFTER_ROLE_MODULE_H
#define UPLIFTER_ROLE_MODULE_H

#include "role/tokens.h"

/* Rules out the roles that the token's module contradicts, and sets the role if one is left. */
void module_constrain(struct token *token);

/* The class of the innermost module that holds all the tokens with a module, or empty text. It
 * points into a row's text. */
struct str module_common_class(struct tokens tokens);

#endif
