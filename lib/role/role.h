/* The roles that a place can have in a model, and their names for people. */
#ifndef UPLIFTER_ROLE_ROLE_H
#define UPLIFTER_ROLE_ROLE_H

#include "base/strbuf.h"

enum role {
    ROLE_NONE,
    ROLE_ATTN_QKV,
    ROLE_ATTN_ROPE,
    ROLE_ATTN_CACHE,
    ROLE_ATTN_CORE,
    ROLE_ATTN_OUT,
    ROLE_MLP_UP,
    ROLE_MLP_ACT,
    ROLE_MLP_DOWN,
    ROLE_MOE_ROUTER,
    ROLE_MOE_DISPATCH,
    ROLE_MOE_UP,
    ROLE_MOE_ACT,
    ROLE_MOE_FUSED, /* both projections in one kernel */
    ROLE_MOE_DOWN,
    ROLE_MOE_COMBINE,
    ROLE_MIXER_IN,
    ROLE_MIXER_CORE,
    ROLE_MIXER_OUT,
    ROLE_NORM,
    ROLE_RESIDUAL,
    ROLE_COMM,
    ROLE_EMBED,
    ROLE_HEAD,
    ROLE_SAMPLE,
    ROLE_LOSS,
    ROLE_OPTIMIZER,
    ROLE_COUNT,
};

/* Appends the text of the `role` column: "mlp.up", "mlp.up.backward", or nothing. */
void role_add_text(struct strbuf *out, enum role role, bool backward);

/* Appends the name for people: "MLP up projection", "MLP up projection, backward". A text that is
 * no role of ours is appended as it is. */
void role_add_title(struct strbuf *out, struct str text);

/* The part of the model: "attention", "MLP", "experts", "recurrent mixer", "norms", "residuals",
 * "communication", "embedding", "output head", "sampling", "loss" or "optimizer". Empty text for
 * a text that is no role of ours. */
const char *role_part(struct str text);

#endif
