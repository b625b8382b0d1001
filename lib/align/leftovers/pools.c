/* Pairing where there is no order to go by: launches outside cycles, places that found no partner,
 * and tables that were made with --by.
 *
 * A row of cycle 0 holds all launches of one name, which may correspond to several places or
 * several names on the other side. So the unpaired rows of one name form a pool, which becomes one
 * group; then those of one short name, job and family. A pool is paired only if both sides launch
 * it about equally often: one stray copy is no partner for a copy that was removed from every
 * layer. */
#include "align/leftovers/pools.h"

#include "align/leftovers/lone_rows.h"
#include "align/tuning.h"
#include "base/idmap.h"
#include "base/sort.h"

/* A helper's launches count only where a pool has nothing else. */
static const double helper_weight = 1e-6;

struct keyed_item {
    struct item *item;
    uint64_t key;
};

struct pool {
    struct keyed_item *first[SIDES];
    size_t count[SIDES];
    double launches[SIDES];
    bool in_cycle_0, has_fusion;
    bool mixes_collectives; /* every row names one, and not all the same */
};

static int by_key(const void *left, const void *right)
{
    const struct keyed_item *a = left, *b = right;
    if (a->key != b->key)
        return ORDER(a->key, b->key);
    if (a->item->side != b->item->side)
        return ORDER(a->item->side, b->item->side);
    if (a->item->row->total_ns != b->item->row->total_ns)
        return ORDER(b->item->row->total_ns, a->item->row->total_ns);
    return ORDER(a->item, b->item);
}

static bool in_cycle_0(const struct item *item)
{
    return item->row->cycle == 0;
}

static bool is_one_to_one(const struct pool *pool)
{
    return pool->count[SIDE_BASE] == 1 && pool->count[SIDE_NEW] == 1;
}

/* How many times as often one side launches the pool as the other. */
static double imbalance(const struct pool *pool)
{
    double base = pool->launches[SIDE_BASE], new = pool->launches[SIDE_NEW];
    return MAX(base, new) / MIN(base, new);
}

static bool should_pair(const struct pool *pool, enum key key)
{
    if (!pool->count[SIDE_BASE] || !pool->count[SIDE_NEW] || pool->mixes_collectives)
        return false;
    if (key <= KEY_STABLE_NAME && pool->in_cycle_0)
        return true;
    const struct kernel *kernel = pool->first[SIDE_BASE]->item->kernel;
    if (key == KEY_JOB && FAMILY_BIT(kernel->family) & HEAVY_FAMILIES)
        return false; /* they wait for their helpers, which have only their family in common */
    uint32_t mixed_families = FAMILY_BIT(FAMILY_ELEMENTWISE) | FAMILY_BIT(FAMILY_COPY) |
                              FAMILY_BIT(FAMILY_FILL) | FAMILY_BIT(FAMILY_INDEX) |
                              FAMILY_BIT(FAMILY_REDUCTION);
    if (key == KEY_FAMILY &&
        (!kernel->is_known || (FAMILY_BIT(kernel->family) & mixed_families && !pool->has_fusion)))
        return false;
    return imbalance(pool) <=
           (key == KEY_FAMILY && pool->has_fusion ? MOST_FUSED_IMBALANCE : MOST_IMBALANCE);
}

static void pair_pool(const struct pool *pool, enum key key)
{
    bool by_total =
        key == KEY_FAMILY && (!is_one_to_one(pool) || imbalance(pool) > MOST_IMBALANCE_BY_LAUNCH);
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        const struct keyed_item *others = pool->first[other_side(side)];
        for (size_t i = 0; i < pool->count[side]; i++) {
            struct item *item = pool->first[side][i].item;
            if (i < pool->count[other_side(side)])
                items_pair(item, others[i].item);
            item_join(item, others[0].item);
            item->by_total = by_total;
            item->doubt = (key == KEY_FAMILY || item->kernel->is_nameless) && !is_one_to_one(pool)
                              ? DOUBT_POOLED
                              : DOUBT_NONE;
        }
    }
}

static struct pool pool_at(struct keyed_item *first, const struct keyed_item *end)
{
    struct pool pool = {.first[SIDE_BASE] = first, .in_cycle_0 = true};
    bool all_are_named = true;
    for (const struct keyed_item *entry = first; entry < end && entry->key == first->key; entry++) {
        const struct item *item = entry->item;
        all_are_named = all_are_named && item->collective != NO_ID;
        pool.mixes_collectives = all_are_named && (pool.mixes_collectives ||
                                                   items_are_other_collectives(first->item, item));
        pool.count[item->side]++;
        pool.launches[item->side] +=
            item->launches * (item->kernel->part == PART_WHOLE ? 1 : helper_weight);
        pool.in_cycle_0 = pool.in_cycle_0 && in_cycle_0(item);
        pool.has_fusion = pool.has_fusion || item->kernel->is_fusion;
    }
    pool.first[SIDE_NEW] = first + pool.count[SIDE_BASE];
    return pool;
}

/* The rows that may enter pools. Each scope has those before it. */
enum pool_scope { CYCLE_0, UNPAIRED_CYCLES, ALL_PLACES };

/* A place of a paired cycle had its chance at a partner. Without order, it is known only by its
 * name, or as a GEMM or the like; a helper goes where its family goes. */
static bool is_within(const struct item *item, enum pool_scope scope, enum key key)
{
    if ((item->kernel->is_copy || item->kernel->is_nameless) && key != KEY_NAME)
        return false;
    if (item->is_paired || (scope == CYCLE_0 && !in_cycle_0(item)))
        return false;
    if (scope != ALL_PLACES)
        return in_cycle_0(item) || !item->home->is_paired;
    if (key == KEY_FAMILY)
        return FAMILY_BIT(item->kernel->family) & HEAVY_FAMILIES;
    return in_cycle_0(item) || item->kernel->part == PART_WHOLE;
}

/* What, beside the kernel, splits the pools. The first two take only rows that name a collective.
 */
enum pool_split { BY_COLLECTIVE_AND_SIZE, BY_COLLECTIVE, BY_KERNEL_ALONE };

static uint64_t pool_key(const struct item *item, enum key key, enum pool_split split)
{
    uint32_t part = split == BY_COLLECTIVE ? item->collective : stats_collective_key(item->row);
    return idmap_pair(item->kernel->keys[key], split == BY_KERNEL_ALONE ? 0 : part);
}

static void pair_pools_at(struct comparison *comparison, enum key key, enum pool_scope scope,
                          enum pool_split split)
{
    struct keyed_item *entries = NEW(struct keyed_item, comparison->item_count);
    struct keyed_item *end = entries;
    for (size_t i = 0; i < comparison->item_count; i++) {
        struct item *item = &comparison->items[i];
        if ((split == BY_KERNEL_ALONE || item->collective != NO_ID) && is_within(item, scope, key))
            *end++ = (struct keyed_item){item, pool_key(item, key, split)};
    }
    qsort(entries, (size_t)(end - entries), sizeof *entries, by_key);

    for (struct keyed_item *first = entries; first < end;) {
        struct pool pool = pool_at(first, end);
        if (should_pair(&pool, key))
            pair_pool(&pool, key);
        first = pool.first[SIDE_NEW] + pool.count[SIDE_NEW];
    }
    free(entries);
}

static void pair_pools(struct comparison *comparison, enum key key, enum pool_scope scope)
{
    for (enum pool_split split = BY_COLLECTIVE_AND_SIZE; split <= BY_KERNEL_ALONE; split++)
        pair_pools_at(comparison, key, scope, split);
}

/* One of a place's variants was aligned, and the others follow it. */
static void join_variants(const struct side_rows *own)
{
    for (size_t i = 1; i < own->count; i++)
        if (own->items[i].is_variant && own->items[i - 1].is_paired && !own->items[i].is_paired)
            item_join(&own->items[i], &own->items[i - 1]);
    for (size_t i = own->count; i-- > 1;)
        if (own->items[i].is_variant && own->items[i].is_paired && !own->items[i - 1].is_paired)
            item_join(&own->items[i - 1], &own->items[i]);
}

void pair_leftovers(struct comparison *comparison)
{
    join_variants(&comparison->sides[SIDE_BASE]);
    join_variants(&comparison->sides[SIDE_NEW]);
    bool by_likeness = comparison->options.pair_by == PAIR_BY_LIKENESS;
    /* A collective's size is better evidence than its time, by which lone landmarks go. */
    pair_pools_at(comparison, KEY_NAME, CYCLE_0, BY_COLLECTIVE_AND_SIZE);
    if (by_likeness)
        pair_lone_landmarks(comparison);
    for (enum key key = KEY_NAME; key <= KEY_STABLE_NAME; key++) {
        if (by_likeness)
            pair_pools(comparison, key, ALL_PLACES);
        pair_pools(comparison, key, CYCLE_0);
    }
    if (by_likeness)
        join_short_groups(comparison);

    /* Not by signature: all of ATen's arithmetic has the same one. */
    static const enum key keys[] = {KEY_SHORT_NAME, KEY_JOB, KEY_FAMILY};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (by_likeness)
            pair_pools(comparison, keys[i], UNPAIRED_CYCLES);
        pair_pools(comparison, keys[i], CYCLE_0);
    }
    if (by_likeness)
        pair_pools(comparison, KEY_FAMILY, ALL_PLACES);
}

static struct str joined_keys(struct strbuf *out, const struct comparison *comparison,
                              const struct item *item)
{
    const struct stats_layout *layout = &comparison->sides[item->side].table->layout;
    strbuf_set_len(out, 0);
    for (size_t i = 0; i < layout->key_count; i++) {
        bool is_name = str_is(layout->names[i], "kernel_name");
        strbuf_add(out, is_name ? intern_text(&comparison->names, item->kernel->keys[KEY_NAME])
                                : item->row->keys[i]);
        strbuf_add_char(out, '\0');
    }
    return strbuf_str(out);
}

void pair_keys(struct comparison *comparison)
{
    const struct side_rows *base = &comparison->sides[SIDE_BASE],
                           *new = &comparison->sides[SIDE_NEW];
    struct item **owners = NEW(struct item *, base->count);
    struct intern keys = {0};
    struct strbuf text = {0};
    for (struct item *item = base->items; item < base->items + base->count; item++)
        owners[intern_add(&keys, joined_keys(&text, comparison, item))] = item;
    for (struct item *item = new->items; item < new->items + new->count; item++) {
        uint32_t id = intern_find(&keys, joined_keys(&text, comparison, item));
        if (id != NO_ID)
            items_pair(item, owners[id]);
    }
    strbuf_free(&text);
    intern_free(&keys);
    free(owners);
}
