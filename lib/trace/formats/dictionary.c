/* Writers number their texts from 1, so on disk a key is simply the index of its entry, in a file
 * with holes. The texts lie end to end in a second file. */
#include "trace/formats/dictionary.h"

#include <stdio.h>

#include "base/strbuf.h"
#include "io/spool.h"

enum {
    MEMORY_BYTES = 1 << 20,
    KEY_BYTES = 32,          /* about what a key takes in memory */
    MAX_STORED_KEY = 1 << 28 /* bounds the file; a larger key stays in memory */
};

struct stored_text {
    uint64_t offset, len;
};

struct stored_file {
    FILE *stream; /* NULL if it could not be made */
    uint64_t position;
    bool is_writing;
};

struct dictionary_overflow {
    struct stored_file entries, texts;
    uint64_t text_bytes;
    struct strbuf last_read;
};

static struct stored_file open_file(struct error *err)
{
    int fd = spool_open_file(err);
    return (struct stored_file){.stream = fd < 0 ? NULL : fdopen(fd, "w+")};
}

/* Prepares to move `len` bytes. Keys mostly come in order, and then stdio keeps its buffer. */
static bool seek(struct stored_file *file, uint64_t offset, size_t len, bool is_writing)
{
    bool is_there = offset == file->position && is_writing == file->is_writing;
    *file = (struct stored_file){file->stream, offset + len, is_writing};
    return file->stream && (is_there || fseeko(file->stream, (off_t)offset, SEEK_SET) == 0);
}

static void write_at(struct stored_file *file, uint64_t offset, struct str bytes, struct error *err)
{
    if (bytes.len &&
        !(seek(file, offset, bytes.len, true) && fwrite(bytes.ptr, bytes.len, 1, file->stream)))
        spool_fail(err, "write");
}

/* Returns false past the end of the file, and on a failure, which fills err. */
static bool read_at(struct stored_file *file, uint64_t offset, void *bytes, size_t len,
                    struct error *err)
{
    if (!seek(file, offset, len, false))
        return spool_fail(err, "write");
    if (fread(bytes, 1, len, file->stream) == len)
        return true;
    file->position = UINT64_MAX;
    return ferror(file->stream) && spool_fail(err, "read");
}

static void store(struct dictionary *dictionary, uint64_t key, struct str text)
{
    struct error *err = dictionary->err;
    struct dictionary_overflow *overflow = dictionary->overflow;
    if (!overflow) {
        overflow = dictionary->overflow = NEW(struct dictionary_overflow, 1);
        overflow->entries = open_file(err);
        overflow->texts = open_file(err);
    }
    struct stored_text entry = {overflow->text_bytes, text.len};
    write_at(&overflow->entries, key * sizeof entry, (struct str){(char *)&entry, sizeof entry},
             err);
    write_at(&overflow->texts, entry.offset, text, err);
    overflow->text_bytes += text.len;
}

static struct str fetch(struct dictionary_overflow *overflow, uint64_t key, struct error *err)
{
    struct stored_text entry = {0};
    struct strbuf *text = &overflow->last_read;
    strbuf_set_len(text, 0);
    if (read_at(&overflow->entries, key * sizeof entry, &entry, sizeof entry, err) && entry.len &&
        read_at(&overflow->texts, entry.offset, strbuf_reserve(text, entry.len), entry.len, err))
        strbuf_set_len(text, entry.len);
    return strbuf_str(text);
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
    return dictionary->overflow && key <= MAX_STORED_KEY
               ? fetch(dictionary->overflow, key, dictionary->err)
               : STR("");
}

void dictionary_free(struct dictionary *dictionary)
{
    struct dictionary_overflow *overflow = dictionary->overflow;
    if (overflow) {
        if (overflow->entries.stream)
            fclose(overflow->entries.stream);
        if (overflow->texts.stream)
            fclose(overflow->texts.stream);
        strbuf_free(&overflow->last_read);
        free(overflow);
    }
    idmap_free(&dictionary->ids);
    intern_free(&dictionary->texts);
    *dictionary = (struct dictionary){.err = dictionary->err};
}
