/* The source is read into a ring of chunks, by a thread or on demand. Each chunk has room before
 * it, into which the unread tail of the last one is copied, so the bulk of the input is never
 * copied. Only a tail too long for that room moves to a buffer of its own. */
#include "json/window.h"

#include <pthread.h>

#include "base/mem.h"
#include "base/strbuf.h"

/* Inflating is the slower half among host events, and parsing among kernels. A deep ring lets one
 * get ahead while it can. */
enum { RING_CHUNKS = 16, TAIL_ROOM = 64 * 1024 };

/* Waking a thread costs the waker some microseconds, so a sleeping parser is left alone
 * until this many chunks are filled, counting the one that it holds. */
enum { WAKING_CHUNKS = 4 };

struct chunk {
    char *memory; /* TAIL_ROOM, then the bytes, then WINDOW_PADDING */
    size_t len;   /* 0 ends the input */
};

struct window_supply {
    struct source *source;
    size_t chunk_bytes;
    struct chunk ring[RING_CHUNKS];
    struct strbuf long_tail;
    size_t taken; /* chunks, from the start of the input */

    bool threaded;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the three below */
    pthread_cond_t changed;
    size_t filled, released;
    bool closing;
};

static void fill_chunk(struct window_supply *supply, struct chunk *chunk)
{
    if (!chunk->memory)
        chunk->memory = mem_alloc(TAIL_ROOM + supply->chunk_bytes + WINDOW_PADDING, 1);
    char *bytes = chunk->memory + TAIL_ROOM;
    size_t len = 0, got;
    do {
        got = source_read(supply->source, bytes + len, supply->chunk_bytes - len);
        len += got;
    } while (got > 0 && len < supply->chunk_bytes);
    memset(bytes + len, 0, WINDOW_PADDING);
    chunk->len = len;
}

/* Hands over the chunks filled so far, and waits for a free one. Returns false on closing. */
static bool publish(struct window_supply *supply, size_t filled, bool is_last)
{
    pthread_mutex_lock(&supply->lock);
    supply->filled = filled;
    if (is_last || filled - supply->released >= WAKING_CHUNKS)
        pthread_cond_signal(&supply->changed);
    while (filled - supply->released == RING_CHUNKS && !supply->closing)
        pthread_cond_wait(&supply->changed, &supply->lock);
    bool closing = supply->closing;
    pthread_mutex_unlock(&supply->lock);
    return !closing;
}

static void *read_ahead_thread(void *argument)
{
    struct window_supply *supply = argument;
    for (size_t filled = 0;;) {
        struct chunk *chunk = &supply->ring[filled++ % RING_CHUNKS];
        fill_chunk(supply, chunk);
        bool last = chunk->len == 0;
        if (!publish(supply, filled, last) || last)
            return NULL;
    }
}

/* The chunk that was taken last stays whole, since its tail is yet to be copied. */
static struct chunk *take_chunk(struct window_supply *supply)
{
    size_t number = supply->taken++;
    if (!supply->threaded) {
        fill_chunk(supply, &supply->ring[number % 2]);
        return &supply->ring[number % 2];
    }
    pthread_mutex_lock(&supply->lock);
    supply->released = number > 0 ? number - 1 : 0;
    /* A sleeping reader is woken only once there is half a ring for it to fill. */
    if (supply->filled - supply->released <= RING_CHUNKS / 2)
        pthread_cond_signal(&supply->changed);
    while (supply->filled == number)
        pthread_cond_wait(&supply->changed, &supply->lock);
    pthread_mutex_unlock(&supply->lock);
    return &supply->ring[number % RING_CHUNKS];
}

static struct str join_long_tail(struct strbuf *joined, struct str tail, struct str more)
{
    if (joined->len > 0 && tail.ptr + tail.len == joined->ptr + joined->len) {
        memmove(joined->ptr, tail.ptr, tail.len);
        strbuf_set_len(joined, tail.len);
    } else {
        strbuf_set_len(joined, 0);
        strbuf_add(joined, tail);
    }
    strbuf_add(joined, more);
    strbuf_pad(joined, WINDOW_PADDING);
    return strbuf_str(joined);
}

static void extend(struct window *window)
{
    struct chunk *chunk = take_chunk(window->supply);
    char *bytes = chunk->memory + TAIL_ROOM;
    struct str text = window_text(window);
    if (text.len <= TAIL_ROOM) {
        memcpy(bytes - text.len, text.ptr, text.len);
        text = (struct str){bytes - text.len, text.len + chunk->len};
    } else {
        text = join_long_tail(&window->supply->long_tail, text, (struct str){bytes, chunk->len});
    }
    window->at = text.ptr;
    window->end = text.ptr + text.len;
    window->end_offset += chunk->len;
    window->ended = chunk->len == 0;
}

void window_fill(struct window *window, size_t wanted)
{
    while (!window->ended && window_text(window).len < wanted)
        extend(window);
}

struct window window_open(struct source *source, bool read_ahead, size_t chunk_bytes)
{
    static const char nothing[WINDOW_PADDING];
    struct window_supply *supply = NEW(struct window_supply, 1);
    supply->source = source;
    supply->chunk_bytes = chunk_bytes;
    pthread_mutex_init(&supply->lock, NULL);
    pthread_cond_init(&supply->changed, NULL);
    supply->threaded =
        read_ahead && pthread_create(&supply->thread, NULL, read_ahead_thread, supply) == 0;
    return (struct window){.at = nothing, .end = nothing, .supply = supply};
}

void window_close(struct window *window)
{
    struct window_supply *supply = window->supply;
    if (supply->threaded) {
        pthread_mutex_lock(&supply->lock);
        supply->closing = true;
        pthread_cond_signal(&supply->changed);
        pthread_mutex_unlock(&supply->lock);
        pthread_join(supply->thread, NULL);
    }
    pthread_cond_destroy(&supply->changed);
    pthread_mutex_destroy(&supply->lock);
    for (size_t i = 0; i < RING_CHUNKS; i++)
        free(supply->ring[i].memory);
    strbuf_free(&supply->long_tail);
    free(supply);
}
