#include "io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/mem.h"
#include "base/strbuf.h"

enum { MEMORY_BYTES = 1 << 20, AHEAD_BYTES = 1 << 16 };

struct spool {
    int fd;             /* holds the older bytes; -1 while there are none */
    struct strbuf tail; /* the newer bytes */
    off_t file_size, file_read;
    size_t tail_read;
    struct strbuf ahead; /* bytes that were read back, of which the first `taken` were given */
    size_t taken;
};

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool spool_fail(struct error *err, const char *action)
{
    bool lacks_descriptors = errno == EMFILE || errno == ENFILE;
    return error_set(err, "%s: cannot %s a temporary file: %s; %s", temporary_folder(), action,
                     strerror(errno),
                     lacks_descriptors ? error_way_out(errno) : "set TMPDIR to a folder with room");
}

int spool_open_file(struct error *err)
{
    struct strbuf path = {0};
    strbuf_printf(&path, "%s/uplifter-XXXXXX", temporary_folder());
    int fd = mkostemp(path.ptr, O_CLOEXEC);
    if (fd < 0)
        spool_fail(err, "create");
    else
        unlink(path.ptr);
    strbuf_free(&path);
    return fd;
}

bool spool_write_file(int fd, struct str bytes, struct error *err)
{
    while (bytes.len) {
        ssize_t count = write(fd, bytes.ptr, bytes.len);
        if (count < 0 && errno != EINTR)
            return spool_fail(err, "write");
        bytes = str_slice(bytes, (size_t)MAX(count, 0), bytes.len);
    }
    return true;
}

struct spool *spool_new(void)
{
    struct spool *spool = NEW(struct spool, 1);
    spool->fd = -1;
    return spool;
}

bool spool_write(struct spool *spool, struct str bytes, struct error *err)
{
    if (spool->tail.len && spool->tail.len + bytes.len > MEMORY_BYTES) {
        if (spool->fd < 0)
            spool->fd = spool_open_file(err);
        if (spool->fd < 0 || !spool_write_file(spool->fd, strbuf_str(&spool->tail), err))
            return false;
        spool->file_size += (off_t)spool->tail.len;
        strbuf_set_len(&spool->tail, 0);
    }
    strbuf_add(&spool->tail, bytes);
    return true;
}

static size_t read_back(struct spool *spool, char *buffer, size_t capacity, struct error *err)
{
    size_t filled = 0;
    while (filled < capacity && spool->file_read < spool->file_size) {
        errno = EIO;
        ssize_t count = pread(spool->fd, buffer + filled, capacity - filled, spool->file_read);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0) {
            spool_fail(err, "read");
            return 0;
        }
        filled += (size_t)count;
        spool->file_read += count;
    }
    struct str piece = str_slice(strbuf_str(&spool->tail), spool->tail_read,
                                 spool->tail_read + (capacity - filled));
    memcpy(buffer + filled, piece.ptr, piece.len);
    spool->tail_read += piece.len;
    return filled + piece.len;
}

struct str spool_take(struct spool *spool, size_t len, struct error *err)
{
    struct strbuf *ahead = &spool->ahead;
    size_t left = ahead->len - spool->taken;
    if (left < len) {
        size_t more = MAX(len - left, AHEAD_BYTES);
        strbuf_reserve(ahead, more);
        memmove(ahead->ptr, ahead->ptr + spool->taken, left);
        left += read_back(spool, ahead->ptr + left, more, err);
        strbuf_set_len(ahead, left);
        spool->taken = 0;
    }
    struct str bytes = {strbuf_str(ahead).ptr + spool->taken, MIN(len, left)};
    spool->taken += bytes.len;
    return bytes;
}

size_t spool_read(struct spool *spool, char *buffer, size_t capacity, struct error *err)
{
    struct str bytes = spool_take(spool, capacity, err);
    memcpy(buffer, bytes.ptr, bytes.len);
    return bytes.len;
}

void spool_rewind(struct spool *spool)
{
    spool->file_read = 0;
    spool->tail_read = spool->taken = 0;
    strbuf_set_len(&spool->ahead, 0);
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    if (spool->fd >= 0)
        close(spool->fd);
    strbuf_free(&spool->tail);
    strbuf_free(&spool->ahead);
    free(spool);
}
