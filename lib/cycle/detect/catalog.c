#include "cycle/detect/catalog.h"

/* The lexicographically least rotation, in linear time. Two starts are compared; where one loses,
 * so does every start inside what they shared. */
static uint32_t least_rotation(struct symbol_ring ring)
{
    uint32_t best = 0, rival = 1, shared = 0;
    while (rival < ring.length && shared < ring.length) {
        uint32_t ours = symbol_at(ring, best + shared), theirs = symbol_at(ring, rival + shared);
        if (ours == theirs) {
            shared++;
            continue;
        }
        if (ours < theirs) {
            rival += shared + 1;
        } else {
            best = MAX(best + shared + 1, rival);
            rival = best + 1;
        }
        shared = 0;
    }
    return best;
}

uint64_t ring_identity(struct symbol_ring ring)
{
    return ring_hash(ring, least_rotation(ring), ring.length);
}

uint32_t catalog_find(const struct catalog *catalog, struct symbol_ring ring)
{
    return idmap_get(&catalog->by_ring, ring_identity(ring));
}

uint32_t catalog_add(struct catalog *catalog, struct symbol_ring ring, uint32_t first_place)
{
    uint32_t id = idmap_number(&catalog->by_symbols, ring_hash(ring, first_place, ring.length));
    if (id < catalog->patterns.count)
        return id;
    uint32_t *symbols = NEW(uint32_t, ring.length);
    for (uint32_t place = 0; place < ring.length; place++)
        symbols[place] = symbol_at(ring, first_place + place);
    ARRAY_PUSH(&catalog->owned, symbols);
    ARRAY_PUSH(&catalog->patterns, (struct symbol_ring){symbols, ring.length});
    if (catalog_find(catalog, ring) == NO_ID)
        idmap_put(&catalog->by_ring, ring_identity(ring), id);
    return id;
}

uint32_t catalog_count_stacks(const struct catalog *catalog, struct symbol_ring ring)
{
    uint32_t count = 0;
    for (uint32_t place = 0; place < ring.length; place++)
        count += catalog_is_stack(catalog, ring.symbols[place]);
    return count;
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->patterns.count; i++)
        free(catalog->owned.items[i]);
    free(catalog->owned.items);
    free(catalog->patterns.items);
    idmap_free(&catalog->by_symbols);
    idmap_free(&catalog->by_ring);
}
