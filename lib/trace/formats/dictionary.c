/* Writers number their texts from 1, so on disk a key is simply the index of its entry, in a file
 * with holes. The texts lie end to end in a second file. */
#include "trace/formats/dictionary.h"

#include "base/strbuf.h"
#include "io/paged.h"

enum {
    MEMORY_BYTES = 1 << 20,
    KEY_BYTES = 32,          /* about what a key takes in memory */
    MAX_STORED_KEY = 1 << 28 /* bounds the file; a larger key stays in memory */
};

struct stored_text {
    uint64_t offset, len;
};

struct dictionary_overflow {
    struct paged *entries, *texts;
    uint64_t text_bytes;
    struct strbuf last_read;
};

static void store(struct dictionary *dictionary, uint64_t key, struct str text)
{
    struct dictionary_overflow *overflow = dictionary->overflow;
    if (!overflow) {
        overflow = dictionary->overflow = NEW(struct dictionary_overflow, 1);
        overflow->entries = paged_new(dictionary->err);
        overflow->texts = paged_new(dictionary->err);
    }
    struct stored_text entry = {overflow->text_bytes, text.len};
    paged_write(overflow->entries, key * sizeof entry, &entry, sizeof entry);
    paged_write(overflow->texts, entry.offset, text.ptr, text.len);
    overflow->text_bytes += text.len;
}

static struct str fetch(struct dictionary_overflow *overflow, uint64_t key)
{
    struct stored_text entry;
    paged_read(overflow->entries, key * sizeof entry, &entry, sizeof entry);
    strbuf_set_len(&overflow->last_read, 0);
    paged_read(overflow->texts, entry.offset, strbuf_reserve(&overflow->last_read, entry.len),
               entry.len);
    strbuf_set_len(&overflow->last_read, entry.len);
    return strbuf_str(&overflow->last_read);
}

void dictionary_put(struct dictionary *dictionary, uint64_t key, struct str text)
{
    if (dictionary->err && dictionary->held_bytes > MEMORY_BYTES && key <= MAX_STORED_KEY &&
        idmap_get(&dictionary->ids, key) == NO_ID) {
        store(dictionary, key, text);
        return;
    }
    uint32_t known = intern_count(&dictionary->texts), id = intern_add(&dictionary->texts, text);
    idmap_put(&dictionary->ids, key, id);
    dictionary->held_bytes += KEY_BYTES + (id == known ? text.len : 0);
}

struct str dictionary_get(const struct dictionary *dictionary, uint64_t key)
{
    uint32_t id = idmap_get(&dictionary->ids, key);
    if (id != NO_ID)
        return intern_text(&dictionary->texts, id);
    return dictionary->overflow && key <= MAX_STORED_KEY ? fetch(dictionary->overflow, key)
                                                         : STR("");
}

void dictionary_free(struct dictionary *dictionary)
{
    struct dictionary_overflow *overflow = dictionary->overflow;
    if (overflow) {
        paged_free(overflow->entries);
        paged_free(overflow->texts);
        strbuf_free(&overflow->last_read);
        free(overflow);
    }
    idmap_free(&dictionary->ids);
    intern_free(&dictionary->texts);
    *dictionary = (struct dictionary){.err = dictionary->err};
}
