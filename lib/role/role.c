#include "role/role.h"

static const char backward_ending[] = ".backward";

static const struct {
    const char *text, *title, *part;
} roles[ROLE_COUNT] = {
    [ROLE_NONE] = {"", "", ""},
    [ROLE_ATTN_QKV] = {"attn.qkv", "QKV projection", "attention"},
    [ROLE_ATTN_ROPE] = {"attn.rope", "rotary embedding", "attention"},
    [ROLE_ATTN_CACHE] = {"attn.cache", "KV cache update", "attention"},
    [ROLE_ATTN_CORE] = {"attn.core", "attention core", "attention"},
    [ROLE_ATTN_OUT] = {"attn.out", "attention output projection", "attention"},
    [ROLE_MLP_UP] = {"mlp.up", "MLP up projection", "MLP"},
    [ROLE_MLP_ACT] = {"mlp.act", "MLP activation", "MLP"},
    [ROLE_MLP_DOWN] = {"mlp.down", "MLP down projection", "MLP"},
    [ROLE_MOE_ROUTER] = {"moe.router", "expert router", "experts"},
    [ROLE_MOE_DISPATCH] = {"moe.dispatch", "dispatch to experts", "experts"},
    [ROLE_MOE_UP] = {"moe.up", "expert up projection", "experts"},
    [ROLE_MOE_ACT] = {"moe.up.act", "expert activation", "experts"},
    [ROLE_MOE_FUSED] = {"moe.up.and_down", "expert up and down projections", "experts"},
    [ROLE_MOE_DOWN] = {"moe.down", "expert down projection", "experts"},
    [ROLE_MOE_COMBINE] = {"moe.combine", "combining the experts", "experts"},
    [ROLE_MIXER_IN] = {"mixer.in", "mixer input projection", "recurrent mixer"},
    [ROLE_MIXER_CORE] = {"mixer.core", "recurrent core", "recurrent mixer"},
    [ROLE_MIXER_OUT] = {"mixer.out", "mixer output projection", "recurrent mixer"},
    [ROLE_NORM] = {"norm", "norm", "norms"},
    [ROLE_RESIDUAL] = {"residual", "residual add", "residuals"},
    [ROLE_COMM] = {"comm", "communication", "communication"},
    [ROLE_EMBED] = {"embed", "embedding", "embedding"},
    [ROLE_HEAD] = {"head", "output head", "output head"},
    [ROLE_SAMPLE] = {"sample", "sampling", "sampling"},
    [ROLE_LOSS] = {"loss", "loss", "loss"},
    [ROLE_OPTIMIZER] = {"optimizer", "optimizer", "optimizer"},
};

void role_add_text(struct strbuf *out, enum role role, bool backward)
{
    strbuf_add_cstr(out, roles[role].text);
    if (backward && role != ROLE_NONE)
        strbuf_add_cstr(out, backward_ending);
}

/* The role that a text of the column is or refines, or ROLE_NONE. "moe.up.act" stands after
 * "moe.up", so the search runs from the end. */
static enum role role_of(struct str text)
{
    for (enum role role = ROLE_COUNT - 1; role > ROLE_NONE; role--) {
        size_t len = strlen(roles[role].text);
        if (str_starts(text, roles[role].text) && (text.len == len || text.ptr[len] == '.'))
            return role;
    }
    return ROLE_NONE;
}

void role_add_title(struct strbuf *out, struct str text)
{
    enum role role = role_of(text);
    if (role == ROLE_NONE)
        strbuf_add(out, text);
    else
        strbuf_printf(out, "%s%s", roles[role].title,
                      str_ends(text, backward_ending) ? ", backward" : "");
}

const char *role_part(struct str text)
{
    return roles[role_of(text)].part;
}
