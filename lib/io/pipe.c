/* For write(2), Linux allocates, clears and fills a page for each 4 KiB, under a lock that keeps
 * the reader waiting. vmsplice(2) lends the pipe our own pages instead, here those of a ring.
 *
 * A lent page must not change until its bytes have been copied out. That they have left the pipe
 * is no proof, since a reader may splice them onward, as pv does. So pages are lent only to a
 * reader that promises to copy. It says so by locking one byte of the pipe, and the lock ends when
 * the reader exits. Any other reader, and any system that refuses a step of this, gets write(2).
 *
 * Without lending, the pipeline takes 7% more processor time on an SGLang trace (4 to 20% from
 * one series of runs to the next), and 13% more on a vLLM trace. */
#include "io/pipe.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/mem.h"

enum {
    PIPE_BYTES = 1 << 20,
    PIECE_BYTES = 1 << 18,
    RING_BYTES = PIPE_BYTES + PIECE_BYTES,
    PROMISE_OFFSET = 0x55504C46, /* any that no other program would lock */
};

static bool is_pipe(int fd)
{
    return fcntl(fd, F_GETPIPE_SZ) > 0;
}

static struct flock promise(short type)
{
    return (struct flock){
        .l_type = type, .l_whence = SEEK_SET, .l_start = PROMISE_OFFSET, .l_len = 1};
}

void pipe_promise_to_read(int fd)
{
    struct flock lock = promise(F_RDLCK);
    if (is_pipe(fd))
        fcntl(fd, F_SETLK, &lock);
}

static bool is_promised(int fd)
{
    struct flock lock = promise(F_WRLCK);
    return fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type == F_RDLCK &&
           lock.l_start == PROMISE_OFFSET && lock.l_len == 1;
}

struct pipe_feed pipe_feed_start(int fd)
{
    if (!is_pipe(fd))
        return (struct pipe_feed){.fd = -1};
    fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES); /* fewer wake-ups, if the user's quota allows */
    return (struct pipe_feed){.fd = fd};
}

/* Mapped, not allocated: the pipe may hold its pages after the feed has ended. */
static bool map_ring(struct pipe_feed *feed)
{
    void *ring = mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    feed->ring = ring == MAP_FAILED ? NULL : ring;
    return feed->ring != NULL;
}

/* The lock is checked last, so that it also covers the bytes that have already been read. */
static bool can_lend(struct pipe_feed *feed)
{
    int unread;
    return ioctl(feed->fd, FIONREAD, &unread) == 0 && unread <= PIPE_BYTES &&
           is_promised(feed->fd) && (feed->ring || map_ring(feed));
}

/* Returns how many of the bytes were sent. */
static size_t lend(struct pipe_feed *feed, struct str bytes)
{
    struct iovec piece = {feed->ring + feed->position,
                          MIN(MIN(bytes.len, PIECE_BYTES), RING_BYTES - feed->position)};
    memcpy(piece.iov_base, bytes.ptr, piece.iov_len);
    size_t sent = 0;
    for (ssize_t count; piece.iov_len > 0 && (count = vmsplice(feed->fd, &piece, 1, 0)) > 0;) {
        piece = (struct iovec){(char *)piece.iov_base + count, piece.iov_len - (size_t)count};
        sent += (size_t)count;
    }
    feed->position = (feed->position + sent) % RING_BYTES;
    return sent;
}

struct str pipe_feed(struct pipe_feed *feed, struct str bytes)
{
    while (feed->fd >= 0 && bytes.len > 0) {
        size_t sent = can_lend(feed) ? lend(feed, bytes) : 0;
        if (sent == 0 && feed->ring)
            pipe_feed_end(
                feed); /* before the first page is lent, the reader may still be starting */
        if (sent == 0)
            break;
        bytes = str_slice(bytes, sent, bytes.len);
    }
    return bytes;
}

void pipe_feed_end(struct pipe_feed *feed)
{
    if (feed->ring)
        munmap(feed->ring, RING_BYTES);
    *feed = (struct pipe_feed){.fd = -1};
}
