#include "align/affinity.h"

#include "align/tuning.h"

#define ARITHMETIC (FAMILY_BIT(FAMILY_ELEMENTWISE) | FAMILY_BIT(FAMILY_COPY))
#define REDUCING (ARITHMETIC | FAMILY_BIT(FAMILY_REDUCTION))
#define PRIMITIVE \
    (REDUCING | FAMILY_BIT(FAMILY_ACTIVATION) | FAMILY_BIT(FAMILY_FILL) | \
     FAMILY_BIT(FAMILY_INDEX) | FAMILY_BIT(FAMILY_OTHER))

/* What each family's job comes apart into when it runs an operator at a time. */
static const uint32_t steps_of[FAMILY_COUNT] = {
    [FAMILY_ATTENTION] = FAMILY_BIT(FAMILY_SOFTMAX),
    [FAMILY_NORM] = REDUCING,
    [FAMILY_SOFTMAX] = REDUCING,
    [FAMILY_ACTIVATION] = FAMILY_BIT(FAMILY_ELEMENTWISE),
    [FAMILY_ROPE] = ARITHMETIC | FAMILY_BIT(FAMILY_INDEX),
    [FAMILY_CACHE] = FAMILY_BIT(FAMILY_COPY) | FAMILY_BIT(FAMILY_INDEX),
    [FAMILY_EMBEDDING] = FAMILY_BIT(FAMILY_INDEX),
    [FAMILY_QUANTISATION] = REDUCING,
    [FAMILY_ROUTING] = REDUCING | FAMILY_BIT(FAMILY_SOFTMAX) | FAMILY_BIT(FAMILY_SORT) |
                       FAMILY_BIT(FAMILY_INDEX) | FAMILY_BIT(FAMILY_FILL),
    [FAMILY_OPTIMIZER] = ARITHMETIC,
    [FAMILY_LOSS] = REDUCING | FAMILY_BIT(FAMILY_SOFTMAX),
};

/* `most` times the share of all their words that both have. */
static int share_of_words(const struct kernel_words *a, const struct kernel_words *b, int most)
{
    uint32_t shared = kernel_words_shared(a, b);
    return shared ? most * (int)shared / (int)(a->count + b->count - shared) : 0;
}

static bool has_all_words(const struct kernel_words *whole, const struct kernel_words *piece)
{
    return piece->count > 0 && kernel_words_shared(whole, piece) == piece->count;
}

enum fusion_sign affinity_fusion_sign(const struct kernel *whole, const struct kernel *piece)
{
    uint32_t piece_bit = FAMILY_BIT(piece->family);
    if (piece_bit & HEAVY_FAMILIES || piece->is_copy || whole->is_copy ||
        kernels_share(whole, piece, KEY_JOB))
        return FUSION_NONE;
    if (whole->is_primitive && whole->family != FAMILY_OPTIMIZER)
        return whole->family == FAMILY_ACTIVATION && steps_of[whole->family] & piece_bit
                   ? FUSION_POSSIBLE
                   : FUSION_NONE;
    /* One name that speaks of some arithmetic does not speak of all. */
    bool is_general = piece_bit & (REDUCING | FAMILY_BIT(FAMILY_OTHER));
    if (is_general ? has_all_words(&whole->job_words, &piece->job_words) : whole->named & piece_bit)
        return FUSION_NAMED;
    if (steps_of[whole->family] & piece_bit)
        return FUSION_IMPLIED;
    if (!whole->is_fusion || kernel_is_landmark(whole))
        return FUSION_NONE;
    /* A name that lists its operators may leave out a cast, but not a quantisation. */
    bool lists_operators = whole->job_words.count > 2;
    return piece_bit & PRIMITIVE || !lists_operators ? FUSION_POSSIBLE : FUSION_NONE;
}

static int affinity_in_family(const struct kernel *a, const struct kernel *b)
{
    if (a->is_primitive && b->is_primitive &&
        FAMILY_BIT(a->family) & (FAMILY_BIT(FAMILY_ELEMENTWISE) | FAMILY_BIT(FAMILY_REDUCTION)) &&
        !kernels_share(a, b, KEY_JOB))
        return OTHER_OPERATOR + share_of_words(&a->job_words, &b->job_words, SAME_FAMILY);
    int affinity = kernel_is_landmark(a) ? SAME_LANDMARK_FAMILY : SAME_FAMILY;
    if (kernels_share(a, b, KEY_JOB))
        affinity += SAME_JOB;
    if (kernels_share(a, b, KEY_SIGNATURE))
        affinity += SAME_SIGNATURE;
    affinity += share_of_words(&a->all_words, &b->all_words, SAME_WORDS);
    return a->is_backward == b->is_backward ? affinity : affinity / 2;
}

int affinity_of(const struct kernel *a, const struct kernel *b)
{
    if (a->is_copy || b->is_copy)
        return a == b ? AFFINITY_EXACT : 0;
    if (a->part != PART_WHOLE || b->part != PART_WHOLE)
        return kernels_share(a, b, KEY_JOB) ? SAME_HELPER : 0;
    if (kernels_are_same(a, b))
        return a == b ? AFFINITY_EXACT : AFFINITY_STABLE;
    if (a->is_nameless || b->is_nameless)
        return a == b ? SAME_EMPTY_NAME : NO_EVIDENCE;
    if (a->is_known && kernels_share(a, b, KEY_FAMILY))
        return affinity_in_family(a, b);

    /* A family that is not known is no evidence either way: words and times decide. */
    if (!a->is_known || !b->is_known) {
        if (kernels_share(a, b, KEY_SIGNATURE) && kernels_share(a, b, KEY_JOB))
            return affinity_in_family(a, b);
        return NO_EVIDENCE + share_of_words(&a->job_words, &b->job_words, SAME_FAMILY);
    }

    /* Libraries run some convolutions as plain GEMMs. */
    if ((FAMILY_BIT(a->family) | FAMILY_BIT(b->family)) ==
        (FAMILY_BIT(FAMILY_GEMM) | FAMILY_BIT(FAMILY_CONVOLUTION)))
        return SAME_FAMILY;
    enum fusion_sign one_way = affinity_fusion_sign(a, b), other_way = affinity_fusion_sign(b, a);
    return PER_FUSION_SIGN * (int)MAX(one_way, other_way);
}

bool affinity_is_attention(const struct item *a, const struct item *b)
{
    const struct item *softmax = a->kernel->family == FAMILY_SOFTMAX ? a : b,
                      *other = softmax == a ? b : a;
    const struct kernel *kernel = other->kernel;
    bool may_attend = kernel->family == FAMILY_ATTENTION ||
                      (!kernel->is_known && !kernel->is_nameless && !other->name_is_shared);
    return softmax->in_attention && softmax->kernel->family == FAMILY_SOFTMAX && may_attend &&
           kernel->part == PART_WHOLE;
}

/* The same call is the same job, whichever kernels a library chose for it. Another call is another
 * job, as far as the other side makes this one too; with a new batch size, it makes none. */
int affinity_with_context(const struct item *a, const struct item *b, int of_names)
{
    if (a->kernel->is_copy || b->kernel->is_copy)
        return of_names;
    if (items_are_other_collectives(a, b))
        return 0;
    if (items_make_same_call(a, b))
        return MAX(of_names, NO_EVIDENCE) + SAME_OPERATOR + SAME_SHAPES;
    if (affinity_is_attention(a, b))
        return a->kernel->is_known && b->kernel->is_known ? SAME_LANDMARK_FAMILY + SAME_JOB
                                                          : SAME_FAMILY;
    if (a->in_attention != b->in_attention && of_names < AFFINITY_STABLE &&
        (a->in_attention ? a : b)->kernel->family == FAMILY_GEMM)
        of_names -= of_names / OTHER_ROLE_PART;
    if (!of_names || (a->call_is_shared && b->call_is_shared))
        return 0;

    int affinity = of_names + (a->op != NO_ID && a->op == b->op ? SAME_OPERATOR : 0);
    if (a->tensors & b->tensors)
        affinity += SAME_SHAPES * __builtin_popcountll(a->tensors & b->tensors) /
                    __builtin_popcountll(a->tensors | b->tensors);
    if (a->role != NO_ID && b->role != NO_ID)
        affinity += a->role == b->role ? SAME_ROLE : -affinity / OTHER_ROLE_PART;
    bool has_better = a->tensors && b->tensors && (a->call_is_shared || b->call_is_shared);
    return has_better && !(a->tensors & b->tensors) ? affinity / 2 : affinity;
}

bool affinity_is_guess(const struct item *a, const struct item *b)
{
    const struct kernel *one = a->kernel, *other = b->kernel;
    if (items_make_same_call(a, b) || (one == other && one->is_nameless))
        return false;
    return one->is_nameless || other->is_nameless ||
           ((!one->is_known || !other->is_known) && affinity_of(one, other) == NO_EVIDENCE);
}
