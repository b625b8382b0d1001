#include "cycle/label/draft_places.h"

#include "base/random.h"
#include "base/sort.h"

uint32_t drafts_block(struct draft_places *drafts, struct draft_block block)
{
    uint64_t key = random_mix(idmap_pair(block.after, block.kind)) + block.order;
    uint32_t id = idmap_number(&drafts->block_ids, key);
    if (id == drafts->blocks.count) {
        block.first = (uint32_t)drafts->counts.count;
        ARRAY_PUSH(&drafts->blocks, block);
        for (uint32_t i = 0; i < block.length; i++)
            ARRAY_PUSH(&drafts->counts, 0);
    }
    return drafts->blocks.items[id].first;
}

static int compare_blocks(const void *left, const void *right)
{
    const struct draft_block *a = left, *b = right;
    if (a->after != b->after)
        return ORDER(a->after, b->after);
    return a->order != b->order ? ORDER(a->order, b->order) : ORDER(a->first, b->first);
}

/* Returns the next index. `followers` gives, by draft, the first block that follows it. */
static uint32_t number_block(struct draft_places *drafts, const uint32_t *followers,
                             struct draft_block block, uint32_t index)
{
    const struct draft_block *blocks = drafts->blocks.items;
    for (uint32_t draft = block.first; draft < block.first + block.length; draft++) {
        uint32_t *launches = &drafts->counts.items[draft];
        *launches = *launches >= block.min_launches ? index++ : NO_ID;
        for (size_t i = followers[draft]; i < drafts->blocks.count && blocks[i].after == draft; i++)
            index = number_block(drafts, followers, blocks[i], index);
    }
    return index;
}

void drafts_number(struct draft_places *drafts, uint32_t *lengths)
{
    struct draft_block *blocks = drafts->blocks.items;
    if (drafts->blocks.count)
        qsort(blocks, drafts->blocks.count, sizeof *blocks, compare_blocks);
    uint32_t *followers = NEW(uint32_t, drafts->counts.count);
    for (uint32_t i = (uint32_t)drafts->blocks.count; i-- > 0;)
        if (blocks[i].after != NO_ID)
            followers[blocks[i].after] = i;
    for (size_t i = 0; i < drafts->blocks.count; i++)
        if (blocks[i].after == NO_ID)
            lengths[blocks[i].kind] = number_block(drafts, followers, blocks[i], 0);
    free(followers);
}

void drafts_free(struct draft_places *drafts)
{
    free(drafts->blocks.items);
    free(drafts->counts.items);
    idmap_free(&drafts->block_ids);
}
