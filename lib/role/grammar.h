/* The grammar of a model, as a finite automaton with costs. Private to lib/role. */
#ifndef UPLIFTER_ROLE_GRAMMAR_H
#define UPLIFTER_ROLE_GRAMMAR_H

#include "role/tokens.h"

enum {
    GRAMMAR_REST_STATES = 3, /* so many states, the first ones, lie between blocks */
    GRAMMAR_MAX_STATES = 52,
    GRAMMAR_MAX_MOVES = 256,
    GRAMMAR_MARGIN = 2, /* by which a role must beat every other */
};

struct grammar_move {
    uint8_t from, to, cost;
    uint8_t role; /* an enum role */
    bool backward;
};

/* Lists each way to read the token, and returns their number. Every state has a move to itself. */
size_t grammar_moves(const struct token *token, struct grammar_move moves[GRAMMAR_MAX_MOVES]);

#endif
