#include "cycle/label/slots.h"

#include "base/random.h"
#include "base/sort.h"

uint32_t slots_block(struct slots *slots, struct slot_block block)
{
    uint64_t key = random_mix(idmap_pair(block.after, block.kind)) + block.order;
    uint32_t id = idmap_number(&slots->block_ids, key);
    if (id == slots->blocks.count) {
        block.first = (uint32_t)slots->counts.count;
        ARRAY_PUSH(&slots->blocks, block);
        for (uint32_t i = 0; i < block.length; i++)
            ARRAY_PUSH(&slots->counts, 0);
    }
    return slots->blocks.items[id].first;
}

static int compare_blocks(const void *left, const void *right)
{
    const struct slot_block *a = left, *b = right;
    if (a->after != b->after)
        return ORDER(a->after, b->after);
    return a->order != b->order ? ORDER(a->order, b->order) : ORDER(a->first, b->first);
}

/* Returns the next index. `followers` gives, by slot, the first block that follows it. */
static uint32_t number_block(struct slots *slots, const uint32_t *followers,
                             struct slot_block block, uint32_t index)
{
    const struct slot_block *blocks = slots->blocks.items;
    for (uint32_t slot = block.first; slot < block.first + block.length; slot++) {
        uint32_t *launches = &slots->counts.items[slot];
        *launches = *launches >= block.min_launches ? index++ : NO_ID;
        for (size_t i = followers[slot]; i < slots->blocks.count && blocks[i].after == slot; i++)
            index = number_block(slots, followers, blocks[i], index);
    }
    return index;
}

void slots_number(struct slots *slots, uint32_t *lengths)
{
    struct slot_block *blocks = slots->blocks.items;
    if (slots->blocks.count)
        qsort(blocks, slots->blocks.count, sizeof *blocks, compare_blocks);
    uint32_t *followers = NEW(uint32_t, slots->counts.count);
    for (uint32_t i = (uint32_t)slots->blocks.count; i-- > 0;)
        if (blocks[i].after != NO_ID)
            followers[blocks[i].after] = i;
    for (size_t i = 0; i < slots->blocks.count; i++)
        if (blocks[i].after == NO_ID)
            lengths[blocks[i].kind] = number_block(slots, followers, blocks[i], 0);
    free(followers);
}

void slots_free(struct slots *slots)
{
    free(slots->blocks.items);
    free(slots->counts.items);
    idmap_free(&slots->block_ids);
}
