/* Keeps the spans that cover an instant. One sweep over the instants then opens and closes them. */
#include "trace/host/nests.h"

#include "base/strbuf.h"
#include "trace/order.h"

struct nest_span {
    int64_t start_ns, end_ns;
    struct instant_slice covered;
    uint32_t text;
};

struct open_spans { /* outermost first */
    const struct nest_span *items[NEST_MAX_DEPTH];
    size_t count;
};

uint32_t nests_join(struct nests *nests, uint32_t outer, uint32_t inner)
{
    if (outer == 0 || inner == 0)
        return outer ? outer : inner;
    uint32_t id = idmap_get(&nests->joined, idmap_pair(outer, inner));
    if (id != NO_ID)
        return id;
    struct strbuf text = {0};
    strbuf_add(&text, intern_text(nests->texts, outer));
    strbuf_add_cstr(&text, " > ");
    strbuf_add(&text, intern_text(nests->texts, inner));
    id = text.len > NEST_MAX_BYTES ? outer : intern_add(nests->texts, strbuf_str(&text));
    strbuf_free(&text);
    idmap_put(&nests->joined, idmap_pair(outer, inner), id);
    return id;
}

static bool span_before(const void *things, uint32_t left, uint32_t right)
{
    const struct nest_span *a = (const struct nest_span *)things + left;
    const struct nest_span *b = (const struct nest_span *)things + right;
    if (a->covered.first != b->covered.first)
        return a->covered.first < b->covered.first;
    return a->start_ns != b->start_ns ? a->start_ns < b->start_ns : a->end_ns > b->end_ns;
}

/* Spans need not nest: NVTX and roctx ranges may end in any order. */
static void close_spans(struct open_spans *open, size_t position)
{
    size_t kept = 0;
    for (size_t i = 0; i < open->count; i++)
        if (open->items[i]->covered.end > position)
            open->items[kept++] = open->items[i];
    open->count = kept;
}

static void sweep(struct nests *nests, const struct instants *instants,
                  const struct nest_span *spans, size_t count, uint32_t *nest_of)
{
    uint32_t *order = order_of(count, span_before, spans);
    struct open_spans open = {.count = 0};
    for (size_t at = 0, next = 0; at < instants->count;) {
        close_spans(&open, at);
        for (; next < count && spans[order[next]].covered.first == at; next++) {
            open.count = MIN(open.count + 1, NEST_MAX_DEPTH);
            open.items[open.count - 1] = &spans[order[next]];
        }
        size_t end = next < count ? spans[order[next]].covered.first : instants->count;
        uint32_t nest = 0;
        for (size_t i = 0; i < open.count; i++) {
            end = MIN(end, open.items[i]->covered.end);
            nest = nests_join(nests, nest, open.items[i]->text);
        }
        for (; at < end; at++)
            nest_of[instants->items[at].id] = nest;
    }
    free(order);
}

uint32_t *nests_find(struct nests *nests, struct host_events *events, enum span_kind kind,
                     const struct instants *instants)
{
    ARRAY(struct nest_span) spans = {0};
    for (struct span_scan scan = scan_start(events, kind, instants); scan_next(&scan);)
        ARRAY_PUSH(&spans, (struct nest_span){scan.span.start_ns, scan.span.end_ns, scan.covered,
                                              intern_add(nests->texts, scan.text)});
    uint32_t *nest_of = NEW(uint32_t, instants->count);
    sweep(nests, instants, spans.items, spans.count, nest_of);
    free(spans.items);
    return nest_of;
}
