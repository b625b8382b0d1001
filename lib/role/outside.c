/* Cycle 0 has no order, and a step lacks the layers that ran inside it. What is named here is named
 * by comparison with the layers. */
#include "role/outside.h"
#include "role/sites.h"

enum { HEAD_RATIO = 4 }; /* a vocabulary is at least this many times the model's width */

struct layer_use { /* of one kernel; the times are 0 for a role that it never has */
    int64_t least_ns[ROLE_COUNT], most_ns[ROLE_COUNT];
};

struct model_facts {
    struct layer_use *uses;    /* by kernel */
    int64_t out_ns, out_count; /* the longest and the commonest output projection */
    bool has_cache, has_pick, has_images, has_head;
};

static void note_gemm(struct model_facts *facts, const struct site *site)
{
    struct layer_use *use = &facts->uses[site->kernel];
    int64_t ns = site->row->avg_ns, *least_ns = &use->least_ns[site->role];
    *least_ns = *least_ns ? MIN(*least_ns, ns) : ns;
    use->most_ns[site->role] = MAX(use->most_ns[site->role], ns);
    if (site->role == ROLE_ATTN_OUT || site->role == ROLE_MIXER_OUT) {
        facts->out_ns = MAX(facts->out_ns, ns);
        facts->out_count = MAX(facts->out_count, site->row->count);
    }
}

static struct model_facts facts_of(struct sites all)
{
    struct model_facts facts = {.uses = NEW(struct layer_use, all.count)};
    for (const struct site *site = all.items; site < all.items + all.count; site++) {
        if ((site->is & SYM_PRODUCT) && site->role != ROLE_NONE && !site->backward)
            note_gemm(&facts, site);
        facts.has_cache |= site->role == ROLE_ATTN_CACHE;
        facts.has_pick |= (site->is & SYM_PICK) != 0;
        facts.has_images |= (site->is & SYM_CONV) != 0;
        facts.has_head |= site->role == ROLE_HEAD;
    }
    return facts;
}

/* The roles that the site's kernel has in the layers, at about the site's time. */
static uint32_t roles_alike(const struct model_facts *facts, const struct site *site)
{
    const struct layer_use *use = &facts->uses[site->kernel];
    uint32_t roles = 0;
    for (enum role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        int64_t nearest_ns = MIN(MAX(site->row->avg_ns, use->least_ns[role]), use->most_ns[role]);
        if (nearest_ns && site_times_agree(nearest_ns, site->row->avg_ns))
            roles |= ROLE_BIT(role);
    }
    return roles;
}

/* The head is the longest GEMM that is like none in the layers and runs less often. It needs a
 * second sign: the run generates text, or the GEMM is too large for anything else. */
static struct site *find_head(const struct model_facts *facts, struct sites all)
{
    struct site *longest = NULL;
    for (struct site *site = all.items; site < all.items + all.count; site++)
        if ((site->is & SYM_GEMM) && site->role == ROLE_NONE && !roles_alike(facts, site) &&
            (!longest || site->row->avg_ns > longest->row->avg_ns))
            longest = site;
    if (!longest || longest->row->count > facts->out_count / 2 ||
        (longest->ruled_out & ROLE_BIT(ROLE_HEAD)))
        return NULL;
    bool is_large = longest->row->avg_ns / HEAD_RATIO > facts->out_ns;
    return facts->has_cache || (!facts->has_images && (facts->has_pick || is_large)) ? longest
                                                                                     : NULL;
}

/* A cycle that opens inside a layer leaves a piece of the first or the last one to cycle 0. */
static void name_leftover(const struct model_facts *facts, struct site *site)
{
    uint32_t roles = roles_alike(facts, site) & ~site->ruled_out;
    for (enum role role = ROLE_NONE; role < ROLE_COUNT; role++)
        if (roles == ROLE_BIT(role))
            site->role = role;
}

void outside_assign(struct sites all)
{
    struct model_facts facts = facts_of(all);
    struct site *head = facts.has_head ? NULL : find_head(&facts, all);
    if (head)
        head->role = ROLE_HEAD;
    for (struct site *site = all.items; site < all.items + all.count; site++) {
        if (site->role != ROLE_NONE || site->row->cycle != 0)
            continue;
        if ((site->is & SYM_PICK) && (head || facts.has_head))
            site->role = ROLE_SAMPLE;
        else if (site->is & SYM_PRODUCT)
            name_leftover(&facts, site);
    }
    free(facts.uses);
}
