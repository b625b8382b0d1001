#include "role/neighbours.h"

enum {
    REACH = 12,               /* the tokens that are searched for a neighbour */
    MOST_GEMMS_IN_A_ROW = 10, /* backward, Q, K, V and the down projection make 8 */
    LONGEST_GAP = 64, /* small kernels in a row inside a block; eager layers have up to 40 */
    MINOR_RATIO = 8,  /* grouped-query attention makes K this much smaller than Q, and no more */
};

/* Eager PyTorch launches a kernel for each primitive; a subtraction is an "add". Where one series
 * opens another, the longer stands first. */
static const struct idiom {
    const char *jobs;
    enum role role;
    unsigned symbol;
} idioms[] = {
    {"pow mean add rsqrt mul mul", ROLE_NORM, SYM_NORM},
    {"pow mean add rsqrt mul", ROLE_NORM, SYM_NORM},
    {"mean add pow mean add add sqrt div mul add", ROLE_NORM, SYM_NORM},
    {"mul neg cat mul add", ROLE_ATTN_ROPE, SYM_ROPE},
    {"max add exp sum div", ROLE_NONE, SYM_SOFTMAX},
    {"mul pow mul add mul tanh add mul", ROLE_NONE, SYM_ACT},
    {"mul sigmoid mul", ROLE_NONE, SYM_ACT},
};

/* The number of tokens from `at` that spell the idiom, with casts between them; or 0. */
static ptrdiff_t idiom_len(struct tokens ring, size_t at, const struct idiom *idiom)
{
    ptrdiff_t len = 0;
    for (struct str rest = str_of(idiom->jobs), job; str_split(&rest, ' ', &job); len++) {
        if (len > 0 && str_is(ring_at(ring, at, len)->job, "copy"))
            len++;
        if ((size_t)len >= ring.count || !str_equal(ring_at(ring, at, len)->job, job))
            return 0;
    }
    return len;
}

static void mark_idiom_at(struct tokens ring, size_t at)
{
    for (const struct idiom *idiom = idioms; idiom < idioms + COUNT_OF(idioms); idiom++) {
        ptrdiff_t len = idiom_len(ring, at, idiom);
        for (ptrdiff_t i = 0; i < len; i++) {
            struct token *token = ring_at(ring, at, i);
            token->role = token->role == ROLE_NONE ? idiom->role : token->role;
            token->is = i == 0 ? idiom->symbol : 0; /* it counts once, however long it is */
            token->may_be = 0;
        }
        if (len)
            return;
    }
}

static bool do_equal_work(const struct token *a, const struct token *b)
{
    if (a->row->shapes.len && b->row->shapes.len && a->kernel == b->kernel)
        return str_equal(a->row->shapes, b->row->shapes);
    return a->kernel == b->kernel && times_are_alike(a->row->avg_ns, b->row->avg_ns);
}

/* The first lap only finds what stands before the ring's first token. */
static void compare_gemms(struct tokens ring)
{
    const struct token *previous = NULL;
    int64_t longest_ns = 0;
    for (size_t i = 0; i < 2 * ring.count; i++) {
        struct token *token = &ring.items[i % ring.count];
        if (token->is & SYM_NORM)
            longest_ns = 0;
        if (!(token->is & SYM_PRODUCT))
            continue;
        if (i >= ring.count && previous != token && previous && do_equal_work(previous, token))
            token->is |= SYM_SAME_WORK;
        if (i >= ring.count && (token->is & SYM_GEMM))
            token->is |= token->row->avg_ns < longest_ns / MINOR_RATIO ? SYM_MINOR : SYM_MAJOR;
        longest_ns = MAX(longest_ns, token->row->avg_ns);
        previous = token;
    }
}

/* Finds what no layer has, so that a far-off activation or softmax cannot make one of it: a long
 * series of GEMMs with none of those between them, or of small kernels. */
static void mark_long_series(struct tokens ring)
{
    const unsigned separators = (SYM_HEAVY & ~SYM_GEMM) | SYM_ACT | SYM_ACT_GRAD | SYM_SOFTMAX |
                                SYM_SOFTMAX_GRAD | SYM_ROUTE | SYM_TOPK | SYM_LOSS;
    size_t gemms = 0, gap = 0, unmarked = 0;
    for (size_t i = 0; i < 2 * ring.count; i++) {
        struct token *token = &ring.items[i % ring.count];
        gap = token->is & SYM_HEAVY ? 0 : gap + 1;
        if (gap == LONGEST_GAP)
            token->is |= SYM_APART;
        gemms += (token->is & SYM_GEMM) != 0;
        if (token->is & separators) {
            gemms = 0;
            unmarked = i + 1;
        }
        for (; gemms > MOST_GEMMS_IN_A_ROW && unmarked <= i; unmarked++)
            ring.items[unmarked % ring.count].ruled_out = ~ROLE_BIT(ROLE_NONE);
    }
}

/* An unknown kernel can be a GEMM only if it is long, and attention only if the ring has RoPE. */
static void limit_guesses(struct tokens ring)
{
    int64_t gemm_ns = 0;
    unsigned symbols = 0;
    for (const struct token *token = ring.items; token < ring.items + ring.count; token++) {
        symbols |= token->is;

        gemm_ns = token->is & SYM_PRODUCT ? MAX(gemm_ns, token->row->avg_ns) : gemm_ns;
    }
    for (struct token *token = ring.items; token < ring.items + ring.count; token++) {
        if (token->row->avg_ns < gemm_ns / 2)
            token->may_be &= ~(unsigned)(SYM_GEMM | SYM_MAJOR);
        if (!(symbols & SYM_ROPE))
            token->may_be &= ~(unsigned)SYM_ATTENTION;
    }
}

void neighbours_mark_symbols(struct tokens ring)
{
    for (size_t i = 0; i < ring.count; i++)
        mark_idiom_at(ring, i);
    compare_gemms(ring);
    mark_long_series(ring);
    limit_guesses(ring);
}

static bool helps_next_gemm(const struct token *token)
{
    return token->family == FAMILY_QUANTISATION ||
           (token->family == FAMILY_GEMM && token->part == PART_PREPARES);
}

static bool helps_last_gemm(const struct token *token)
{
    return token->family == FAMILY_GEMM && token->part == PART_FINISHES;
}

static void name_helpers(struct tokens ring, size_t at, ptrdiff_t direction,
                         bool (*helps)(const struct token *))
{
    const struct token *gemm = &ring.items[at];
    for (ptrdiff_t i = 1; (size_t)i < MIN(ring.count, REACH); i++) {
        struct token *token = ring_at(ring, at, i * direction);
        if (!helps(token))
            return;
        token->role = gemm->role;
        token->backward = gemm->backward;
    }
}

/* Of two additions in a row after a block's last projection, the first adds the bias. */
static void name_residual(struct tokens ring, size_t at)
{
    struct token *last_add = NULL;
    for (ptrdiff_t i = 1; (size_t)i < MIN(ring.count, REACH); i++) {
        struct token *token = ring_at(ring, at, i);
        if ((token->is & SYM_HEAVY) || (last_add && (token->is & SYM_NORM)))
            break;
        if ((token->is & SYM_ADD) && token->role == ROLE_NONE)
            last_add = token;
    }
    if (last_add)
        last_add->role = ROLE_RESIDUAL;
}

/* The parser reads several laps, so in a short ring it can find a block that is longer than one. */
static void drop_half_mlp(struct tokens ring)
{
    bool has_up = false, has_down = false;
    for (const struct token *token = ring.items; token < ring.items + ring.count; token++) {
        has_up = has_up || token->role == ROLE_MLP_UP;
        has_down = has_down || token->role == ROLE_MLP_DOWN;
    }
    for (struct token *token = ring.items; token < ring.items + ring.count; token++)
        if (!(has_up && has_down) && token->role >= ROLE_MLP_UP && token->role <= ROLE_MLP_DOWN)
            token->role = ROLE_NONE;
}

void neighbours_share_roles(struct tokens ring)
{
    drop_half_mlp(ring);
    const uint32_t last_projections =
        ROLE_BIT(ROLE_ATTN_OUT) | ROLE_BIT(ROLE_MIXER_OUT) | ROLE_BIT(ROLE_MLP_DOWN);
    for (size_t i = 0; i < ring.count; i++) {
        const struct token *token = &ring.items[i];
        if (!(token->is & SYM_PRODUCT) || token->role == ROLE_NONE)
            continue;
        name_helpers(ring, i, -1, helps_next_gemm);
        name_helpers(ring, i, 1, helps_last_gemm);
        if ((ROLE_BIT(token->role) & last_projections) && !token->backward)
            name_residual(ring, i);
    }
}
