/* Each row becomes a site with a few symbols (site.c). Each cycle is then read as a ring by a
 * grammar of layers (grammar.c, parse.c), and what lies outside the layers is compared with them
 * (outside.c). */
#include "role/assign.h"

#include "base/number.h"
#include "role/layer.h"
#include "role/neighbours.h"
#include "role/outside.h"
#include "role/parse.h"
#include "role/sites.h"

/* A solver has GEMMs, norms and collectives too, but none of these. */
#define WORK_OF_NETWORKS \
    (WORK_BIT(WORK_ATTENTION) | WORK_BIT(WORK_RECURRENT) | WORK_BIT(WORK_ACTIVATION) | \
     WORK_BIT(WORK_SOFTMAX) | WORK_BIT(WORK_EMBEDDING) | WORK_BIT(WORK_POOLING))

static bool is_network(struct sites all)
{
    uint32_t work = 0;
    unsigned symbols = 0;
    for (size_t i = 0; i < all.count; i++) {
        work |= WORK_BIT(all.items[i].work);
        symbols |= all.items[i].is;
    }
    return (work & WORK_OF_NETWORKS) && (symbols & SYM_HEAVY);
}

/* Without a gradient kernel, nothing is guessed to be one. With one, PyTorch's arithmetic on lists
 * of tensors is its optimizer. */
static void apply_training(struct sites all)
{
    bool trains = false;
    for (size_t i = 0; i < all.count; i++)
        trains = trains || (all.items[i].backward && all.items[i].work != WORK_CONVOLUTION);
    for (struct site *site = all.items; site < all.items + all.count; site++) {
        if (!trains)
            site->may_be &= ~(unsigned)SYM_GRAD;
        else if (str_starts(site->job, "foreach_") && site->work != WORK_COPY)
            site->role = ROLE_OPTIMIZER;
    }
}

static struct str key_of(const int64_t *cycle)
{
    return (struct str){(const char *)cycle, sizeof *cycle};
}

static void write_layers(struct stats_table *stats, struct sites all)
{
    struct intern parents = {0};
    for (size_t i = 0; i < all.count; i++)
        intern_add(&parents, key_of(&all.items[i].row->parent));

    struct strbuf text = {0};
    struct stats_row *row = stats->rows.items, *end = row + stats->rows.count;
    for (struct sites ring; sites_next_cycle(&all, &ring) && ring.items->row->cycle;) {
        const struct stats_row *first = ring.items->row;
        strbuf_set_len(&text, 0);
        layer_add_name(&text, ring,
                       first->parent == NA &&
                           intern_find(&parents, key_of(&first->cycle)) != NO_ID);
        struct str layer = intern_keep(&stats->texts, strbuf_str(&text));
        for (; row < end && row->cycle && row->cycle <= first->cycle; row++)
            if (row->cycle == first->cycle)
                row->layer = layer;
    }
    strbuf_free(&text);
    intern_free(&parents);
}

static void write_roles(struct stats_table *stats, struct sites all)
{
    struct strbuf text = {0};
    for (const struct site *site = all.items; site < all.items + all.count; site++) {
        strbuf_set_len(&text, 0);
        role_add_text(&text, site->role, site->backward && site->role != ROLE_OPTIMIZER);
        site->row->role = intern_keep(&stats->texts, strbuf_str(&text));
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

    struct sites all = sites_of(stats);
    if (is_network(all)) {
        apply_training(all);
        for (struct sites rest = all, ring;
             sites_next_cycle(&rest, &ring) && ring.items->row->cycle;) {
            ring_prepare(ring);
            ring_parse(ring);
            ring_finish(ring);
        }
        outside_assign(all);
        write_roles(stats, all);
        write_layers(stats, all);
    }
    free(all.items);
}
