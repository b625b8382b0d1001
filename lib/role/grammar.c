/* A model is a series of blocks with norms between them:
 *
 *   attention   qkv+ (core | scores softmax values) out
 *   mixer       in+ core out
 *   MLP         up+ act [up mul] down
 *   experts     router route up+ [act] down [combine], perhaps beside a shared MLP
 *   ending      head (sample | loss)
 *
 * and the first and third again in reverse, with one or two GEMMs for each projection. A state is
 * how far a block has come. A usual rule costs nothing, a rarer one a little, and a kernel
 * that the grammar cannot explain a lot. A block that does not reach its end explains nothing.
 *
 * To teach it an architecture, add rules here and the layer to tests/cycroles.bats. */
#include "role/grammar.h"

/* clang-format off */
enum state {
    START, MIDDLE, BEFORE_MLP, CONDITION,
    QKV, QKV_NORMED, SCORES, WEIGHTS, CORE, OUT, SECOND_OUT, LATE_OUT,
    MIXER_IN, MIXER_CORE, MIXER_GATED, MIXER_OUT,
    UP, LONE_UP, ACT, SECOND_UP, GATED, DOWN, SHARED_GATE,
    ROUTER, ROUTED, SHARED_UP, SHARED_ACT, EXPERT_UP, EXPERT_ACT, EXPERT_DOWN, EXPERTS_DONE,
    SAMPLING, LOGITS, LOSS, FIRST_GRAD,
    HEAD_GRAD = FIRST_GRAD, DOWN_GRAD, DOWN_GRADS, GATE_GRAD, ACT_GRAD, UP_GRAD, MIDDLE_GRAD,
    OUT_GRAD, OUT_GRADS, VALUES_GRAD, VALUES_GRADS, SOFTMAX_GRAD, SCORES_GRAD, CORE_GRAD, QKV_GRAD,
    STATE_COUNT,
};
/* clang-format on */
_Static_assert(STATE_COUNT < 64, "a set of states is a uint64_t");

/* A token gets a role if every other costs MARGIN more. Only that and the order matter: a RARE rule
 * still beats a STRAY GEMM by the margin; a DOUBTFUL one does not, and leaves its kernel unnamed.
 */
enum cost { USUAL, COMMON, RARE, DOUBTFUL, STRAY, MISPLACED = 10, IMPOSSIBLE = 40 };
enum { MARGIN = 2 };

#define IN(state) (UINT64_C(1) << (state))
#define BETWEEN_BLOCKS (IN(START) | IN(MIDDLE))
#define AT_REST (BETWEEN_BLOCKS | IN(BEFORE_MLP))
#define AFTER_EXPERTS (IN(EXPERT_DOWN) | IN(EXPERTS_DONE))

enum { SYM_BOUNDARY = SYM_NORM | SYM_COMM }; /* a collective may have the norm fused into it */

/* In any of the states `from`, a token with one of the symbols may take the role, and lead `to`. */
static const struct production {
    uint64_t from;
    unsigned symbols;
    enum state to;
    enum role role;
    enum cost cost;
} rules[] = {
    /* Attention. Right after another it is cross-attention. */
    {IN(START), SYM_MAJOR, QKV, ROLE_ATTN_QKV, USUAL},
    {IN(MIDDLE), SYM_MAJOR, QKV, ROLE_ATTN_QKV, RARE},
    {IN(QKV), SYM_MAJOR, QKV, ROLE_ATTN_QKV, COMMON},
    {IN(QKV), SYM_MINOR, QKV, ROLE_NONE, COMMON},
    {IN(QKV), SYM_NORM, QKV_NORMED, ROLE_NONE, USUAL},
    {IN(QKV_NORMED), SYM_GEMM, QKV, ROLE_ATTN_QKV, RARE},
    {IN(QKV) | IN(QKV_NORMED) | IN(CORE), SYM_ATTENTION, CORE, ROLE_ATTN_CORE, USUAL},
    {IN(QKV) | IN(QKV_NORMED), SYM_GEMM, SCORES, ROLE_ATTN_CORE, USUAL},
    {IN(SCORES), SYM_SOFTMAX, WEIGHTS, ROLE_ATTN_CORE, USUAL},
    {IN(WEIGHTS), SYM_GEMM, CORE, ROLE_ATTN_CORE, USUAL},
    {IN(CORE), SYM_TOPK, QKV, ROLE_ATTN_CORE, COMMON}, /* that core chose a sparse one's keys */
    {IN(CORE), SYM_GEMM, OUT, ROLE_ATTN_OUT, USUAL},

    {IN(CORE), SYM_GEMM, MIDDLE, ROLE_NONE, DOUBTFUL}, /* no norm follows */
    {IN(OUT) | IN(SECOND_OUT) | IN(MIXER_OUT), SYM_BOUNDARY, MIDDLE, ROLE_NONE, USUAL},
    {IN(OUT), SYM_ADD, MIDDLE, ROLE_NONE, RARE},

    /* Latent attention has two output projections, and so has attention over text and image. */
    {IN(OUT), SYM_GEMM, SECOND_OUT, ROLE_ATTN_OUT, COMMON},
    {IN(MIDDLE), SYM_GEMM, LATE_OUT, ROLE_ATTN_OUT, RARE},
    {IN(LATE_OUT), SYM_BOUNDARY, BEFORE_MLP, ROLE_NONE, USUAL},

    /* Mixers. Projections may come after the short convolution, and the gate's after the core. */
    {IN(START), SYM_GEMM, MIXER_IN, ROLE_MIXER_IN, USUAL},
    {IN(MIDDLE) | IN(MIXER_IN) | IN(MIXER_CORE), SYM_GEMM, MIXER_IN, ROLE_MIXER_IN, COMMON},
    {IN(MIXER_IN) | IN(MIXER_CORE), SYM_RECURRENT, MIXER_CORE, ROLE_MIXER_CORE, USUAL},
    {IN(MIXER_CORE), SYM_GEMM, MIXER_GATED, ROLE_MIXER_IN, RARE},
    {IN(MIXER_CORE) | IN(MIXER_GATED), SYM_GEMM, MIXER_OUT, ROLE_MIXER_OUT, USUAL},

    /* MLPs. Only one that follows a mixer or attention is known without its activation. */
    {IN(MIDDLE), SYM_GEMM, UP, ROLE_MLP_UP, USUAL},
    {IN(BEFORE_MLP), SYM_GEMM, LONE_UP, ROLE_MLP_UP, USUAL},
    {IN(START) | IN(EXPERTS_DONE), SYM_GEMM, LONE_UP, ROLE_MLP_UP, COMMON},
    {IN(UP), SYM_SAME_WORK, UP, ROLE_MLP_UP, COMMON},
    {IN(LONE_UP), SYM_SAME_WORK, LONE_UP, ROLE_MLP_UP, COMMON},
    {IN(UP) | IN(LONE_UP), SYM_ACT, ACT, ROLE_MLP_ACT, USUAL},
    {IN(ACT), SYM_SAME_WORK, SECOND_UP, ROLE_MLP_UP, USUAL},
    {IN(SECOND_UP), SYM_MUL, GATED, ROLE_MLP_ACT, USUAL},
    {IN(ACT) | IN(GATED), SYM_GEMM, DOWN, ROLE_MLP_DOWN, USUAL},
    {IN(UP), SYM_GEMM, DOWN, ROLE_MLP_DOWN, RARE},
    {IN(DOWN) | AFTER_EXPERTS, SYM_BOUNDARY, START, ROLE_NONE, USUAL},
    {IN(DOWN) | AFTER_EXPERTS, SYM_ADD, START, ROLE_NONE, RARE},

    /* An activation and then a GEMM is no MLP: it conditions a norm, or is a plain stack. */
    {IN(START), SYM_ACT, CONDITION, ROLE_NONE, USUAL},
    {IN(CONDITION), SYM_GEMM, START, ROLE_NONE, COMMON},

    /* Experts. The shared MLP runs before the router, after it, or last. */
    {IN(MIDDLE), SYM_GEMM, ROUTER, ROLE_MOE_ROUTER, USUAL},
    {IN(START) | IN(DOWN), SYM_GEMM, ROUTER, ROLE_MOE_ROUTER, COMMON},
    {IN(DOWN) | IN(EXPERTS_DONE), SYM_GEMM, SHARED_GATE, ROLE_NONE, COMMON},
    {IN(SHARED_GATE), SYM_ACT, DOWN, ROLE_NONE, USUAL},
    {IN(ROUTER) | IN(ROUTED), SYM_GEMM, SHARED_UP, ROLE_MLP_UP, COMMON},
    {IN(SHARED_UP), SYM_ACT, SHARED_ACT, ROLE_MLP_ACT, USUAL},
    {IN(SHARED_ACT), SYM_GEMM, ROUTER, ROLE_MLP_DOWN, USUAL},
    {IN(ROUTER), SYM_ROUTE | SYM_TOPK, ROUTED, ROLE_MOE_ROUTER, USUAL},
    {IN(MIDDLE) | IN(DOWN), SYM_ROUTE, ROUTED, ROLE_NONE, RARE},
    {IN(ROUTER) | IN(ROUTED), SYM_EXPERTS, EXPERT_UP, ROLE_MOE_UP, USUAL},
    {IN(ROUTED) | IN(EXPERT_DOWN), SYM_GEMM, EXPERT_UP, ROLE_MOE_UP, COMMON},
    {IN(EXPERT_UP) | IN(EXPERT_ACT), SYM_SAME_WORK, EXPERT_UP, ROLE_MOE_UP, USUAL},
    {IN(EXPERT_UP), SYM_ACT, EXPERT_ACT, ROLE_MOE_ACT, USUAL},
    {IN(EXPERT_UP) | IN(EXPERT_ACT), SYM_GEMM, EXPERT_DOWN, ROLE_MOE_DOWN, USUAL},
    {IN(EXPERT_UP) | IN(EXPERT_ACT), SYM_EXPERTS, EXPERTS_DONE, ROLE_MOE_DOWN, USUAL},
    {IN(ROUTER) | IN(ROUTED), SYM_EXPERTS, EXPERTS_DONE, ROLE_MOE_FUSED, RARE},
    {AFTER_EXPERTS, SYM_COMBINE, EXPERTS_DONE, ROLE_MOE_COMBINE, USUAL},

    /* The ending. */
    {BETWEEN_BLOCKS, SYM_GEMM, SAMPLING, ROLE_HEAD, COMMON},
    {IN(SAMPLING), SYM_PICK, START, ROLE_SAMPLE, USUAL},
    {BETWEEN_BLOCKS, SYM_GEMM, LOGITS, ROLE_HEAD, COMMON},
    {IN(LOGITS) | IN(LOSS), SYM_LOSS, START, ROLE_LOSS, COMMON},
    {IN(LOGITS) | IN(LOSS), SYM_LOSS, LOSS, ROLE_LOSS, USUAL},
    {IN(LOSS), SYM_SOFTMAX_GRAD, LOSS, ROLE_LOSS, USUAL}, /* alone, it may be any gate's */
    {IN(LOSS), SYM_GEMM, HEAD_GRAD, ROLE_HEAD, USUAL},
    {IN(HEAD_GRAD), SYM_GEMM, START, ROLE_HEAD, USUAL},

    /* An MLP, backward, which is known only by the attention after it. A frozen weight has one
     * GEMM, and any other two. */
    {BETWEEN_BLOCKS, SYM_GEMM, DOWN_GRAD, ROLE_MLP_DOWN, USUAL},
    {IN(DOWN), SYM_GEMM, DOWN_GRAD, ROLE_MLP_DOWN, RARE}, /* it was computed again */
    {IN(QKV_GRAD), SYM_GEMM, DOWN_GRAD, ROLE_MLP_DOWN, DOUBTFUL},
    {IN(DOWN_GRAD), SYM_GEMM, DOWN_GRADS, ROLE_MLP_DOWN, USUAL},
    {IN(DOWN_GRAD) | IN(DOWN_GRADS), SYM_MUL, GATE_GRAD, ROLE_MLP_ACT, USUAL},
    {IN(GATE_GRAD), SYM_GEMM, GATE_GRAD, ROLE_MLP_UP, USUAL},
    {IN(DOWN_GRAD) | IN(DOWN_GRADS) | IN(GATE_GRAD), SYM_ACT_GRAD, ACT_GRAD, ROLE_MLP_ACT, USUAL},
    {IN(ACT_GRAD) | IN(UP_GRAD), SYM_GEMM, UP_GRAD, ROLE_MLP_UP, USUAL},
    {IN(UP_GRAD), SYM_NORM_GRAD, MIDDLE_GRAD, ROLE_NONE, USUAL},

    /* Attention, backward. */
    {IN(MIDDLE_GRAD), SYM_GEMM, OUT_GRAD, ROLE_ATTN_OUT, USUAL},
    {IN(START), SYM_GEMM, OUT_GRAD, ROLE_ATTN_OUT, RARE},
    {IN(OUT_GRAD), SYM_GEMM, OUT_GRADS, ROLE_ATTN_OUT, USUAL},
    {IN(OUT_GRAD) | IN(OUT_GRADS) | IN(CORE_GRAD), SYM_ATTENTION_GRAD, CORE_GRAD, ROLE_ATTN_CORE,
     USUAL},
    {IN(OUT_GRAD) | IN(OUT_GRADS), SYM_GEMM, VALUES_GRAD, ROLE_ATTN_CORE, USUAL},
    {IN(VALUES_GRAD), SYM_GEMM, VALUES_GRADS, ROLE_ATTN_CORE, USUAL},
    {IN(VALUES_GRADS), SYM_SOFTMAX_GRAD, SOFTMAX_GRAD, ROLE_ATTN_CORE, USUAL},
    {IN(SOFTMAX_GRAD), SYM_GEMM, SCORES_GRAD, ROLE_ATTN_CORE, USUAL},
    {IN(SCORES_GRAD), SYM_GEMM, CORE_GRAD, ROLE_ATTN_CORE, USUAL},
    {IN(CORE_GRAD) | IN(QKV_GRAD), SYM_GEMM, QKV_GRAD, ROLE_ATTN_QKV, USUAL},
    {IN(QKV_GRAD), SYM_NORM_GRAD, START, ROLE_NONE, USUAL},
};

enum {
    SYM_ANYWHERE = SYM_ADD | SYM_MUL | SYM_COMM,
    SYM_OUTSIDE_BLOCKS = SYM_NORM | SYM_NORM_GRAD | SYM_ACT | SYM_CONV | SYM_APART,
    SYM_ROUTING = SYM_ROUTE | SYM_TOPK | SYM_SOFTMAX,
};

/* What else may stand in a state at no cost, and the role that it then has. */
static const struct {
    unsigned symbols;
    enum role role;
} stays[STATE_COUNT] = {
    [START] = {SYM_OUTSIDE_BLOCKS, ROLE_NONE},
    [MIDDLE] = {SYM_OUTSIDE_BLOCKS, ROLE_NONE},
    [BEFORE_MLP] = {SYM_NORM | SYM_ACT, ROLE_NONE},
    [QKV] = {SYM_ROPE, ROLE_NONE},
    [QKV_NORMED] = {SYM_ROPE | SYM_NORM, ROLE_NONE},
    [SCORES] = {SYM_ACT, ROLE_ATTN_CORE},
    [WEIGHTS] = {SYM_SOFTMAX, ROLE_ATTN_CORE},
    [CORE] = {SYM_ACT | SYM_ROPE, ROLE_NONE},
    [MIXER_IN] = {SYM_ACT, ROLE_NONE},
    [MIXER_CORE] = {SYM_ACT | SYM_NORM, ROLE_NONE},
    [MIXER_GATED] = {SYM_ACT, ROLE_NONE},
    [ACT] = {SYM_ACT, ROLE_MLP_ACT},
    [ROUTER] = {SYM_SOFTMAX | SYM_ACT, ROLE_NONE},
    [ROUTED] = {SYM_ROUTING, ROLE_MOE_DISPATCH},
    [EXPERT_UP] = {SYM_ROUTE, ROLE_NONE},
    [EXPERT_ACT] = {SYM_ROUTE | SYM_ACT, ROLE_MOE_ACT},
    [EXPERT_DOWN] = {SYM_ROUTE, ROLE_NONE},
    [EXPERTS_DONE] = {SYM_ROUTE, ROLE_NONE},
    [SAMPLING] = {SYM_SOFTMAX | SYM_TOPK | SYM_PICK | SYM_ACT | SYM_APART, ROLE_SAMPLE},
    [LOGITS] = {SYM_SOFTMAX, ROLE_LOSS},
    [ACT_GRAD] = {SYM_ACT_GRAD, ROLE_NONE},
    [MIDDLE_GRAD] = {SYM_NORM_GRAD, ROLE_NONE},
    [VALUES_GRADS] = {0, ROLE_ATTN_CORE},
    [SOFTMAX_GRAD] = {0, ROLE_ATTN_CORE},
    [CORE_GRAD] = {SYM_NORM_GRAD, ROLE_NONE},
};

static enum cost cost_out_of_place(unsigned symbols, enum state state)
{
    bool is_landmark = symbols & ((SYM_HEAVY & ~SYM_PRODUCT) | SYM_PICK | SYM_LOSS | SYM_APART);
    if (IN(state) & AT_REST)
        return is_landmark ? MISPLACED : STRAY;
    return is_landmark ? IMPOSSIBLE : MISPLACED;
}

struct move { /* one way to read a token */
    enum state from, to;
    int cost;
    enum role role;
    bool backward;
};

struct moves {
    ARRAY(struct move) all;
};

static struct move stay_in(enum state state, const struct token *token)
{
    struct move move = {.from = state, .to = state};
    if (token->is && !(token->is & SYM_ANYWHERE) &&
        !((token->is | token->may_be) & stays[state].symbols)) {
        move.cost = (int)cost_out_of_place(token->is, state);
    } else if (!(token->ruled_out & ROLE_BIT(stays[state].role))) {
        move.role = stays[state].role;
        move.backward = state >= FIRST_GRAD && move.role != ROLE_NONE;
    }
    return move;
}

/* A symbol that the name only leaves open costs extra, and more so for a heavy kernel. */
static enum cost cost_of_guess(const struct token *token, unsigned symbols)
{
    if (symbols & token->is)
        return USUAL;
    return symbols & (SYM_HEAVY | SYM_MAJOR) ? RARE : COMMON;
}

static void list_moves(struct moves *moves, const struct token *token)
{
    moves->all.count = 0;
    for (enum state state = START; state < STATE_COUNT; state++)
        ARRAY_PUSH(&moves->all, stay_in(state, token));
    for (const struct production *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (!(rule->symbols & (token->is | token->may_be)) ||
            (token->ruled_out & ROLE_BIT(rule->role)))
            continue;
        int cost = (int)(rule->cost + cost_of_guess(token, rule->symbols));
        for (enum state from = START; rule->from >> from; from++) {
            bool backward = MAX(from, rule->to) >= FIRST_GRAD && rule->role != ROLE_NONE;
            if (rule->from & IN(from))
                ARRAY_PUSH(&moves->all, (struct move){from, rule->to, cost, rule->role, backward});
        }
    }
}

static const int64_t unreachable = INT64_MAX / 4;

struct state_costs {
    int64_t of[STATE_COUNT];
};

static struct state_costs starting_in(uint64_t states)
{
    struct state_costs costs;
    for (enum state state = START; state < STATE_COUNT; state++)
        costs.of[state] = states & IN(state) ? 0 : unreachable;
    return costs;
}

static struct state_costs advance(const struct state_costs *known, const struct moves *moves,
                                  bool forwards)
{
    struct state_costs next = starting_in(0);
    for (size_t i = 0; i < moves->all.count; i++) {
        struct move move = moves->all.items[i];
        enum state near = forwards ? move.from : move.to, far = forwards ? move.to : move.from;
        next.of[far] = MIN(next.of[far], known->of[near] + move.cost);
    }
    return next;
}

static void decide(struct token *token, const struct moves *moves, const struct state_costs *before,
                   const struct state_costs *after)
{
    struct move best = {0};
    int64_t best_cost = unreachable, rival_cost = unreachable;
    for (size_t i = 0; i < moves->all.count; i++) {
        struct move move = moves->all.items[i];
        int64_t cost = before->of[move.from] + move.cost + after->of[move.to];
        if (move.role != best.role || move.backward != best.backward)
            rival_cost = MIN(rival_cost, MAX(cost, best_cost));
        if (cost < best_cost) {
            best = move;
            best_cost = cost;
        }
    }
    if (best.role != ROLE_NONE && rival_cost - best_cost >= MARGIN) {
        token->role = best.role;
        token->backward = token->backward || best.backward;
    }
}

/* The forward-backward algorithm, with costs in place of probabilities. For each token and role it
 * finds the cheapest reading of the whole ring in which the token has that role. A ring has no
 * beginning, so three laps are read and the middle one is kept. The time is linear in its length.
 */
void grammar_parse(struct tokens ring)
{
    struct moves moves = {0};
    struct state_costs *before = NEW(struct state_costs, ring.count), costs = starting_in(AT_REST);
    for (size_t i = 0; i < 2 * ring.count; i++) {
        before[i % ring.count] = costs;
        list_moves(&moves, &ring.items[i % ring.count]);
        costs = advance(&costs, &moves, true);
    }
    costs = starting_in(AT_REST);
    for (size_t i = 2 * ring.count; i-- > 0;) {
        struct token *token = &ring.items[i % ring.count];
        list_moves(&moves, token);
        if (i < ring.count && token->role == ROLE_NONE)
            decide(token, &moves, &before[i], &costs);
        costs = advance(&costs, &moves, false);
    }
    free(before);
    free(moves.all.items);
}
