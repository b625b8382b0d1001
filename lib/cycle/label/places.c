#include "cycle/label/places.h"

#include "base/random.h"
#include "base/sort.h"

uint32_t places_block(struct places *places, struct slot_block block)
{
    uint64_t key = random_mix(idmap_pair(block.after, block.kind)) + block.order;
    uint32_t id = idmap_number(&places->block_ids, key);
    if (id == places->blocks.count) {
        block.first = (uint32_t)places->slots.count;
        ARRAY_PUSH(&places->blocks, block);
        for (uint32_t i = 0; i < block.length; i++)
            ARRAY_PUSH(&places->slots, 0);
    }
    return places->blocks.items[id].first;
}

static int compare_blocks(const void *left, const void *right)
{
    const struct slot_block *a = left, *b = right;
    if (a->after != b->after)
        return ORDER(a->after, b->after);
    return a->order != b->order ? ORDER(a->order, b->order) : ORDER(a->first, b->first);
}

/* Returns the next index. `followers` gives, by slot, the first block that follows it. */
static uint32_t number_block(struct places *places, const uint32_t *followers,
                             struct slot_block block, uint32_t index)
{
    const struct slot_block *blocks = places->blocks.items;
    for (uint32_t slot = block.first; slot < block.first + block.length; slot++) {
        uint32_t *launches = &places->slots.items[slot];
        *launches = *launches >= block.min_launches ? index++ : NO_ID;
        for (size_t i = followers[slot]; i < places->blocks.count && blocks[i].after == slot; i++)
            index = number_block(places, followers, blocks[i], index);
    }
    return index;
}

void places_number(struct places *places, uint32_t *lengths)
{
    struct slot_block *blocks = places->blocks.items;
    if (places->blocks.count)
        qsort(blocks, places->blocks.count, sizeof *blocks, compare_blocks);
    uint32_t *followers = NEW(uint32_t, places->slots.count);
    for (uint32_t i = (uint32_t)places->blocks.count; i-- > 0;)
        if (blocks[i].after != NO_ID)
            followers[blocks[i].after] = i;
    for (size_t i = 0; i < places->blocks.count; i++)
        if (blocks[i].after == NO_ID)
            lengths[blocks[i].kind] = number_block(places, followers, blocks[i], 0);
    free(followers);
}

void places_free(struct places *places)
{
    free(places->blocks.items);
    free(places->slots.items);
    idmap_free(&places->block_ids);
}
