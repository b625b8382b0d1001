#include "role/neighbours.h"
#include "role/sites.h"

enum {
    REACH = 12,               /* the sites that are searched for a neighbour */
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

/* The number of sites from `at` that spell the idiom, with casts between them; or 0. */
static ptrdiff_t idiom_len(struct sites ring, size_t at, const struct idiom *idiom)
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

static void mark_idiom_at(struct sites ring, size_t at)
{
    for (const struct idiom *idiom = idioms; idiom < idioms + COUNT_OF(idioms); idiom++) {
        ptrdiff_t len = idiom_len(ring, at, idiom);
        for (ptrdiff_t i = 0; i < len; i++) {
            struct site *site = ring_at(ring, at, i);
            site->role = site->role == ROLE_NONE ? idiom->role : site->role;
            site->is = i == 0 ? idiom->symbol : 0; /* it counts once, however long it is */
            site->may_be = 0;
        }
        if (len)
            return;
    }
}

static bool do_equal_work(const struct site *a, const struct site *b)
{
    if (a->row->shapes.len && b->row->shapes.len && a->kernel == b->kernel)
        return str_equal(a->row->shapes, b->row->shapes);
    return a->kernel == b->kernel && site_times_agree(a->row->avg_ns, b->row->avg_ns);
}

/* The first lap only finds what stands before the ring's first site. */
static void compare_gemms(struct sites ring)
{
    const struct site *previous = NULL;
    int64_t longest_ns = 0;
    for (size_t i = 0; i < 2 * ring.count; i++) {
        struct site *site = &ring.items[i % ring.count];
        if (site->is & SYM_NORM)
            longest_ns = 0;
        if (!(site->is & SYM_PRODUCT))
            continue;
        if (i >= ring.count && previous != site && previous && do_equal_work(previous, site))
            site->is |= SYM_TWIN;
        if (i >= ring.count && (site->is & SYM_GEMM))
            site->is |= site->row->avg_ns < longest_ns / MINOR_RATIO ? SYM_MINOR : SYM_MAJOR;
        longest_ns = MAX(longest_ns, site->row->avg_ns);
        previous = site;
    }
}

/* Finds what no layer has, so that a far-off activation or softmax cannot make one of it: a long
 * series of GEMMs with none of those between them, or of small kernels. */
static void mark_long_series(struct sites ring)
{
    const unsigned separators = (SYM_HEAVY & ~SYM_GEMM) | SYM_ACT | SYM_ACT_GRAD | SYM_SOFTMAX |
                                SYM_SOFTMAX_GRAD | SYM_ROUTE | SYM_TOPK | SYM_LOSS;
    size_t gemms = 0, gap = 0, unmarked = 0;
    for (size_t i = 0; i < 2 * ring.count; i++) {
        struct site *site = &ring.items[i % ring.count];
        gap = site->is & SYM_HEAVY ? 0 : gap + 1;
        if (gap == LONGEST_GAP)
            site->is |= SYM_APART;
        gemms += (site->is & SYM_GEMM) != 0;
        if (site->is & separators) {
            gemms = 0;
            unmarked = i + 1;
        }
        for (; gemms > MOST_GEMMS_IN_A_ROW && unmarked <= i; unmarked++)
            ring.items[unmarked % ring.count].ruled_out = ~ROLE_BIT(ROLE_NONE);
    }
}

/* An unknown kernel can be a GEMM only if it is long, and attention only if the ring has RoPE. */
static void limit_guesses(struct sites ring)
{
    int64_t gemm_ns = 0;
    unsigned symbols = 0;
    for (const struct site *site = ring.items; site < ring.items + ring.count; site++) {
        symbols |= site->is;

        gemm_ns = site->is & SYM_PRODUCT ? MAX(gemm_ns, site->row->avg_ns) : gemm_ns;
    }
    for (struct site *site = ring.items; site < ring.items + ring.count; site++) {
        if (site->row->avg_ns < gemm_ns / 2)
            site->may_be &= ~(unsigned)(SYM_GEMM | SYM_MAJOR);
        if (!(symbols & SYM_ROPE))
            site->may_be &= ~(unsigned)SYM_ATTENTION;
    }
}

void ring_prepare(struct sites ring)
{
    for (size_t i = 0; i < ring.count; i++)
        mark_idiom_at(ring, i);
    compare_gemms(ring);
    mark_long_series(ring);
    limit_guesses(ring);
}

static bool helps_next_gemm(const struct site *site)
{
    return site->work == WORK_QUANTISATION ||
           (site->work == WORK_GEMM && site->part == PART_PREPARES);
}

static bool helps_last_gemm(const struct site *site)
{
    return site->work == WORK_GEMM && site->part == PART_FINISHES;
}

static void name_helpers(struct sites ring, size_t at, ptrdiff_t direction,
                         bool (*helps)(const struct site *))
{
    const struct site *gemm = &ring.items[at];
    for (ptrdiff_t i = 1; (size_t)i < MIN(ring.count, REACH); i++) {
        struct site *site = ring_at(ring, at, i * direction);
        if (!helps(site))
            return;
        site->role = gemm->role;
        site->backward = gemm->backward;
    }
}

/* Of two additions in a row after a block's last projection, the first adds the bias. */
static void name_residual(struct sites ring, size_t at)
{
    struct site *last_add = NULL;
    for (ptrdiff_t i = 1; (size_t)i < MIN(ring.count, REACH); i++) {
        struct site *site = ring_at(ring, at, i);
        if ((site->is & SYM_HEAVY) || (last_add && (site->is & SYM_NORM)))
            break;
        if ((site->is & SYM_ADD) && site->role == ROLE_NONE)
            last_add = site;
    }
    if (last_add)
        last_add->role = ROLE_RESIDUAL;
}

/* The parser reads several laps, so in a short ring it can find a block that is longer than one. */
static void drop_half_mlp(struct sites ring)
{
    bool has_up = false, has_down = false;
    for (const struct site *site = ring.items; site < ring.items + ring.count; site++) {
        has_up = has_up || site->role == ROLE_MLP_UP;
        has_down = has_down || site->role == ROLE_MLP_DOWN;
    }
    for (struct site *site = ring.items; site < ring.items + ring.count; site++)
        if (!(has_up && has_down) && site->role >= ROLE_MLP_UP && site->role <= ROLE_MLP_DOWN)
            site->role = ROLE_NONE;
}

void ring_finish(struct sites ring)
{
    drop_half_mlp(ring);
    const uint32_t last_projections =
        ROLE_BIT(ROLE_ATTN_OUT) | ROLE_BIT(ROLE_MIXER_OUT) | ROLE_BIT(ROLE_MLP_DOWN);
    for (size_t i = 0; i < ring.count; i++) {
        const struct site *site = &ring.items[i];
        if (!(site->is & SYM_PRODUCT) || site->role == ROLE_NONE)
            continue;
        name_helpers(ring, i, -1, helps_next_gemm);
        name_helpers(ring, i, 1, helps_last_gemm);
        if ((ROLE_BIT(site->role) & last_projections) && !site->backward)
            name_residual(ring, i);
    }
}
