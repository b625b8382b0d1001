/* The forward-backward algorithm, with costs in place of probabilities. For each token and role it
 * finds the cheapest reading of the whole ring in which the token has that role. The token gets the
 * best role if the second best costs GRAMMAR_MARGIN more, and otherwise none.
 *
 * A ring has no beginning, so three laps are read and the middle one is kept. The time is linear in
 * the number of tokens. */
#include "role/parse.h"

#include "role/grammar.h"

static const int64_t unreachable = INT64_MAX / 4;

struct state_costs {
    int64_t of[GRAMMAR_MAX_STATES];
};

static struct state_costs no_state(void)
{
    struct state_costs costs;
    for (size_t state = 0; state < GRAMMAR_MAX_STATES; state++)
        costs.of[state] = unreachable;
    return costs;
}

static struct state_costs at_rest(void)
{
    struct state_costs costs = no_state();
    for (size_t state = 0; state < GRAMMAR_REST_STATES; state++)
        costs.of[state] = 0;
    return costs;
}

enum reading_direction { FORWARD, BACKWARD };

static struct state_costs advance(const struct state_costs *known, const struct token *token,
                                  enum reading_direction direction)
{
    struct grammar_move moves[GRAMMAR_MAX_MOVES];
    struct state_costs next = no_state();
    for (size_t i = 0, count = grammar_moves(token, moves); i < count; i++) {
        size_t near = direction == FORWARD ? moves[i].from : moves[i].to;
        size_t far = direction == FORWARD ? moves[i].to : moves[i].from;
        next.of[far] = MIN(next.of[far], known->of[near] + moves[i].cost);
    }
    return next;
}

static void decide(struct token *token, const struct state_costs *before,
                   const struct state_costs *after)
{
    struct grammar_move moves[GRAMMAR_MAX_MOVES], best = {0};
    int64_t best_cost = unreachable, rival_cost = unreachable;
    for (size_t i = 0, count = grammar_moves(token, moves); i < count; i++) {
        int64_t cost = before->of[moves[i].from] + moves[i].cost + after->of[moves[i].to];
        if (moves[i].role != best.role || moves[i].backward != best.backward)
            rival_cost = MIN(rival_cost, MAX(cost, best_cost));
        if (cost < best_cost) {
            best = moves[i];
            best_cost = cost;
        }
    }
    if (best.role != ROLE_NONE && rival_cost - best_cost >= GRAMMAR_MARGIN) {
        token->role = (enum role)best.role;
        token->backward = token->backward || best.backward;
    }
}

void parse_cycle(struct tokens ring)
{
    struct state_costs *before = NEW(struct state_costs, ring.count), costs = at_rest();
    for (size_t i = 0; i < 2 * ring.count; i++) {
        before[i % ring.count] = costs;
        costs = advance(&costs, &ring.items[i % ring.count], FORWARD);
    }
    costs = at_rest();
    for (size_t i = 2 * ring.count; i-- > 0;) {
        struct token *token = &ring.items[i % ring.count];
        if (i < ring.count && token->role == ROLE_NONE)
            decide(token, &before[i], &costs);
        costs = advance(&costs, token, BACKWARD);
    }
    free(before);
}
