/* The unread bytes of a source, as one stretch of memory that can be extended. */
#ifndef UPLIFTER_JSON_WINDOW_H
#define UPLIFTER_JSON_WINDOW_H

#include "io/source.h"

enum {
    WINDOW_CHUNK_BYTES = 512 * 1024,
    WINDOW_PADDING = 128, /* zeros that follow the end, so that a scan may read whole blocks */
};

struct window_supply;

struct window {
    const char *at; /* the reader moves this */
    const char *end;
    uint64_t end_offset; /* in the input */
    bool ended;          /* nothing follows `end` */
    struct window_supply *supply;
};

/* With read_ahead, a thread reads and unpacks the source until window_close. */
struct window window_open(struct source *source, bool read_ahead, size_t chunk_bytes);
void window_close(struct window *window);

/* Extends the window to `wanted` unread bytes, or all that are left. The bytes may move. */
void window_fill(struct window *window, size_t wanted);

static inline struct str window_text(const struct window *window)
{
    return (struct str){window->at, (size_t)(window->end - window->at)};
}

static inline uint64_t window_offset(const struct window *window)
{
    return window->end_offset - (uint64_t)(window->end - window->at);
}

#endif
