/* Events that come as two halves, B and E. Since events may come in any order, the halves are put
 * aside and paired when the document ends, in order of time, and only on the threads that have a
 * B which matters. A thread whose halves are in order already needs memory for its open Bs, and
 * eight bytes for each B that matters.
 *
 * An E with a name ends the latest B of that name, so that kernels which overlap on a stream keep
 * their own ends. One without ends the latest of all. */
#include "base/random.h"
#include "trace/formats/chrome/event.h"
#include "trace/order.h"

enum { MAX_SEARCH_DEPTH = 256 };

enum half_kind { HALF_BEGIN, HALF_SHELVED_BEGIN, HALF_END, HALF_KERNEL_END };

struct half {
    int64_t time_ns;
    uint32_t name; /* a hash; 0 for none */
    uint32_t thread : 30, kind : 2;
    uint64_t shelved; /* how many Bs were shelved before it */
};

struct pairs_thread {
    bool matters, is_out_of_order;
    int64_t latest_ns;
    ARRAY(struct half) open;
};

void pairs_add(struct chrome *chrome, const struct event *event)
{
    struct pairs *pairs = &chrome->pairs;
    enum event_kind kind = event_kind(event->category);
    uint32_t id = idmap_number(&pairs->thread_ids, event_thread_key(event));
    if (id == pairs->threads.count)
        ARRAY_PUSH(&pairs->threads, (struct pairs_thread){.latest_ns = NA});

    struct half half = {event->start_ns, .thread = id & 0x3FFFFFFF, .shelved = pairs->shelved};
    if (event->name.len > 0)
        half.name = (uint32_t)random_mix(event_text_key(event->name)) | 1;
    if (event->phase == 'E') {
        half.kind = kind == EVENT_KERNEL ? HALF_KERNEL_END : HALF_END;
    } else if (dialect_needs(chrome, kind, event->name)) {
        half.kind = HALF_SHELVED_BEGIN;
        shelf_put(chrome, &pairs->begins, event);
        pairs->shelved++;
    }
    struct pairs_thread *thread = &pairs->threads.items[id];
    thread->matters |= half.kind == HALF_SHELVED_BEGIN || half.kind == HALF_KERNEL_END;
    thread->is_out_of_order |= half.time_ns < thread->latest_ns;
    thread->latest_ns = half.time_ns;
    if (!pairs->halves)
        pairs->halves = spool_new();
    spool_write(pairs->halves, (struct str){(char *)&half, sizeof half}, chrome->err);
}

/* Takes the B that `end` ends off the thread's stack, if there is one. */
static bool pop_begin(struct pairs_thread *thread, const struct half *end, struct half *begin)
{
    struct half *open = thread->open.items;
    for (size_t i = thread->open.count; i-- > 0 && thread->open.count - i <= MAX_SEARCH_DEPTH;) {
        if (end->name == 0 || end->name == open[i].name) {
            *begin = open[i];
            memmove(open + i, open + i + 1, (--thread->open.count - i) * sizeof *open);
            return true;
        }
    }
    return false;
}

/* `ends_ns` has an entry for each shelved B. */
static void pair_half(struct chrome *chrome, const struct half *half, int64_t *ends_ns)
{
    struct pairs_thread *thread = &chrome->pairs.threads.items[half->thread];
    struct half begin;
    if (half->kind == HALF_BEGIN || half->kind == HALF_SHELVED_BEGIN) {
        ARRAY_PUSH(&thread->open, *half);
    } else if (pop_begin(thread, half, &begin)) {
        if (begin.kind == HALF_SHELVED_BEGIN)
            ends_ns[begin.shelved] = half->time_ns;
    } else if (half->kind == HALF_KERNEL_END) {
        builder_skipped(chrome->builder, NULL, "kernel that ended and never began", 1);
    }
}

static bool half_before(const void *things, uint32_t a, uint32_t b)
{
    const struct half *halves = things;
    return halves[a].time_ns < halves[b].time_ns;
}

static void pair_halves(struct chrome *chrome, int64_t *ends_ns)
{
    struct pairs *pairs = &chrome->pairs;
    ARRAY(struct half) unsorted = {0};
    struct half half;
    while (spool_read(pairs->halves, (char *)&half, sizeof half, chrome->err) == sizeof half) {
        const struct pairs_thread *thread = &pairs->threads.items[half.thread];
        if (thread->matters && thread->is_out_of_order)
            ARRAY_PUSH(&unsorted, half);
        else if (thread->matters)
            pair_half(chrome, &half, ends_ns);
    }
    uint32_t *order = order_of(unsorted.count, half_before, unsorted.items);
    for (size_t i = 0; i < unsorted.count; i++)
        pair_half(chrome, &unsorted.items[order[i]], ends_ns);
    free(order);
    free(unsorted.items);
}

/* A range that never ended lasts to the end of the trace. */
static void complete(struct chrome *chrome, struct event *event, int64_t end_ns)
{
    if (end_ns == NA || __builtin_sub_overflow(end_ns, event->start_ns, &event->duration_ns))
        event->duration_ns = NA;
    if (end_ns == NA && event_kind(event->category) == EVENT_KERNEL)
        builder_skipped(chrome->builder, NULL, "kernel that began and never ended", 1);
    else
        dialect_event(chrome, event);
}

void pairs_end_document(struct chrome *chrome)
{
    struct pairs *pairs = &chrome->pairs;
    if (!pairs->halves)
        return;
    int64_t *ends_ns = NEW(int64_t, pairs->shelved);
    for (uint64_t i = 0; i < pairs->shelved; i++)
        ends_ns[i] = NA;
    pair_halves(chrome, ends_ns);
    struct event event;
    for (uint64_t i = 0; shelf_take(chrome, &pairs->begins, &event); i++)
        complete(chrome, &event, ends_ns[i]);
    free(ends_ns);
    spool_free(pairs->halves);
    shelf_free(&pairs->begins);
    idmap_free(&pairs->thread_ids);
    for (size_t i = 0; i < pairs->threads.count; i++)
        free(pairs->threads.items[i].open.items);
    free(pairs->threads.items);
    *pairs = (struct pairs){0};
}
