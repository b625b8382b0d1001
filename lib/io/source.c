/* Opens the stored bytes, and stacks on them a layer for each codec that recognises them. */
#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mem.h"
#include "io/layer.h"

enum { MAX_PACKINGS = 4, HEAD_BYTES = 16 };

struct source {
    char *name;
    int fd;            /* -1 for bytes in memory */
    struct str memory; /* those not yet read */
    bool is_plain_file;
    uint64_t size;
    atomic_uint_fast64_t position; /* another thread may show progress */
    char read_fault[128];
    struct layer *top;
};

static size_t read_stored(struct layer *layer, char *out, size_t capacity)
{
    struct source *source = layer->state;
    ssize_t count;
    if (source->fd < 0) {
        struct str piece = str_slice(source->memory, 0, capacity);
        if (piece.len)
            memcpy(out, piece.ptr, piece.len);
        source->memory = str_slice(source->memory, piece.len, source->memory.len);
        count = (ssize_t)piece.len;
    } else {
        while ((count = read(source->fd, out, capacity)) < 0 && errno == EINTR)
            continue;
    }
    if (count < 0) {
        snprintf(source->read_fault, sizeof source->read_fault, "reading failed (%s)",
                 strerror(errno));
        layer_fault(layer, source->read_fault);
        return 0;
    }
    source->position += (uint64_t)count;
    return (size_t)count;
}

static const struct codec stored_codec = {.decode = read_stored};

static bool unpack(struct source *source, struct error *err)
{
    for (int depth = 0;; depth++) {
        struct str head = layer_peek(source->top, HEAD_BYTES);
        const struct codec *codec = gzip_codec.recognises(head)   ? &gzip_codec
                                    : zstd_codec.recognises(head) ? &zstd_codec
                                                                  : NULL;
        if (!codec)
            return true;
        if (!codec->decode)
            return error_set(err,
                             "%s: this is zstd, which this build cannot unpack; pipe it through "
                             "zstd -dc, or install libzstd-dev and build again",
                             source->name);
        if (depth == MAX_PACKINGS)
            return error_set(err, "%s: compressed more than %d times over; unpack it first",
                             source->name, MAX_PACKINGS);
        source->top = layer_new(codec, NULL, source->top);
    }
}

/* ASCII in UTF-16 has a zero in every second byte. */
static bool has_zeros_from(struct str head, size_t first)
{
    for (size_t i = 0; i < HEAD_BYTES; i++)
        if (i >= head.len || (head.ptr[i] == '\0') != (i % 2 == first))
            return false;
    return true;
}

static bool decode_text(struct source *source, struct error *err)
{
    struct str head = layer_peek(source->top, HEAD_BYTES);
    if (has_zeros_from(head, 0) || has_zeros_from(head, 1))
        return error_set(err,
                         "%s: this looks like UTF-16 without a byte order mark; pipe it "
                         "through iconv -f UTF-16%s -t UTF-8",
                         source->name, *head.ptr ? "LE" : "BE");
    if (utf16_codec.recognises(head)) {
        source->top = layer_new(&utf16_codec, NULL, source->top);
        if (source->top->fault)
            return error_set(err, "%s: %s; save the file as UTF-8", source->name,
                             source->top->fault);
    }
    if (str_starts(layer_peek(source->top, 3), "\xef\xbb\xbf"))
        layer_skip(source->top, 3);
    source->is_plain_file &= !source->top->below && !source->top->taken;
    return true;
}

static bool check_not_empty(struct source *source, struct error *err)
{
    if (layer_peek(source->top, 1).len)
        return true;
    if (source_fault(source))
        return error_set(err, "%s: %s, before any data; copy or make the file again", source->name,
                         source_fault(source));
    if (source->fd == STDIN_FILENO)
        return error_set(err, "stdin: the input is empty; see whether the program before this one "
                              "failed, or name a file");
    return error_set(err, "%s: the file is empty; see whether the program that wrote it failed",
                     source->name);
}

/* Takes over the source, whose stored bytes are open. */
static struct source *start(struct source *source, struct error *err)
{
    source->top = layer_new(&stored_codec, source, NULL);
    if (unpack(source, err) && decode_text(source, err) && check_not_empty(source, err))
        return source;
    source_close(source);
    return NULL;
}

static bool check_readable(struct source *source, struct error *err)
{
    struct stat status;
    if (source->fd < 0 || fstat(source->fd, &status) != 0)
        return error_set(err, "%s: cannot open: %s; %s", source->name, strerror(errno),
                         error_way_out(errno));
    if (S_ISDIR(status.st_mode))
        return error_set(err, "%s: this is a folder; name a file in it", source->name);
    if (isatty(source->fd))
        return error_set(err,
                         "%s: no input, only a terminal; name a file or pipe one in, or see "
                         "--help",
                         source->name);
    if (S_ISREG(status.st_mode)) {
        source->size = (uint64_t)status.st_size;
        source->is_plain_file = source->fd != STDIN_FILENO;
    }
    return true;
}

struct source *source_open(const char *path, struct error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct source *source = NEW(struct source, 1);
    source->name = str_copy(str_of(is_stdin ? "stdin" : path));
    source->fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (check_readable(source, err))
        return start(source, err);
    source_close(source);
    return NULL;
}

struct source *source_from_memory(const char *name, struct str bytes, struct error *err)
{
    struct source *source = NEW(struct source, 1);
    source->name = str_copy(str_of(name));
    source->fd = -1;
    source->memory = bytes;
    source->size = bytes.len;
    return start(source, err);
}

const char *source_name(const struct source *source)
{
    return source->name;
}

int source_descriptor(const struct source *source)
{
    return source->fd;
}

struct str source_peek(struct source *source, size_t wanted)
{
    return layer_peek(source->top, wanted);
}

size_t source_read(struct source *source, char *buffer, size_t capacity)
{
    return layer_read(source->top, buffer, capacity);
}

/* The lowest fault is the cause of those above it. */
const char *source_fault(const struct source *source)
{
    const char *fault = NULL;
    for (const struct layer *layer = source->top; layer; layer = layer->below)
        fault = layer->fault ? layer->fault : fault;
    return fault;
}

bool source_is_plain_file(const struct source *source)
{
    return source->is_plain_file;
}

uint64_t source_stored_position(const struct source *source)
{
    return source->position;
}

uint64_t source_stored_size(const struct source *source)
{
    return source->size;
}

struct str path_without_packing(struct str path)
{
    path.len -= str_ends(path, ".gz") ? strlen(".gz") : str_ends(path, ".zst") ? strlen(".zst") : 0;
    return path;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    layer_free(source->top);
    if (source->fd > STDIN_FILENO)
        close(source->fd);
    free(source->name);
    free(source);
}
