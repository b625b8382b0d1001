/* Cycle 0 has no order, and a step lacks the layers that ran inside it. What is named here is named
 * by comparison with the layers. */
#include "role/outside_layers.h"

enum { HEAD_RATIO = 4 }; /* a vocabulary is at least this many times the model's width */

struct layer_use { /* of one kernel; the times are 0 for a role that it never has */
    int64_t least_ns[ROLE_COUNT], most_ns[ROLE_COUNT];
};

struct layer_facts {
    struct layer_use *uses;    /* by kernel */
    int64_t out_ns, out_count; /* the longest and the commonest output projection */
    bool has_cache, has_pick, has_images, has_head;
};

static void note_gemm(struct layer_facts *facts, const struct token *token)
{
    struct layer_use *use = &facts->uses[token->kernel];
    int64_t ns = token->row->avg_ns, *least_ns = &use->least_ns[token->role];
    *least_ns = *least_ns ? MIN(*least_ns, ns) : ns;
    use->most_ns[token->role] = MAX(use->most_ns[token->role], ns);
    if (token->role == ROLE_ATTN_OUT || token->role == ROLE_MIXER_OUT) {
        facts->out_ns = MAX(facts->out_ns, ns);
        facts->out_count = MAX(facts->out_count, token->row->count);
    }
}

static struct layer_facts facts_of(struct tokens all)
{
    struct layer_facts facts = {.uses = NEW(struct layer_use, all.count)};
    for (const struct token *token = all.items; token < all.items + all.count; token++) {
        if ((token->is & SYM_PRODUCT) && token->role != ROLE_NONE && !token->backward)
            note_gemm(&facts, token);
        facts.has_cache |= token->role == ROLE_ATTN_CACHE;
        facts.has_pick |= (token->is & SYM_PICK) != 0;
        facts.has_images |= (token->is & SYM_CONV) != 0;
        facts.has_head |= token->role == ROLE_HEAD;
    }
    return facts;
}

/* The roles that the token's kernel has in the layers, at about the token's time. */
static uint32_t roles_alike(const struct layer_facts *facts, const struct token *token)
{
    const struct layer_use *use = &facts->uses[token->kernel];
    uint32_t roles = 0;
    for (enum role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        int64_t nearest_ns = MIN(MAX(token->row->avg_ns, use->least_ns[role]), use->most_ns[role]);
        if (nearest_ns && times_are_alike(nearest_ns, token->row->avg_ns))
            roles |= ROLE_BIT(role);
    }
    return roles;
}

/* The head is the longest GEMM that is like none in the layers and runs less often. It needs a
 * second sign: the run generates text, or the GEMM is too large for anything else. */
static struct token *find_head(const struct layer_facts *facts, struct tokens all)
{
    struct token *longest = NULL;
    for (struct token *token = all.items; token < all.items + all.count; token++)
        if ((token->is & SYM_GEMM) && token->role == ROLE_NONE && !roles_alike(facts, token) &&
            (!longest || token->row->avg_ns > longest->row->avg_ns))
            longest = token;
    if (!longest || longest->row->count > facts->out_count / 2 ||
        (longest->ruled_out & ROLE_BIT(ROLE_HEAD)))
        return NULL;
    bool is_large = longest->row->avg_ns / HEAD_RATIO > facts->out_ns;
    return facts->has_cache || (!facts->has_images && (facts->has_pick || is_large)) ? longest
                                                                                     : NULL;
}

/* A cycle that opens inside a layer leaves a piece of the first or the last one to cycle 0. */
static void name_leftover(const struct layer_facts *facts, struct token *token)
{
    uint32_t roles = roles_alike(facts, token) & ~token->ruled_out;
    for (enum role role = ROLE_NONE; role < ROLE_COUNT; role++)
        if (roles == ROLE_BIT(role))
            token->role = role;
}

void assign_outside_layers(struct tokens all)
{
    struct layer_facts facts = facts_of(all);
    struct token *head = facts.has_head ? NULL : find_head(&facts, all);
    if (head)
        head->role = ROLE_HEAD;
    for (struct token *token = all.items; token < all.items + all.count; token++) {
        if (token->role != ROLE_NONE || token->row->cycle != 0)
            continue;
        if ((token->is & SYM_PICK) && (head || facts.has_head))
            token->role = ROLE_SAMPLE;
        else if (token->is & SYM_PRODUCT)
            name_leftover(&facts, token);
    }
    free(facts.uses);
}
