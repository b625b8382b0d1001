/* What one row shows without its neighbours: the symbols of its kernel, and the role of a family
 * that has only one use. */
#include "role/tokens.h"

#include "kernel/demangle.h"
#include "kernel/words.h"

enum { SYM_POINTWISE = SYM_ACT | SYM_ADD | SYM_MUL };

static const struct {
    enum role role;
    unsigned forward, backward;
} by_family[FAMILY_COUNT] = {
    [FAMILY_GEMM] = {ROLE_NONE, SYM_GEMM, SYM_GEMM},
    [FAMILY_ATTENTION] = {ROLE_ATTN_CORE, SYM_ATTENTION, SYM_ATTENTION_GRAD},
    [FAMILY_CONVOLUTION] = {ROLE_NONE, SYM_CONV, SYM_CONV},
    [FAMILY_RECURRENT] = {ROLE_MIXER_CORE, SYM_RECURRENT, SYM_CONV},
    [FAMILY_COMMUNICATION] = {ROLE_COMM, SYM_COMM, SYM_COMM},
    [FAMILY_NORM] = {ROLE_NORM, SYM_NORM, SYM_NORM_GRAD},
    [FAMILY_SOFTMAX] = {ROLE_NONE, SYM_SOFTMAX, SYM_SOFTMAX_GRAD},
    [FAMILY_ACTIVATION] = {ROLE_NONE, SYM_ACT, SYM_ACT_GRAD},
    [FAMILY_ROPE] = {ROLE_ATTN_ROPE, SYM_ROPE, 0},
    [FAMILY_CACHE] = {ROLE_ATTN_CACHE, SYM_ROPE, 0},
    [FAMILY_EMBEDDING] = {ROLE_EMBED, SYM_APART, SYM_APART},
    [FAMILY_POOLING] = {ROLE_NONE, SYM_APART, SYM_APART},
    [FAMILY_ROUTING] = {ROLE_MOE_DISPATCH, SYM_ROUTE, 0},
    [FAMILY_OPTIMIZER] = {ROLE_OPTIMIZER, SYM_APART, SYM_APART},
    [FAMILY_LOSS] = {ROLE_LOSS, SYM_LOSS, SYM_LOSS},
};

/* Kernels that differ from the rest of their family. The first whose cues are in the job holds. */
static const struct {
    enum family family;
    const char *cues;
    enum role role;
    unsigned is, may_be;
} by_job[] = {
    {FAMILY_CONVOLUTION, "causalconv", ROLE_MIXER_CORE, SYM_RECURRENT, 0},
    {FAMILY_NORM, "batchnorm* bn", ROLE_NORM, SYM_CONV, 0},
    {FAMILY_COMMUNICATION, "dispatch", ROLE_MOE_DISPATCH, SYM_ROUTE, 0},
    {FAMILY_COMMUNICATION, "combine", ROLE_MOE_COMBINE, SYM_COMBINE, 0},
    {FAMILY_ROUTING, "topk* gate gating softmax router noauxtc", ROLE_MOE_ROUTER, SYM_ROUTE, 0},
    {FAMILY_ACTIVATION, "^threshold", ROLE_NONE, 0, SYM_ACT | SYM_ACT_GRAD},
    {FAMILY_ELEMENTWISE, "^clamp", ROLE_NONE, 0, SYM_ACT}, /* PyTorch's ReLU */
    {FAMILY_ELEMENTWISE, "^pow", ROLE_NONE, 0, SYM_NORM_GRAD},
    {FAMILY_ELEMENTWISE, "^add", ROLE_NONE, SYM_ADD, 0},
    {FAMILY_ELEMENTWISE, "^mul", ROLE_NONE, SYM_MUL, 0},
    {FAMILY_REDUCTION, "argmax", ROLE_NONE, SYM_PICK, 0},
    {FAMILY_SORT, "sampl* gumbel topp minp", ROLE_SAMPLE, SYM_PICK, 0},
    {FAMILY_SORT, "topk* *topk argsort", ROLE_NONE, SYM_TOPK, 0},
};

static void apply_job_rules(struct token *token)
{
    struct words job;
    words_init(&job, token->job);
    for (size_t i = 0; i < COUNT_OF(by_job); i++) {
        if (by_job[i].family != token->family || !words_match(&job, by_job[i].cues))
            continue;
        token->role = by_job[i].role;
        token->is = by_job[i].is;
        token->may_be = by_job[i].may_be;
        return;
    }
}

/* A compiled loop is named after some of its operators or none, and one of the backward pass often
 * after the forward operators. */
static unsigned left_open_by_loop(const struct token *token, const struct kernel_traits *traits)
{
    bool is_nameless = str_is(token->job, "triton");
    if (token->family == FAMILY_REDUCTION)
        return SYM_NORM_GRAD | (is_nameless ? SYM_NORM | SYM_SOFTMAX : 0);
    if (token->family == FAMILY_NORM)
        return SYM_NORM_GRAD | (traits->named & FAMILY_BIT(FAMILY_ACTIVATION) ? SYM_ACT : 0);
    if (token->family == FAMILY_ACTIVATION)
        return SYM_ACT_GRAD;
    if (is_nameless)
        return SYM_POINTWISE | SYM_ACT_GRAD;
    return words_text_matches(token->job, "mul") ? SYM_MUL : 0;
}

/* The table's family holds, as a rule of the user's may have given it. Where it is not the built-in
 * one, the name was misread, and does not make the kernel a helper either. */
static struct token token_of_kernel(const struct kernel_traits *traits, struct str name,
                                    struct str family, struct intern *texts)
{
    bool is_overruled = kernel_family_overrules(family, traits->family);
    struct token token = {
        .family = family_from_name(is_overruled ? family : str_of(traits->family)),
        .part = is_overruled ? PART_WHOLE : traits->part,
        .job = intern_keep(texts, strbuf_str(&traits->job)),
        .backward = traits->is_backward || words_text_matches(strbuf_str(&traits->job), "grad"),
    };
    token.role = by_family[token.family].role;
    token.is = token.backward ? by_family[token.family].backward : by_family[token.family].forward;
    apply_job_rules(&token);

    struct str details = strbuf_str(&traits->details);
    if (str_has(details, "i64") || str_has(details, "scalar"))
        token.is &= ~(unsigned)(SYM_ADD | SYM_MUL | SYM_PICK);
    if (token.family == FAMILY_ROUTING && token.part == PART_FINISHES) {
        token.role = ROLE_MOE_COMBINE;
        token.is = SYM_COMBINE;
    } else if (token.part != PART_WHOLE && token.family != FAMILY_CONVOLUTION) {
        token.is = 0;
    } else if (token.family == FAMILY_GEMM && !words_text_matches(name, "router") &&
               words_text_matches(name, "moe fmoe expert* ogs groupedgemm bmm+transout")) {
        token.is = SYM_EXPERTS;
    } else if (token.family == FAMILY_OTHER) {
        token.may_be = SYM_POINTWISE | SYM_NORM | SYM_GEMM | SYM_MAJOR | SYM_ATTENTION;
    } else if (str_starts(token.job, "triton") && token.family != FAMILY_GEMM) {
        token.may_be = left_open_by_loop(&token, traits);
    }
    return token;
}

struct token_reader {
    struct intern names;
    ARRAY(struct token) kernels; /* by id in names */
    struct strbuf name;
};

static struct token token_of_row(struct token_reader *reader, struct stats_row *row,
                                 struct intern *texts)
{
    /* Where all of Inductor's kernels have one name, the operator has the full one. */
    bool by_op = str_starts(row->op, "triton_") && kernel_name_says_nothing(row->kernel_name);
    struct str recorded = by_op ? row->op : row->kernel_name;
    uint32_t id = intern_add(&reader->names, recorded);
    if (id == reader->kernels.count) {
        strbuf_set_len(&reader->name, 0);
        kernel_demangle(&reader->name, recorded);
        struct str name = strbuf_str(&reader->name);
        struct kernel_traits traits = kernel_traits_of(BUILT_IN_RULES, name);
        ARRAY_PUSH(&reader->kernels, token_of_kernel(&traits, name, row->family, texts));
        kernel_traits_free(&traits);
    }
    struct token token = reader->kernels.items[id];
    token.row = row;
    token.kernel = id;
    if ((token.is & SYM_GEMM) && str_has(row->op, "convolution"))
        token.is = SYM_CONV;
    if (str_has(row->range, "Optimizer.step") && token.role == ROLE_NONE) {
        token.role = ROLE_OPTIMIZER;
        token.is = token.may_be = 0;
    }
    return token;
}

struct tokens tokens_of(struct stats_table *stats)
{
    struct tokens tokens = {.items = NEW(struct token, stats->rows.count)};
    struct token_reader reader = {0};
    for (size_t i = 0; i < stats->rows.count; i++)
        if (!stats_is_copy(&stats->rows.items[i]))
            tokens.items[tokens.count++] =
                token_of_row(&reader, &stats->rows.items[i], &stats->texts);
    intern_free(&reader.names);
    free(reader.kernels.items);
    strbuf_free(&reader.name);
    return tokens;
}

bool tokens_next_cycle(struct tokens *rest, struct tokens *cycle)
{
    *cycle = (struct tokens){rest->items, 0};
    while (cycle->count < rest->count &&
           rest->items[cycle->count].row->cycle == rest->items[0].row->cycle)
        cycle->count++;
    rest->items += cycle->count;
    rest->count -= cycle->count;
    return cycle->count > 0 && cycle->items->row->cycle > 0;
}

bool times_are_alike(int64_t a_ns, int64_t b_ns)
{
    enum { JITTER_NS = 1000, ONE_PART_IN = 10 };
    return MAX(a_ns, b_ns) - MIN(a_ns, b_ns) <= JITTER_NS + MAX(a_ns, b_ns) / ONE_PART_IN;
}
