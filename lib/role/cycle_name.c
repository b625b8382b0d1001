#include "role/cycle_name.h"

#include "kernel/words.h"
#include "role/module.h"

struct blocks { /* those of one direction */
    size_t attention, recurrent, mlp, moe;
};

struct contents {
    struct blocks forward, backward;
    uint32_t roles;   /* ROLE_BIT of each that occurs */
    unsigned symbols; /* likewise */
};

/* A block is counted at one change of role that it cannot lack. */
static void count_block(struct blocks *blocks, enum role before, enum role role, bool backward)
{
    enum role before_core = backward ? ROLE_ATTN_OUT : ROLE_ATTN_QKV;
    blocks->attention += role == ROLE_ATTN_CORE && before == before_core;
    blocks->recurrent += role == ROLE_MIXER_OUT && before != role;
    blocks->mlp += role == ROLE_MLP_DOWN && before != role;
    blocks->moe += (role == ROLE_MOE_UP || role == ROLE_MOE_FUSED) && before != ROLE_MOE_UP &&
                   before != ROLE_MOE_DOWN;
}

static bool is_named_heavy(const struct token *token)
{
    return ((token->is | token->may_be) & SYM_HEAVY) && token->role != ROLE_NONE;
}

static struct contents contents_of(struct tokens ring)
{
    struct contents contents = {0};
    enum role before = ROLE_NONE;
    for (const struct token *token = ring.items; token < ring.items + ring.count; token++)
        before = is_named_heavy(token) ? token->role : before; /* the last is before the first */
    for (const struct token *token = ring.items; token < ring.items + ring.count; token++) {
        contents.roles |= ROLE_BIT(token->role);
        contents.symbols |= token->is;
        if (!is_named_heavy(token))
            continue;
        count_block(token->backward ? &contents.backward : &contents.forward, before, token->role,
                    token->backward);
        before = token->role;
    }
    return contents;
}

/* A layer with cross-attention has two attention blocks, and one with two streams two MLPs. */
static size_t layer_count(const struct blocks *blocks)
{
    size_t mixers = blocks->attention + blocks->recurrent, mlps = blocks->mlp + blocks->moe;
    return mixers && mlps && !blocks->recurrent ? MIN(mixers, mlps) : mixers ? mixers : mlps;
}

static const char *layer_kind(const struct blocks *blocks, uint32_t roles)
{
    if (blocks->recurrent)
        return "recurrent layer";
    if (blocks->moe)
        return "MoE layer";
    if (!blocks->attention)
        return "MLP block";
    if (!blocks->mlp)
        return "attention block";
    return roles & ROLE_BIT(ROLE_ATTN_CACHE) ? "decoder layer" : "transformer layer";
}

static void add_layers(struct strbuf *out, const struct blocks *blocks, uint32_t roles)
{
    size_t count = layer_count(blocks);
    if (blocks->recurrent && blocks->attention)
        strbuf_printf(out, "%zu layers: %zu recurrent, %zu attention", count, blocks->recurrent,
                      blocks->attention);
    else if (count > 1)
        strbuf_printf(out, "%zu %ss", count, layer_kind(blocks, roles));
    else
        strbuf_add_cstr(out, layer_kind(blocks, roles));
}

static const char *name_without_layers(const struct contents *contents)
{
    if (contents->symbols & SYM_CONV)
        return "convolution block";
    if (contents->roles & ROLE_BIT(ROLE_OPTIMIZER) && !(contents->symbols & SYM_HEAVY))
        return "optimizer";
    return contents->roles == ROLE_BIT(ROLE_COMM) ? "communication" : "";
}

void cycle_name_add(struct strbuf *out, struct tokens ring, bool holds_cycles)
{
    struct contents contents = contents_of(ring);
    size_t forward = layer_count(&contents.forward), backward = layer_count(&contents.backward);
    struct str class = module_common_class(ring);
    if (holds_cycles || (contents.roles & (ROLE_BIT(ROLE_HEAD) | ROLE_BIT(ROLE_LOSS)))) {
        strbuf_add_cstr(out, "step");
        return;
    }
    /* In a replayed graph, the only module is the whole model. */
    if (words_text_matches(class, "layer block bottleneck") && MAX(forward, backward) <= 1)
        strbuf_add(out, class);
    else if (forward || backward)
        add_layers(out, forward ? &contents.forward : &contents.backward, contents.roles);
    else
        strbuf_add_cstr(out, name_without_layers(&contents));
    if (backward)
        strbuf_add_cstr(out, forward ? ", forward and backward" : ", backward");
}
