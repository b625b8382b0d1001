/* Each page has one slot in the cache, and goes to the file when another needs that slot. */
#include "io/paged.h"

#include <errno.h>
#include <unistd.h>

#include "base/mem.h"
#include "io/spool.h"

enum { PAGE_BYTES = 4096, SLOTS = 64 };

struct slot {
    uint64_t page_plus_one; /* 0 in a free slot */
    bool is_changed;
    char bytes[PAGE_BYTES];
};

struct paged {
    int fd; /* -1 until a page must leave the cache */
    bool has_failed;
    struct error *err;
    struct slot slots[SLOTS];
};

struct paged *paged_new(struct error *err)
{
    struct paged *paged = NEW(struct paged, 1);
    paged->fd = -1;
    paged->err = err;
    return paged;
}

static bool seek(const struct paged *paged, const struct slot *slot)
{
    return lseek(paged->fd, (off_t)((slot->page_plus_one - 1) * PAGE_BYTES), SEEK_SET) >= 0 ||
           spool_fail(paged->err, "seek in");
}

static bool store(struct paged *paged, const struct slot *slot)
{
    if (paged->fd < 0)
        paged->fd = spool_open_file(paged->err);
    return paged->fd >= 0 && seek(paged, slot) &&
           spool_write_file(paged->fd, (struct str){slot->bytes, PAGE_BYTES}, paged->err);
}

/* Only whole pages are stored, so a read gives one, or nothing past the end. */
static bool load(const struct paged *paged, struct slot *slot)
{
    if (!seek(paged, slot))
        return false;
    errno = EIO;
    ssize_t count = read(paged->fd, slot->bytes, PAGE_BYTES);
    return count == 0 || count == PAGE_BYTES || spool_fail(paged->err, "read");
}

static struct slot *slot_at(struct paged *paged, uint64_t offset)
{
    uint64_t page = offset / PAGE_BYTES;
    struct slot *slot = &paged->slots[page % SLOTS];
    if (slot->page_plus_one == page + 1)
        return slot;
    paged->has_failed = paged->has_failed || (slot->is_changed && !store(paged, slot));
    memset(slot, 0, sizeof *slot);
    slot->page_plus_one = page + 1;
    paged->has_failed = paged->has_failed || (paged->fd >= 0 && !load(paged, slot));
    return slot;
}

void paged_read(struct paged *paged, uint64_t offset, void *bytes, size_t len)
{
    for (size_t done = 0, count; done < len; done += count) {
        size_t at = (offset + done) % PAGE_BYTES;
        count = MIN(len - done, PAGE_BYTES - at);
        memcpy((char *)bytes + done, slot_at(paged, offset + done)->bytes + at, count);
    }
}

void paged_write(struct paged *paged, uint64_t offset, const void *bytes, size_t len)
{
    for (size_t done = 0, count; done < len; done += count) {
        struct slot *slot = slot_at(paged, offset + done);
        size_t at = (offset + done) % PAGE_BYTES;
        count = MIN(len - done, PAGE_BYTES - at);
        memcpy(slot->bytes + at, (const char *)bytes + done, count);
        slot->is_changed = true;
    }
}

void paged_free(struct paged *paged)
{
    if (paged && paged->fd >= 0)
        close(paged->fd);
    free(paged);
}
