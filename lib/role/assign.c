/* Roles are found by parsing. Each row of the stats table becomes a token, with the grammar symbols
 * that its kernel can stand for (tokens.c). Its module (module.c) and its neighbours (neighbours.c)
 * narrow those down. Each cycle is then parsed by a grammar of layers (grammar.c), and
 * kernels outside the layers are compared with those inside (outside_layers.c). */
#include "role/assign.h"

#include "base/idmap.h"
#include "base/number.h"
#include "role/cycle_name.h"
#include "role/grammar.h"
#include "role/module.h"
#include "role/neighbours.h"
#include "role/outside_layers.h"

/* A solver has GEMMs, norms and collectives too, but none of these. */
#define FAMILIES_OF_NETWORKS \
    (FAMILY_BIT(FAMILY_ATTENTION) | FAMILY_BIT(FAMILY_RECURRENT) | FAMILY_BIT(FAMILY_ACTIVATION) | \
     FAMILY_BIT(FAMILY_SOFTMAX) | FAMILY_BIT(FAMILY_EMBEDDING) | FAMILY_BIT(FAMILY_POOLING))

static bool is_network(struct tokens all)
{
    uint32_t families = 0;
    unsigned symbols = 0;
    for (size_t i = 0; i < all.count; i++) {
        families |= FAMILY_BIT(all.items[i].family);
        symbols |= all.items[i].is;
    }
    return (families & FAMILIES_OF_NETWORKS) && (symbols & SYM_HEAVY);
}

/* Without a gradient kernel, nothing is guessed to be one. With one, PyTorch's arithmetic on lists
 * of tensors is its optimizer. */
static void apply_training(struct tokens all)
{
    bool trains = false;
    for (size_t i = 0; i < all.count; i++)
        trains = trains || (all.items[i].backward && all.items[i].family != FAMILY_CONVOLUTION);
    for (struct token *token = all.items; token < all.items + all.count; token++) {
        if (!trains)
            token->may_be &= ~(unsigned)SYM_GRAD;
        else if (str_starts(token->job, "foreach_") && token->family != FAMILY_COPY)
            token->role = ROLE_OPTIMIZER;
    }
}

static void write_layers(struct stats_table *stats, struct tokens all)
{
    struct idmap parents = {0};
    for (size_t i = 0; i < all.count; i++)
        idmap_number(&parents, (uint64_t)all.items[i].row->parent);
    struct strbuf text = {0};
    struct stats_row *row = stats->rows.items, *end = row + stats->rows.count;
    for (struct tokens ring; tokens_next_cycle(&all, &ring);) {
        const struct stats_row *first = ring.items->row;
        bool is_parent = idmap_get(&parents, (uint64_t)first->cycle) != NO_ID;
        strbuf_set_len(&text, 0);
        cycle_name_add(&text, ring, is_parent && first->parent == NA);
        struct str layer = intern_keep(&stats->texts, strbuf_str(&text));
        for (; row < end && row->cycle && row->cycle <= first->cycle; row++)
            if (row->cycle == first->cycle)
                row->layer = layer;
    }
    strbuf_free(&text);
    idmap_free(&parents);
}

static void write_roles(struct stats_table *stats, struct tokens all)
{
    struct strbuf text = {0};
    for (const struct token *token = all.items; token < all.items + all.count; token++) {
        strbuf_set_len(&text, 0);
        role_add_text(&text, token->role, token->backward && token->role != ROLE_OPTIMIZER);
        token->row->role = intern_keep(&stats->texts, strbuf_str(&text));
    }
    strbuf_free(&text);
}

void roles_assign(struct stats_table *stats)
{
    stats_layout_extend(&stats->layout, STATS_ROLES);
    for (size_t i = 0; i < stats->rows.count; i++)
        stats->rows.items[i].layer = stats->rows.items[i].role = STR("");
    if (!stats->layout.by_place)
        return;

    struct tokens all = tokens_of(stats);
    for (size_t i = 0; i < all.count; i++)
        module_constrain(&all.items[i]);
    if (is_network(all)) {
        apply_training(all);
        for (struct tokens rest = all, ring; tokens_next_cycle(&rest, &ring);) {
            neighbours_mark_symbols(ring);
            grammar_parse(ring);
            neighbours_share_roles(ring);
        }
        assign_outside_layers(all);
        write_roles(stats, all);
        write_layers(stats, all);
    }
    free(all.items);
}
