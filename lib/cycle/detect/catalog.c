#include "cycle/detect/catalog.h"

#include "base/random.h"

static uint32_t symbol_at(struct symbols symbols, size_t index)
{
    return symbols.items[index % symbols.count];
}

/* Two rivals are compared; where one loses, so does every start inside what they shared. */
static uint32_t least_rotation(struct symbols symbols)
{
    size_t best = 0, rival = 1, shared = 0;
    while (rival < symbols.count && shared < symbols.count) {
        uint32_t ours = symbol_at(symbols, best + shared);
        uint32_t theirs = symbol_at(symbols, rival + shared);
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
    return (uint32_t)(best % symbols.count);
}

static uint64_t hash_from(struct symbols symbols, uint32_t first, uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0, place = first; i < count; i++) {
        hash = random_mix(hash + symbols.items[place] + 1);
        place = place + 1 == symbols.count ? 0 : place + 1;
    }
    return hash;
}

static struct spot spot_of_first(uint32_t pattern, struct symbols symbols, uint32_t rotation)
{
    return (struct spot){pattern, (symbols.count - rotation) % symbols.count};
}

struct spot catalog_find(const struct catalog *catalog, struct symbols symbols)
{
    uint32_t rotation = least_rotation(symbols);
    uint32_t pattern = idmap_get(&catalog->by_hash, hash_from(symbols, rotation, symbols.count));
    bool is_known = pattern != NO_ID && catalog->entries.items[pattern].length == symbols.count;
    return is_known ? spot_of_first(pattern, symbols, rotation) : (struct spot){NO_ID, NO_ID};
}

/* Words are numbered on through the patterns, so that one id holds both pattern and place. */
static void index_words(struct catalog *catalog, struct symbols symbols)
{
    for (uint32_t place = 0; place < symbols.count; place++) {
        uint64_t word = hash_from(symbols, place, CATALOG_WORD_LENGTH);
        if (idmap_get(&catalog->by_word, word) == NO_ID)
            idmap_put(&catalog->by_word, word, catalog->word_count + place);
    }
    catalog->word_count += symbols.count;
}

struct spot catalog_add(struct catalog *catalog, struct symbols symbols)
{
    struct spot known = catalog_find(catalog, symbols);
    if (known.pattern != NO_ID)
        return known;
    uint32_t pattern = (uint32_t)catalog->entries.count, rotation = least_rotation(symbols);
    struct entry entry = {NEW(uint32_t, symbols.count), symbols.count, NO_ID, 1,
                          catalog->word_count};
    for (uint32_t place = 0; place < symbols.count; place++)
        entry.symbols[place] = symbol_at(symbols, (size_t)rotation + place);
    ARRAY_PUSH(&catalog->entries, entry);
    idmap_put(&catalog->by_hash, hash_from(symbols, rotation, symbols.count), pattern);
    index_words(catalog, catalog_symbols(catalog, pattern));
    return spot_of_first(pattern, symbols, rotation);
}

struct spot catalog_find_word(const struct catalog *catalog, const uint32_t *word)
{
    struct symbols symbols = {word, CATALOG_WORD_LENGTH};
    uint32_t id = idmap_get(&catalog->by_word, hash_from(symbols, 0, symbols.count));
    if (id == NO_ID)
        return (struct spot){NO_ID, NO_ID};
    size_t low = 0, high = catalog->entries.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (catalog->entries.items[middle].first_word <= id)
            low = middle;
        else
            high = middle;
    }
    return (struct spot){(uint32_t)low, id - catalog->entries.items[low].first_word};
}

uint64_t catalog_weigh(const struct catalog *catalog, struct symbols symbols)
{
    uint64_t launches = 0;
    for (uint32_t i = 0; i < symbols.count; i++)
        launches += catalog_launches(catalog, symbols.items[i]);
    return launches;
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->entries.count; i++)
        free(catalog->entries.items[i].symbols);
    free(catalog->entries.items);
    idmap_free(&catalog->by_hash);
    idmap_free(&catalog->by_word);
}
