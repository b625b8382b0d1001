/* Open addressing over the hashes; the texts lie packed in blocks that never move. */
#include "base/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 16 };

struct intern_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 in a free slot */
};

static uint32_t hash_of(struct str text)
{
    return text.len ? (uint32_t)XXH3_64bits(text.ptr, text.len) : 0;
}

/* The slot that holds text, or the free one where it belongs. */
static struct intern_slot *slot_of(const struct intern *set, struct str text, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct intern_slot *slot = &set->slots[i & (set->slot_count - 1)];
        if (!slot->id_plus_one ||
            (slot->hash == hash && str_equal(intern_text(set, slot->id_plus_one - 1), text)))
            return slot;
    }
}

static void grow(struct intern *set)
{
    struct intern_slot *old = set->slots;
    size_t old_count = set->slot_count;
    set->slot_count = MAX(old_count * 2, 16);
    set->slots = NEW(struct intern_slot, set->slot_count);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].id_plus_one)
            *slot_of(set, intern_text(set, old[i].id_plus_one - 1), old[i].hash) = old[i];
    free(old);
}

static struct str keep(struct intern *set, struct str text)
{
    if (set->spare_len <= text.len) {
        size_t usual = MIN((set->blocks.count + 1) * 1024, BLOCK_BYTES);
        set->spare_len = MAX(text.len + 1, usual);
        set->spare = mem_alloc(set->spare_len, 1);
        ARRAY_PUSH(&set->blocks, set->spare);
    }
    char *copy = set->spare;
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    set->spare += text.len + 1;
    set->spare_len -= text.len + 1;
    return (struct str){copy, text.len};
}

uint32_t intern_add(struct intern *set, struct str text)
{
    if (set->texts.count * 2 >= set->slot_count)
        grow(set);
    uint32_t hash = hash_of(text);
    struct intern_slot *slot = slot_of(set, text, hash);
    if (!slot->id_plus_one) {
        ARRAY_PUSH(&set->texts, keep(set, text));
        *slot = (struct intern_slot){hash, intern_count(set)};
    }
    return slot->id_plus_one - 1;
}

uint32_t intern_find(const struct intern *set, struct str text)
{
    return set->slot_count ? slot_of(set, text, hash_of(text))->id_plus_one - 1 : NO_ID;
}

void intern_free(struct intern *set)
{
    for (size_t i = 0; i < set->blocks.count; i++)
        free(set->blocks.items[i]);
    free(set->blocks.items);
    free(set->texts.items);
    free(set->slots);
    *set = (struct intern){0};
}
